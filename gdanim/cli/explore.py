"""The explore command."""

from typing import Any

import click

from gdanim.cli.options import SectionedCommand, given, json_option, options_of
from gdanim.cli.terminal import print_json
from gdanim.settings import EXPLORE_OPTIONS, ModelSettings, PictureSettings, ReadSettings


@click.command(cls=SectionedCommand)
@click.argument("data", required=False)
@click.option("--y", metavar="COL", help="The target, by name or 1-based number.")
@click.option("--x", multiple=True, metavar="COL", help="Look only at this column. Repeats. Default: all.")
@click.option("-o", "--output", multiple=True, metavar="FILE", help="Draw to .png, .svg or .pdf. Repeats.")
@click.option("--plot", metavar="both|heatmap|scatter", help="What -o draws. Default: both.")
@json_option
@options_of(ModelSettings, PictureSettings, ReadSettings, only=EXPLORE_OPTIONS)
def explore(as_json: bool, **options: Any) -> None:
    """Rank a table's columns by correlation, and draw them.

    DATA is as for render.
    """
    from gdanim.exploring.exploration import explore as explore_table

    exploration = explore_table(**given(options))
    for note in exploration.notes:
        click.echo(note, err=True)
    if as_json:
        print_json(exploration.summary())
    else:
        click.echo("\n".join([str(exploration), *(f"Wrote {path}." for path in options["output"])]))
