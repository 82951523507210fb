"""Reads the text of partypoker and of 888, which share a layout."""

import re
from collections.abc import Iterator, Sequence

from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, HandRecord, UnsupportedHandError
from housesim.records.histories.headings import LONGEST_HEADING, Heading, Table, game_in, time_in
from housesim.records.histories.posting import Stakes
from housesim.records.histories.sites import CONVERTED_TO_PARTYPOKER, PARTYPOKER, POKER_888
from housesim.records.histories.splitting import HandText
from housesim.records.histories.text_hand import SEAT, TextHand, lines_of
from housesim.records.histories.values import CHIPS, amounts_in, currency_beside, read_cards
from housesim.records.histories.wording import CARDS, NUMBER

FIRST_LINE = re.compile(r"\*{4,5} ((?:[\w.-]{1,30} ){0,4})Hand History [Ff]or Game ([\w-]{1,60}) \*{4,5}(.*)")

_STAKE = r"[^\s\d(/]{0,3} ?\d[\d,.Â ]{0,30}?[KM]? ?[$€£]?"
_STAKES = re.compile(rf"({_STAKE}) ?/ ?({_STAKE}(?: [A-Z]{{3}}\b)?)(?= [A-Za-z7]| 6\+)")
_BUY_IN = re.compile(NUMBER)
_LEVEL = re.compile(r"(?:Blinds|Stakes)(?:-Antes)?\(([^()/-]{1,30})/([^()/-]{1,30})(?:-([^()]{1,30}))?\)")
_TOURNAMENT = re.compile(r"Trny:|Tourney |Tournament #")
_PLAY_MONEY = re.compile(r"\( ?(?:Play Money|Practice Play) ?\)")
_IGNORED = re.compile(r"#Game No|Game #\w+ starts|Total number of players|Trny:|(?:Blinds|Stakes)(?:-Antes)?\(")
_OBSERVER = re.compile(r"(?![Ss]eat )(?:[^\W\d]\w* ){1,2}\w+: [^\W\d][^$€£\[]*")
_SUM = r"([^\s\d]{0,3}\d(?:[\d,.]*\d)?[€$£]?)"
_BALANCE = re.compile(
    rf"(Cashed out +)?balance {_SUM}, (?:sits out|didn't bet|lost {_SUM}"
    rf"|bet {_SUM}, collected {_SUM}, (?:net \+?|(lost |net -)){_SUM})(?: ?\(folded\))? ?(?:{CARDS}.*)?"
)


class _PartyHand(TextHand):
    TABLE = re.compile(r"(?:Table |(?=Tournament #))(.+?)(?: \d+ Max)? *(?:\( ?(?:Real|Play|Practice) \w+ ?\).*)?$")
    ENDS_WITH_TOTALS = False

    def read_own(self, line: str) -> bool:
        seat, words = self.split_name(line) if " balance " in line else (None, line)
        if seat is not None and (balance := _BALANCE.fullmatch(words)):
            self._read_balance(seat, balance)
            return True
        # Only chat has a colon straight after a name.
        name, colon, _ = line.partition(": ")
        is_a_name = name not in ("Board", "Trny", "(Hi", "(Lo") and (" " not in name or _OBSERVER.fullmatch(line))
        is_chat = colon and (name in self.seats or is_a_name)
        return bool(is_chat or _IGNORED.match(line))

    def _read_balance(self, seat: int, balance: re.Match[str]) -> None:
        """Read a player's line in the summary, which is all that newer files say of the payments."""
        hand, amounts = self.hand, self.hand.amounts
        cashed_out, stack, lost, bet, collected, is_loss, net, cards = balance.groups()
        if bool(cashed_out) != (seat in hand.cashed_out):
            raise UnsupportedHandError("the play and the summary disagree on who cashed out")
        outside_pot = self.cash_outs[seat]
        amounts["finishing_stacks"][seat] = self.amounts[stack] - outside_pot
        amounts["put_in"][seat] = self.amounts[lost or bet or "0"]
        if collected:
            amounts["net"][seat] = self.amounts[net] * (-1 if is_loss else 1) - outside_pot
        hand.pay(seat, self.amounts[collected or "0"] - outside_pot)
        hand.show(seat, read_cards(cards or ""))


def starts_in(text: str) -> Iterator[int]:
    """The offsets of the lines of asterisks that each start a hand."""
    return (match.start() for match in FIRST_LINE.finditer(text) if ": " not in _line_before(text, match.start()))


def _line_before(text: str, offset: int) -> str:
    return text[text.rfind("\n", max(0, offset - LONGEST_HEADING), offset) + 1 : offset][-LONGEST_HEADING:]


def hand_id(text: str) -> str | None:
    """The game number in the first line of a hand's text, or None."""
    first = FIRST_LINE.match(text)
    return first[2] if first else None


def read_hand(source: HandText) -> HandRecord | None:
    """Parse one hand of partypoker or 888, or return None for text that is not a hand. Raises BadHandError."""
    lines = lines_of(source)
    first = FIRST_LINE.match(lines[0])
    if not first:
        if any(map(SEAT.match, lines)):
            raise BadHandError('this hand has no first line such as "***** Hand History for Game 1 *****"')
        return None
    second = next((number for number, line in enumerate(lines) if number and line), 0)
    description = lines[second][:LONGEST_HEADING]
    end, time, zone = time_in(description)
    site = POKER_888 if " Blinds " in description else CONVERTED_TO_PARTYPOKER if "(" in first[3] else PARTYPOKER
    heading = Heading(site, first[2], _table(description[:end], lines[second:], source.house_currency), time, zone)
    record = _PartyHand(heading, source.line).read(lines[second + 1 :], source.line + second + 1)
    # The main pot is paid last.
    record.results.may_be_cut_short = " from the side pot" in source.text and " from the main pot" not in source.text
    return record


def _table(description: str, lines: Sequence[str], house_currency: Currency | None) -> Table:
    """The game and stakes. A heading that gives only the buy-in leaves the stakes to the blinds that are posted."""
    variant, betting = game_in(description, usual_betting="limit")
    opening, stakes = " ".join(lines[:2]), _STAKES.match(description)
    is_tournament = bool(_TOURNAMENT.search(opening))
    if is_tournament or _PLAY_MONEY.search(opening):
        currency = CHIPS
    else:
        buy_in, seat = _BUY_IN.match(description), next(filter(None, map(SEAT.match, lines)), None)
        written = (stakes[2] if stakes else buy_in[0] if buy_in else "", seat[3] if seat else "")
        named = (currency_beside(amount.strip(), house_currency) for amount in written)
        currency = next(filter(None, named), CHIPS)
    # A new level is announced after the seats.
    *_, level = stakes, *filter(None, (_LEVEL.search(lines[0]), *map(_LEVEL.match, lines if is_tournament else ())))
    amounts = amounts_in(currency, True)
    stated = Stakes(*(amounts[each.strip()] for each in level.groups() if each)) if level else Stakes()
    if level and not stated.big:
        raise BadHandError(f"the stakes in {quoted(description)} are zero")
    return Table(variant, betting, stated, currency, is_tournament)
