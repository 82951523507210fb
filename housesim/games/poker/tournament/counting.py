"""Adds up the outcomes of some events, in Python integers."""

import numpy as np

from housesim.engine.chunks import Tally
from housesim.games.poker.kernel.event_state import Room

_HISTOGRAMS = ("rounds", "rounds_to_money", "rounds_to_final_table", "re_entries")
_TOTALS = ("hands", "winning_stack", "cashier", "fee_box", "overlay_drawn")
_BY_STYLE = ("entries", "won", "cashes", "wins", "finishes", "doubled_places")


def tally_of(room: Room, styles: int, starting_chips: int) -> Tally:
    outcomes = room.outcomes
    by_style = {name: outcomes[name][:, :styles].astype(object) for name in _BY_STYLE}
    entries, won = by_style["entries"], by_style["won"]
    # Past the longest event there is nothing to add.
    levels = int(room.left_at_level.any(axis=0).sum())
    left = room.left_at_level[:, :levels]
    stacks = (room.chips_at_level[:, :levels] // np.maximum(1, left)).astype(object)
    by_event = {
        **{name: outcomes[name][:, None].astype(object) for name in _TOTALS},
        "whole_stacks": (outcomes["winning_stack"] == starting_chips * outcomes["entries"].sum(axis=1))[:, None],
        **by_style,
        "entries_squared": entries * entries,
        "won_squared": won * won,
        "won_by_entries": won * entries,
        "running": left > 0,
        "left": left,
        "left_squared": left * left,
        "stack": stacks,
        "stack_squared": stacks * stacks,
    }
    totals = {name: rows.sum(axis=0) for name, rows in by_event.items()}
    return totals | {name: np.bincount(outcomes[name]) for name in _HISTOGRAMS}
