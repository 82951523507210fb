"""Gathers a seat's results into ranges, where side bets make too many to list or to draw."""

from collections.abc import Collection

from housesim.core.money import Currency
from housesim.views.house.seats import grouped

_MAX_LISTED = 30


def net_ranges(nets: Collection[int], currency: Currency) -> dict[int, str]:
    """A label for each net: its own amount if they are few, and otherwise the range that holds it."""

    def signed(net: int) -> str:
        return f"{currency.decimal(net):+,f}" if net else "0"

    labels: dict[int, str] = {}
    for alike in grouped(nets, int if len(nets) <= _MAX_LISTED else _round_figure):
        labels |= dict.fromkeys(alike, " to ".join(map(signed, sorted({min(alike), max(alike)}))))
    return labels


def _round_figure(net: int) -> int:
    """Towards zero, to 1, 2 or 5 times a power of ten."""
    power: int = 10 ** (len(str(abs(net))) - 1)
    size = max((step * power for step in (1, 2, 5) if step * power <= abs(net)), default=0)
    return size if net > 0 else -size
