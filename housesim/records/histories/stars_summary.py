"""The summary of a hand in PokerStars text, which repeats its board, its shown cards and its winnings."""

import re
from collections.abc import Sequence

from housesim.core.hand_events import Event
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, Remark, Seating, UnsupportedHandError
from housesim.records.histories.stars_play import BRACKETS, RUNS, Play
from housesim.records.histories.values import PACKED_CARDS, cards_written

_FIGURE = re.compile(r"([A-Za-z][A-Za-z ]{0,30}?)(?:[- ]\d{1,2})?:? ([^\s\d|]?\d(?:[\d,.]*\d)?)(?=[.| ]*(?:[A-Z]|$))")
_RAKES = ("rake", "tax")
_DROPS = ("jackpot", "jackpot fee", "bingo", "fortune", "splash fee", "bbj")
_SEAT = re.compile(r"Seat (\d{1,3}): ")
_CARDS = re.compile(r" (showed|mucked)(?: \[([^\[\]]*)\])?")
_WON = re.compile(r" (?:won|collected) \(?([^\s\d(]?\d(?:[\d,.]*\d)?)")


def read_summary(play: Play, seating: Seating, lines: Sequence[str], first_line: int) -> None:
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


def _read_totals(play: Play, line: str) -> None:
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


def _read_board(play: Play, line: str) -> None:
    written = " ".join(BRACKETS.findall(line))
    run, cards = RUNS.get(line.partition(" ")[0], 0), cards_written(written)
    # Some sites give only the cards of a later run that differ.
    if cards != play.boards.whole(run) and cards != play.boards.others.get(run):
        play.contradictions.append(Remark(play.line, f"the summary gives the board as [{written}]"))


def _read_seat(play: Play, seating: Seating, line: str) -> None:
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
