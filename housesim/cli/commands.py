"""The commands."""

from typing import Annotated

import typer

import housesim
from housesim.cli.options import (
    Columns,
    Config,
    DateOrder,
    DecimalMark,
    Events,
    Format,
    Hands,
    Json,
    Out,
    Overwrite,
    Reply,
    Rules,
    Scheduler,
    Seed,
    Workers,
)
from housesim.cli.wildcards import expand_wildcards
from housesim.core.errors import InputError
from housesim.core.words import quoted

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"housesim {housesim.__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Exact math, simulation and reconciled payout reports for casino house games.

    Start with: housesim run massachusetts
    """


@app.command()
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
    )
    return result, as_json


@app.command()
def edge(config: Config, as_json: Json = False) -> Reply:
    """Give the exact house edge and the game-math sheet."""
    return housesim.edge(config), as_json


@app.command()
def compare(
    configs: Annotated[
        list[str], typer.Argument(metavar="CONFIG", help="Two or more. Each is held against the first.")
    ],
    hands: Hands = None,
    events: Events = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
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
    )
    return result, as_json


@app.command()
def settle(
    config: Config,
    player: Annotated[str, typer.Option(metavar="CARDS", help="The player's cards, such as '5s 5h Kc'.")],
    bet: Annotated[list[str], typer.Option(metavar="WAGER=AMOUNT", help="Such as ante=100. Repeat it for each bet.")],
    more_bets: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="WAGER=AMOUNT")] = None,
    dealer: Annotated[str | None, typer.Option(metavar="CARDS", help="The dealer's cards, if they matter.")] = None,
    extra: Annotated[str | None, typer.Option(metavar="CARDS", help="A side bet's extra cards, if it has any.")] = None,
    action: Annotated[str, typer.Option(metavar="play|fold|abandon", help="What the player did.")] = "play",
    as_json: Json = False,
) -> Reply:
    """Settle one hand, line by line."""
    bets: dict[str, str] = {}
    for written in (*bet, *(more_bets or ())):
        wager, equals, amount = written.partition("=")
        if not equals:
            raise InputError(f"{quoted(written)} is not a bet; write --bet ante=100, and put a hand's cards in quotes")
        if wager in bets:
            raise InputError(f"bet: {quoted(wager)} is given twice; keep one")
        bets[wager] = amount
    return housesim.settle(config, player=player, dealer=dealer, bets=bets, action=action, extra=extra), as_json


@app.command()
def audit(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH", help="Table logs, hand histories and count sheets, or folders of them."),
    ],
    rules: Rules = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    as_json: Json = False,
) -> Reply:
    """Re-settle real records, and find each wrong payout and rake."""
    result = housesim.audit(
        *expand_wildcards(paths),
        rules=rules,
        columns=columns,
        date_order=date_order,
        decimal_mark=decimal_mark,
        out=out,
        overwrite=overwrite,
        format=formats,
        progress=True,
    )
    return result, as_json


@app.command()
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
    )
    return result, as_json


@app.command("list")
def list_command(as_json: Json = False) -> Reply:
    """List the bundled configs and paytables."""
    from housesim.api.catalogue import list_bundled

    return list_bundled(), as_json


@app.command()
def init(
    config: Annotated[str, typer.Argument(metavar="CONFIG", help="The name of a bundled config or paytable.")],
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Where to put it. Default: ./CONFIG.yaml.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> Reply:
    """Copy a bundled config or paytable out, to edit."""
    from housesim.api.catalogue import copy_bundled

    return copy_bundled(config, out, overwrite), as_json
