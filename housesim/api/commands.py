"""The public functions. Each imports what it needs when it is called, so that the command line starts quickly."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from functools import partial
from typing import Any

from housesim.api.arguments import Bounds, Config, FilePath, Number, Overrides, as_list, overridden, overridden_rules
from housesim.api.result import Result
from housesim.core.errors import InputError, Problems
from housesim.core.numbers import parse_count
from housesim.core.progress import ProgressOption
from housesim.core.turn import Turn


def edge(
    config: Config,
    *,
    strategy: FilePath | None = None,
    overwrite: bool = False,
    out: FilePath | None = None,
    format: str | None = None,
    overrides: Overrides = None,
    progress: ProgressOption = False,
) -> Result:
    """Exact figures for every seat and wager, with no simulation. With `out` or `format`, it writes the PAR sheet.

    `config` is a path, the name of a bundled config, or a mapping with the keys of a config file. Wherever one is
    taken, `overrides` changes single keys of it: `{"paytables.pair_plus.flush": 4}`.
    `strategy` names a CSV file for each seat's choice with every hand.
    Wherever `progress` is taken, True shows bars, and a function is called with a `Progress` and may raise `Cancelled`.
    Every function here raises `InputError` on bad input.
    """
    from housesim.api.house import exact_math

    with _watching(progress):
        return exact_math(overridden(config, overrides), strategy, out, overwrite, format)


def sweep(
    config: Config,
    *,
    vary: Mapping[str, str | Iterable[object]],
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    overrides: Overrides = None,
    progress: ProgressOption = False,
) -> Result:
    """Exact figures at each value of a dotted key, or at each combination of several, with a chart in the report.

    `vary` gives each key's values as a list, or as text: `{"paytables.pair_plus.flush": "3,4,5"}` or `"20..40:5"`.
    """
    from housesim.api.sweeping import sweep_config

    with _watching(progress):
        return sweep_config(overridden(config, overrides), vary, out, overwrite, format, report)


def settle(
    config: Config,
    *,
    player: str,
    dealer: str | None = None,
    bets: Mapping[str, Number],
    action: str = "play",
    extra: str | None = None,
    board: str | None = None,
    banker: str | None = None,
    overrides: Overrides = None,
) -> Result:
    """Settle one hand, line by line. `bets` maps a wager to its amount: `{"ante": 100, "pair_plus": 10}`.

    The decisions follow from the bets that are given, and the action. `board` has the shared cards in the order dealt,
    and `extra` those for a side bet with `extra_cards`. `banker` is the other hand of baccarat. In blackjack, split
    hands and their actions are parted by slashes.
    """
    from housesim.api.house import settle_hand

    cards = {"player": player, "dealer": dealer, "banker": banker, "board": board, "extra": extra}
    return settle_hand(overridden(config, overrides), cards, bets, action)


def run(
    config: Config,
    *,
    hands: Number | None = None,
    events: Number | None = None,
    seed: Number | None = None,
    workers: Number | None = None,
    precision: Number | None = None,
    log: FilePath | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    progress: ProgressOption = False,
    players: Mapping[int, Callable[[Turn], object]] | None = None,
    overrides: Overrides = None,
) -> Result:
    """Simulate, reconcile the ledger and write the report.

    `hands` and `seed` default to the config's, and `workers` to every core. A tournament or a match is counted in
    `events`, not hands. `log` names a CSV or Parquet file for every hand. Without `out`, the report goes to a new
    folder under `./reports/`; with `report=False`, nowhere. In poker, `players` maps the numbers of seats, or of a
    tournament's entrants, to functions that are given a `Turn` and play in place of the style.

    `precision`, such as `"0.01%"`, chooses the length. `resume` finishes a run that was interrupted. `scheduler` is the
    address of a Dask scheduler whose workers are to deal.
    """
    from housesim.api.simulating import RunJob, RunOptions

    options = RunOptions(
        hands, seed, workers, out, overwrite, format, report, progress, log, events, scheduler, precision, resume
    )
    return RunJob([overridden(config, overrides)], options).run(players)


def compare(
    *configs: Config,
    hands: Number | None = None,
    events: Number | None = None,
    seed: Number | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    progress: ProgressOption = False,
    overrides: Overrides = None,
) -> Result:
    """What differs between the first config and each of the others, in rules and in money, on the same cards.

    The arguments are those of `run`. `hands`, `events` and `seed` default to the first config's.
    """
    from housesim.api.simulating import CompareJob, RunOptions

    options = RunOptions(hands, seed, workers, out, overwrite, format, report, progress, None, events, scheduler)
    return CompareJob([overridden(each, overrides) for each in configs], options).compare()


def audit(
    *paths: FilePath,
    rules: Config | Sequence[Config] | None = None,
    columns: FilePath | Mapping[str, Any] | None = None,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    progress: ProgressOption = False,
    overrides: Overrides = None,
    exceptions: FilePath | None = None,
) -> Result:
    """Re-settle table logs, poker hand histories and count sheets, and write the report.

    A path is a file, or a folder that is read recursively. `rules` is a config, or a list with one for each game; a
    table log needs it. `columns` is a YAML file or a mapping, such as `{"paid": "Amount Out"}`. Where a sheet leaves
    them in doubt, `date_order` is `day-first` or `month-first`, and `decimal_mark` is `point` or `comma`.
    `exceptions` is an earlier report's workbook, or a CSV file, in which findings are marked as explained.
    """
    from housesim.api.auditing import AuditJob, ReportOptions

    job = AuditJob(overridden_rules(rules, overrides), columns, date_order, decimal_mark, exceptions)
    return job.audit(paths, ReportOptions(out, overwrite, format, report, progress))


def revenue(
    *paths: FilePath,
    month: str | date,
    jurisdiction: Config | None = None,
    license_category: str | int | None = None,
    other_revenue: Number | None = None,
    automated_tables: str | Sequence[str] | None = None,
    rules: Config | Sequence[Config] | None = None,
    exceptions: FilePath | None = None,
    columns: FilePath | Mapping[str, Any] | None = None,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    progress: ProgressOption = False,
    overrides: Overrides = None,
) -> Result:
    """Audit the records, and give one month's gross gaming revenue from table games, with its tax.

    `month` is written as `2026-03`. `jurisdiction` is a rule pack, and is by default that of the rules. Its tax may
    depend on `license_category`, on the month's `other_revenue` from slots and the rest, or on which tables or games
    are `automated_tables`. The other arguments are those of `audit`.
    """
    from housesim.accounting.tax import Licensee
    from housesim.api.auditing import AuditJob, ReportOptions
    from housesim.api.month_end import month_revenue

    category, other = (None if each is None else str(each) for each in (license_category, other_revenue))
    licensee = Licensee(category, other, [str(each) for each in as_list(automated_tables)])
    job = AuditJob(overridden_rules(rules, overrides), columns, date_order, decimal_mark, exceptions)
    return month_revenue(
        job, paths, month, jurisdiction, licensee, ReportOptions(out, overwrite, format, report, progress)
    )


def rake(
    *paths: FilePath,
    schedule: Config | Sequence[Config],
    simulated: Config | None = None,
    hands: Number | None = None,
    seed: Number | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    progress: ProgressOption = False,
    overrides: Overrides = None,
) -> Result:
    """What each `schedule` would have taken from the poker hands at `paths`, beside the rake that they record.

    A schedule is a poker config, of which only the rake and the jackpot drop are used. `simulated` is a cash table
    whose play is shown beside that of the recorded hands, and `hands` and `seed` are for dealing it.
    """
    from housesim.api.auditing import ReportOptions
    from housesim.api.raking import RakeJob, SimulatedTable

    table = SimulatedTable(None if simulated is None else overridden(simulated, overrides), hands, seed)
    job = RakeJob([overridden(each, overrides) for each in as_list(schedule)], table)
    return job.rake(paths, ReportOptions(out, overwrite, format, report, progress))


def replay(
    source: FilePath,
    *,
    hand: Number | None = None,
    line: Number | None = None,
    table: str | None = None,
    rules: Config | Sequence[Config] | None = None,
    columns: FilePath | Mapping[str, Any] | None = None,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    players: Mapping[int, Callable[[Turn], object]] | None = None,
    overrides: Overrides = None,
) -> Result:
    """Show one hand step by step: from a file of records, or dealt again from the folder of a run.

    In a file, name the `hand` or a `line` of it, and the `table` if several have that hand; the other arguments are
    those of `audit`. A run's hands are numbered from 1, as in its log, and `"3:120"` is hand 120 of event 3. A run
    that had `players` needs them again, and they must answer as they did then.
    """
    from housesim.api.simulating import replay_hand
    from housesim.report.stored import names_a_report

    if (hand is None) == (line is None):
        raise InputError("name one hand, with either --hand ID or --line N")
    if names_a_report(os.fspath(source)):
        if any(each is not None for each in (line, table, rules, columns, date_order, decimal_mark, overrides)):
            raise InputError("a run has its own rules and no lines; give its folder with --hand alone, or name a file")
        return replay_hand(os.fspath(source), str(hand), players or {})
    if players:
        raise InputError("players: a recorded hand is played already; leave it out")
    from housesim.api.auditing import AuditJob

    return AuditJob(overridden_rules(rules, overrides), columns, date_order, decimal_mark).replay(
        source, hand, line, table
    )


def verify(
    folder: FilePath,
    *,
    inputs: FilePath | Sequence[FilePath] | None = None,
    workers: Number | None = None,
    players: Mapping[int, Callable[[Turn], object]] | None = None,
    progress: ProgressOption = False,
    figures_only: bool = False,
    out: FilePath | None = None,
    overwrite: bool = False,
) -> Result:
    """Check a report's hashes, recompute it from its manifest, and name each file and figure that differs.

    `inputs` are files or folders in which to look for an audit's records or a run's log, if they have been moved.
    A run that had `players` needs them again, and they must answer as they did then.
    With `figures_only`, the status is that of result.json and the tables. `out` is a folder for a fresh report.
    """
    from housesim.api.verifying.verifier import Verifier

    return Verifier(folder, inputs, workers, out, overwrite).verify(players, progress, figures_only)


def check(
    config: Config | Sequence[Config],
    *more: Config,
    jurisdiction: Config | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    on: date | str | None = None,
    overrides: Overrides = None,
    progress: ProgressOption = False,
) -> Result:
    """Check a config against a rule pack, and write the report. Several configs give one summary for the pit.

    `jurisdiction` is the name of a bundled pack, a path, or a mapping with a pack's keys. It defaults to the config's.
    The rules are those in force `on` a day, which defaults to today.
    """
    from housesim.api.checking import check_configs

    configs = [overridden(each, overrides) for each in (*as_list(config), *more)]
    with _watching(progress):
        return check_configs(configs, jurisdiction, on, out, overwrite, format, report)


def design(
    config: Config,
    *,
    wager: str,
    edge: Bounds,
    hit_frequency: Bounds | None = None,
    deviation: Bounds | None = None,
    max_odds: Number | None = None,
    jurisdiction: Config | None = None,
    top: Number = 10,
    choose: Number | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    odds: str = "round",
    lines: Mapping[str, Bounds | Number] | None = None,
    lock: str | Iterable[str] = (),
    overrides: Overrides = None,
    progress: ProgressOption = False,
) -> Result:
    """Find paytables with a house edge in a range, closest to the config's own first.

    A range is `"2%..4%"` or `(0.02, 0.04)`. The search keeps to the rules of `jurisdiction`, which defaults to the
    config's and may be `"none"`. With `out` or `choose`, the table of that rank (or the first) is written to a file.
    `odds` is `round` or `any`. `lines` bounds the odds of some lines, as in `{"flush": "3..4"}`, and the lines in
    `lock` stay as they are.
    """
    from housesim.api.designing import DesignJob

    with _watching(progress):
        job = DesignJob(overridden(config, overrides), jurisdiction, wager)
        goal = job.goal(edge, hit_frequency, deviation, max_odds, odds, job.line_bounds(lines, lock))
        return job.design(goal, top, choose, out, overwrite)


def risk(
    config: Config,
    *,
    hands_per_hour: Number = 50,
    hours_per_shift: Number = 8,
    hours_per_day: Number = 24,
    days_per_month: Number = 30,
    ruin: Number = "1%",
    out: FilePath | None = None,
    overwrite: bool = False,
    format: str | None = None,
    overrides: Overrides = None,
    progress: ProgressOption = False,
) -> Result:
    """The house's win and its range per shift, day and month, and the bankroll for a chance of `ruin`.

    With `out` or `format`, it writes a report.
    """
    from housesim.api.house import house_risk

    pace = (hands_per_hour, hours_per_shift, hours_per_day, days_per_month)
    with _watching(progress):
        return house_risk(overridden(config, overrides), pace, ruin, out, overwrite, format)


def icm(
    *,
    stacks: str | Iterable[Number],
    prizes: str | Iterable[Number],
    currency: str = "USD",
    samples: Number | None = None,
    seed: Number = 1,
) -> Result:
    """Each stack's share of the remaining prizes, which are listed from first place down.

    It is exact up to 15 players. For more, it draws `samples` orders of finishing from `seed`, and gives their error.
    """
    from housesim.api.icm import prize_shares

    return prize_shares(stacks, prizes, currency, samples, seed)


def selftest(*, seed: Number = 1, progress: ProgressOption = False) -> Result:
    """Compute the known figures afresh, and put each game's shuffle through seven statistical tests."""
    from housesim.api.progress import ProgressDisplay
    from housesim.config.settings import LARGEST_SEED
    from housesim.selftesting.figures import known_figures
    from housesim.selftesting.shuffles import check_shuffles
    from housesim.views.selftest import selftest_view

    problems = Problems()
    start = problems.parse("seed", partial(parse_count, minimum=0, maximum=LARGEST_SEED), seed) or 0
    problems.raise_any()
    with ProgressDisplay(progress):
        return Result(selftest_view(list(known_figures()), check_shuffles(start), start))


def list_bundled() -> Result:
    """List every bundled config, paytable, rule pack and game definition. Its public name is `list`."""
    from housesim.api import catalog

    return catalog.list_bundled()


def init(name: str, *, out: FilePath | None = None, overwrite: bool = False) -> Result:
    """Copy out a bundled config or paytable, to edit. A rule pack is `jurisdictions/NAME`, and a game `games/NAME`.

    `out` is a file or a folder, and is by default the working folder.
    """
    from housesim.api.catalog import copy_bundled

    return copy_bundled(name, None if out is None else os.fspath(out), overwrite)


def _watching(progress: ProgressOption) -> AbstractContextManager[None]:
    from housesim.api.progress import watching

    return watching(progress)
