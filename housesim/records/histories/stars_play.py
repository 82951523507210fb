"""The lines of PokerStars text from the deal to the summary."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from housesim.core.errors import Problem
from housesim.core.hand_events import PLAYER_SHIFT, Event, event_of, packed
from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, Boards, Results, Seating, UnsupportedHandError
from housesim.records.histories.stars_heading import Table
from housesim.records.histories.values import PACKED_CARDS, UNKNOWN, Memo, amounts_in, read_cards

RUNS = {"FIRST": 0, "SECOND": 1, "THIRD": 2, "FOURTH": 3, "FIFTH": 4}
BRACKETS = re.compile(r"\[([^\[\]]*)\]")

_NO_BET = -1
_BET = re.compile(
    r"(calls|bets|raises(?: \S+)? to|raises|completes(?: it)? to|brings[ -]in(?: low)? for) (\S+)(?: and .*| \(.*\))?"
)
_BETS = {"calls": Event.CALL_FOR, "bets": Event.RAISE_BY, "brings": Event.BRING_IN}
_DRAW = re.compile(r"(?:discards (\d) cards?|stands pat(?: on)?)(?: \[([^\[\]]*)\])?")
_CARDS_DEALT = re.compile(r"(.+?)(?: \[([^\[\]]*)\])? \[([^\[\]]*)\]")
_COLLECTED = re.compile(r"collected \(?(\S+?)\)? from (?:the )?(?:main |side )?pot.*")
_CASHED_OUT = re.compile(r"cashed out the hand for (\S+).*")
_COVER = re.compile(r"(Receives Cashout|Pays Cashout Risk) \((\S+)\)")
_UNCALLED = re.compile(r"Uncalled bet \((\S+)\) returned to (.+)")
_IGNORED = re.compile(
    r' said, "|bounty|eliminat|the tournament|re-?buys|add-on| wins an? |^Hand cancelled', re.IGNORECASE
)
_MONEY = re.compile(r"[ (][$€£₹¥₱₩₫]\d")
_MOVES = re.compile(r": (?:posts|folds|checks|calls|bets|raises|brings|discards|shows)\b| collected \S*\d")
_FIGURE = re.compile(r"([A-Za-z][A-Za-z ]{0,30}?)(?:[- ]\d{1,2})?:? ([^\s\d|]?\d(?:[\d,.]*\d)?)(?=[.| ]*(?:[A-Z]|$))")
_RAKES = ("rake", "tax")
_DROPS = ("jackpot", "jackpot fee", "bingo", "fortune", "splash fee", "bbj")
_SEAT = re.compile(r"Seat (\d{1,3}): ")
_CARDS = re.compile(r" (showed|mucked)(?: \[([^\[\]]*)\])?")
_WON = re.compile(r" (?:won|collected) \(?([^\s\d(]?\d(?:[\d,.]*\d)?)")


def split_player_name(line: str, names: Collection[str]) -> tuple[str | None, str]:
    """Split a line into the player's name that starts it (the longest match, or None) and the words after it."""
    name, colon, words = line.rpartition(": ")
    if colon and name in names:
        return name, words
    for name in sorted((name for name in names if line.startswith(name)), key=len, reverse=True):
        if line.startswith((": ", " "), len(name)):
            return name, line[len(name) + 1 :].lstrip()
    return None, line


def refuse_unknown_money(line: str, names: Collection[str]) -> None:
    """Raise BadHandError if an unrecognized line may move chips. Chat and notices are ignored."""
    name, words = split_player_name(line, names)
    if _IGNORED.search(words if name is None else f" {words}"):
        return
    if _MOVES.search(line if name is None else f": {words}"):
        raise BadHandError(
            f"{quoted(line)} cannot be read" + (": that player has no seat" if name is None else " here")
        )
    if _MONEY.search(line if name is None else f" {words}"):
        raise UnsupportedHandError(f"{quoted(line)} moves money in a way that is not known")


@cache
def _bets_in(currency: Currency) -> Memo[str, int]:
    """A cached lookup from words such as `calls $2` to a packed event with no player set, or to _NO_BET."""

    def event(words: str) -> int:
        verb = words.partition(" ")[0]
        if verb in ("folds", "checks") and "[" not in words:
            return Event.FOLD.value if verb == "folds" else Event.CALL_FOR.value
        bet = _BET.fullmatch(words)
        if bet is None or bet[1] == "raises":
            return _NO_BET
        return event_of(_BETS.get(verb.partition("-")[0], Event.RAISE_TO), 0, amounts_in(currency)[bet[2]])

    return Memo(event)


