import re

import pytest
from support import cli_json, refusal, run_cli

import gdanim
from gdanim import settings
from gdanim.jobs.lessons import adapted, load_lesson
from gdanim.settings import PictureSettings

COURSE = "theta0=b theta1=w alpha=η J=L"


def notation_of(symbols):
    return settings.build(PictureSettings, {"symbols": symbols}).wording.notation


@pytest.mark.parametrize(
    "typed",
    [
        "theta0=b,theta1=w,alpha=eta,j=L",
        " THETA_0 = b;  θ₁=w, lr=\\eta\ncost=L ",
        r"θ0=b \theta_1=w α=$\eta$ J=\(L\)",
        {"Theta0": "b", "θ1": "w", "learning-rate": "eta", "J": "L"},
        ["theta0=b theta1=w", "alpha=η", "J=L"],
    ],
)
def test_every_spelling_gives_the_same_symbols(typed):
    assert settings.parse_option("symbols", typed) == {"theta0": "b", "theta1": "w", "alpha": "η", "J": "L"}


@pytest.mark.parametrize(
    ("symbols", "line", "plane", "together"),
    [
        ("", "θ₀ θ₁", "θ₀ θ₁ θ₂", "θ"),
        ("theta=w", "w₀ w₁", "w₀ w₁ w₂", "w"),
        (COURSE, "b w", "b w₁ w₂", "(b, w)"),
        (r"theta0=beta0 theta1=\beta_{1}", "β₀ β₁", "β₀ β₁ β₂", "β"),
        ("theta=w theta0=b", "b w₁", "b w₁ w₂", "w"),
        ("theta0=c theta1=a theta2=b", "c a", "c a b", "(c, a)"),
        ("theta0=b", "b θ₁", "b θ₁ θ₂", "θ"),
        ("theta1=k", "θ₀ k", "θ₀ k₁ k₂", "θ"),
    ],
)
def test_what_is_not_named_is_made_to_match(symbols, line, plane, together):
    notation = notation_of(symbols)
    assert [" ".join(notation.parameters(0, count)) for count in (2, 3)] == [line, plane]
    assert notation.theta == together


def test_a_symbol_may_hold_brackets_and_the_hat_follows_y():
    assert notation_of("y_hat=f(x, w), J=\\mathcal{L}").symbols.items() >= {("y_hat", "f(x, w)"), ("J", "ℒ")}
    assert (notation_of("y=z").y_hat, notation_of("x=u").feature(2)) == ("ẑ", "u₂")
    assert notation_of("lambda=gamma").decay == "γ"


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("alpah=η", "Did you mean 'alpha'"),
        ("w", "NAME=SYMBOL pairs"),
        ("alpha=η J", "not one symbol"),
        ("alpha=", "needs a symbol"),
        ("alpha=" + "a" * 13, "at most 12"),
        (r"J=\frac{a}{b}", "cannot typeset"),
        ("theta0=w theta1=w", "the same symbol, w"),
        ("x=y", "the same symbol, y"),
        ("alpha=a lr=b", "alpha twice"),
    ],
)
def test_a_mistake_is_named(typed, complaint):
    assert complaint in refusal("fit", "--symbols", typed)


def test_a_backslash_that_became_an_escape_is_explained():
    with pytest.raises(gdanim.InputError, match="backslash"):
        notation_of({"beta": "\theta"})


def test_reports_and_notes_use_them_and_machine_formats_do_not(tmp_path):
    race = ["fit", "line", "--lr", 0.1, "--lr", 3, "--steps", 20]
    result = run_cli(*race, "--symbols", COURSE, "--history", tmp_path / "ours.csv")
    assert "η = 0.1 (" in result.stdout and ", L " in result.stdout and "η = 3 is above" in result.stderr
    assert not re.findall(r"[θα]|\bJ\b", result.output)
    assert cli_json(*race, "--symbols", COURSE)["runs"] == cli_json(*race)["runs"]
    run_cli(*race, "--history", tmp_path / "usual.csv")
    assert (tmp_path / "ours.csv").read_bytes() == (tmp_path / "usual.csv").read_bytes()


def test_a_lessons_title_follows_them_and_a_typed_title_does_not():
    def title(**typed):
        picture = settings.build(PictureSettings, adapted(load_lesson("ridge-lasso"), typed).picture)
        return picture.wording.text(picture.title)

    assert "θ₂" in title() and title(symbols=COURSE) == title().replace("θ₂", "w₂")
    assert title(symbols=COURSE, language="de", title=title()) == title()


@pytest.mark.parametrize(
    ("typed", "moved"),
    [
        ("theta=beta", {"beta": "γ", "alpha": "α"}),
        ("theta=beta alpha=gamma", {"beta": "μ", "alpha": "γ"}),
        ("theta0=alpha theta1=beta", {"alpha": "η", "beta": "γ"}),
        ("theta1=beta_1", {"beta": "γ"}),
        ("alpha=epsilon", {"alpha": "ε", "epsilon": "δ"}),
        ("alpha=beta beta=alpha", {"alpha": "β", "beta": "α"}),
    ],
)
def test_our_symbol_moves_aside_for_the_courses(typed, moved):
    assert notation_of(typed).symbols.items() >= moved.items()


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("theta=beta beta=beta", "same symbol, β"),
        ("theta0=b alpha=b", "same symbol, b"),
        ("eta=alpha", "did you mean alpha=eta"),
        ("w=theta1", "did you mean theta1=w"),
        ("eta=h", r"x, y\.$"),
    ],
)
def test_a_clash_or_a_backward_pair_is_named(typed, complaint):
    with pytest.raises(ValueError, match=complaint):
        notation_of(typed)
