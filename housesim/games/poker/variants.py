"""The poker variants, each as a row of data for the one state machine."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from housesim.cards.ranking_rules import RankingSystem


class Betting(StrEnum):
    """The betting structures, as a config names them."""

    LIMIT = "limit"
    POT_LIMIT = "pot-limit"
    NO_LIMIT = "no-limit"


@dataclass(frozen=True)
class Street:
    """What is dealt before a betting round. `is_big` marks the rounds that use the big bet under limit betting."""

    name: str
    down: int = 0
    up: int = 0
    board: int = 0
    is_draw: bool = False
    is_big: bool = False


@dataclass(frozen=True)
class Variant:
    """One poker variant: its streets, how many it can seat, its betting structures and how its hands rank."""

    name: str
    title: str
    streets: tuple[Street, ...]
    max_seats: int
    bettings: tuple[Betting, ...]
    """The betting structures that it is played with, the usual one first."""
    ranking: RankingSystem = RankingSystem.HIGH
    splits_with_low: bool = False
    plays_exactly_two: bool = False
    open_pair_doubles: bool = False
    phh_codes: Mapping[Betting, str] = field(default_factory=dict, compare=False)
    """The Poker Hand History format's code for the variant, under each betting structure that has one."""

    @property
    def is_stud(self) -> bool:
        return self.streets[0].up > 0

    @property
    def has_draws(self) -> bool:
        return self.streets[1].is_draw

    @property
    def ranks_high(self) -> bool:
        """Whether the best high hand wins the pot, or half of it."""
        return self.ranking in (RankingSystem.HIGH, RankingSystem.SHORT_DECK)


def _with_board(hole_cards: int) -> tuple[Street, ...]:
    later = (Street("flop", board=3), Street("turn", board=1, is_big=True), Street("river", board=1, is_big=True))
    return Street("before the flop", down=hole_cards), *later


def _with_draws(cards: int, draws: int) -> tuple[Street, ...]:
    names = ("draw",) if draws == 1 else ("first draw", "second draw", "third draw")
    later = (Street(name, is_draw=True, is_big=draws == 1 or number > 0) for number, name in enumerate(names))
    return Street("before the draw", down=cards), *later


_STUD = (
    Street("third street", down=2, up=1),
    Street("fourth street", up=1),
    Street("fifth street", up=1, is_big=True),
    Street("sixth street", up=1, is_big=True),
    Street("seventh street", down=1, is_big=True),
)
_FL, _PL, _NL = Betting
_TRIPLE_DRAW, _SINGLE_DRAW = _with_draws(5, 3), _with_draws(5, 1)

VARIANTS = {
    variant.name: variant
    for variant in (
        Variant("holdem", "Hold'em", _with_board(2), 10, (_NL, _PL, _FL), phh_codes={_NL: "NT", _FL: "FT"}),
        Variant("omaha", "Omaha", _with_board(4), 10, (_PL, _NL, _FL), plays_exactly_two=True, phh_codes={_PL: "PO"}),
        Variant(
            "omaha-8",
            "Omaha/8",
            _with_board(4),
            10,
            (_FL, _PL, _NL),
            splits_with_low=True,
            plays_exactly_two=True,
            phh_codes={_FL: "FO/8"},
        ),
        Variant("stud", "Stud", _STUD, 8, (_FL,), open_pair_doubles=True, phh_codes={_FL: "F7S"}),
        Variant("stud-8", "Stud/8", _STUD, 8, (_FL,), splits_with_low=True, phh_codes={_FL: "F7S/8"}),
        Variant("razz", "Razz", _STUD, 8, (_FL,), RankingSystem.ACE_TO_FIVE, phh_codes={_FL: "FR"}),
        Variant("draw", "Five-card draw", _SINGLE_DRAW, 6, (_FL, _PL, _NL)),
        Variant(
            "triple-draw-27",
            "2-7 triple draw",
            _TRIPLE_DRAW,
            6,
            (_FL,),
            RankingSystem.DEUCE_TO_SEVEN,
            phh_codes={_FL: "F2L3D"},
        ),
        Variant("triple-draw-a5", "A-5 triple draw", _TRIPLE_DRAW, 6, (_FL,), RankingSystem.ACE_TO_FIVE),
        Variant(
            "single-draw-27",
            "2-7 single draw",
            _SINGLE_DRAW,
            7,
            (_NL,),
            RankingSystem.DEUCE_TO_SEVEN,
            phh_codes={_NL: "N2L1D"},
        ),
        Variant("badugi", "Badugi", _with_draws(4, 3), 8, (_FL,), RankingSystem.BADUGI, phh_codes={_FL: "FB"}),
        Variant("short-deck", "Short deck", _with_board(2), 9, (_NL,), RankingSystem.SHORT_DECK, phh_codes={_NL: "NS"}),
    )
}
HORSE = tuple(VARIANTS[name] for name in ("holdem", "omaha-8", "razz", "stud", "stud-8"))
GAMES = {**{name: (variant,) for name, variant in VARIANTS.items()}, "horse": HORSE}
"""The variants of each game that a config can name. A mixed game has several."""


def _larger_omaha(name: str, hole_cards: int, max_seats: int) -> Variant:
    omaha = VARIANTS[name]
    name, title = f"{hole_cards}-card-{name}", f"{hole_cards}-card {omaha.title}"
    return replace(omaha, name=name, title=title, streets=_with_board(hole_cards), max_seats=max_seats, phh_codes={})


_LARGER_OMAHAS = [_larger_omaha(name, *size) for name in ("omaha", "omaha-8") for size in ((5, 9), (6, 7))]
RECORDED_VARIANTS = VARIANTS | {variant.name: variant for variant in _LARGER_OMAHAS}
"""The variants that an audit can replay. The larger Omahas are among them, but cannot be simulated."""