class PlayReader:
    """Turns the lines of a hand from the deal onward into packed `events`, `boards` and recorded `results`.

    `names` are the players dealt in, and `seated` everyone at the table. `lines` has the line number of each event.
    """

    def __init__(self, table: Table, names: Sequence[str], seated: Collection[str]) -> None:
        self.amounts, self._bets = amounts_in(table.currency), _bets_in(table.currency)
        self._players, self._seated = {name: player for player, name in enumerate(names)}, seated
        self._is_stud = table.variant.startswith(("stud", "razz"))
        self.events: list[int] = []
        self.lines: list[int] = []
        self.boards = Boards()
        self.board_conflicts: list[Problem] = []
        self.results = Results([0] * len(names))
        self.line = 0
        self._streets, self._is_dealing = 0, False
        # Draws are written player by player, but all discard before any is served.
        self._draws: dict[int, tuple[int, int]] = {}

    def add(self, kind: int, player: int = 0, value: int = 0) -> None:
        """Append an event, noting the current line as its source."""
        self.events.append(event_of(kind, player, value))
        self.lines.append(self.line)

    def read(self, lines: Sequence[str], first_line: int) -> None:
        """Read the lines between the forced bets and the summary. Raises BadHandError with the line at fault."""
        players, bets = self._players, self._bets
        try:
            for self.line, line in enumerate(lines, first_line):
                name, _, words = line.rpartition(": ")
                if name in players and (bet := bets[words]) != _NO_BET:
                    if self._is_dealing:
                        self._finish_deal()
                    self.events.append(bet | players[name] << PLAYER_SHIFT)
                    self.lines.append(self.line)
                elif line:
                    self._read_other(line)
        except BadHandError as error:
            error.line = self.line
            raise
        self._finish_deal()
        for event in self.boards.other_events():
            self.events.append(event)
            self.lines.append(self.line)

    def _finish_deal(self) -> None:
        if self._is_dealing:
            for player, (cards, line) in self._draws.items():
                self.events.append(event_of(Event.DEAL, player, cards))
                self.lines.append(line)
            self.add(Event.DEAL_UNSEEN, 0, max(0, self._streets - 1))
            self._draws, self._is_dealing = {}, False

    def _read_other(self, line: str) -> None:
        if line.startswith("*** "):
            self._open_street(line)
        elif line.startswith("Dealt to ") and line[9:] in self._players:
            pass
        elif line.startswith("Dealt to ") and (dealt := _CARDS_DEALT.fullmatch(line, 9)):
            self._deal(line[9:], dealt)
        elif line.startswith("Uncalled bet (") and (uncalled := _UNCALLED.fullmatch(line)):
            self.results.uncalled = self.results.uncalled or [0] * len(self._players)
            self.results.uncalled[self._player(uncalled[2])] += self.amounts[uncalled[1]]
        else:
            name, words = split_player_name(line, self._seated)
            if name not in self._players or not self._take(self._players[name], words):
                refuse_unknown_money(line, self._seated)

    def _player(self, name: str) -> int:
        if name not in self._players:
            raise BadHandError(f"{quoted(name)} is not dealt in")
        return self._players[name]

    def _open_street(self, line: str) -> None:
        self._finish_deal()
        title, _, cards = line[4:].partition("***")
        if "[" in cards and (groups := BRACKETS.findall(cards)):
            run, new = RUNS.get(title.partition(" ")[0], 0), read_cards(groups[-1])
            earlier = read_cards(" ".join(groups[:-1]))
            own = self.boards.others.get(run, []) if run else self.boards.first
            if earlier and earlier != self.boards.first[: len(earlier) - len(own)] + own:
                self.board_conflicts.append(
                    Problem(f"the board is restated as [{' '.join(groups[:-1])}]", line=self.line)
                )
            self.boards.add(run, new)
            if not run:
                self.add(Event.BOARD, 0, packed(new))
        elif "SHOW" not in title:
            self._streets, self._is_dealing = self._streets + 1, True

    def _deal(self, text: str, dealt: re.Match[str]) -> None:
        name, held, new = dealt.groups()
        if name not in self._players and held is not None:
            # The brackets may be part of the name.
            name, held = text[: text.rindex(" [")], None
        player, cards = self._player(name), read_cards(new)
        if player in self._draws:
            self._draws[player] = packed(cards), self.line
        if held is not None:
            self.add(Event.HOLDS if self._is_stud else Event.SHOW, player, PACKED_CARDS[held])
        if player not in self._draws:
            hidden = [UNKNOWN] * 2 if self._is_stud and self._streets == 1 and len(cards) == 1 else []
            self.add(Event.DEAL, player, packed(hidden + cards))

    def _take(self, player: int, words: str) -> bool:
        """Record a player's action other than a bet, such as a show or a draw. False if the words are not one."""
        results = self.results
        assert results.collected is not None
        if collected := _COLLECTED.fullmatch(words):
            results.collected[player] += self.amounts[collected[1]]
        elif words.startswith(("shows [", "folds [", "mucks")):
            self._finish_deal()
            if not words.startswith("shows"):
                self.add(Event.FOLD if words.startswith("folds") else Event.MUCK, player)
            if shown := BRACKETS.search(words):
                self.add(Event.SHOW, player, PACKED_CARDS[shown[1]])
        elif draw := _DRAW.fullmatch(words):
            self._draw(player, int(draw[1] or 0), read_cards(draw[2] or ""))
        elif cashed := _CASHED_OUT.fullmatch(words):
            results.cash_outs += self.amounts[cashed[1]]
            results.cashed_out |= 1 << player
        elif cover := _COVER.fullmatch(words):
            results.cash_outs += self.amounts[cover[2]] * (1 if cover[1].startswith("Receives") else -1)
        else:
            return False
        return True

    def _draw(self, player: int, number: int, cards: list[int]) -> None:
        if not self._draws:
            self._finish_deal()
        if number and cards and len(cards) != number:
            raise BadHandError(f"it counts {number} discards, and names {len(cards)}")
        if cards and not number:
            self.add(Event.SHOW, player, packed(cards))
        self.add(Event.DISCARD, player, packed((cards or [UNKNOWN] * number) if number else []))
        self._draws[player], self._is_dealing = (packed([UNKNOWN] * number), self.line), True


