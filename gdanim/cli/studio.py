"""The studio command."""

import click


@click.command()
@click.argument("data", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    metavar="N",
    help="The first port to try. Default: 8642.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def studio(data: str | None, port: int, no_browser: bool) -> None:
    """Try it live in a browser, then export the clip.

    DATA is as for render. The first line printed is the page's address. Ctrl-C stops it.
    """
    from gdanim.studio.server import serve

    def announce(address: str) -> None:
        click.echo(address)
        click.echo("The studio is at that address, on this computer only. Ctrl-C stops it.", err=True)

    serve(data, port, announce, opens_browser=not no_browser)
