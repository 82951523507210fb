"""The commands that only a house game has: `edge`, `settle` and `risk`."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from housesim.api.arguments import Config, FilePath, Number, given_path
from housesim.api.outputs import provenance_of, report_folder, with_report
from housesim.api.result import Result
from housesim.banked.exact import TableMath
from housesim.banked.game import HouseGame
from housesim.banked.given_hand import settle_given_hand
from housesim.banked.table import HouseTable
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import write_new_file
from housesim.core.numbers import parse_count, parse_rate, percent_text
from housesim.game_interface import NonBankedGame
from housesim.games import LoadedConfig, load_config
from housesim.report.folder import ReportFolder
from housesim.views.house.edge import edge_view
from housesim.views.house.settle import settle_view

PACE_LIMITS = {"hands-per-hour": 10_000, "hours-per-shift": 24, "hours-per-day": 24, "days-per-month": 31}


def exact_math(
    config: Config, strategy: FilePath | None, out: FilePath | None, overwrite: bool, format: str | None
) -> Result:
    """Compute a house game's exact figures, for `edge`. The whole strategy is written to the file `strategy`."""
    problems = Problems()
    loaded, path = problems.attempt(partial(load_config, config)), given_path(problems, "strategy", strategy)
    if path and path.suffix.lower() != ".csv":
        problems.add(Problem("the strategy is written as CSV; end the file's name with .csv", str(path)))
    folder = _optional_folder(problems, loaded, out, overwrite, format, "html,pdf,xlsx")
    problems.raise_any()
    assert loaded is not None
    table = house_table(loaded)
    written, warnings = _write_strategy(loaded, table, path, overwrite) if path else (None, [])
    result = edge_view(TableMath(table), with_unplaced=folder is not None).warned([*loaded.warnings, *warnings])
    result = with_report(result, folder, partial(provenance_of, "edge", [loaded]), f"par-{loaded.short_name}")
    return Result(replace(result, data={**result.data, "strategy_file": written and written.absolute()}))


def house_table(config: LoadedConfig) -> HouseTable:
    """The table of a config. Raises InputError if its game has no house edge."""
    if isinstance(config.game, NonBankedGame):
        raise InputError(config.game.why_no_house_edge)
    assert isinstance(config.game, HouseGame)
    return config.game.table


def _optional_folder(
    problems: Problems,
    config: LoadedConfig | None,
    out: FilePath | None,
    overwrite: bool,
    format: str | None,
    usual: str = "html",
) -> ReportFolder | None:
    is_wanted, formats = out is not None or format is not None, usual if format is None else format
    return report_folder(problems, out, overwrite, formats, is_wanted, configs=[config] if config else [])


def _write_strategy(loaded: LoadedConfig, table: HouseTable, path: Path, overwrite: bool) -> tuple[Path, list[Problem]]:
    # Numba and Polars are slow to import, and `edge` may need neither.
    from housesim.report.contents import frame_to_csv
    from housesim.views.house.strategy_table import strategy_frame

    if not any(map(table.decides, table.seats)):
        raise InputError("strategy: no seat here has a decision to make; leave it out")
    content, inputs = frame_to_csv(strategy_frame(table)), [source.path for source in loaded.sources if source.path]
    return write_new_file(str(path), "strategy.csv", content, overwrite, inputs, content.__eq__, "--strategy")


def settle_hand(config: Config, cards: Mapping[str, str | None], bets: Mapping[str, Number], action: str) -> Result:
    """Settle one given hand, for `settle`. `cards` has None for each group that was not given."""
    loaded = load_config(config)
    if not isinstance(bets, Mapping):
        raise InputError("bets: takes a mapping; write each bet's key with its amount")
    if not isinstance(loaded.game, HouseGame):
        raise InputError("settle is for games against the house; to see a hand, use 'housesim run', then 'replay'")
    table, amounts = loaded.game.table, {str(name): str(amount) for name, amount in bets.items()}
    given = {group: str(each) for group, each in cards.items() if each is not None or group == "player"}
    return Result(settle_view(table, settle_given_hand(table.rules, given, amounts, action)).warned(loaded.warnings))


def house_risk(
    config: Config,
    pace: tuple[Number, Number, Number, Number],
    ruin: Number,
    out: FilePath | None,
    overwrite: bool,
    format: str | None,
) -> Result:
    """Compute the range of the house's win and its bankroll, for `risk`.

    `pace` is the hands per hour, the hours per shift and per day, and the days per month.
    """
    # SciPy is slow to import, and the other commands here need none of it.
    from housesim.banked.risk import Pace, Risk
    from housesim.views.house.risk import risk_view

    problems = Problems()
    loaded = problems.attempt(partial(load_config, config))
    counts = [
        problems.parse(name, partial(parse_count, minimum=1, maximum=most), given) or 1
        for (name, most), given in zip(PACE_LIMITS.items(), pace, strict=True)
    ]
    chance = problems.parse("ruin", _parse_ruin, ruin)
    folder = _optional_folder(problems, loaded, out, overwrite, format)
    problems.raise_any()
    assert loaded is not None
    assert chance is not None
    if not isinstance(loaded.game, HouseGame):
        raise InputError("the house stakes nothing in this game; 'housesim run' gives its rake")
    result = risk_view(Risk(TableMath(loaded.game.table), Pace(*counts), chance)).warned(loaded.warnings)
    provenance = partial(provenance_of, "risk", [loaded], pace=counts, ruin=percent_text(chance))
    return Result(with_report(result, folder, provenance, f"risk-{loaded.short_name}"))


def _parse_ruin(text: str) -> Fraction:
    if not 0 < (chance := parse_rate(text)) < 1:
        raise ValueError("must be above 0% and below 100%; write a chance such as 1%")
    return chance