def read_summary(play: PlayReader, seating: Seating, lines: Sequence[str], first_line: int) -> None:
    """Read a hand's summary into `play`: the pot, rake, winnings and shown cards, and any conflict in the board."""
    try:
        for play.line, line in enumerate(lines, first_line):
            if line.startswith("Seat "):
                if " won " in line or " collected " in line or " showed " in line or " mucked" in line:
                    _read_seat(play, seating, line)
            elif line.startswith("Total pot "):
                _read_totals(play, line)
            elif "Board [" in line and ' said, "' not in line:
                _read_board(play, line)
    except BadHandError as error:
        error.line = play.line
        raise


def _read_totals(play: PlayReader, line: str) -> None:
    results, net_pots = play.results, []
    for label, amount in _FIGURE.findall(line):
        name, units = label.strip().lower(), play.amounts[amount]
        if name == "total pot":
            results.total_pot = units
        elif name in ("main pot", "side pot"):
            net_pots.append(units)
        elif name in _RAKES:
            results.rake = (results.rake or 0) + units
        elif name in _DROPS:
            results.jackpot_drop += units
        elif units:
            raise UnsupportedHandError(f"{quoted(label.strip())} is an amount in the pot that is not known")
    if results.total_pot is None or (results.rake is None and "|" in line):
        raise BadHandError(f"{quoted(line)} cannot be read as the pot and the rake")
    results.net_pots = net_pots


def _read_board(play: PlayReader, line: str) -> None:
    written = " ".join(BRACKETS.findall(line))
    run, cards = RUNS.get(line.partition(" ")[0], 0), read_cards(written)
    # Some sites give only the cards of a later run that differ.
    if cards != play.boards.whole(run) and cards != play.boards.others.get(run):
        play.board_conflicts.append(Problem(f"the summary gives the board as [{written}]", line=play.line))


def _read_seat(play: PlayReader, seating: Seating, line: str) -> None:
    seat = _SEAT.match(line)
    if seat is None or int(seat[1]) not in seating.seats:
        return
    player = seating.seats.index(int(seat[1]))
    words = line[seat.end() :].removeprefix(seating.names[player])
    if cards := _CARDS.search(words):
        if cards[1] == "mucked":
            play.add(Event.MUCK, player)
        if cards[2]:
            play.add(Event.SHOW, player, PACKED_CARDS[cards[2]])
    if (won := _WON.findall(words)) or " and lost" in words:
        # A seat whose line is missing contradicts nothing.
        play.results.summary = play.results.summary or list(play.results.collected or ())
        play.results.summary[player] = sum(map(play.amounts.__getitem__, won))
