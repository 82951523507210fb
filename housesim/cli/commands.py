"""The commands and their flags. Each calls the Python function of its name, and `shell` prints the result."""

from typing import Annotated

import typer

import housesim
from housesim.cli.options import (
    Bounds,
    Columns,
    Config,
    DateOrder,
    DecimalMark,
    Events,
    Exceptions,
    Format,
    Hands,
    Json,
    Jurisdiction,
    OptionalFormat,
    OptionalOut,
    Out,
    Overwrite,
    Records,
    Reply,
    Rules,
    ScheduleListCommand,
    Scheduler,
    Seed,
    Set,
    Workers,
    expand_wildcards,
    keys_and_values,
)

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


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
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


@app.command(cls=ScheduleListCommand)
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


@app.command("list")
def list_command(as_json: Json = False) -> Reply:
    """List the bundled configs, paytables, rule packs and game definitions."""
    return housesim.list(), as_json


@app.command()
def init(
    config: Annotated[
        str,
        typer.Argument(
            metavar="CONFIG",
            help="A bundled config or paytable; jurisdictions/NAME for a rule pack; games/NAME for a game definition.",
        ),
    ],
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Where to put it. Default: ./CONFIG.yaml.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> Reply:
    """Copy a bundled config, paytable, rule pack or game definition."""
    return housesim.init(config, out=out, overwrite=overwrite), as_json


@app.command()
def check(
    configs: Annotated[list[str], typer.Argument(metavar="CONFIG", help="One or more. Several give one summary.")],
    jurisdiction: Jurisdiction = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    on: Annotated[
        str | None, typer.Option(metavar="DATE", help="Apply the rules in force on this day. Default: today.")
    ] = None,
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Check a config against a jurisdiction's rules."""
    return housesim.check(
        expand_wildcards(configs),
        jurisdiction=jurisdiction,
        out=out,
        overwrite=overwrite,
        format=formats,
        on=on,
        overrides=keys_and_values("set", changes),
    ), as_json


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
def selftest(
    seed: Annotated[str, typer.Option(metavar="S", help="The same seed deals the same cards.")] = "1",
    as_json: Json = False,
) -> Reply:
    """Reproduce the published figures, and test the shuffle."""
    return housesim.selftest(seed=seed, progress=True), as_json


@app.command()
def serve(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where your configs, records and reports are.")] = ".",
    port: Annotated[str | None, typer.Option(metavar="N", help="Default: 8642, or else any that is free.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> int:
    """Open the workbench: housesim in a browser."""
    housesim.serve(folder, port=port, browser=not no_browser)
    return 0
