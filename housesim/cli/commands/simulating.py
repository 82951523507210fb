"""The commands that deal hands."""

from typing import Annotated

import typer

import housesim
from housesim.cli.options import (
    Config,
    Events,
    Format,
    Hands,
    Json,
    Out,
    Overwrite,
    Reply,
    Scheduler,
    Seed,
    Set,
    Workers,
    expand_wildcards,
    keys_and_values,
)


def run(
    config: Config,
    hands: Hands = None,
    events: Events = None,
    seed: Seed = None,
    workers: Workers = None,
    log: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write every hand to a .csv, .parquet or (poker) .phhs file.")
    ] = None,
    precision: Annotated[
        str | None,
        typer.Option(metavar="P", help="Deal until the 95% interval is within plus or minus P, such as 0.01%."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Finish the same run, if it was interrupted.")] = False,
    scheduler: Scheduler = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Simulate a table, reconcile it and write the payout report."""
    result = housesim.run(
        config,
        hands=hands,
        events=events,
        seed=seed,
        workers=workers,
        precision=precision,
        log=log,
        resume=resume,
        scheduler=scheduler,
        out=out,
        overwrite=overwrite,
        format=formats,
        progress=True,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json


def compare(
    configs: Annotated[
        list[str], typer.Argument(metavar="CONFIG", help="Two or more. Each is compared with the first.")
    ],
    hands: Hands = None,
    events: Events = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Show how tables differ in rules and in money, on the same cards."""
    result = housesim.compare(
        *expand_wildcards(configs),
        hands=hands,
        events=events,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        out=out,
        overwrite=overwrite,
        format=formats,
        progress=True,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json
