"""Works out the seating and forced bets of a hand whose history lists each ante and blind as it was posted."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from housesim.records.histories.hand import MAX_SEATED, BadHandError, PostedBet, Seating, UnsupportedHandError


class ForcedBet(StrEnum):
    """The kinds of forced bet that a hand history can show a player posting."""

    ANTE = "ante"
    SMALL_BLIND = "small_blind"
    BIG_BLIND = "big_blind"
    BUTTON_BLIND = "button_blind"
    STRADDLE = "straddle"
    BOTH_BLINDS = "both_blinds"
    """Posted by a player who missed the blinds. The big blind is live, and the rest is dead."""
    EXTRA_BLIND = "extra_blind"
    DEAD = "dead_blind"


class SeatedPlayer(NamedTuple):
    """A player's seat number, name and starting stack."""

    seat: int
    name: str
    stack: int


class Post(NamedTuple):
    """One forced bet as recorded: its line in the file, the seat that posted it, its kind and its amount."""

    line: int
    seat: int
    kind: ForcedBet
    chips: int


class Stakes(NamedTuple):
    """A table's blinds and its `cap`, the most that a player can lose in a hand. Each is zero if not stated."""

    small_blind: int
    big_blind: int
    cap: int = 0


def seat_players(
    dealt_in: Sequence[SeatedPlayer], button: int, posts: Sequence[Post], stakes: Stakes
) -> tuple[Seating, list[PostedBet]]:
    """Order the players from the button's left and assign them their antes, blinds and dead posts.

    Also returns the posts that can be checked against a usual amount. Raises BadHandError for an impossible seating.
    """
    if len(dealt_in) > MAX_SEATED:
        raise UnsupportedHandError(f"it has {len(dealt_in)} players, and at most {MAX_SEATED} can be replayed")
    if len(dealt_in) < 2:
        raise BadHandError("fewer than two players are dealt in")
    in_order = sorted(dealt_in)
    behind = sum(each.seat <= button for each in in_order)
    seats, names, stacks = zip(*in_order[behind:], *in_order[:behind], strict=True)
    if len(set(seats)) < len(seats):
        raise BadHandError("two players have the same seat")
    table = _Posting([min(stack, stakes.cap) for stack in stacks] if stakes.cap else list(stacks), seats, stakes)
    table.post_antes([post for post in posts if post.kind is ForcedBet.ANTE])
    table.post_blinds([post for post in posts if post.kind is not ForcedBet.ANTE])
    if min(table.left) < 0 or 0 in stacks:
        player = stacks.index(0) if 0 in stacks else table.left.index(min(table.left))
        raise BadHandError(f"the player at seat {seats[player]} has too few chips for what is posted")
    # One ante for the whole table is dead money. Where all ante, a short one wins only what it matches.
    forced = table.antes, table.blinds, table.dead_posts, table.last_blind, 0 in table.antes
    return Seating(names, seats, table.stacks, *forced), table.posted


class _Posting:
    def __init__(self, stacks: list[int], seats: Sequence[int], stakes: Stakes) -> None:
        self.stacks, self.left, self._seats, self._stakes = stacks, stacks.copy(), seats, stakes
        self.antes, self.blinds, self.dead_posts = [0] * len(seats), [0] * len(seats), [0] * len(seats)
        self.last_blind = len(seats) - 1
        self.posted: list[PostedBet] = []

    def post_antes(self, posts: Sequence[Post]) -> None:
        for post in posts:
            player = self._seats.index(post.seat)
            self.antes[player] += post.chips
            self.left[player] -= post.chips
        if len(posts) > 2 and len(sizes := Counter(post.chips for post in posts)) > 1:
            # The amount that most players ante is taken as the table's ante.
            ((usual, posters),) = sizes.most_common(1)
            for post in posts if 2 * posters > len(posts) else ():
                self._as_due(post, self._seats.index(post.seat), usual)

    def post_blinds(self, posts: Sequence[Post]) -> None:
        small_blind, big_blind = None, self._stakes.big_blind
        big_blinds: list[int] = []
        straddles: list[int] = []
        for post in posts:
            player, kind = self._seats.index(post.seat), post.kind
            self.left[player] -= post.chips
            is_in_place = not big_blinds or big_blinds[0] == (player + 1) % len(self._seats)
            if kind is ForcedBet.SMALL_BLIND and small_blind is None and is_in_place:
                small_blind = player
                self.blinds[player] += self._as_due(post, player, self._stakes.small_blind)
            elif kind is ForcedBet.STRADDLE or (
                kind is ForcedBet.BIG_BLIND and big_blinds and post.chips >= 2 * big_blind
            ):
                straddles.append(player)
                self.blinds[player] += post.chips
            elif kind is ForcedBet.BIG_BLIND or kind is ForcedBet.BUTTON_BLIND:
                is_extra = bool(big_blinds) and post.chips > big_blind
                big_blinds.append(player)
                self.blinds[player] += big_blind if is_extra else self._as_due(post, player, big_blind)
                self.dead_posts[player] += post.chips - big_blind if is_extra else 0
            else:
                live = min(post.chips, big_blind) if kind in (ForcedBet.BOTH_BLINDS, ForcedBet.EXTRA_BLIND) else 0
                self.blinds[player] += live
                self.dead_posts[player] += post.chips - live
        if straddles:
            self.last_blind = max(reversed(straddles), key=self.blinds.__getitem__)
        elif big_blinds and small_blind is not None:
            self.last_blind = min(big_blinds, key=lambda player: (player - small_blind - 1) % len(self._seats))
        elif big_blinds:
            self.last_blind = big_blinds[0]
        elif small_blind is not None:
            # The next player owes the big blind, and may have posted it with a dead small blind.
            self.last_blind = (small_blind + 1) % len(self._seats)

    def _as_due(self, post: Post, player: int, due: int) -> int:
        """The full blind for a player who is all in for less. Any other amount stands as it was posted."""
        if post.chips < due and self.left[player] == 0:
            return due
        if due:
            self.posted.append(PostedBet(post.line, player, post.kind, due, post.chips))
        return post.chips
