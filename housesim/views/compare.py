"""The report of a `compare`, for any game. Each kind of game fills it in with a subclass of CompareView."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from housesim.core.words import listed
from housesim.document.model import Block, CommandResult, Document, Figure, Section, Verdict
from housesim.document.tables import Column, Table, Tone
from housesim.views.ledger import reconciliation_table
from housesim.views.run import Run, RunView


@dataclass(frozen=True)
class Pair(Generic[Run]):
    """The first run of a comparison, and one of the others."""

    base_name: str
    base: Run
    name: str
    other: Run

    @property
    def scope(self) -> dict[str, str]:
        """The names of the two configs, which lead each of this pair's rows in a CSV file."""
        return {"base": self.base_name, "config": self.name}

    @property
    def going(self) -> str:
        """The words `Going from BASE to OTHER`, which start a sentence about what changes."""
        return f"Going from {self.base_name} to {self.name}"


class CompareView(ABC, Generic[Run]):
    """Shows how each run differs from the first, in its rules and in its results."""

    sound_runs = "Each ledger reconciles."

    def __init__(self, views: Mapping[str, RunView[Run]]) -> None:
        self._views = views
        self.named = [(name, view.run) for name, view in views.items()]
        self.pairs = [Pair(*self.named[0], *each) for each in self.named[1:]]

    @abstractmethod
    def pair_data(self, pair: Pair[Run]) -> dict[str, Any]:
        """The JSON keys for how one run's results differ from the first's."""

    @abstractmethod
    def pair_summary(self, pair: Pair[Run]) -> Sequence[str]:
        """How one run's results differ from the first's, in sentences. The very first is the headline."""

    @abstractmethod
    def figures(self) -> Sequence[Figure]:
        """The few figures at the top of the report."""

    @abstractmethod
    def sections(self, what_differs: Section) -> Sequence[Section]:
        """The sections before the reconciliation, with the one on the rules that differ among them."""

    def more_summary(self) -> Sequence[str]:
        """Sentences that are about no single pair."""
        return ()

    def more_data(self) -> Mapping[str, Any]:
        """JSON keys that are about no single pair."""
        return {}

    def result(self) -> CommandResult:
        """The whole result of `compare`."""
        views, (first, *_), (base_name, *others) = self._views, self._views.values(), self._views
        summary = [*(each for pair in self.pairs for each in self.pair_summary(pair)), *self.more_summary()]
        ledgers = [reconciliation_table(view.books, name, config=name) for name, view in views.items()]
        sections = [
            *self.sections(Section("What differs", list(map(self._changes_block, self.pairs)))),
            Section("Reconciliation", ledgers, not all(view.books.reconciled for view in views.values())),
        ]
        code, seed = first.settings.currency.code, first.run.seed
        subtitle = f"{first.game_in_words()} · amounts in {code} · {first.length_in_words()} each · seed {seed}"
        title = f"{base_name} against {listed(others)}"
        data = {
            first.settings.run_unit: first.run.count,
            "seed": seed,
            "summary": summary,
            "configs": [{"config": name, **view.data()} for name, view in views.items()],
            "differences": [
                {**pair.scope, "rules": self._changes(pair), **self.pair_data(pair)} for pair in self.pairs
            ],
            **self.more_data(),
        }
        return CommandResult(
            data,
            Document("Comparison", title, subtitle, sections, self._verdict(summary, first.caveats), self.figures()),
            all(view.run.is_sound for view in views.values()),
            [warning for view in views.values() for warning in view.warnings()],
        )

    def _changes(self, pair: Pair[Run]) -> list[dict[str, str]]:
        before, after = (self._views[name].rules() for name in (pair.base_name, pair.name))
        lines = ((label, before.get(label, "None"), after.get(label, "None")) for label in {**before, **after})
        return [{"rule": label, "base": old, "config": new} for label, old, new in lines if old != new]

    def _changes_block(self, pair: Pair[Run]) -> Block:
        if not (rows := [list(change.values()) for change in self._changes(pair)]):
            return f"{pair.base_name} and {pair.name} have the same rules and seats."
        columns = (Column("rule", "Rule"), Column("base_value", pair.base_name), Column("value", pair.name))
        return Table("differences", "", columns, rows, scopes=[pair.scope])

    def _verdict(self, summary: Sequence[str], caveats: Sequence[str]) -> Verdict:
        verdicts = {name: view.verdict() for name, view in self._views.items()}
        doubts = [f"{name}: {verdict.headline}" for name, verdict in verdicts.items() if verdict.tone is not Tone.GOOD]
        if any(verdict.tone is Tone.BAD for verdict in verdicts.values()):
            return Verdict(Tone.BAD, "A simulation did not pass its checks.", [*doubts, *summary])
        titles = [f"{name} is “{run.settings.name}”." for name, run in self.named if name != run.settings.name]
        details = [*titles, *summary[1:], *caveats, *(doubts or [self.sound_runs])]
        return Verdict(Tone.UNSURE if doubts else Tone.GOOD, summary[0], details)
