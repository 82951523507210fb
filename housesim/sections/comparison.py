"""What a comparison of simulated games says of its ledgers."""

from collections.abc import Sequence

from housesim.document.model import Section, Verdict
from housesim.document.tables import Tone
from housesim.sections.books import Books

NamedBooks = Sequence[tuple[str, Books]]


def comparison_verdict(summary: Sequence[str], named: NamedBooks) -> Verdict:
    if failed := [f"{name}: {books.verdict('', None).headline}" for name, books in named if not books.reconciled]:
        return Verdict(Tone.BAD, "A simulation did not pass its checks.", failed)
    return Verdict(Tone.GOOD, summary[0], [*summary[1:], "Each ledger reconciles."])


def reconciliations(named: NamedBooks) -> Section:
    tables = [books.reconciliation_table(name, config=name) for name, books in named]
    return Section("Reconciliation", tables, in_terminal=not all(books.reconciled for _, books in named))
