"""The command line: options in, a report or JSON out."""

import gc
import os
import re
import signal
import sys
from typing import Any, NoReturn

import click

from gdanim import __version__
from gdanim.cli.commands import build, fit, landscape, lesson, render
from gdanim.cli.explore import explore
from gdanim.cli.studio import studio
from gdanim.errors import NO_MEMORY, GdanimError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            is_split_list = re.match(r"Got unexpected extra arguments? \([-\d.]", error.format_message())
            hint = ". Join an option's numbers with commas, as in --hidden 8,8." if is_split_list else ""
            _fail(error.format_message() + hint, error.exit_code)
        except GdanimError as error:
            _fail(str(error), error.exit_code)
        except MemoryError:
            _fail(NO_MEMORY, 1)
        except KeyboardInterrupt:
            _fail("Interrupted.", 130)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(status)


@click.group(
    cls=_Commands,
    commands=[render, fit, explore, landscape, lesson, build, studio],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="gdanim")
def cli() -> None:
    """Turn a table into an animation of gradient descent.

    \b
    gdanim render
    gdanim render houses.csv --x area --y price --lr 0.05 -o fit.mp4
    gdanim lesson three-rates
    gdanim studio
    """


def main() -> None:
    # The matrices are small, and idle BLAS threads would spin on the core that FFmpeg needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects come from imports and never die, so frequent collections are wasted.
    gc.set_threshold(200_000)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)  # clean up as for Ctrl-C
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows gives redirected output a legacy code page, which has no α.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        cli(windows_expand_args=False)  # or click would take the formula x*y for a pattern of file names
    finally:
        gc.freeze()  # spares the collection at exit
