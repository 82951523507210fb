"""The commands that read a casino's records."""

from typing import Annotated

import typer

import housesim
from housesim.cli.options import (
    Columns,
    DateOrder,
    DecimalMark,
    Exceptions,
    Format,
    Hands,
    Json,
    Jurisdiction,
    Out,
    Overwrite,
    Records,
    Reply,
    Rules,
    Seed,
    Set,
    expand_wildcards,
    keys_and_values,
)


def audit(
    paths: Records,
    rules: Rules = None,
    exceptions: Exceptions = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Re-settle real records, and find each wrong payout and rake."""
    result = housesim.audit(
        *expand_wildcards(paths),
        rules=rules,
        exceptions=exceptions,
        columns=columns,
        date_order=date_order,
        decimal_mark=decimal_mark,
        out=out,
        overwrite=overwrite,
        format=formats,
        progress=True,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json


def revenue(
    paths: Records,
    month: Annotated[str, typer.Option(metavar="YYYY-MM", help="The month to report.", show_default=False)],
    jurisdiction: Jurisdiction = None,
    license_category: Annotated[
        str | None, typer.Option(metavar="NAME", help="The license's category, if the tax rate depends on it.")
    ] = None,
    other_revenue: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="The month's revenue from slots and the rest, likewise.")
    ] = None,
    automated_table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A fully automated table or game. It may be repeated.")
    ] = None,
    rules: Rules = None,
    exceptions: Exceptions = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Give a month's gross gaming revenue from table games, and its tax."""
    result = housesim.revenue(
        *expand_wildcards(paths),
        month=month,
        jurisdiction=jurisdiction,
        license_category=license_category,
        other_revenue=other_revenue,
        automated_tables=automated_table,
        exceptions=exceptions,
        rules=rules,
        columns=columns,
        date_order=date_order,
        decimal_mark=decimal_mark,
        out=out,
        overwrite=overwrite,
        format=formats,
        progress=True,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json


def rake(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Poker hand histories, or folders of them.")],
    schedule: Annotated[
        list[str], typer.Option(metavar="CONFIG...", help="One or more poker configs, each with a rake to apply.")
    ],
    simulated: Annotated[
        str | None, typer.Option(metavar="CONFIG", help="A cash table whose play is shown beside the recorded play.")
    ] = None,
    hands: Hands = None,
    seed: Seed = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Show what other rake schedules would have taken from recorded hands."""
    result = housesim.rake(
        *expand_wildcards(paths),
        schedule=expand_wildcards(schedule),
        simulated=simulated,
        hands=hands,
        seed=seed,
        out=out,
        overwrite=overwrite,
        format=formats,
        progress=True,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json


def replay(
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_RUN_DIR", help="A table log, a hand history, or the folder of a run.")
    ],
    hand: Annotated[
        str | None, typer.Option(metavar="ID", help="The hand's id; in a run, its number or EVENT:N.")
    ] = None,
    line: Annotated[str | None, typer.Option(metavar="N", help="A line of the hand, as a finding gives it.")] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="Its table, if several have that id.")] = None,
    rules: Rules = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Show one recorded or simulated hand, step by step."""
    result = housesim.replay(
        source,
        hand=hand,
        line=line,
        table=table,
        rules=rules,
        columns=columns,
        date_order=date_order,
        decimal_mark=decimal_mark,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json
