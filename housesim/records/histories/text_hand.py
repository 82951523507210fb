"""Reads the lines of a hand in any text format, from the seats to the summary. Each format reads its own heading."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

from housesim.core.errors import Problem
from housesim.core.hand_events import Event
from housesim.core.words import quoted
from housesim.records.histories.builder import HandBuilder
from housesim.records.histories.hand import BadHandError, HandRecord, UnsupportedHandError
from housesim.records.histories.headings import Heading
from housesim.records.histories.splitting import HandText
from housesim.records.histories.values import amounts_in, read_cards
from housesim.records.histories.wording import AMOUNT, CARDS, NOTICE, NOTICE_WITH_MONEY, NUMBER, Move, Verb, moves_in

SEAT = re.compile(rf"[Ss]eat (\d{{1,3}}): +(.+) \( ?({NUMBER})(?: in chips)?(?:, [^()]*)? ?\)(.*)")

_LONGEST_LINE = 2000
_RUNS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4}
_RUN = re.compile("|".join(_RUNS))
_STREET = re.compile("flop|turn|river")
_BRACKETS = re.compile(CARDS)
_BUTTON = re.compile(r"Seat #?(\d{1,3}) is the button")
_DEALT = re.compile(rf"(.+?)(?: {CARDS})? {CARDS}")
_UNCALLED = re.compile(rf"Uncalled bet (?:of )?{AMOUNT} returned to (.+)", re.IGNORECASE)
_PROMOTION = re.compile(rf"(?:Cash Drop|Escape|Hold-up) to Pot ?: total {AMOUNT}")
_MONEY = re.compile(r"[ (\[][$€£₹¥₱₩₫]\d|\d ?[$€£]")
_MOVES = re.compile(r"(?:^|:| ) ?(?:posts|folds|checks|calls|bets|raises|brings|discards|shows)\b| collected \S*\d")
_QUOTES_OTHERS = re.compile(r' said, "|^Creating ')
_DIGIT = re.compile(r"\d")
_TOTALS = re.compile(r"(?:total|main) pot\b", re.IGNORECASE)
_FIGURE = re.compile(
    r"([A-Za-z][A-Za-z ]{0,30}?)(?:[- ]\d{1,2})?:? ([^\s\d|]?\d(?:[\d,.]*\d)?[€$£]?)(?=[.| ]*(?:[A-Z]|$))"
)
_RAKES = ("rake", "tax")
_DROPS = ("jackpot", "jackpot fee", "jackpot contribution", "bingo", "fortune", "splash fee", "bbj")
_SUMMARY_SEAT = re.compile(r"Seat (\d{1,3}): ")
_SUMMARY_CARDS = re.compile(rf" (showed|mucked)(?: {CARDS})?")
_RISK = re.compile(rf"Cashout Risk {AMOUNT}")
_WON = re.compile(r" (?:won|collected) \(?([^\s\d(]?\d(?:[\d,.]*\d)?[€$£]?)")


def lines_of(source: HandText) -> list[str]:
    """The lines of a hand's text, stripped. Only chat is very long, and it is cut, since patterns are slow on it."""
    lines = list(map(str.strip, source.text.split("\n")))
    if len(source.text) <= _LONGEST_LINE:
        return lines
    return [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..." for line in lines]


class TextHand:
    """Reads one hand's lines into a HandBuilder. A format's subclass adds what is its own."""

    TABLE: ClassVar[re.Pattern[str]]
    """A line that names the table, with the name as its first group."""
    SEPARATOR: ClassVar[str] = " "
    """What stands between a player's name and a move."""
    ENDS_WITH_TOTALS: ClassVar[bool] = True

    def __init__(self, heading: Heading, first_line: int) -> None:
        self.hand = HandBuilder(heading, first_line)
        self.seats: dict[str, int] = {}
        self.amounts = amounts_in(heading.table.currency, heading.site.point_may_group_digits)
        self.is_in_summary = False
        self._moves = moves_in(heading.table.currency, heading.site.point_may_group_digits)
        self.cash_outs: Counter[int] = Counter()
        self._absent: set[int] = set()
        self._insured: dict[int, int] = {}
        self._split = str.partition if self.SEPARATOR == " " else str.rpartition

    def read(self, lines: Sequence[str], first_line: int) -> HandRecord:
        """Read the lines after the heading. Raises BadHandError with the line at fault."""
        hand, seats, moves, split, separator = self.hand, self.seats, self._moves, self._split, self.SEPARATOR
        try:
            for hand.line, line in enumerate(lines, first_line):
                name, _, words = split(line, separator)
                if name in seats and (move := moves[words]):
                    self._take(seats[name], move)
                elif line and not self.read_own(line):
                    self._read_other(line)
        except BadHandError as error:
            error.line = hand.line
            raise
        self._settle_payments()
        return hand.record((hand.heading.site.name, hand.heading.hand))

    def read_own(self, line: str) -> bool:
        """Read a line that only this format has, and return whether it was one."""
        return False

    def split_name(self, line: str) -> tuple[int | None, str]:
        """The seat of the player whose name starts a line (the longest such name), or None, and the words after it."""
        for name in sorted(filter(line.startswith, self.seats), key=len, reverse=True):
            if line.startswith((": ", " "), len(name)):
                return self.seats[name], line[len(name) + 1 :].lstrip()
        return None, line

    def _take(self, seat: int, move: Move) -> None:
        hand, (bet, verb, details, is_all_in) = self.hand, move
        if is_all_in:
            hand.all_in.add(seat)
        if bet is not None:
            if hand.is_dealing:
                hand.finish_deal()
            hand.steps.append((bet, seat, hand.line))
        elif verb is Verb.POST:
            hand.post(seat, *details)
        elif verb is Verb.COLLECT:
            hand.pay(seat, *details)
        elif verb is Verb.SHOW:
            hand.show(seat, *details)
        elif verb is Verb.DRAW:
            hand.draw(seat, *details)
        elif verb is Verb.CASH_OUT:
            hand.cash_out(seat, sum(details), details[1])
            self.cash_outs[seat] += details[0]
        elif verb is Verb.INSURE:
            hand.results.cash_outs += details[0]
            self._insured[seat] = self._insured.get(seat, 0) + details[0]

    def _read_other(self, line: str) -> None:
        if not (self._read_summary(line) if self.is_in_summary else self._read_dealers(line)):
            seat, words = self.split_name(line)
            if seat is not None and (move := self._moves[words]):
                self._take(seat, move)
            else:
                self._read_unknown(line, seat, words)

    def _read_dealers(self, line: str) -> bool:
        hand = self.hand
        if line.startswith("**") and not line.startswith("****"):
            self._open_street(line)
        elif line.startswith("Dealt to ") and line[9:] in self.seats:
            hand.taking_part.add(self.seats[line[9:]])
        elif not (hand.posts or hand.steps) and (seat := SEAT.match(line)):
            self._seat(int(seat[1]), *seat.groups()[1:])
        elif line.startswith("Dealt to ") and (dealt := _DEALT.fullmatch(line, 9)):
            self._deal(line, *dealt.groups())
        elif uncalled := _UNCALLED.fullmatch(line):
            hand.amounts["uncalled"][self._seat_of(uncalled[2])] += self.amounts[uncalled[1]]
        elif promotion := _PROMOTION.fullmatch(line):
            hand.promotion += self.amounts[promotion[1]]
        elif line == "Hand cancelled":
            hand.is_canceled = True
        elif not self.seats:
            table, button = self.TABLE.match(" ".join(line.split())), _BUTTON.search(line)
            hand.table_name = table[1].strip() if table else hand.table_name
            hand.button = int(button[1]) if button else hand.button
            return bool(table or button)
        else:
            return False
        return True

    def _seat(self, seat: int, name: str, stack: str, remark: str) -> None:
        if name in self.seats:
            raise BadHandError(f"{quoted(name)} has two seats")
        self.seats[name] = seat
        self.hand.seat(seat, name, self.amounts[stack])
        if remark:
            self._absent.add(seat)

    def _deal(self, line: str, name: str, held: str | None, new: str) -> None:
        if name not in self.seats and held is not None:
            # The brackets may be part of the name.
            name, held = line[len("Dealt to ") : line.rindex(" [")], None
        self.hand.deal(self._seat_of(name), read_cards(new), read_cards(held) if held else ())

    def _seat_of(self, name: str) -> int:
        if name not in self.seats:
            raise self._unseated(f"{quoted(name)} is not dealt in")
        return self.seats[name]

    def _unseated(self, reason: str) -> BadHandError:
        return (UnsupportedHandError if self.hand.heading.site.seats_may_lag else BadHandError)(reason)

    def _open_street(self, line: str) -> None:
        title, bracket, _ = line.lower().partition("[")
        if bracket and (groups := _BRACKETS.findall(line)):
            street, run = _STREET.search(title), _RUN.search(title)
            cards, restated = read_cards(groups[-1]), read_cards(" ".join(groups[:-1]))
            self.hand.deal_board(street[0] if street else "", cards, restated, _RUNS[run[0]] if run else None)
        elif "summary" in title:
            self.is_in_summary = True
        elif "show" not in title and "blinds" not in title:
            self.hand.open_street()

    def _read_unknown(self, line: str, seat: int | None, words: str) -> None:
        """Pass over a notice. Any other line may matter, and one that may move chips leaves the hand unchecked."""
        said = words if seat is None else f" {words}"
        # A player who has no seat may have any word in their name.
        is_a_move = seat is None and _MOVES.search(words) and not _QUOTES_OTHERS.search(words)
        if not is_a_move and (NOTICE_WITH_MONEY.search(said) or (NOTICE.search(said) and not _MONEY.search(said))):
            self._absent.update([seat] if seat is not None and " out" in words else ())
        elif _MOVES.search(words):
            reason = f"{quoted(line)} cannot be read"
            raise (
                BadHandError(f"{reason} here")
                if seat is not None
                else self._unseated(f"{reason}: that player has no seat")
            )
        elif line.startswith("Seat ") and not self.is_in_summary and _DIGIT.search(line, 8):
            raise BadHandError(f"{quoted(line)} cannot be read as a seat")
        elif seat is None and (self.is_in_summary or self.hand.is_paid) and not _MONEY.search(line):
            # Banners and the like stand between hands.
            pass
        elif _DIGIT.search(words):
            raise UnsupportedHandError(f"{quoted(line)} moves money in a way that is not known")
        else:
            self.hand.cast_doubt(f"{quoted(line)} is not understood")

    def _read_summary(self, line: str) -> bool:
        if seat := _SUMMARY_SEAT.match(line):
            self._read_result(int(seat[1]), line[seat.end() :])
        elif _TOTALS.match(line):
            self._read_totals(line)
        elif "Board" in line[:14] and "[" in line and ' said, "' not in line:
            run = _RUN.match(line.lower())
            self.hand.restate_board(read_cards(" ".join(_BRACKETS.findall(line))), _RUNS[run[0]] if run else 0)
        else:
            return False
        return True

    def _read_result(self, seat: int, words: str) -> None:
        hand = self.hand
        if seat not in hand.seated:
            if _WON.search(words):
                raise BadHandError(f"seat {seat} wins a pot, and nobody sits there")
            return
        words = words.removeprefix(hand.seated[seat].name)
        if " folded" in words:
            # A player who sits out is listed as folding, but one who is not said to sit out had a turn.
            # Winamax tells the two apart by naming the street.
            hand.taking_part.update(() if seat in self._absent or words.endswith(" folded") else (seat,))
            if " showed " not in words:
                return
        if (risk := _RISK.search(words)) and (said := self.amounts[risk[1]]) != -self._insured.get(seat, 0):
            money, paid = hand.heading.table.currency.format, -self._insured.get(seat, 0)
            message = (
                f"{hand.seated[seat].name} pays a cash-out risk of {money(paid)}, but the summary says {money(said)}"
            )
            hand.results.contradictions = [*hand.results.contradictions, Problem(message, line=hand.line)]
        if cards := _SUMMARY_CARDS.search(words):
            hand.show(seat, read_cards(cards[2] or ""), Event.MUCK if cards[1] == "mucked" else None)
        if (won := _WON.findall(words)) or " and lost" in words:
            hand.amounts["summary"][seat] = sum(map(self.amounts.__getitem__, won))

    def _read_totals(self, line: str) -> None:
        results, net_pots = self.hand.results, []
        results.rake = 0 if "no rake" in line.lower() else None
        for label, amount in _FIGURE.findall(line):
            name, units = label.strip().lower(), self.amounts[amount]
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
        if (results.total_pot is None and not net_pots) or (results.rake is None and "rake" in line.lower()):
            raise BadHandError(f"{quoted(line)} cannot be read as the pot and the rake")
        results.net_pots, taken = net_pots, (results.rake or 0) + results.jackpot_drop
        if results.total_pot is None:
            results.total_pot = sum(net_pots) + taken if results.rake is not None else None
        elif self.hand.heading.site.total_pot_is_after_rake:
            results.total_pot += taken

    def _settle_payments(self) -> None:
        """Take a win that only the summary gives as paid, if the pot has room for it, and note a missing summary."""
        hand, results = self.hand, self.hand.results
        if self.ENDS_WITH_TOTALS:
            hand.is_paid |= results.total_pot is not None
            results.may_be_cut_short = results.total_pot is None
        collected = hand.amounts["collected"]
        for seat, won in hand.amounts.get("summary", {}).items():
            if won and seat not in collected and seat not in hand.cashed_out:
                room = (results.total_pot or 0) - (results.rake or 0) - collected.total()
                if won <= room or not collected:
                    hand.pay(seat, won)
