"""Figures that are known from outside housesim, and what housesim makes of them here."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from housesim.banked.exact import TableMath
from housesim.banked.game import HouseGame
from housesim.banked.solvers.saved import solving_afresh
from housesim.games import load_config

_JACOBSON = "Eliot Jacobson, apheat.net, 12 June 2015"
_PAIR_PLUS = {
    "35-25-5-3-1": "12.796380%",
    "35-25-6-4-1": "4.579186%",
    "40-25-6-4-1": "3.493213%",
    "40-30-5-4-1": "5.574661%",
    "40-30-6-3-1": "7.276018%",
    "40-30-6-4-1": "2.316742%",
}
_OTHER_GAMES = (
    ("caribbean-stud", "5.2243%", "casinoadvisor.com, on the probabilities of Caribbean Stud"),
    ("let-it-ride", "3.506%", "wizardofodds.com, Let It Ride, appendix 1"),
    ("mississippi-stud", "4.91%", "casinocitytimes.com, 19 April 2018"),
    ("ultimate-texas-holdem", "2.18497%", "github.com/stephenhow/bad_beat_uth, uth.csv"),
    ("casino-holdem", "2.1576458362%", "github.com/Jxxck/KaboofCasino, PokerRtp.java"),
)
_BACCARAT = "wizardofodds.com, Baccarat, appendix 5"
_BLACKJACK = "Eric Farmer's calculator, github.com/possibly-wrong/blackjack, version 7.6"
_FOUR_CARD_POKER = "Wikipedia; atlanticcityweekly.com, 22 August 2022; guardiansworlds.com"


@dataclass(frozen=True)
class KnownFigure:
    """A figure as it is `known` from outside housesim, beside the `value` that housesim computes."""

    name: str
    known: str
    value: float
    source: str | None = None

    @property
    def computed(self) -> str:
        """The computed value, written to as many places as the known figure has."""
        places = len(self.known.rstrip("%").partition(".")[2])
        return f"{self.value:.{places}%}" if self.known.endswith("%") else f"{self.value:,.{places}f}"

    @property
    def agrees(self) -> bool:
        return self.computed == self.known


def _math(bet: str = "ante", strategy: str = "optimal", seats: int = 1, **keys: Any) -> TableMath:
    seat = {"bets": {"ante": 1, bet: 1}, "strategy": strategy, "count": seats}
    return _table_math({"extends": "massachusetts", "seats": [seat], **keys})


def _table_math(config: dict[str, Any]) -> TableMath:
    game = load_config(config).game
    assert isinstance(game, HouseGame)
    return TableMath(game.table)


def _house_edge(wager: str, math: TableMath) -> float:
    return float(math.seats[0].wagers[wager].house_edge)


def known_figures() -> Iterator[KnownFigure]:
    """Compute each known figure with the exact math. No saved solution is used."""
    yield from _three_card_poker()
    with solving_afresh():
        others = list(_other_games())
    yield from others
    yield from _shoe_games()


def _other_games() -> Iterator[KnownFigure]:
    for game, known, source in _OTHER_GAMES:
        math = _table_math({"extends": game, "seats": [{"bets": {"ante": 10}}]})
        yield KnownFigure(f"{math.table.definition.name}: house edge", known, _house_edge("main", math), source)
    seats = [{"bets": {"ante": 10}, "strategy": each} for each in ("optimal", "ignore-up-card")]
    seeing, ignoring = (
        seat.wagers["main"] for seat in _table_math({"extends": "four-card-poker", "seats": seats}).seats
    )
    yield KnownFigure("Four Card Poker: element of risk", "1.30%", float(seeing.element_of_risk), _FOUR_CARD_POKER)
    yield KnownFigure(
        "Four Card Poker: house edge, up card ignored", "3.36%", float(ignoring.house_edge), _FOUR_CARD_POKER
    )


def _shoe_games() -> Iterator[KnownFigure]:
    banker = _table_math({"game": "baccarat", "seats": [{"bets": {"banker": 100}}]})
    yield KnownFigure("Baccarat: house edge of the Banker", "1.06%", _house_edge("banker", banker), _BACCARAT)
    main = _table_math({"game": "blackjack", "seats": [{"bets": {"main": 10}}]})
    yield KnownFigure("Blackjack: house edge", "0.402870236%", _house_edge("main", main), _BLACKJACK)


def _three_card_poker() -> Iterator[KnownFigure]:
    usual = _math()
    ante = usual.seats[0].wagers["ante_play"]
    yield KnownFigure("Deals of two hands", "407,170,400", usual.table.deals)
    yield KnownFigure("Ante and Play: house edge", "3.3730%", float(ante.house_edge), _JACOBSON)
    yield KnownFigure("Ante and Play: standard deviation", "1.6393", ante.standard_deviation, _JACOBSON)
    seen = _house_edge("ante_play", _math(strategy="hole-card"))
    yield KnownFigure("Ante and Play, one dealer card seen", "-3.4829%", seen, _JACOBSON)
    yield KnownFigure("Ante and Play: element of risk", "2.014672%", float(ante.element_of_risk))
    for name, known, figures in (
        ("bonus 4-3-1", "3.825470%", _math(paytables={"ante_bonus": "ante-bonus-4-3-1"})),
        ("no bonus", "8.658049%", _math(paytables={"ante_bonus": "none"})),
        ("mimicking the dealer", "3.449121%", _math(strategy="mimic-dealer")),
        ("always playing", "7.653794%", _math(strategy="always-play")),
        ("the player wins ties", "3.241484%", _math(rules={"ties": "player"})),
    ):
        yield KnownFigure(f"Ante and Play, {name}", known, _house_edge("ante_play", figures))
    yield KnownFigure("Six seats: standard deviation", "5.629190", _math(seats=6).total.deviation / 100)
    side_bets = [("Pair Plus", odds, known) for odds, known in _PAIR_PLUS.items()]
    side_bets += [("Six Card Bonus", "1000-200-50-25-20-10-5", "10.2248%"), ("Prime", "4-3", "3.620597%")]
    for label, odds, known in side_bets:
        wager = label.lower().replace(" ", "_")
        figures = _math(wager, paytables={wager: f"{wager.replace('_', '-')}-{odds}"})
        yield KnownFigure(f"{label} {odds}", known, _house_edge(wager, figures))
