"""Each correction, beside the error that it corrects."""

from typing import Any

import numpy as np

from housesim.auditing.logs.inquiry import Inquiry
from housesim.core.words import counted
from housesim.document.model import Section
from housesim.document.tables import Column, Kind, Status, Table, Tone

_MOST_SHOWN = 100
_COLUMNS = (
    Column("file", "File"),
    Column("line", "Line"),
    Column("hand", "Hand"),
    Column("seat", "Seat"),
    Column("due", "Due", Kind.MONEY),
    Column("first_paid", "First paid", Kind.MONEY),
    Column("error", "Error", Kind.MONEY),
    Column("correction_line", "Corrected at line"),
    Column("correction", "Correction", Kind.MONEY),
    Column("status", "Status"),
)
_STATUS = {True: Status("put_right", "Put right", Tone.GOOD), False: Status("still_wrong", "Still wrong", Tone.BAD)}


def corrections_part(inquiry: Inquiry) -> tuple[list[dict[str, Any]], list[Section]]:
    """Also leaves a note, since an error that was put right is no finding."""
    docket, checked, corrections = inquiry.docket, inquiry.checked, inquiry.corrections
    if not corrections:
        return [], []
    money, targets = docket.currency.decimal, [each.target for each in corrections]
    cases = [checked.each[code] for code in checked.of_row[np.searchsorted(checked.rows, targets)]]
    places = docket.log.describe(targets).to_dicts()
    data, rows = [], []
    for correction, case, place in zip(corrections, cases, places, strict=True):
        first, after, status = correction.before.total, correction.after.total or 0, _STATUS[not case.differences]
        cells = (
            *(place[key] for key in ("file", "line", "hand", "seat")),
            money(case.due),
            *((None, None) if first is None else (money(first), money(first - case.due))),
            int(docket.rows.line[correction.row]),
            money(after - (first or 0)),
        )
        data.append(dict(zip((column.key for column in _COLUMNS), (*cells, status.name), strict=True)))
        sheet = docket.log.sheets[docket.rows.sheet[correction.target]]
        rows.append((sheet.title, *(str(cell) if isinstance(cell, int) else cell for cell in cells[1:]), status))
    right = len({each.target for each, case in zip(corrections, cases, strict=True) if not case.differences})
    docket.notes.append(
        f"The log corrects {counted(len(set(targets)), 'payout')}, and so puts {right:,} right. "
        "An error that was put right is listed under Corrections, and is no finding."
    )
    return data, [Section("Corrections", [Table("corrections", "", _COLUMNS, rows, most_shown=_MOST_SHOWN)])]
