"""The commands that train and render. Each imports what it needs when it runs, which keeps --help quick."""

import re
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from gdanim.cli.options import Decorated, SectionedCommand, given, json_option, options_of, options_of_job
from gdanim.cli.terminal import describe_output, print_json, print_outcome, progress_bar
from gdanim.jobs.job import Job
from gdanim.jobs.lessons import adapted, lesson_names, load_lesson
from gdanim.settings import DescentSettings, ModelSettings, PictureSettings, ReadSettings


def _all(*decorators: Callable[[Any], Any]) -> Callable[[Decorated], Decorated]:
    def decorate(command: Decorated) -> Decorated:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_training = options_of_job("run", "sweep", "history")
_fitting = _all(options_of_job("x", "y"), options_of(DescentSettings, ModelSettings, ReadSettings))
_table = _all(click.argument("data", required=False), _fitting)
_picture = _all(
    options_of_job("output", "embed"),
    click.option("--show", is_flag=True, help="Play the animation in a window."),
    click.option(
        "--save-recipe", metavar="FILE.toml", help="Write the recipe that makes this animation again."
    ),
    json_option,
    options_of(PictureSettings),
)


def _render(options: dict[str, Any], lesson: Job | None = None, stem: str | None = None) -> None:
    from gdanim.jobs import running

    as_json, show, recipe_path = (options.pop(name) for name in ("as_json", "show", "save_recipe"))
    job = Job.from_table(given(options)) if lesson is None else adapted(lesson, given(options))
    with progress_bar("Working") as progress:
        outcome = running.render(job, progress=progress, show=show, recipe_path=recipe_path, stem=stem)
    print_outcome(outcome, as_json, snippets_only=job.embed is not None)


@click.command(cls=SectionedCommand)
@_table
@_picture
@_training
@options_of_job("replay")
def render(**options: Any) -> None:
    """Train on a table, animate and report.

    DATA is a CSV, text or spreadsheet file, - for standard input, or a bundled set: penguins (the
    default), boston, line, iris, anscombe3, moons, circles, xor or spiral.
    """
    _render(options)


@click.command(cls=SectionedCommand)
@_table
@_training
@options_of(PictureSettings, only=("symbols", "style", "outcome"))
@click.option("--predict", multiple=True, metavar="X[,X2]", help="Predict at a point. Repeats.")
@click.option("--compare", is_flag=True, help="Add scikit-learn's answers to the table.")
@json_option
def fit(predict: tuple[str, ...], compare: bool, as_json: bool, **options: Any) -> None:
    """Train on a table and report, with no picture.

    DATA is as for render.
    """
    from gdanim.jobs import running

    with progress_bar("Training") as progress:
        outcome = running.fit(
            Job.from_table(given(options)), compare=compare, predict=predict, progress=progress
        )
    print_outcome(outcome, as_json)


class _FormulaCommand(SectionedCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A leading space keeps a formula such as -x^2 from being taken for options.
        if args and re.match(r"-[^-oh]", args[0]):
            args = [" " + args[0], *args[1:]]
        return super().parse_args(ctx, args)


@click.command(cls=_FormulaCommand)
@click.argument("landscape", metavar="FORMULA|NAME")
@options_of(DescentSettings, without=("batch_size", "epochs"))
@_picture
@_training
@options_of_job("replay")
def landscape(**options: Any) -> None:
    """Descend on a formula or a named surface.

    A formula has one or two variables, with + - * / ^, sin, cos, exp, log, sqrt, abs, tanh and pi. It
    needs --start, which takes them in alphabetical order, unless it begins as in "f(w, b) =".
    The surfaces are bowl, ravine, saddle, rosenbrock, beale, himmelblau and rastrigin.

    \b
    gdanim landscape "0.1*x^2 + 2*y^2" --start -5,-2 --lr 0.4 --steps 20
    """
    _render(options)


@click.command(cls=SectionedCommand)
@click.argument("name", required=False)
@_fitting
@_picture
@_training
def lesson(name: str | None, **options: Any) -> None:
    """Render a ready-made lesson, or list them.

    Any option replaces the lesson's own, as in: gdanim lesson three-rates --lr 0.4
    """
    if name is not None:
        name = name.strip().lower().replace("_", "-")
        _render(options, load_lesson(name), stem=name)
        return
    lessons = {each: load_lesson(each).about for each in lesson_names()}
    if options["as_json"]:
        print_json({"lessons": lessons})
    else:
        click.echo("\n".join(f"{each:{max(map(len, lessons))}}  {about}" for each, about in lessons.items()))


@click.command()
@click.argument("recipe", metavar="RECIPE.toml")
@click.option("--site", metavar="DIR", help="Also write a web page of all the figures to this folder.")
@click.option("--force", is_flag=True, help="Render even what has not changed.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Render this many figures at a time. Default: one per core.",
)
@json_option
def build(recipe: str, site: str | None, force: bool, jobs: int | None, as_json: bool) -> None:
    """Render every animation in a recipe that has changed."""
    from gdanim.jobs import building, built

    with progress_bar("Building") as progress:
        results = building.build(recipe, site=site, force=force, jobs=jobs, progress=progress)
    for result in results:
        for note in result.notes:
            click.echo(f"{result.name}: {note}", err=True)
    kinds: dict[type, str] = {built.BuiltFilm: "film", built.BuiltSite: "site"}
    wholes = {kinds[type(result)]: result for result in results if type(result) in kinds}
    animations = results[: len(results) - len(wholes)]
    if as_json:
        described = {kind: asdict(result) for kind, result in wholes.items()}
        print_json({"animations": [asdict(result) for result in animations], **described})
    else:
        for output in (output for result in results for output in result.outputs):
            click.echo("\n".join(filter(None, [describe_output(output), output["snippet"]])))
        if "site" in wholes and wholes["site"].status != "failed":
            index = Path(wholes["site"].name, "index.html")
            click.echo(f"Wrote {index}." if wholes["site"].status == "built" else f"{index} is up to date.")
        statuses = [result.status for result in animations]
        click.echo(
            ", ".join(f"{statuses.count(each)} {each}" for each in ("built", "unchanged", "failed")) + "."
        )
    for result in results:
        if result.error:
            click.echo(f"Error: {result.name}: {result.error}", err=True)
    sys.exit(max(result.exit_code for result in results))
