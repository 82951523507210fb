"""The commands that work out edges, payouts, paytables, prize shares and risk."""

from typing import Annotated

import typer

import housesim
from housesim.cli.options import (
    Bounds,
    Config,
    Format,
    Json,
    Jurisdiction,
    OptionalFormat,
    OptionalOut,
    Out,
    Overwrite,
    Reply,
    Set,
    keys_and_values,
)


def edge(
    config: Config,
    strategy: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write each seat's choice with every hand to a .csv file.")
    ] = None,
    overwrite: Overwrite = False,
    out: OptionalOut = None,
    formats: OptionalFormat = None,
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Give the exact house edge and the PAR sheet."""
    return housesim.edge(
        config,
        strategy=strategy,
        overwrite=overwrite,
        out=out,
        format=formats,
        overrides=keys_and_values("set", changes),
    ), as_json


def sweep(
    config: Config,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="KEY=VALUES", help="A dotted key with 3,4,5 or 20..40:5 or paytable names. It may be repeated."
        ),
    ],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="KEY=VALUES")] = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Give the exact edges at each value of some keys, with a chart."""
    values, overrides = keys_and_values("vary", [*vary, *(more or ())], "KEY=VALUES"), keys_and_values("set", changes)
    return housesim.sweep(
        config, vary=values or {}, out=out, overwrite=overwrite, format=formats, overrides=overrides
    ), as_json


def settle(
    config: Config,
    player: Annotated[str, typer.Option(metavar="CARDS", help="The player's cards, such as '5s 5h Kc'.")],
    bet: Annotated[
        list[str], typer.Option(metavar="WAGER=AMOUNT", help="A bet's key and amount. Repeat it for each bet.")
    ],
    more_bets: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="WAGER=AMOUNT")] = None,
    dealer: Annotated[str | None, typer.Option(metavar="CARDS", help="The dealer's cards, if they matter.")] = None,
    board: Annotated[str | None, typer.Option(metavar="CARDS", help="The shared cards, in the order dealt.")] = None,
    banker: Annotated[str | None, typer.Option(metavar="CARDS", help="The Banker's cards, in baccarat.")] = None,
    extra: Annotated[str | None, typer.Option(metavar="CARDS", help="A side bet's extra cards, if it has any.")] = None,
    action: Annotated[
        str,
        typer.Option(
            metavar="ACTION",
            help="What the player did: play, fold or abandon; or stand, double, surrender or even-money.",
        ),
    ] = "play",
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Settle one hand, line by line."""
    bets = keys_and_values("bet", [*bet, *(more_bets or ())], "WAGER=AMOUNT") or {}
    result = housesim.settle(
        config,
        player=player,
        dealer=dealer,
        banker=banker,
        board=board,
        extra=extra,
        bets=bets,
        action=action,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json


def design(
    config: Config,
    wager: Annotated[str, typer.Option(metavar="NAME", help="The key of the paytable to design.")],
    edge: Annotated[str, typer.Option(metavar="LOW..HIGH", help="The house edge, such as 2%..4%.")],
    hit_frequency: Bounds = None,
    deviation: Bounds = None,
    max_odds: Annotated[
        str | None, typer.Option(metavar="N", help="The maximum odds of a line. Default: 100, or twice the top line.")
    ] = None,
    jurisdiction: Jurisdiction = None,
    top: Annotated[str, typer.Option(metavar="N", help="How many paytables to show.")] = "10",
    choose: Annotated[str | None, typer.Option(metavar="RANK", help="Write this one as a paytable file.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Where to write it, or else the first.")] = None,
    overwrite: Overwrite = False,
    odds: Annotated[
        str, typer.Option(metavar="round|any", help="Odds that suit the felt, or any whole ones.")
    ] = "round",
    line: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LINE=LOW..HIGH", help="Bound a line's odds, or fix them with LINE=N. It may be repeated."
        ),
    ] = None,
    lock: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help="Leave a line as it is. It may be repeated.")
    ] = None,
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Find paytables with a given house edge."""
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
        odds=odds,
        lines=keys_and_values("line", line, "LINE=LOW..HIGH"),
        lock=lock or (),
        overrides=keys_and_values("set", changes),
    )
    return result, as_json


def icm(
    stacks: Annotated[str, typer.Option(metavar="A,B,...", help="Each player's chips, such as 5000,3000,2000.")],
    prizes: Annotated[str, typer.Option(metavar="X,Y,...", help="The prizes still to be won, from first place down.")],
    currency: Annotated[str, typer.Option(metavar="CODE", help="The currency of the prizes.")] = "USD",
    samples: Annotated[str | None, typer.Option(metavar="N", help="Finishes to draw, for over 15 players.")] = None,
    seed: Annotated[str, typer.Option(metavar="S", help="The same seed draws the same finishes.")] = "1",
    as_json: Json = False,
) -> Reply:
    """Give each stack's share of a tournament's remaining prizes."""
    return housesim.icm(stacks=stacks, prizes=prizes, currency=currency, samples=samples, seed=seed), as_json


def risk(
    config: Config,
    hands_per_hour: Annotated[str, typer.Option(metavar="N", help="Deals in an hour.")] = "50",
    hours_per_shift: Annotated[str, typer.Option(metavar="N", help="Hours in a shift.")] = "8",
    hours_per_day: Annotated[str, typer.Option(metavar="N", help="Hours that the table is open in a day.")] = "24",
    days_per_month: Annotated[str, typer.Option(metavar="N", help="Days that it is open in a month.")] = "30",
    ruin: Annotated[str, typer.Option(metavar="RATE", help="The chance of ruin that the bankroll allows.")] = "1%",
    out: OptionalOut = None,
    overwrite: Overwrite = False,
    formats: OptionalFormat = None,
    changes: Set = None,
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
        out=out,
        overwrite=overwrite,
        format=formats,
        overrides=keys_and_values("set", changes),
    )
    return result, as_json
