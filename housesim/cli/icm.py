"""The `icm` command."""

from typing import Annotated

import typer

import housesim
from housesim.cli.commands import app
from housesim.cli.options import Json, Reply


@app.command()
def icm(
    stacks: Annotated[str, typer.Option(metavar="A,B,...", help="Each player's chips, such as 5000,3000,2000.")],
    prizes: Annotated[str, typer.Option(metavar="X,Y,...", help="The prizes still to be won, from first place down.")],
    currency: Annotated[str, typer.Option(metavar="CODE", help="That of the prizes.")] = "USD",
    samples: Annotated[str | None, typer.Option(metavar="N", help="Finishes to draw, for over 15 players.")] = None,
    seed: Annotated[str, typer.Option(metavar="S", help="The same seed draws the same finishes.")] = "1",
    as_json: Json = False,
) -> Reply:
    """Give each stack's share of a tournament's remaining prizes."""
    return housesim.icm(stacks=stacks, prizes=prizes, currency=currency, samples=samples, seed=seed), as_json
