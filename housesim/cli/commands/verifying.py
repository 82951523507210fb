"""The commands that test housesim's own work: a report, and the program itself."""

from typing import Annotated

import typer

import housesim
from housesim.cli.options import (
    Json,
    Overwrite,
    Reply,
    Workers,
)


def verify(
    folder: Annotated[str, typer.Argument(metavar="RUN_DIR", help="The folder of any report.")],
    inputs: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Where the audited records or the hand log are now. It may be repeated."),
    ] = None,
    figures_only: Annotated[
        bool, typer.Option("--figures-only", help="Judge result.json and the tables, and not the pages.")
    ] = False,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write fresh pages here, from the recomputed figures.")
    ] = None,
    overwrite: Overwrite = False,
    workers: Workers = None,
    as_json: Json = False,
) -> Reply:
    """Recompute a report, and confirm that nothing in it has changed."""
    result = housesim.verify(
        folder, inputs=inputs, workers=workers, progress=True, figures_only=figures_only, out=out, overwrite=overwrite
    )
    return result, as_json


def selftest(
    seed: Annotated[str, typer.Option(metavar="S", help="The same seed deals the same cards.")] = "1",
    as_json: Json = False,
) -> Reply:
    """Reproduce the published figures, and test the shuffle."""
    return housesim.selftest(seed=seed, progress=True), as_json
