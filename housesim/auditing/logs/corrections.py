"""Applies each correction to the row that it corrects."""

from dataclasses import dataclass

import numpy as np

from housesim.auditing.logs.docket import Docket, State
from housesim.auditing.logs.payments import Payment
from housesim.cards.packed import in_order


@dataclass(frozen=True)
class Correction:
    row: int
    target: int
    before: Payment
    after: Payment


def apply_corrections(docket: Docket, restate: bool) -> list[Correction]:
    rows = docket.rows
    is_correction = docket.flags(lambda payment: payment.is_correction)
    chosen = np.flatnonzero(is_correction)
    chosen = chosen[np.argsort(rows.time[chosen], kind="stable")]
    bounds = (np.searchsorted(docket.deal, docket.deal[chosen], side).tolist() for side in ("left", "right"))
    is_target = ~is_correction & (docket.state != State.DUPLICATE)
    applied, seen = [], set()
    failed: dict[str, list[int]] = {}
    for row, start, stop in zip(chosen.tolist(), *bounds, strict=True):
        correction = docket.payments[rows.terms[row]]
        target = _target(docket, row, start + np.flatnonzero(is_target[start:stop]))
        mark = (start, target, rows.seat[row], rows.time[row], correction.total)
        if mark in seen:
            docket.state[row] = State.DUPLICATE
        elif target is None:
            failed.setdefault("this corrects a hand and seat that no one row of the log has", []).append(row)
        elif correction.total is None or correction.contradiction:
            reason = correction.contradiction or "it gives no amount"
            failed.setdefault(f"the correction of this hand cannot be applied: {reason}", []).extend((row, target))
        else:
            before = docket.payments[rows.terms[target]]
            applied.append(Correction(row, target, before, before.corrected(correction, restate)))
            rows.terms[target] = docket.code_of(applied[-1].after)
        seen.add(mark)
    for reason, unapplied in failed.items():
        docket.set_aside(np.unique(unapplied), reason)
    return applied


def _target(docket: Docket, row: int, candidates: np.ndarray) -> int | None:
    """The one row of the deal that has the correction's seat or else, as far as both have them, cards and player."""
    rows = docket.rows
    traits = (
        (rows.seat[candidates], rows.seat[row]),
        (in_order(rows.player_cards[candidates]), in_order(rows.player_cards[row])),
        (rows.player[candidates], rows.player[row]),
    )
    for theirs, own in traits:
        if own and theirs.any():
            candidates = candidates[theirs == own]
            break
    return int(candidates[0]) if len(candidates) == 1 else None
