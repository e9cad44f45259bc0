"""`pokergrade review`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from pokergrade.cli.options import Results
from pokergrade.errors import UsageError


def review(
    results: Results,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any free one.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
) -> None:
    """Read submissions and adjust their marks, in a page that only this computer can open."""
    if find_spec("flask") is None:
        raise UsageError(
            "`review` needs Flask. Install pokergrade with its `review` extra, or run "
            "`pip install flask`."
        )
    from pokergrade.review.server import serve

    serve(results, port, browse=not no_browser)
