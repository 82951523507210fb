"""Adds up a log's win as recorded, by table and shift."""

import numpy as np

from housesim.auditing.arrays import distinct, exact_sums
from housesim.auditing.hand_takings import HandTakings, Taken
from housesim.auditing.logs.docket import Docket, State
from housesim.records.sheets.times import DAY, NO_TIME, day_of


def add_log(takings: HandTakings, docket: Docket, game: str) -> None:
    columns, starts = docket.rows, takings.starts
    takings.log_game = game
    takings.has_dates_alone |= any(sheet.has_dates_alone for sheet in docket.log.sheets)
    takings.rejected += sum(sheet.rejected.height for sheet in docket.log.sheets)
    rows = np.flatnonzero((docket.state != State.DUPLICATE) & ~docket.flags(lambda payment: payment.is_correction))
    tables = {
        code: takings.table(docket.log.tables.written[code]) for code in distinct(columns.table[rows])[0].tolist()
    }
    if (columns.time[rows] == NO_TIME).any():
        takings.untimed.update(tables.values())
        return
    days, seconds = np.divmod(columns.time[rows] - takings.cut_off, DAY)
    first_day, span = (int(days.min()), int(np.ptp(days)) + 1) if len(days) else (0, 1)
    shifts = np.searchsorted(list(starts.values()), seconds, "right") - 1
    keys, period = distinct((columns.table[rows].astype(np.int64) * span + days - first_day) * len(starts) + shifts)
    amounts = [payment.staked - (payment.total or 0) for payment in docket.payments]
    wins = exact_sums(period, len(keys), amounts, columns.terms[rows])
    is_in_doubt = docket.is_in_conflict | docket.flags(lambda each: each.total is None or bool(each.contradiction))
    hands, doubts = np.bincount(period), np.bincount(period[is_in_doubt[rows]], minlength=len(keys))
    for key, win, count, doubt in zip(keys.tolist(), wins, hands.tolist(), doubts.tolist(), strict=True):
        table, day, shift = key // len(starts) // span, key // len(starts) % span, key % len(starts)
        when = day_of(first_day + day), list(starts)[shift]
        takings.periods[docket.currency.code, tables[table], *when].add(Taken(win, count, doubt))
