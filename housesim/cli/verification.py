"""The commands that test housesim's own work: `verify` and `selftest`."""

from typing import Annotated

import typer

import housesim
from housesim.cli.commands import app
from housesim.cli.options import Json, Reply, Workers


@app.command()
def verify(
    folder: Annotated[str, typer.Argument(metavar="RUN_DIR", help="The folder of any report.")],
    inputs: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Where the audited records or the hand log are now. It may be repeated."),
    ] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> Reply:
    """Recompute a report, and confirm that nothing in it has changed."""
    return housesim.verify(folder, inputs=inputs, workers=workers, progress=True), as_json


@app.command()
def selftest(
    seed: Annotated[str, typer.Option(metavar="S", help="The same seed deals the same cards.")] = "1",
    as_json: Json = False,
) -> Reply:
    """Reproduce the published figures, and test the shuffle."""
    return housesim.selftest(seed=seed, progress=True), as_json
