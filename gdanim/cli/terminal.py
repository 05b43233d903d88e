"""What the commands print. Results go to standard output; progress and notes to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from gdanim.words.numbers import counted

if TYPE_CHECKING:
    from gdanim.jobs.running import Outcome

PATIENCE = 0.5  # seconds of work before a bar is worth showing


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of (done, total). Only a terminal gets the bar."""
    with ExitStack() as stack:
        bar: Any = None
        began = None

        def show(done: int, total: int) -> None:
            nonlocal bar, began
            began = began or time.monotonic()
            if bar is None and sys.stderr.isatty() and time.monotonic() - began > PATIENCE and done < total:
                bar = stack.enter_context(click.progressbar(length=total, label=label, file=sys.stderr))
            if bar is not None:
                # Each run, and then the rendering, starts it afresh.
                bar.length, bar.pos, bar.finished = total, bar.pos if done >= bar.pos else 0, False
                bar.update(done - bar.pos)

        yield show


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, allow_nan=False))


def describe_output(output: dict[str, Any]) -> str:
    size = f"{output['bytes'] / 1e6:.1f} MB" if output["bytes"] >= 1e6 else f"{output['bytes'] / 1e3:.0f} KB"
    if not output["frames"]:  # subtitles
        return f"Wrote {output['path']}."
    return f"Wrote {output['path']} ({counted(output['frames'], 'frame')}, {size})."


def print_outcome(outcome: "Outcome", as_json: bool, snippets_only: bool = False) -> None:
    """With `snippets_only`, standard output holds just what is to be pasted."""
    for note in outcome.notes:
        click.echo(note, err=True)
    if as_json:
        print_json(outcome.summary())
        return
    click.echo(outcome.table(), err=snippets_only)
    if outcome.outputs:
        click.echo("\n" + "\n".join(describe_output(output) for output in outcome.outputs), err=snippets_only)
    for output in outcome.outputs:
        if output["snippet"]:
            click.echo(output["snippet"])
