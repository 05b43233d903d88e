import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdanim
from gdanim.data import bundled
from gdanim.data.dataset import Variable
from gdanim.words.catalogue import Words
from gdanim.words.languages import picture_entries


@pytest.mark.parametrize(
    ("column", "name", "label"),
    [
        ("flipper_length_mm", "flipper length", "flipper length (mm)"),
        ("body_mass_g", "body mass", "body mass (g)"),
        ("height_in_cm", "height", "height (cm)"),
        ("price_usd", "price", "price (USD)"),
        ("weightKg", "weight", "weight (kg)"),
        ("CO2_ppm", "CO2", "CO2 (ppm)"),
        ("temp_C", "temp", "temp (°C)"),
        ("reaction_time_ms", "reaction time", "reaction time (ms)"),
        ("SalePrice", "Sale price", "Sale price"),
        *((name, name.replace("_", " "), name.replace("_", " ")) for name in ("GDP_per_capita", "soil_pH")),
    ],
)
def test_a_name_becomes_words(column, name, label):
    assert Words().column(Variable(column)) == (name, label)


@pytest.mark.parametrize(
    "column", ["vitamin_c", "temp_min", "logged_in", "price_per_kg", "dose_mg_kg", "soil_Mg", "price_m"]
)
def test_an_ending_that_may_be_no_unit_stays_a_word(column):
    assert Words().column(Variable(column)).label == column.replace("_", " ")


@pytest.mark.parametrize(
    "column",
    ["x1", "x_1", "pH", "CO2", "mRNA", "iPhone", "McDonald", "my_var (a b)", "_id", "mm", "面积", ""],
)
def test_other_names_are_left_alone(column):
    assert Words().column(Variable(column)) == (column, column)


@given(st.lists(st.text("abgmABG12", max_size=4), min_size=1, max_size=4).map("_".join))
def test_no_letter_is_lost(column):
    label = Words().column(Variable(column)).label
    assert re.sub(r"[ _()]", "", label).lower() == column.replace("_", "").lower()


@pytest.mark.parametrize(
    ("columns", "names"),
    [(["temp_c", "temp_f"], ["temp (°C)", "temp (°F)"]), (["my_size", "my size"], ["my_size", "my size"])],
)
def test_two_columns_never_read_alike(columns, names):
    dataset = gdanim.fit(*columns, data=dict(zip(columns, ([1, 2, 4], [3, 5, 6]), strict=True))).dataset
    assert [Words().column(each).name for each in (*dataset.features, dataset.target)] == names


@pytest.mark.parametrize("name", ["penguins", "boston", "iris", "moons", "circles", "xor", "spiral"])
def test_every_bundled_column_has_a_label(name):
    columns = bundled.path_of(name).read_text("utf-8").splitlines()[0].split(",")
    assert {f"column.{name}.{column}" for column in columns} <= picture_entries("en").keys()


def test_only_the_bundled_set_gets_its_labels(tmp_path):
    (tmp_path / "boston.csv").write_text("RM,MEDV\n1,2\n2,5\n3,7\n")
    ours, theirs = (gdanim.fit("RM", "MEDV", data=data) for data in ("boston", tmp_path / "boston.csv"))
    assert Words().column(ours.dataset.target) == ("median home value", "median home value ($1000s)")
    assert Words().column(theirs.dataset.target).label == "MEDV"
