"""What a worker makes of a state, without a browser."""

import io
import runpy
import shlex
import tomllib
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner

from gdanim import settings
from gdanim.cli import cli
from gdanim.cli.commands import landscape
from gdanim.data import loading
from gdanim.jobs import running
from gdanim.jobs.recipes import load_recipe
from gdanim.studio import equivalents, plots
from gdanim.studio.controls import all_controls
from gdanim.studio.equivalents import equivalents_of
from gdanim.studio.exporting import exported
from gdanim.studio.messages import header_of
from gdanim.studio.preview import Preview
from gdanim.studio.state import work_for
from gdanim.studio.uploads import File, Uploads

SMALL = {"steps": ["1"], "size": ["320x180"], "panels": ["cost"]}


@pytest.fixture
def show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    preview = Preview(tmp_path)

    def answer(settings="", content=None, **more):
        state, file = parse_qs(settings, keep_blank_values=True) | more, None
        if content is not None:
            (tmp_path / "table.csv").write_bytes(content)
            state["file"], file = ["0:table.csv"], (str(tmp_path), "table.csv")
        return header_of(preview.show({"id": 1, "file": file, "state": state}, lambda done, total: None))

    answer.preview = preview
    return answer


@pytest.mark.parametrize(
    "address",
    [
        'landscape=-x^2%2Bx^4&init=-0.2&title=it\'s "-o" %24x&optimum=false&symbols=alpha=eta',
        "lesson=three-rates&language=de&steps=4",
        "lesson=outliers&point=2:&point=11:5,9&steps=30",
        "data=moons&hidden=3&steps=5&pin=hidden=2,2 label='a b' steps=5&point=0:1,1,1",
        "data=xor&hidden=none&steps=3",
        "landscape=log(x)%2B1/x&pin=lr=0.1&lr=0.2",
        "data=line&sweep=lr=0.1,0.5&lr=3&beta1=0.5&steps=5",
    ],
)
def test_the_command_the_python_and_the_recipe_give_one_clip(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state = parse_qs(address + "&size=480x270&frames=2&hold=0&beats=false")
    work = work_for(state, None, tmp_path)
    code, output = equivalents_of(work), Path(work.job.output[0])

    def written():
        clip = output.read_bytes()
        output.unlink()
        return clip

    running.render(work.job)
    clip = written()
    assert CliRunner().invoke(cli, shlex.split(code["command"])[1:]).exit_code == 0
    assert written() == clip
    Path("script.py").write_text(code["python"], "utf-8")
    runpy.run_path("script.py")
    assert written() == clip
    Path("recipe.toml").write_text(code["recipe"], "utf-8")
    running.render(*load_recipe(Path("recipe.toml")))
    assert written() == clip


@pytest.mark.parametrize(
    "name",
    [
        "Customer Satisfaction Survey 2024 (Responses) - Form Responses 1.csv",
        "export 10:30\u202fAM?.csv",
        "-5 degrees.csv",
        "~backup.csv",
        ".hidden.csv",
        "iris",
    ],
)
@pytest.mark.parametrize("is_dropped", [True, False])
def test_the_command_finds_a_table_under_its_own_name(name, is_dropped, tmp_path, monkeypatch):
    (mine := tmp_path / "mine").mkdir()
    (mine / name).write_text("a,b\n1,2\n2,3\n3,5\n")
    monkeypatch.chdir(mine)
    uploads = Uploads(tmp_path)
    key = (
        uploads.add(name, (mine / name).read_bytes())
        if is_dropped
        else uploads.opening_on(f"./{name}")["file"]
    )
    work = work_for({"file": [key], "format": [".png"], **SMALL}, uploads.find(key), tmp_path)
    command = equivalents_of(work)["command"]
    monkeypatch.chdir(mine)
    result = CliRunner().invoke(cli, shlex.split(command)[1:])
    assert result.exit_code == 0, result.output
    assert "3 rows" in result.output


def test_a_command_for_windows_keeps_the_characters_that_its_shells_take(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work = work_for({"landscape": ["x^2"], "init": ["1"], "title": ['R&D "one"']}, None, tmp_path)
    monkeypatch.setattr("gdanim.files.shell.os", SimpleNamespace(name="nt"))
    command = equivalents.command_for(work)
    assert command == r'gdanim landscape "x^2" --init 1 --title "R&D \"one\"" -o descent.gif'


def test_a_landscape_is_refused_each_option_that_its_command_lacks(show):
    lacking = settings.OPTIONS.keys() - {each.name for each in landscape.params}
    assert "epochs" in lacking
    for name in lacking:
        refusal = show(f"landscape=bowl&{name}=2")
        assert (refusal["kind"], refusal["control"]) == ("refused", name)


@pytest.mark.parametrize(
    ("address", "optimizers"),
    [
        ("lesson=saddle&pin=optimizer=nesterov", ["nesterov", "adam"]),
        ("lesson=newton-race&pin=optimizer=newton steps=2&optimizer=adam&steps=2", ["newton", "adam"]),
    ],
)
def test_a_run_that_was_pinned_in_a_lessons_race_meets_another_optimizer(
    address, optimizers, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    work = work_for(parse_qs(address), None, tmp_path)
    assert [run.optimizer for run in running.trained(work.job, None).runs] == optimizers


def test_the_momentum_can_be_set_in_the_lesson_that_sweeps_it(show):
    view = show("lesson=momentum-sweep&momentum=0.5&steps=2")["view"]
    assert "--momentum 0.5" in view["code"]["command"] and view["controls"]["momentum"]["value"] == "0.5"


def test_a_table_is_read_once_however_the_sliders_move(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "once.csv").write_text("a,b\n1,2\n2,3\n4,4\n")
    openings, real = [], loading.open_table
    monkeypatch.setattr(loading, "open_table", lambda *given: openings.append(given) or real(*given))
    for rate in ("0.1", "0.2"):
        work = work_for({"file": ["0:once.csv"], "lr": [rate]}, File(str(tmp_path), "once.csv"), tmp_path)
        assert running.trained(work.job, None).runs[0].plan.lr == float(rate)
    assert len(openings) == 1


def test_every_setting_but_a_path_has_a_control():
    names = {control["name"] for control in all_controls()}
    assert names == {*settings.OPTIONS, "sweep", "format"} - {"style", "logo"}


@pytest.mark.parametrize(
    ("address", "shown", "hidden"),
    [
        (
            "optimizer=adam",
            "beta1 beta2 eps batch_size squares",
            "momentum weight_decay line_search noise sheet",
        ),
        ("optimizer=gd&beta1=0.5&activation=relu", "line_search schedule", "beta1 activation positive view"),
        ("landscape=bowl&panels=contour", "noise anatomy", "degree model batch_size epochs residuals"),
        ("data=xor&hidden=2&steps=3", "activation positive", "intercept squares cross_terms"),
        ("optimizer=lbfgs", "line_search", "schedule batch_size l1"),
        ("sweep=l2=0.1,1&steps=3&format=.png", "outcome at lr", "l2"),
    ],
)
def test_only_the_controls_that_apply_are_shown(show, address, shown, hidden):
    controls = show(address)["view"]["controls"].keys()
    assert set(shown.split()) <= controls and not set(hidden.split()) & controls


def workbook():
    book = openpyxl.Workbook()
    for sheet, slope in ((book.active, 2), (book.create_sheet("later"), 3)):
        for row in [("a", "b"), *((n, slope * n + n % 2) for n in range(5))]:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "label", "flag"),
    [
        (b"a\tb\n1,250\t1\n2,500\t3\n4,125\t4\n", "A comma, as in 1,5", "--decimal ,"),
        (b"a,b\n1,2\n2,3\n3,-999\n4,5\n", "It is a real value", "--missing none"),
        (b"a,b\n01/02/2020,1\n05/03/2020,3\n02/11/2020,4\n", "The month", "--month-first"),
        ("цена,год\n1,2\n2,3\n4,4\n".encode("cp1251"), "Cyrillic", "--encoding cp1251"),
        (workbook(), "later", "--sheet later"),
        (b"a,b,b\n1,2,1\n2,3,5\n4,4,2\n", "b (column 3)", "--y 3"),
    ],
    ids=["decimal", "missing", "dates", "encoding", "sheet", "y"],
)
def test_a_doubt_is_a_question_that_its_answer_settles(show, content, label, flag):
    asked = show(content=content)
    (question,) = asked["view"]["questions"] if "view" in asked else [asked["question"]]
    view = show(content=content, **{question["option"]: dict(question["answers"])[label]})["view"]
    assert view["questions"] == [] and flag in view["code"]["command"]


@pytest.mark.parametrize("address", ["data=line", "data=boston&x=RM&x=AGE&y=MEDV"])
def test_a_click_on_the_contour_starts_the_run_there(show, address):
    """With three parameters the contour is a slice, which goes through the start."""
    show(address + "&panels=contour&steps=3")
    scene, _ = show.preview._shown
    (panel,) = scene.panels
    start = panel.runs[0].theta[0]
    clicked = plots.start_at(scene, 0, panel.plane.project(start).tolist())
    assert np.array(clicked.split(","), float) == pytest.approx(start, rel=1e-3)


def test_edited_dates_and_classes_stay_what_they_were(show, tmp_path):
    content = b"day,z,kind\n2020-01-01,1,no\n2020-01-09,5,yes\n2020-01-20,2,no\n2020-02-01,4,yes\n"
    view = show("x=day&x=z&y=kind&steps=3&point=0:&point=4:18300,3,yes", content)["view"]
    assert [row[0] for row in view["points"]["rows"]] == [1, 2, 3, 4]
    assert (tmp_path / "table-edited.csv").read_text().splitlines()[-1] == "2020-02-08 00:00:00,3.0,yes"


@pytest.mark.parametrize(
    ("cells", "address", "last"),
    [
        ("no yes no yes", "point=9:7,yes&positive=no", "7.0,yes"),
        ("u v w u v w", "point=9:7,w&positive=u", "7.0,not u"),
        ("u v w u v w", "point=0:&point=3:&point=9:7,v", "7.0,v"),
        ("1 2 1 2", "point=9:7,2&model=linear", "7.0,2.0"),
        ('"a,b" c "a,b" c', "point=9:7,a,b", '7.0,"a,b"'),
    ],
)
def test_an_edited_point_keeps_its_class_however_classes_are_coded(show, tmp_path, cells, address, last):
    content = "x,y\n" + "".join(f"{row},{cell}\n" for row, cell in enumerate(cells.split(), start=1))
    assert show(f"x=x&y=y&steps=1&{address}", content.encode())["kind"] == "shown"
    assert (tmp_path / "table-edited.csv").read_text().splitlines()[-1] == last


def test_a_point_may_be_moved_to_a_number_that_stood_for_a_missing_cell(show):
    view = show("missing=0&point=9:0,4&steps=1", b"a,b\n1,2\n2,0\n3,5\n4,6\n")["view"]
    assert [row[1:3] for row in view["points"]["rows"]] == [[1, 2], [3, 5], [4, 6], [0, 4]]


def test_a_lesson_stays_in_its_language_when_a_point_is_edited(show):
    def labels(address):
        recipe = show(f"lesson=outliers&language=de&{address}")["view"]["code"]["recipe"]
        return [run["label"] for run in tomllib.loads(recipe)["run"]]

    assert labels("point=2:") == labels("") != labels("language=en")


@pytest.mark.parametrize(
    ("lesson", "change"), [("what-is-cost", "degree=2"), ("one-step", "hidden=2"), ("softmax", "lr=0.1")]
)
def test_a_pinned_run_of_a_lesson_stays_as_it_was(lesson, change, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def paths(address):
        work = work_for(parse_qs(f"lesson={lesson}&steps=3&{address}"), None, tmp_path)
        return [run.theta.tolist() for run in running.trained(work.job, None).runs]

    assert paths(f"pin=steps=3&{change}") == paths("") + paths(change)


def test_a_file_that_is_saved_again_is_read_again(show):
    for heading in ("a,b", "first,second"):
        view = show(content=f"{heading}\n1,2\n2,3\n4,4\n".encode())["view"]
        assert sorted(column["name"] for column in view["columns"]) == heading.split(",")
        assert heading.split(",")[1] in view["title"]


@pytest.mark.parametrize(
    ("address", "name", "start"),
    [
        ("format=/", "line-frames.zip", b"PK"),
        ("format=.png&at=1&at=2", "line.zip", b"PK"),
        ("format=.svg", "line.svg", b"<?xml"),
        ("preset=beamer", "line.pdf", b"%PDF"),
        ("format=.vtt&caption=1: Here", "line.vtt", b"WEBVTT"),
    ],
)
def test_an_export_is_one_file(address, name, start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state = parse_qs(f"data=line&steps=2&size=480x270&frames=2&hold=0&{address}")
    answer = exported(
        {"state": state, "file": None, "into": str(tmp_path)}, tmp_path, lambda done, total: None
    )
    assert answer["name"] == name and (tmp_path / name).read_bytes().startswith(start)
