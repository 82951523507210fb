"""Reads iPoker's XML: a `session` for each table, with a `game` for each hand.

Each `game` is parsed alone, without the file's prolog, so no entity can be declared and none is ever expanded.
"""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from xml.parsers import expat

from housesim.core.hand_events import Event
from housesim.core.words import quoted
from housesim.records.histories.builder import HandBuilder
from housesim.records.histories.hand import BadHandError, HandRecord, UnsupportedHandError
from housesim.records.histories.headings import LONGEST_HEADING, Heading, Table, game_in, is_stud, time_in
from housesim.records.histories.posting import ForcedBet, Stakes
from housesim.records.histories.sites import IPOKER, IPOKER_BEFORE_2020
from housesim.records.histories.splitting import HandText
from housesim.records.histories.values import CHIPS, UNKNOWN, amounts_in, currency_beside, currency_named, read_cards

_START = re.compile(r"<(?:session|game)[\s>]")
_SETTING = re.compile(r"<(\w{1,40})>([^<]*)</\1>")
_GAME_CODE = re.compile(r"""gamecode\s*=\s*["']([\w-]{1,60})""")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,40};)")
_STAKE = r"((?:[$€£] )?[^\s/]*\d[^\s/]*(?: [$€£])?)"
_STAKES = re.compile(rf" {_STAKE} ?/ ?{_STAKE}")
_BETS = {"0": Event.FOLD, "3": Event.CALL_FOR, "4": Event.CALL_FOR, "16": Event.BRING_IN, "23": Event.RAISE_TO}
_BETS |= dict.fromkeys(("5", "6", "7"), Event.RAISE_BY)
_POSTS = {"1": ForcedBet.SMALL_BLIND, "2": ForcedBet.BIG_BLIND, "15": ForcedBet.ANTE}
_ALL_IN = "7"
_SITTING_OUT_OR_IN = ("8", "9")
_TOURNAMENT_SETTINGS = ("tournamentname", "tournamentcode", "place")
_FIRST_VERSION_WITH_UNCALLED_BETS = 20


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    round: int
    text: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        if name not in self.attributes:
            raise BadHandError(f"<{self.tag}> has no {name}", self.line)
        return self.attributes[name].strip()

    def number(self, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", self[name]):
            raise BadHandError(f"{name}: {quoted(self[name])} is no whole number", self.line)
        return int(self[name])


def starts_in(text: str) -> Iterator[int]:
    """The offsets of each `session` and each `game`."""
    return (match.start() for match in _START.finditer(text))


def with_context(pieces: Iterable[HandText]) -> Iterator[HandText]:
    """The hands among the pieces of a file, each with the settings of its session."""
    settings: dict[str, str] = {}
    for piece in pieces:
        if piece.text.startswith("<session"):
            settings = {name: html.unescape(value).strip() for name, value in _SETTING.findall(piece.text)}
        if piece.text.startswith("<game") or "<action" in piece.text or "<!DOCTYPE" in piece.text:
            yield piece._replace(context=settings)


def hand_id(text: str) -> str | None:
    """The `gamecode` in a hand's text, found without parsing the XML, or None."""
    code = _GAME_CODE.search(text)
    return code[1] if code else None


def read_hand(source: HandText) -> HandRecord:
    """Parse one `game`. Raises BadHandError."""
    elements = _elements(source)
    own = {each.tag: "".join(each.text).strip() for each in elements if not each.attributes}
    players = [each for each in elements if each.tag == "player"]
    hand = HandBuilder(_heading(source, source.context, own, players), source.line)
    hand.table_name = source.context.get("tablename")
    try:
        _GameReader(hand, players).read(elements)
    except BadHandError as error:
        error.line = error.line or hand.line
        raise
    return hand.record((IPOKER.name, hand.heading.hand) if hand.heading.hand else None)


def _elements(source: HandText) -> list[_Element]:
    text, end, rest = source.text.partition("</game>")
    if "<!DOCTYPE" in source.text:
        line = source.line + source.text.count("\n", 0, source.text.index("<!DOCTYPE"))
        raise BadHandError("a DOCTYPE is not read, nor any entity that it declares; export the hands again", line)
    if not text.startswith("<game") or "<action" in rest:
        raise BadHandError("a hand here has no <game> around it")
    if not end:
        raise UnsupportedHandError("it stops part-way, before </game>")
    parser, elements, rounds = expat.ParserCreate(), list[_Element](), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal rounds
        rounds += tag == "round"
        elements.append(_Element(tag, attributes, source.line + parser.CurrentLineNumber - 1, rounds))

    parser.StartElementHandler, parser.CharacterDataHandler = start, lambda data: elements[-1].text.append(data)
    try:
        # The site leaves an ampersand in a name as it is.
        parser.Parse(_BARE_AMPERSAND.sub("&amp;", text) + end, True)
    except expat.ExpatError as error:
        line = source.line + error.lineno - 1
        raise BadHandError(f"this is not valid XML: {expat.ErrorString(error.code)}", line) from None
    return elements


def _heading(source: HandText, session: Mapping[str, str], own: Mapping[str, str], players: list[_Element]) -> Heading:
    description = session.get("gametype", "")[:LONGEST_HEADING]
    if not description:
        raise BadHandError("its session has no gametype")
    # Five-card Omaha has been written with no game at all. The cards then show it.
    variant, betting = game_in(description, usual_variant="holdem" if re.match("[NP]L ", description) else "")
    stakes = _STAKES.search(description)
    is_tournament = any(session.get(name, "") not in ("", "N/A") for name in _TOURNAMENT_SETTINGS)
    if not (stakes or is_tournament) and re.search(r"\d.*/.*\d|[$€£]", description):
        raise UnsupportedHandError(f"the stakes in {quoted(description)} cannot be read")
    is_tournament = is_tournament or not stakes
    if is_tournament or session.get("mode") == "fun":
        currency = CHIPS
    elif code := session.get("tablecurrency"):
        currency = currency_named(code)
    else:
        # `currency` is that of the player's account, which need not be the table's.
        written = (stakes[2] if stakes else "", *(each["chips"] for each in players[:1]))
        signed = next(filter(None, (currency_beside(each, source.house_currency) for each in written)), None)
        currency = signed or currency_named(session.get("currency") or "chips")
    amounts = amounts_in(currency, True)
    level = [amounts[own.get(name) or "0"] for name in ("smallblind", "bigblind", "ante")]
    stated = Stakes(*level) if level[1] or not stakes else Stakes(amounts[stakes[1]], amounts[stakes[2]])
    version = re.match(r"[0-9]{1,9}", session.get("client_version", ""))
    is_new = session.get("uncalled_bet_enabled") == "true" or (
        version and int(version[0]) >= _FIRST_VERSION_WITH_UNCALLED_BETS
    )
    _, time, zone = time_in(own.get("startdate", "")[:LONGEST_HEADING])
    table = Table(variant, betting, stated, currency, is_tournament)
    return Heading(IPOKER if is_new else IPOKER_BEFORE_2020, hand_id(source.text), table, time, zone)


class _GameReader:
    def __init__(self, hand: HandBuilder, players: list[_Element]) -> None:
        self._hand, self._players, self._seats = hand, players, dict[str, int]()
        self._amounts = amounts_in(hand.heading.table.currency, True)
        self._cards: dict[int, list[int]] = {}
        self._folded: set[int] = set()

    def read(self, elements: list[_Element]) -> None:
        hand = self._hand
        for player in self._players:
            hand.line = player.line
            self._seat(player)
        # Within a round the cards come first, and the actions in the order of their numbers.
        steps = [each for each in elements if each.tag in ("cards", "action")]
        steps.sort(key=lambda each: (each.round, -1 if each.tag == "cards" else each.number("no")))
        for number, in_round in groupby(steps, key=lambda each: each.round):
            if number > 1:
                hand.open_street()
            for step in in_round:
                hand.line = step.line
                if step.tag == "action":
                    self._act(step, is_before_deal=number == 1)
                else:
                    self._deal(step)
        shown = {seat: cards for seat, cards in self._cards.items() if seat not in self._folded}
        for seat, cards in shown.items() if len(shown) > 1 else ():
            if UNKNOWN not in cards:
                hand.show(seat, cards)

    def _seat(self, player: _Element) -> None:
        hand, seat, given = self._hand, player.number("seat"), player.attributes
        if self._seats.setdefault(player["name"], seat) != seat:
            raise BadHandError(f"{quoted(player['name'])} has two seats")
        if given.get("cashout", "0") != "0":
            raise UnsupportedHandError(f"{quoted(player['name'])} cashes out, in a way that is not known")
        hand.seat(seat, player["name"], self._amounts[player["chips"]])
        hand.button = seat if given.get("dealer") == "1" else hand.button
        if won := self._amounts[given.get("win") or "0"]:
            hand.pay(seat, won)
        if given.get("bet"):
            hand.amounts["put_in"][seat] = self._amounts[player["bet"]]
            hand.taking_part.update([seat] if hand.amounts["put_in"][seat] else ())
        if given.get("rakeamount"):
            hand.results.rake = (hand.results.rake or 0) + self._amounts[player["rakeamount"]]

    def _seat_of(self, element: _Element) -> int:
        if element["player"] not in self._seats:
            raise BadHandError(f"{quoted(element['player'])} has no seat")
        return self._seats[element["player"]]

    def _deal(self, element: _Element) -> None:
        cards = read_cards(" ".join("".join(element.text).split()))
        if not element.attributes.get("player"):
            self._hand.deal_board(element["type"].lower(), cards)
        elif cards:
            held = self._cards.setdefault(self._seat_of(element), [])
            if len(held) + len(cards) > (7 if is_stud(self._hand.heading.table.variant) else 6):
                raise BadHandError(f"{quoted(element['player'])} is dealt more cards than any game has")
            held += cards
            self._hand.deal(self._seat_of(element), cards)

    def _act(self, action: _Element, is_before_deal: bool) -> None:
        hand, seat, kind = self._hand, self._seat_of(action), action["type"]
        chips = self._amounts[action.attributes.get("sum") or "0"]
        hand.all_in.update([seat] if kind == _ALL_IN else ())
        if kind in _POSTS:
            hand.post(seat, _POSTS[kind], chips)
        elif kind == _ALL_IN and is_before_deal:
            hand.post(seat, self._post_due(seat), chips)
        elif kind in _BETS and not (chips and kind == "0"):
            self._folded.update([seat] if kind == "0" else ())
            hand.act(seat, _BETS[kind], chips)
        elif kind not in _SITTING_OUT_OR_IN or chips:
            raise UnsupportedHandError(
                f"an action of type {quoted(kind)} for {action.attributes.get('sum')} is not known"
            )
        elif any(post.seat == seat for post in hand.posts):
            hand.cast_doubt(f"{quoted(action['player'])} posts, and then sits out")

    def _post_due(self, seat: int) -> ForcedBet:
        """Which forced bet an all-in before the deal is. Antes come first, then the small blind, then the big."""
        self._hand.cast_doubt("the record does not say which forced bet this all-in is")
        kinds = {post.kind for post in self._hand.posts}
        has_anted = any(post.seat == seat for post in self._hand.posts)
        if ForcedBet.SMALL_BLIND in kinds:
            return ForcedBet.BIG_BLIND
        owes_ante = (ForcedBet.ANTE in kinds or self._hand.heading.table.stakes.ante) and not has_anted
        return ForcedBet.ANTE if owes_ante else ForcedBet.SMALL_BLIND
