"""The `check` and `design` commands."""

from typing import Annotated

import typer

import housesim
from housesim.cli.commands import app
from housesim.cli.options import Config, Format, Json, Out, Overwrite, Reply

Jurisdiction = Annotated[
    str | None, typer.Option(metavar="NAME", help="A bundled rule pack, or the path of one. Default: the config's.")
]
Bounds = Annotated[str | None, typer.Option(metavar="LOW..HIGH", help="A bound on it. Either end may be left out.")]


@app.command()
def check(
    config: Config,
    jurisdiction: Jurisdiction = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    as_json: Json = False,
) -> Reply:
    """Hold a config against a jurisdiction's rules."""
    return housesim.check(config, jurisdiction=jurisdiction, out=out, overwrite=overwrite, format=formats), as_json


@app.command()
def design(
    config: Config,
    wager: Annotated[str, typer.Option(metavar="NAME", help="Whose paytable to design, such as pair_plus.")],
    edge: Annotated[str, typer.Option(metavar="LOW..HIGH", help="The house edge, such as 2%..4%.")],
    hit_frequency: Bounds = None,
    deviation: Bounds = None,
    max_odds: Annotated[
        str | None, typer.Option(metavar="N", help="The most that a line pays. Default: 100, or twice the top line.")
    ] = None,
    jurisdiction: Jurisdiction = None,
    top: Annotated[str, typer.Option(metavar="N", help="How many paytables to show.")] = "10",
    choose: Annotated[str | None, typer.Option(metavar="RANK", help="Write this one as a paytable file.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Where to write it, or else the first.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> Reply:
    """Find whole-number paytables with a given house edge."""
    result = housesim.design(
        config,
        wager=wager,
        edge=edge,
        hit_frequency=hit_frequency,
        deviation=deviation,
        max_odds=max_odds,
        jurisdiction=jurisdiction,
        top=top,
        choose=choose,
        out=out,
        overwrite=overwrite,
    )
    return result, as_json
