"""Reads PokerStars text, which other sites and converters write too."""

import re
from collections.abc import Iterator

from housesim.core.hand_events import Event, parts_of
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, Game, HandRecord, PostedBet, Results, Seating, sized_variant
from housesim.records.histories.posting import ForcedBet, Post, SeatedPlayer, Stakes, seat_players
from housesim.records.histories.splitting import HandText
from housesim.records.histories.stars_heading import HAND_MARK, Heading, Table, read_heading
from housesim.records.histories.stars_play import PlayReader, read_summary, refuse_unknown_money, split_player_name
from housesim.records.histories.values import amounts_in

SUMMARY = "*** SUMMARY ***"
_SUMMARY_LINE = f"\n{SUMMARY}"
_NUMBER_MARK = re.compile(r" #[\w-]{1,60}:")
_STAKES_AHEAD = re.compile(r".{0,300}?(?:\d/|[Ll]imit)")
_LONGEST_PREFIX = 400
_LONGEST_LINE = 2000
_SITE = re.compile(r"[ \t]*[\w .'&!-]{0,60}")
_SITE_AFTER_SEAT = re.compile(r"(PokerStars[\w ]*|[A-Z]?[a-z]*Poker\w* |\w* ?)$")
_SEATS_AGAIN = re.compile(r"\n(?:Table .*\s+)?Seat \d+: .* in chips(?:, [^()]*)?\)(?: is sitting out)? *\n")
_MAX_SEATS = 30
_SEAT = re.compile(r"Seat (\d{1,3}): +(.+) \((\S+) in chips(?:, [^()]*)?\)(.*)")
_TABLE = re.compile(r"Table (?:ID )?'(.*)'")
_BUTTON = re.compile(r"Seat #(\d{1,3}) is the button")
_POST = re.compile(r"(?:posts (?:the |an? )?([a-z &]+?)|(straddle)s?) (\S*\d\S*)(?: and .*)?")
_POSTS = {
    "ante": ForcedBet.ANTE,
    "small blind": ForcedBet.SMALL_BLIND,
    "big blind": ForcedBet.BIG_BLIND,
    "button blind": ForcedBet.BUTTON_BLIND,
    "straddle": ForcedBet.STRADDLE,
    "small & big blinds": ForcedBet.BOTH_BLINDS,
    "missed blind": ForcedBet.DEAD,
    "dead blind": ForcedBet.DEAD,
    "dead small blind": ForcedBet.DEAD,
}
_ABSENCES = ("sits out", "is sitting out", " will be allowed to play after the button")
_VERBS = ("folds", "checks", "calls", "bets", "raises", "brings", "shows", "mucks")


def starts_in(text: str) -> Iterator[int]:
    """The offsets where hands start: each hand's first line, or its list of seats if that line is missing."""
    starts = sorted({*_first_lines(text)})
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
        summary = text.find(_SUMMARY_LINE, start, end)
        while summary >= 0 and text.find(" in chips", summary, end) >= 0:
            if not (seats := _SEATS_AGAIN.search(text, summary, end)):
                break
            yield seats.start() + 1
            summary = text.find(_SUMMARY_LINE, seats.start() + 1, end)
        if end < len(text):
            yield end


def _first_lines(text: str) -> Iterator[int]:
    for number in _NUMBER_MARK.finditer(text):
        mark = number.start() - len("Hand")
        if not HAND_MARK.match(text, max(mark, 0)):
            continue
        start = text.rfind("\n", max(0, mark - _LONGEST_PREFIX - 1), mark) + 1
        if mark - start > _LONGEST_PREFIX or not _STAKES_AHEAD.match(text, number.end()):
            continue
        if _SITE.fullmatch(text, start, mark):
            yield start
        elif text.startswith(("Seat ", "Total pot", "Board"), start) and ' said, "' not in text[start:mark]:
            # Joined files may run one's last line into the next one's first.
            site = _SITE_AFTER_SEAT.search(text[start:mark])
            yield start + (site.start() if site else 0)


def hand_id(text: str) -> str | None:
    """The hand number in the first line of a hand's text, or None."""
    mark = HAND_MARK.search(text.lstrip().partition("\n")[0])
    return mark[1] if mark else None


def read_hand(source: HandText) -> HandRecord | None:
    """Parse one hand of PokerStars text, or return None for text that is not a hand. Raises BadHandError."""
    lines = list(map(str.strip, source.text.split("\n")))
    if len(source.text) > _LONGEST_LINE:
        # Only chat is so long, and the patterns would be slow on it.
        lines = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..." for line in lines]
    if not HAND_MARK.search(lines[0]) and " in chips" not in source.text and SUMMARY not in source.text:
        return None
    heading = read_heading(lines[0])
    opening = OpeningReader(heading, lines, source.line)
    summary = lines.index(SUMMARY) if SUMMARY in lines else len(lines)
    table, is_canceled = opening.table_as_played(heading.table), "Hand cancelled" in lines
    posted_bets: list[PostedBet] = []
    if is_canceled:
        seating = opening.unplayed()
    else:
        seating, posted_bets = seat_players(opening.dealt_in(source.text), opening.button, opening.posts, table.stakes)
    play = PlayReader(table, seating.names, opening.seated)
    play.read(lines[opening.end : summary], source.line + opening.end)
    read_summary(play, seating, lines[summary + 1 :], source.line + summary + 1)
    bring_in = _bring_in(play, seating) if table.variant.startswith(("stud", "razz")) else 0
    return HandRecord(
        source.line,
        heading.hand,
        opening.table_name,
        table.currency,
        Game(sized_variant(table.variant, play.events, 2), table.betting, *table.bets, bring_in),
        seating,
        play.events,
        play.results if is_canceled or play.results.total_pot is not None else Results(),
        identity=(heading.site, heading.hand),
        time=heading.time,
        zone=heading.zone,
        event_lines=play.lines,
        is_tournament=table.is_tournament,
        is_canceled=is_canceled,
        is_site_record=True,
        board_conflicts=play.board_conflicts,
        posted_bets=posted_bets,
    )


