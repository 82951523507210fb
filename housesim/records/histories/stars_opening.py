"""The lines of PokerStars text before the deal: the table, the seats and the forced bets."""

import re

from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, Seating
from housesim.records.histories.posting import Forced, Post, Seated, Stakes
from housesim.records.histories.stars_heading import Heading, Table
from housesim.records.histories.stars_play import refuse_unknown_money, speaker_of
from housesim.records.histories.values import amounts_in

SUMMARY = "*** SUMMARY ***"

_MOST_SEATS = 30
_SEAT = re.compile(r"Seat (\d{1,3}): +(.+) \((\S+) in chips(?:, [^()]*)?\)(.*)")
_TABLE = re.compile(r"Table (?:ID )?'(.*)'")
_BUTTON = re.compile(r"Seat #(\d{1,3}) is the button")
_POST = re.compile(r"(?:posts (?:the |an? )?([a-z &]+?)|(straddle)s?) (\S*\d\S*)(?: and .*)?")
_POSTS = {
    "ante": Forced.ANTE,
    "small blind": Forced.SMALL_BLIND,
    "big blind": Forced.BIG_BLIND,
    "button blind": Forced.BUTTON_BLIND,
    "straddle": Forced.STRADDLE,
    "small & big blinds": Forced.BOTH_BLINDS,
    "missed blind": Forced.DEAD,
    "dead blind": Forced.DEAD,
    "dead small blind": Forced.DEAD,
}
_ABSENCES = ("sits out", "is sitting out", " will be allowed to play after the button")
_VERBS = ("folds", "checks", "calls", "bets", "raises", "brings", "shows", "mucks")


class Opening:
    def __init__(self, heading: Heading, lines: list[str], first_line: int) -> None:
        self._amounts = amounts_in(heading.table.currency)
        self.table_name: str | None = None
        self.button, self.end = 0, len(lines)
        self.seated: dict[str, Seated] = {}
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
            if len(self.seated) == _MOST_SEATS:
                raise BadHandError(f"the table has more than {_MOST_SEATS} seats")
            if seat[2] in self.seated:
                raise BadHandError(f"{quoted(seat[2])} has two seats")
            self.seated[seat[2]] = Seated(int(seat[1]), seat[2], self._amounts[seat[3]])
            if seat[4]:
                self._absent.add(seat[2])
            return
        name, words = speaker_of(line, self.seated)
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
        small_blind = next((post.seat for post in self.posts if post.kind is Forced.SMALL_BLIND), None)
        if small_blind is None:
            return next((post.seat for post in self.posts if post.kind is Forced.BUTTON_BLIND), 0)
        return small_blind if len(self.seated) == 2 else small_blind - 1

    def dealt_in(self, text: str) -> list[Seated]:
        """In a tournament, a player who sits out is still dealt in. Some sites seat one who is not, and say nothing."""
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
        """Under limit betting the first line gives the bets, but some converters put the blinds there."""
        if table.betting != "limit":
            return table
        blinds = [post.chips for post in self.posts if post.kind in (Forced.SMALL_BLIND, Forced.BIG_BLIND)]
        if tuple(blinds[:2]) != table.bets:
            return table
        return table._replace(bets=(blinds[1], 2 * blinds[1]), stakes=Stakes(*table.bets, table.stakes.cap))

    def unplayed(self) -> Seating:
        """Every post is dead: it is all that can be handed back."""
        seated = list(self.seated.values())
        posted = [sum(post.chips for post in self.posts if post.seat == each.seat) for each in seated]
        seats, stacks, nothing = [each.seat for each in seated], [each.stack for each in seated], [0] * len(seated)
        return Seating(list(self.seated), seats, stacks, nothing, nothing, posted, 0, True)
