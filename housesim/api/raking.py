"""Carries out `rake`: check the arguments, apply the schedules to the recorded hands, then report."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from housesim.accounting.rake.comparison import compare_schedules
from housesim.api.arguments import Config, FilePath, Number, read_count
from housesim.api.auditing import ReportOptions, given_inputs, sources_of
from housesim.api.outputs import distinct_names, provenance_of, report_folder, with_report
from housesim.api.progress import ProgressDisplay
from housesim.api.result import Result
from housesim.api.resuming import ResumableSimulation
from housesim.auditing.inputs import Input
from housesim.auditing.rule_book import RuleBook
from housesim.config.settings import LARGEST_SEED, MAX_HANDS
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.words import listed
from housesim.core.work import available_cores
from housesim.engine.runner import ThreadExecutor
from housesim.games import LoadedConfig, load_config
from housesim.games.poker.game import PokerGame
from housesim.games.poker.results import PokerRun
from housesim.report.manifest import Provenance
from housesim.views.poker.rake_schedules import rake_view


@dataclass(frozen=True)
class SimulatedTable:
    """The table whose play is to be shown beside the recorded hands', as the user gave it."""

    config: Config | None = None
    hands: Number | None = None
    seed: Number | None = None
    workers: int | None = None


class RakeJob:
    """The schedules and the simulated table of a `rake`. Their mistakes are raised with those of the paths."""

    def __init__(self, schedules: Sequence[Config], table: SimulatedTable) -> None:
        self._problems = problems = Problems()
        self._schedules = [loaded for each in schedules if (loaded := self._cash_table("schedule", each))]
        self._table = None if table.config is None else self._cash_table("simulated", table.config)
        self._configs = [*self._schedules, *([self._table] if self._table else [])]
        self._hands = read_count(problems, "hands", table.hands, 1, MAX_HANDS)
        self._seed = read_count(problems, "seed", table.seed, 0, LARGEST_SEED)
        self._workers = table.workers or available_cores()
        if not schedules:
            problems.add(Problem("schedule: none is given; name a poker config that has a rake"))
        if table.config is None and (table.hands, table.seed) != (None, None):
            problems.add(Problem("--hands and --seed are for a simulated table; name its config with --simulated"))
        if len(codes := sorted({each.game.settings.currency.code for each in self._schedules})) > 1:
            problems.add(Problem(f"schedule: these are in {listed(codes)}; compare each currency by itself"))

    def _cash_table(self, option: str, given: Config) -> LoadedConfig | None:
        config = self._problems.attempt(partial(load_config, given, option == "schedule"))
        if config and not (isinstance(config.game, PokerGame) and config.game.settings.tournament is None):
            message = f"{option}: {config.short_name} is not a poker cash game; name a config such as holdem"
            self._problems.add(Problem(message))
            return None
        return config

    def rake(
        self, paths: Sequence[FilePath], options: ReportOptions, labels: Sequence[str] = (), names: Sequence[str] = ()
    ) -> Result:
        """Rake the hands at `paths`. `labels` and `names` are what an earlier report called the files and configs."""
        problems, configs = self._problems, self._configs
        if not paths:
            raise InputError("no hands are given; name a hand history or a folder of them")
        inputs = given_inputs(problems, paths, [source for config in configs for source in config.sources])
        read = [each.path for each in inputs]
        out, formats = options.out, options.format
        folder = report_folder(problems, out, options.overwrite, formats, options.report, configs=configs, inputs=read)
        problems.raise_any()
        for each, label in zip(inputs, labels, strict=False):
            each.label = label
        names = names or [*distinct_names(self._schedules), *([self._table.short_name] if self._table else [])]
        display = ProgressDisplay(options.progress, unit=None)
        with display:
            advance = display.task("Reading the hands", sum(each.size for each in inputs))
            comparison = compare_schedules(inputs, [RuleBook(each) for each in self._schedules], advance)
            if not any(uses.total() for uses in comparison.uses.values()):
                raise InputError(*(Problem(each.reason, each.file, each.line) for each in comparison.left_out))
            run = self._simulate(display)
        result = rake_view(comparison, names[: len(self._schedules)], run)
        result = result.warned(warning for config in configs for warning in config.warnings)
        stem = f"rake-{Path(os.fspath(paths[0])).stem}"
        return Result(with_report(result, folder, partial(self._provenance, inputs, names, run), stem))

    def _simulate(self, display: ProgressDisplay) -> PokerRun | None:
        if self._table is None:
            return None
        game = self._table.game
        assert isinstance(game, PokerGame)
        seed = game.settings.simulation.seed if self._seed is None else self._seed
        simulation = ResumableSimulation(seed, self._hands or game.settings.run_length, display)
        return PokerRun(game.settings, {}, simulation.play(game, ThreadExecutor(self._workers), "Dealing"), None)

    def _provenance(self, inputs: Sequence[Input], names: Sequence[str], run: PokerRun | None) -> Provenance:
        dealt = {"hands": run.hands, "seed": run.seed} if run else {}
        made = provenance_of("rake", self._configs, records=[each.label for each in inputs], names=names, **dealt)
        return replace(
            made, inputs=list({(x.label, x.sha256): x for x in (*sources_of(inputs), *made.inputs)}.values())
        )
