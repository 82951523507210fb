"""The public functions. Each imports what it needs when it is called, so that the command line starts quickly."""

import os
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from housesim.api.result import Result
from housesim.core.errors import InputError
from housesim.core.turn import Turn

Config = str | os.PathLike[str] | Mapping[str, Any]
Place = str | os.PathLike[str]
Number = int | float | Decimal | str


def edge(config: Config) -> Result:
    """Exact figures for every seat and wager, with no simulation.

    `config` is a path, the name of a bundled config, or a mapping with the keys of a config file.
    Every function here raises `InputError` on bad input.
    """
    from housesim.games import load_config

    loaded = load_config(config)
    return Result(loaded.game.edge().warned(loaded.warnings))


def settle(
    config: Config, *, player: str, dealer: str | None = None, bets: Mapping[str, Number], action: str = "play"
) -> Result:
    """Settle one hand, line by line. `bets` maps a wager to its amount: `{"ante": 100, "pair_plus": 10}`."""
    from housesim.games import load_config

    loaded = load_config(config)
    if not isinstance(bets, Mapping):
        raise InputError("bets: takes a mapping; write it as {'ante': 100}")
    amounts = {str(name): str(amount) for name, amount in bets.items()}
    return Result(loaded.game.settle(player, dealer, amounts, action).warned(loaded.warnings))


def run(
    config: Config,
    *,
    hands: Number | None = None,
    seed: Number | None = None,
    workers: Number | None = None,
    log: Place | None = None,
    out: Place | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    progress: bool = False,
    players: Mapping[int, Callable[[Turn], object]] | None = None,
) -> Result:
    """Simulate, reconcile the ledger and write the report.

    `hands` and `seed` default to the config's, and `workers` to every core. `log` names a CSV or Parquet file for
    every hand. Without `out`, the report goes to a new folder under `./reports/`; with `report=False`, nowhere.
    At a poker table, `players` maps seat numbers to functions that are given a `Turn` and play in place of the style.
    """
    from housesim.api.job import Job, Options

    return Job([config], Options(hands, seed, workers, out, overwrite, format, report, progress, log)).run(players)


def compare(
    *configs: Config,
    hands: Number | None = None,
    seed: Number | None = None,
    workers: Number | None = None,
    out: Place | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
    progress: bool = False,
) -> Result:
    """What differs between the first config and each of the others, in rules and in money, on the same cards.

    The arguments are those of `run`. `hands` and `seed` default to the first config's.
    """
    from housesim.api.job import Job, Options

    return Job(configs, Options(hands, seed, workers, out, overwrite, format, report, progress)).compare()


def replay(run_dir: Place, *, hand: Number, players: Mapping[int, Callable[[Turn], object]] | None = None) -> Result:
    """Deal one hand of a run again, and show it step by step. Hands are numbered from 1, as in the run's log.

    A run that had `players` needs them again, and they must answer as they did then.
    """
    from housesim.api.run_folder import replay_hand

    return replay_hand(os.fspath(run_dir), str(hand), players or {})
