"""The habits of each poker site, as data: how it writes a hand, and where its betting rules are its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import Any


class Uncalled(Enum):
    """Where a record that has no line for an uncalled bet puts it."""

    APART = auto()
    """It is left out of the winnings, except perhaps for the part of a blind that nobody matched."""
    IN_WINNINGS = auto()
    USUALLY_IN_WINNINGS = auto()
    EITHER = auto()


class SiteRule(StrEnum):
    """A point on which poker software departs from the rule books. Each value completes "In N hands, ..."."""

    RAISE_NOBODY_CAN_CALL = "a player raises though nobody can call, which the site allows"
    AFTER_SHORT_ALL_IN = "the betting after a short all-in follows the site's own rule"
    NO_CAP_HEADS_UP = "two players raise past the cap, which the site allows; rules.most_bets would forbid it"
    POT_COUNTS_FULL_BLINDS = "a pot-sized raise counts a short or missing blind as full, which the site allows"
    RAISE_OVER_STRADDLE = "a straddle is raised by less than its size, which the site allows"
    FOLDS_ABSENT_PLAYER = "the site folds an absent player who had nothing to call, and so forfeits that hand"


@dataclass(frozen=True)
class Site:
    """The habits of one poker site or converter. The defaults suit software of which nothing more is known."""

    name: str
    is_software: bool = True
    """Whether software ran the hand, and so paid no pot before the play ended."""
    rules: frozenset[SiteRule] = frozenset(SiteRule)
    uncalled: Uncalled = Uncalled.EITHER
    writes_uncalled: bool = False
    """Whether an uncalled bet has a line of its own, at least in recent years."""
    names_tournaments: bool = False
    """Whether a tournament's name, which may be anything, stands just before the game's."""
    total_pot_is_after_rake: bool = False
    rakes_first_round: bool = True
    """Whether money that is missing from a pot with no flop can be rake."""
    point_may_group_digits: bool = False
    limit_stakes_are_blinds: bool = False
    stakes_may_lag: bool = False
    """Whether a cash game's heading may give other blinds than are posted. A tournament's always may."""
    seats_may_lag: bool = False
    """Whether a player who has just sat down or bought chips may be missing from the seats, or have no chips there."""
    shows_all_in_hands: bool = False
    trips_beat_straight: bool = False
    """In short deck."""

    straddle_is_total: bool = False
    """Whether a straddle's amount includes what the player has already posted."""
    late_small_blind_is_live: bool = False
    short_blind_sets_price: bool = False
    button_follows_blinds: bool = False
    lone_ante_is_dead: bool = True
    short_ante_wins_all_antes: bool = False
    unsure: tuple[str, ...] = (
        *("straddle_is_total", "late_small_blind_is_live", "short_blind_sets_price", "button_follows_blinds"),
        *("lone_ante_is_dead", "short_ante_wins_all_antes"),
    )
    """The habits that differ among the programs which write under this name, or that are not known."""

    def variations(self) -> Iterator["Site"]:
        """This site with one of its `unsure` habits reversed, for each of them."""
        for habit in self.unsure:
            reversed_habit: dict[str, Any] = {habit: not getattr(self, habit)}
            yield replace(self, **reversed_habit)


_KEEPS_ABSENT_PLAYERS = frozenset(SiteRule) - {SiteRule.FOLDS_ABSENT_PLAYER}
_SHORT_STACKS = ("short_blind_sets_price", "lone_ante_is_dead")

