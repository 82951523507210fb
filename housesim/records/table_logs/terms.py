"""The money and the decision of a row. Millions of rows share a few thousand sets of these."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from housesim.core.money import LARGEST_AMOUNT
from housesim.core.words import listed, quoted, squash
from housesim.records.sheets.amounts import AmountReader
from housesim.records.table_logs.layout import PAID, LogColumns


class LogAction(StrEnum):
    PLAY = "play"
    FOLD = "fold"
    ABANDON = "abandon"
    VOID = "void"
    CORRECTION = "correction"


_WORDS = {
    LogAction.PLAY: "play played plays p raise raised call called bet",
    LogAction.FOLD: "fold folded folds f",
    LogAction.ABANDON: "abandon abandoned",
    LogAction.VOID: "void voided misdeal cancel cancelled canceled dead deadhand",
    LogAction.CORRECTION: "correction adjustment",
}
_ACTIONS = {word: action for action, words in _WORDS.items() for word in words.split()}


@dataclass(frozen=True)
class Terms:
    action: LogAction | None
    written: tuple[tuple[str, int | None], ...]
    """Each money column that the sheet has, with None for a blank cell."""

    @cached_property
    def amounts(self) -> dict[str, int | None]:
        return dict(self.written)

    @cached_property
    def bets(self) -> dict[str, int]:
        """A bet that has a column is here, even if it is zero."""
        return {
            field: units or 0
            for field, units in self.written
            if field not in ("paid", "net") and not field.endswith(PAID)
        }

    @cached_property
    def paid_by_spot(self) -> dict[str, int]:
        """Empty if every such cell is blank. Beside a filled one, a blank is zero."""
        cells = {field.removesuffix(PAID): units for field, units in self.written if field.endswith(PAID)}
        return {spot: units or 0 for spot, units in cells.items()} if set(cells.values()) - {None} else {}


def read_terms(
    cells: Mapping[str, str], columns: LogColumns, reader: AmountReader, blank_result_is_zero: bool
) -> Terms:
    """Raises ValueError, naming each cell that cannot be read."""
    faults = []
    action = None
    try:
        action = _action(cells.get("action", ""))
    except ValueError as error:
        faults.append(f"action: {error}")
    if (code := cells.get("currency", "").strip()) and code.casefold() not in (
        reader.currency.code.casefold(),
        reader.currency.sign,
    ):
        faults.append(f"currency: {quoted(code)} is not the rules' {reader.currency.code}")
    amounts: dict[str, int | None] = {}
    for field in (field for field in columns.money if field in cells):
        try:
            amounts[field] = _amount(field, cells[field], reader, action, field in columns.bets)
        except ValueError as error:
            faults.append(f"{field}: {error}")
    if faults:
        raise ValueError("; ".join(faults))
    results = [field for field in columns.results if field in amounts]
    if blank_result_is_zero and all(amounts[field] is None for field in results):
        amounts[results[0]] = 0
    return Terms(action, tuple(amounts.items()))


@lru_cache(maxsize=256)
def _action(text: str) -> LogAction | None:
    word = squash(text)
    if word in ("", "na", "none", "null", "nan"):
        return None
    if word not in _ACTIONS:
        raise ValueError(f"{quoted(text.strip())} is not {listed(LogAction, 'or')}")
    return _ACTIONS[word]


def _amount(field: str, text: str, reader: AmountReader, action: LogAction | None, is_bet: bool) -> int | None:
    units = reader.units(text)
    if units is not None and units < 0 and field != "net" and action is not LogAction.CORRECTION:
        advice = "; if the column is the player's net result, say so in a --columns file" if field == "paid" else ""
        raise ValueError(f"{quoted(text.strip())} is negative{advice}")
    if units and is_bet and abs(units) > LARGEST_AMOUNT * 10**reader.currency.places:
        raise ValueError(f"{quoted(text.strip())} is over the limit of {LARGEST_AMOUNT:,}")
    return units