def _bring_in(play: PlayReader, seating: Seating) -> int:
    """Infer the bring-in, which the first line omits. If the player who brings in is short, a full call shows it."""
    sizes = [1]
    for kind, player, chips in map(parts_of, play.events):
        if kind in (Event.RAISE_TO, Event.RAISE_BY):
            break
        if kind in (Event.BRING_IN, Event.CALL_FOR):
            sizes.append(chips)
            if chips < seating.stacks[player] - seating.antes[player]:
                break
    return max(sizes)


class OpeningReader:
    """Reads the lines of a hand before the deal: the table name, button, seats and forced bets.

    `end` is the index of the first line after them.
    """

    def __init__(self, heading: Heading, lines: list[str], first_line: int) -> None:
        self._amounts = amounts_in(heading.table.currency)
        self.table_name: str | None = None
        self.button, self.end = 0, len(lines)
        self.seated: dict[str, SeatedPlayer] = {}
        self.posts: list[Post] = []
        self._absent: set[str] = set()
        for index in range(1, len(lines)):
            line = lines[index]
            if line.startswith("*** "):
                self.end = index
                break
            try:
                if line:
                    self._read(line, first_line + index)
            except BadHandError as error:
                error.line = first_line + index
                raise
        if not self.button and self.seated and not heading.table.variant.startswith(("stud", "razz")):
            self.button = self._button_by_blinds()

    def _read(self, line: str, number: int) -> None:
        if not self.posts and (seat := _SEAT.match(line)):
            if len(self.seated) == _MAX_SEATS:
                raise BadHandError(f"the table has more than {_MAX_SEATS} seats")
            if seat[2] in self.seated:
                raise BadHandError(f"{quoted(seat[2])} has two seats")
            self.seated[seat[2]] = SeatedPlayer(int(seat[1]), seat[2], self._amounts[seat[3]])
            if seat[4]:
                self._absent.add(seat[2])
            return
        name, words = split_player_name(line, self.seated)
        if name is not None and (post := _POST.fullmatch(words)) and (post[1] or post[2]) in _POSTS:
            self.posts.append(Post(number, self.seated[name].seat, _POSTS[post[1] or post[2]], self._amounts[post[3]]))
        elif not self.seated and line.startswith(("Table ", "Seat #")):
            table, button = _TABLE.match(line), _BUTTON.search(line)
            self.table_name = table[1] if table else self.table_name
            self.button = int(button[1]) if button else self.button
        elif line.endswith(_ABSENCES):
            self._absent.update(name for name in self.seated if line.startswith((f"{name}: ", f"{name} ")))
        elif line.startswith("Seat ") and " in chips" in line and ' said, "' not in line:
            raise BadHandError(f"{quoted(line)} cannot be read as a seat")
        else:
            refuse_unknown_money(line, self.seated)

    def _button_by_blinds(self) -> int:
        small_blind = next((post.seat for post in self.posts if post.kind is ForcedBet.SMALL_BLIND), None)
        if small_blind is None:
            return next((post.seat for post in self.posts if post.kind is ForcedBet.BUTTON_BLIND), 0)
        return small_blind if len(self.seated) == 2 else small_blind - 1

    def dealt_in(self, text: str) -> list[SeatedPlayer]:
        """The seated players who were dealt in, judging by the hand's whole `text`.

        In a tournament, a player who sits out is still dealt in. Some sites list a player who is not, without saying
        so.
        """
        if SUMMARY in text:
            self._absent.update(name for name in self.seated if text.count(name) == 1)
        if not self._absent:
            return list(self.seated.values())
        taking_part = {post.seat for post in self.posts}
        for name in self._absent:
            if any(f"\n{name}: {verb}" in text for verb in _VERBS):
                taking_part.add(self.seated[name].seat)
        return [each for name, each in self.seated.items() if name not in self._absent or each.seat in taking_part]

    def table_as_played(self, table: Table) -> Table:
        """`table`, with its stakes corrected if a converter wrote a limit game's blinds in place of its bets."""
        if table.betting != "limit":
            return table
        blinds = [post.chips for post in self.posts if post.kind in (ForcedBet.SMALL_BLIND, ForcedBet.BIG_BLIND)]
        if tuple(blinds[:2]) != table.bets:
            return table
        return table._replace(bets=(blinds[1], 2 * blinds[1]), stakes=Stakes(*table.bets, table.stakes.cap))

    def unplayed(self) -> Seating:
        """The seating of a canceled hand. Every post counts as dead, since the posts are all that can be refunded."""
        seated = list(self.seated.values())
        posted = [sum(post.chips for post in self.posts if post.seat == each.seat) for each in seated]
        seats, stacks, nothing = [each.seat for each in seated], [each.stack for each in seated], [0] * len(seated)
        return Seating(list(self.seated), seats, stacks, nothing, nothing, posted, 0, True)
