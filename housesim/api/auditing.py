"""Carries out `audit`, and `replay` for a recorded hand: check the arguments, read the records, then report."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from housesim.api.arguments import Config, FilePath, Number, as_list, read_count
from housesim.api.checking import IncludedCheck
from housesim.api.exceptions import open_register, register_details
from housesim.api.outputs import are_reports_captured, bundled_definitions, report_folder, with_report
from housesim.api.progress import ProgressDisplay
from housesim.api.result import Result
from housesim.auditing.audit import Audit, AuditRules, run_audit
from housesim.auditing.column_file import parse_date_order, parse_decimal_mark, read_column_file
from housesim.auditing.inputs import Input, find_inputs
from housesim.auditing.logs.games import logged_games
from housesim.auditing.register import Register
from housesim.auditing.rule_book import RuleBook
from housesim.banked.game import HouseGame
from housesim.compliance.table import TableUnderReview
from housesim.config.nodes import Source
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import is_among
from housesim.core.progress import ProgressOption
from housesim.document.model import CommandResult
from housesim.games import load_config
from housesim.games.poker.game import PokerGame
from housesim.records.formats import SheetFormat
from housesim.records.sheets.options import ReadingOptions
from housesim.report.layout import own_names_in
from housesim.report.manifest import Provenance
from housesim.views.audit.summary import audit_view
from housesim.views.compliance import with_offered_odds

if TYPE_CHECKING:
    from housesim.auditing.preview import Previewer

_LAST_LINE = 2**32 - 1


@dataclass(frozen=True)
class ReportOptions:
    """Whether and where a command writes its report, and whether it shows its progress."""

    out: FilePath | None = None
    overwrite: bool = False
    format: str = "html"
    report: bool = True
    progress: ProgressOption = False


def given_inputs(problems: Problems, paths: Sequence[FilePath], settings: Sequence[Source]) -> list[Input]:
    """The records at `paths`, among which the files of `settings` do not count. It raises all of `problems`."""
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("paths: each is a file or a folder; pass several as separate arguments")
    own = [source.path for source in settings if source.path]
    inputs = problems.attempt(partial(find_inputs, [os.fspath(path) for path in paths], own))
    problems.raise_any()
    assert inputs is not None
    return inputs


def sources_of(inputs: Sequence[Input]) -> list[Source]:
    """The records that could be opened, as a manifest lists them."""
    return [Source(each.label, Path(each.label), each.sha256) for each in inputs if each.sha256]


class AuditJob:
    """The rules and reading options for a set of records, with which to audit them or replay one hand."""

    def __init__(
        self,
        rules: Config | Sequence[Config] | None,
        columns: FilePath | Mapping[str, Any] | None,
        date_order: str | None,
        decimal_mark: str | None,
        exceptions: FilePath | Register | None = None,
    ) -> None:
        self.problems = problems = Problems()
        given = as_list(rules)
        self.configs = [loaded for each in given if (loaded := problems.attempt(partial(load_config, each, True)))]
        house = [RuleBook(config) for config in self.configs if isinstance(config.game, HouseGame)]
        poker = [RuleBook(config) for config in self.configs if isinstance(config.game, PokerGame)]
        for game in (each.game for each in self.configs if not isinstance(each.game, HouseGame | PokerGame)):
            advice = "give the rules of a house game or of poker"
            problems.add(Problem(f"rules: housesim audits no records of {game.settings.game}; {advice}"))
        if len({book.settings.game for book in (*house, *poker)}) < len(house) + len(poker):
            problems.add(Problem("rules: two are for one game; give one, with 'changes' for other tables or dates"))
        if len({book.settings.currency for book in house}) > 1:
            problems.add(Problem("rules: the house games differ in currency; audit each currency by itself"))
        if len({repr(book.settings.audit) for book in house if book.settings.audit}) > 1:
            problems.add(Problem("rules: the configs differ under 'audit', which is for the whole pit; keep one"))
        self._rules = AuditRules(house, next(iter(poker), None))
        self._sources = [source for config in self.configs for source in config.sources]
        self.reading = ReadingOptions()
        logs = [] if columns is None else [game.columns for game in logged_games(house)]
        if columns is not None and (read := problems.attempt(partial(read_column_file, columns, logs))):
            self.reading, source = read
            self._sources += [source] if source.path else []
        if date_order is not None:
            self.reading = replace(self.reading, date_order=problems.parse("date-order", parse_date_order, date_order))
        if decimal_mark is not None:
            mark = problems.parse("decimal-mark", parse_decimal_mark, decimal_mark)
            self.reading = replace(self.reading, decimal_mark=mark)
        self._register, self._register_file = exceptions if isinstance(exceptions, Register) else Register(), None
        if not isinstance(exceptions, Register | None):
            opened = problems.attempt(partial(open_register, exceptions, self.reading))
            self._register, self._register_file = opened or (self._register, None)

    def audit(self, paths: Sequence[FilePath], options: ReportOptions, labels: Sequence[str] = ()) -> Result:
        """Audit the files at `paths`. `labels` are their names in an earlier audit that this one repeats."""
        check = IncludedCheck(self.configs, self.problems, with_changes=True)

        def view(audit: Audit) -> CommandResult:
            return check.added_to(self._with_odds(audit_view(audit)))

        return self.carry_out(paths, options, labels, view, check.recorded_in)

    def carry_out(
        self,
        paths: Sequence[FilePath],
        options: ReportOptions,
        labels: Sequence[str],
        view: Callable[[Audit], CommandResult],
        recorded: Callable[[Provenance], Provenance],
        stem: str | None = None,
        needs_days: bool = False,
    ) -> Result:
        """Audit the files, and write the report that `view` makes. `recorded` completes its provenance."""
        open_folder = partial(
            report_folder,
            self.problems,
            options.out,
            format=options.format,
            wanted=options.report,
            configs=self.configs,
        )
        # Only once the records are known can it be said whether --overwrite would help.
        open_folder(overwrite=True)
        inputs = self._inputs(paths)
        folder = open_folder(overwrite=options.overwrite, inputs=[each.path for each in inputs])
        self.problems.raise_any()
        for each, label in zip(inputs, labels, strict=False):
            each.label = label
        display = ProgressDisplay(options.progress, unit=None)
        guesses: list[Problem] = []
        with display, self._guessing(inputs, guesses, is_wanted=options.report and not are_reports_captured()):
            audit = run_audit(inputs, self._rules, self.reading, display.task, self._register, needs_days)
            result = self._warned(view(audit))
        stem = stem or f"audit-{Path(paths[0]).stem}"
        result = with_report(result, folder, lambda: recorded(self._provenance(inputs, options.out)), stem)
        return Result(result.warned(guesses))

    @contextmanager
    def _guessing(self, inputs: Sequence[Input], guesses: list[Problem], is_wanted: bool) -> Iterator[None]:
        """After an audit, write a columns file for each sheet that it did not understand, and say so.

        That is said in `guesses`, or in the audit's error. It stays out of the report, which `verify` recomputes.
        """

        def written() -> list[Problem]:
            if not is_wanted or all(each.counts.read or not isinstance(each.format, SheetFormat) for each in inputs):
                return []
            from housesim.auditing.guessing.writing import write_guesses

            return list(write_guesses(inputs, self._rules.house, self._rules.applied_to(self.reading)))

        try:
            yield
        except InputError as error:
            advice = {each.file: f". {each.message[0].upper()}{each.message[1:]}" for each in written()}
            problems = (replace(each, message=each.message + advice.pop(each.file, "")) for each in error.problems)
            raise InputError(*problems) if advice else error from None
        guesses += written()

    def replay(
        self, path: FilePath, hand: Number | None, line: Number | None, table: str | None, finding: str | None = None
    ) -> Result:
        """Show one hand of the file at `path`, named by its id or by one of its lines, or by a `finding` there."""
        number = read_count(self.problems, "line", line, 1, _LAST_LINE)
        (found,) = self._inputs([path])
        if found.fault:
            raise InputError(Problem(str(found.fault), found.label, found.fault.line))
        name = None if hand is None else str(hand)
        if isinstance(found.format, SheetFormat):
            from housesim.auditing.logs.replay import WantedHand, replay_log
            from housesim.views.audit.log_replay import log_replay_view

            rows = replay_log(found.file, self._rules, self.reading, WantedHand(name, number, table, finding))
            result = log_replay_view(rows)
        else:
            from housesim.auditing.histories.replay import replay_history
            from housesim.views.audit.history_replay import history_replay_view

            replayed = replay_history(found.file, self._rules.poker, hand=name, line=number, table=table)
            result = history_replay_view(replayed)
        # To show a wrong hand is no failure: its verdict is in the answer.
        return Result(replace(self._warned(result), ok=True))

    def preview(self, paths: Sequence[FilePath]) -> tuple[list[Input], "Previewer"]:
        """The files at `paths`, and the means to see their first rows as this audit would read them."""
        from housesim.auditing.preview import Previewer

        return self._inputs(paths), Previewer(self._rules.house, self._rules.applied_to(self.reading))

    def _inputs(self, paths: Sequence[FilePath]) -> list[Input]:
        return given_inputs(self.problems, paths, [*self._sources, *filter(None, [self._register_file])])

    def _with_odds(self, result: CommandResult) -> CommandResult:
        for book in self._rules.house:
            game = book.config.game
            result = with_offered_odds(result, TableUnderReview(game), bool(book.changes), len(self._rules.house) > 1)
        return result

    def _warned(self, result: CommandResult) -> CommandResult:
        return result.warned(warning for config in self.configs for warning in config.warnings)

    def _provenance(self, inputs: Sequence[Input], out: FilePath | None) -> Provenance:
        sources = {(source.label, source.sha256): source for source in (*sources_of(inputs), *self._sources)}
        if file := self._register_file:
            # The register may be the workbook of the report that this one replaces, which is then kept as a copy.
            is_replaced = (
                out and file.path and is_among(file.path, [Path(out, name) for name in own_names_in(Path(out))])
            )
            sources[file.label, file.sha256] = replace(file, path=None) if is_replaced else file
        usual = asdict(ReadingOptions())
        reading = {key: value for key, value in asdict(self.reading).items() if value != usual[key]}
        resolved = [config.resolved() for config in self.configs]
        labels = [each.label for each in inputs]
        details = {"records": labels, "reading": reading, "definitions": bundled_definitions(self.configs)}
        return Provenance("audit", resolved, list(sources.values()), details | register_details(self._register))
