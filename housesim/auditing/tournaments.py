"""The rows of tournament sheets, joined into events that may last several days."""

import re
from collections.abc import Hashable, Sequence

from housesim.auditing.entries import EntryCheck, total
from housesim.config.changes import table_key
from housesim.records.entry_sheets import Entry

_STAGE = re.compile(r"(?i)\W+((day|flight) ?\w{1,2}|final( day| table)?)\W*$")


def check_tournaments(check: EntryCheck, entries: Sequence[Entry]) -> None:
    """Take in the rows, and list as unchecked any total and any event that has paid no prizes."""
    untimed = {(row.day, _name(row)) for row in entries if row.clock is None}

    def key(row: Entry) -> Hashable:
        # Only where every export gives the time can it tell two runs of one event in a day apart.
        return row.day, _name(row), (row.day, _name(row)) in untimed or row.clock

    check.take_in(entries, key, "tournament", may_add_up=False)
    check.set_aside_totals(lambda _: None, "tournament")
    for rows in events_of(check.rows):
        if total(rows, "buy_ins") and not total(rows, "prizes"):
            check.leave_unchecked(rows, "this tournament paid no prizes; add its last day, under the same name")


def events_of(rows: Sequence[Entry]) -> list[list[Entry]]:
    """The rows of each event. One goes on until it has paid prizes, and takes in later days that have no buy-ins."""
    events: list[list[Entry]] = []
    latest: dict[str, list[Entry]] = {}
    for row in rows:
        name = table_key(_STAGE.sub("", row.texts["tournament"]))
        own = latest.get(name, [])
        if not total(own, "buy_ins") or (total(own, "prizes") and row.numbers["buy_ins"]):
            events.append(own := [])
        own.append(row)
        latest[name] = own
    return events


def win_of(rows: Sequence[Entry]) -> int:
    """What the house kept of these rows' entry money."""
    return total(rows, "buy_ins") + total(rows, "fees") - total(rows, "prizes")


def _name(row: Entry) -> str:
    return table_key(row.texts["tournament"])
