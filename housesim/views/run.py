"""The report of a `run`, for any game. Each kind of game fills it in with a subclass of RunView."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from housesim.core.errors import Problem
from housesim.core.words import counted, listed
from housesim.document.model import CommandResult, Document, Figure, Section, Verdict
from housesim.document.tables import Tone
from housesim.game_interface import SimulatedRun
from housesim.views.heading import UNCHECKED_JURISDICTION, identity_data
from housesim.views.ledger import ledger_data, ledger_table, reconciliation_table

Run = TypeVar("Run", bound=SimulatedRun)


class RunView(ABC, Generic[Run]):
    """Shows one simulated run: a verdict, headline figures, the game's own sections, and then the ledger."""

    report_name: ClassVar[str]
    reconciliation_method: ClassVar[str]
    """What the ledger is posted from, and what it is checked against."""
    caveats: ClassVar[Sequence[str]] = ()
    """What a reader must know before relying on the figures."""
    player_noun: ClassVar[str] = "seat"
    has_ledger_in_terminal: ClassVar[bool] = False

    def __init__(self, run: Run) -> None:
        self.run, self.settings, self.books = run, run.settings, run.books

    @abstractmethod
    def game_in_words(self) -> str:
        """The name of the game, without what may differ between two of its tables."""

    @abstractmethod
    def table_in_words(self) -> str:
        """The game and the size of its table or field."""

    @abstractmethod
    def rules(self) -> Mapping[str, str]:
        """Every rule in words, under a label that is the same for all tables of the game."""

    @abstractmethod
    def game_data(self) -> dict[str, Any]:
        """The JSON keys that only this kind of game has."""

    @abstractmethod
    def figures(self) -> Sequence[Figure]:
        """The few figures at the top of the report."""

    @abstractmethod
    def sections(self) -> Sequence[Section]:
        """The sections before the ledger."""

    @abstractmethod
    def ledger_note(self) -> str:
        """The note under the ledger table, which says how the accounts add up."""

    @abstractmethod
    def findings(self) -> Verdict:
        """The verdict on a run whose ledger reconciles."""

    def closing_sections(self) -> Sequence[Section]:
        """The sections after the reconciliation."""
        return ()

    def warnings(self) -> Sequence[Problem]:
        """What to warn the user of, such as a wager that favors the player."""
        return ()

    def length_in_words(self) -> str:
        """The run's length, as `1,000 simulated hands`."""
        return counted(self.run.count, f"simulated {self.settings.run_unit.removesuffix('s')}")

    def hands_in_all(self) -> str:
        """For a run of tournaments or matches, a suffix such as ` of 5,000 hands in all`. Otherwise empty."""
        return ""

    def data(self) -> dict[str, Any]:
        """The run's JSON keys, as both `run` and each config of a `compare` give them."""
        return {**identity_data(self.settings), **self.game_data(), "ledger": ledger_data(self.books)}

    def verdict(self) -> Verdict:
        """The run's verdict: a failure if the ledger does not reconcile, and otherwise the game's `findings`."""
        reconciliation, jurisdiction = self.books.reconciliation, self.settings.jurisdiction
        if not reconciliation.reconciled:
            differing = listed(f"{check.figure} ({check.source})" for check in reconciliation.failures)
            headline = "The ledger does not reconcile. Do not rely on this run."
            return Verdict(Tone.BAD, headline, [f"It differs in: {differing}."])
        own = self.findings()
        details = [
            *own.details,
            *self.caveats,
            f"All {len(reconciliation.checks)} reconciliation checks agree exactly.",
        ]
        if jurisdiction:
            details.append(f"{UNCHECKED_JURISDICTION} ({jurisdiction}): not checked.")
        if seats := self.run.python_seats:
            details.append(
                f"A Python function played {self.player_noun} {listed(seats)}, so the config cannot repeat it."
            )
        return Verdict(own.tone, own.headline, details)

    def result(self) -> CommandResult:
        """The whole result of `run`."""
        run, settings, books = self.run, self.settings, self.books
        method = f"{self.reconciliation_method} A hand log, if there is one, is read back from its file."
        sections = [
            *self.sections(),
            Section("Ledger", [ledger_table(books, self.ledger_note())], self.has_ledger_in_terminal),
            Section(
                "Reconciliation",
                [f"{method} There is no tolerance.", reconciliation_table(books)],
                not books.reconciled,
            ),
            *self.closing_sections(),
        ]
        length = self.length_in_words() + self.hands_in_all()
        subtitle = f"{self.table_in_words()} · amounts in {settings.currency.code} · {length} · seed {run.seed}"
        document = Document(self.report_name, settings.name, subtitle, sections, self.verdict(), self.figures())
        seats = {} if run.python_seats is None else {"python_seats": run.python_seats}
        data = {settings.run_unit: run.count, "seed": run.seed, "resumed_from": 0, **seats, **self.data()}
        return CommandResult(data, document, run.is_sound, self.warnings())
