"""Who enters a tournament: each entrant's style, and the groups in which their results are reported."""

from collections import Counter
from dataclasses import dataclass

from housesim.core.errors import InputError
from housesim.core.words import squash
from housesim.game_interface import Players
from housesim.games.poker.kernel.state import MAX_STYLES
from housesim.games.poker.settings import Seat, Settings


@dataclass(frozen=True)
class EntrantGroup:
    """Entrants whose results are reported together: those of one style, or of one Python function in that style."""

    name: str
    style: str


def styles_in_field(settings: Settings, entrants: int) -> Counter[str]:
    """How many entrants play each style. The seats' counts are proportions, rounded by largest remainder."""
    spellings: dict[str, str] = {}
    weights: Counter[str] = Counter()
    for seat in settings.seats or [Seat()]:
        weights[spellings.setdefault(squash(seat.style), seat.style)] += seat.count
    total = weights.total()
    field = Counter({style: entrants * weight // total for style, weight in weights.items()})
    by_remainder = sorted(weights, key=lambda style: -(entrants * weights[style] % total))
    field.update(by_remainder[: entrants - field.total()])
    return +field


def groups_in_field(settings: Settings, entrants: int, players: Players) -> tuple[list[EntrantGroup], list[int]]:
    """The groups of entrants, and the index of each entrant's group. A Python function gets its own group."""
    groups: dict[EntrantGroup, int] = {}
    members = []
    for number, style in enumerate(styles_in_field(settings, entrants).elements(), 1):
        name = f"{getattr(players[number], '__name__', 'function')}()" if number in players else style
        members.append(groups.setdefault(EntrantGroup(name, style), len(groups)))
    if len(groups) > MAX_STYLES:
        raise InputError(f"players: a field has at most {MAX_STYLES} styles and functions together; use fewer")
    return list(groups), members
