"""The `risk` command."""

from typing import Annotated

import typer

import housesim
from housesim.cli.commands import app
from housesim.cli.options import Config, Json, Reply


@app.command()
def risk(
    config: Config,
    hands_per_hour: Annotated[str, typer.Option(metavar="N", help="Deals in an hour.")] = "50",
    hours_per_shift: Annotated[str, typer.Option(metavar="N", help="Hours in a shift.")] = "8",
    hours_per_day: Annotated[str, typer.Option(metavar="N", help="Hours that the table is open in a day.")] = "24",
    days_per_month: Annotated[str, typer.Option(metavar="N", help="Days that it is open in a month.")] = "30",
    ruin: Annotated[str, typer.Option(metavar="RATE", help="The chance of ruin that the bankroll allows.")] = "1%",
    as_json: Json = False,
) -> Reply:
    """Give the range of the house's win, and the bankroll that it needs."""
    result = housesim.risk(
        config,
        hands_per_hour=hands_per_hour,
        hours_per_shift=hours_per_shift,
        hours_per_day=hours_per_day,
        days_per_month=days_per_month,
        ruin=ruin,
    )
    return result, as_json