BY_THE_BOOK = Site("", is_software=False, rules=frozenset(), unsure=())
POKERSTARS = Site(
    "PokerStars",
    writes_uncalled=True,
    shows_all_in_hands=True,
    # Converters write under this name too.
    unsure=("straddle_is_total", "late_small_blind_is_live", "button_follows_blinds"),
)
GGPOKER = Site(
    "GGPoker",
    writes_uncalled=True,
    names_tournaments=True,
    stakes_may_lag=True,
    shows_all_in_hands=True,
    straddle_is_total=True,
    unsure=_SHORT_STACKS,
)
POKER_NOW = Site("Poker Now", stakes_may_lag=True)
OPEN_HAND_HISTORY = Site("Open Hand History", limit_stakes_are_blinds=True)
PARTYPOKER = Site(
    "partypoker",
    shows_all_in_hands=True,
    rules=_KEEPS_ABSENT_PLAYERS,
    uncalled=Uncalled.IN_WINNINGS,
    rakes_first_round=False,
    point_may_group_digits=True,
    seats_may_lag=True,
    late_small_blind_is_live=True,
    unsure=("late_small_blind_is_live", "button_follows_blinds", *_SHORT_STACKS),
)
CONVERTED_TO_PARTYPOKER = Site("A converter", uncalled=Uncalled.USUALLY_IN_WINNINGS, point_may_group_digits=True)
POKER_888 = Site(
    "888",
    shows_all_in_hands=True,
    rules=_KEEPS_ABSENT_PLAYERS,
    uncalled=Uncalled.APART,
    rakes_first_round=False,
    point_may_group_digits=True,
    limit_stakes_are_blinds=True,
    unsure=("straddle_is_total", "late_small_blind_is_live", "button_follows_blinds", *_SHORT_STACKS),
)
WINAMAX = Site(
    "Winamax",
    shows_all_in_hands=True,
    rules=_KEEPS_ABSENT_PLAYERS,
    uncalled=Uncalled.IN_WINNINGS,
    total_pot_is_after_rake=True,
    point_may_group_digits=True,
    unsure=("late_small_blind_is_live", *_SHORT_STACKS),
)
IPOKER = Site(
    "iPoker",
    rules=_KEEPS_ABSENT_PLAYERS,
    uncalled=Uncalled.APART,
    rakes_first_round=False,
    point_may_group_digits=True,
    trips_beat_straight=True,
    unsure=("late_small_blind_is_live", "button_follows_blinds", *_SHORT_STACKS),
)
IPOKER_BEFORE_2020 = replace(IPOKER, uncalled=Uncalled.USUALLY_IN_WINNINGS)

_WRITING_AS_POKERSTARS = {"pokerstars.*": POKERSTARS, "poker|ggpoker.*": GGPOKER, "poker ?now.*": POKER_NOW}

_NOT_READ = {
    "Ignition or Bovada": r"(?:Ignition|Bovada|Bodog\S*(?: \w+)?) Hand #",
    "Full Tilt Poker": r"Full ?Tilt ?Poker.{0,30} Game #\d+: .*Table",
    "the Winning Poker Network": r"Game started at: \d{4}/|(?:Game )?Hand #\d+ - (?:Tournament #|Holdem|Omaha|7Stud)",
    "Poker Now, as its own log": r"entry,at,order\b|\"?-- starting hand #\d",
    "Absolute Poker or UltimateBet": r"Stage #\w+: ",
    "CoinPoker": r"CoinPoker Hand #",
    "Ongame": r"\*{5} History for hand ",
    "Betfair": r"\*{5} Betfair Poker Hand History",
    "Everleaf": r"Everleaf Gaming Game #",
    "Cake or Revolution": r"Hand#\w+ - .* -- ",
    "PKR": r"Starting Hand #\d+",
    "Entraction": r"Game # \d+ - .* - Table ",
    "Unibet": r"Game #\d+: Table .* - .* - \d\d:\d\d:\d\d",
    "Poker Mavens": r"Hand #\d+-\d+ - \d{4}-",
    "iPoker, as a tracker's text": r"GAME #\d+(?: Version:\S+)?(?: Uncalled:\w)?:? (?:Texas Hold'em|Omaha) +[NP]?L ",
    "Merge or Carbon": r'<description type="[^"]*" stakes=',
    "Microgaming": r"<Game (?:hhversion|id)=\"\d",
    "Boss Media": r'<HISTORY ID="\d',
    "Everest Poker": r'<SESSION time="\d',
}
# A search for a line break is many times faster than one for the start of a line.
_NOT_READ_SIGNS = [(name, re.compile(rf"\n[ \t]*(?:{sign})", re.MULTILINE)) for name, sign in _NOT_READ.items()]


@lru_cache(maxsize=256)
def site_writing_as_pokerstars(name: str) -> Site:
    """The site that puts `name` before the hand's number, in the first line of PokerStars text."""
    plain = " ".join(name.lower().split())
    known = (site for pattern, site in _WRITING_AS_POKERSTARS.items() if re.fullmatch(pattern, plain))
    return next(known, Site(plain))


def sites_not_read(text: str) -> Iterator[tuple[int, str]]:
    """Each site whose format is known and not read, and which has a hand in `text`, after the offset of its first."""
    lines = f"\n{text}"
    for name, sign in _NOT_READ_SIGNS:
        if match := sign.search(lines):
            yield match.start(), name
