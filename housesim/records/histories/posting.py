"""Works out the seating and forced bets of a hand whose history lists each ante and blind as it was posted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from housesim.records.histories.hand import MAX_SEATED, BadHandError, PostedBet, Seating, UnsupportedHandError
from housesim.records.histories.sites import Site


class ForcedBet(StrEnum):
    """The kinds of forced bet that a hand history can show a player posting."""

    ANTE = "ante"
    SMALL_BLIND = "small_blind"
    BIG_BLIND = "big_blind"
    BUTTON_BLIND = "button_blind"
    STRADDLE = "straddle"
    EXTRA_BLIND = "extra_blind"
    """Posted by a player who is new or missed the blinds. Up to a big blind is live, and the rest is dead."""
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
    """A table's small and big stakes, its ante, and its `cap`, the most that a player can lose in a hand.

    Each is zero if it is not stated. The stakes are the blinds, except that a limit game may state its bets.
    """

    small: int = 0
    big: int = 0
    ante: int = 0
    cap: int = 0


_BLINDS = {ForcedBet.SMALL_BLIND: 0, ForcedBet.BIG_BLIND: 1, ForcedBet.BUTTON_BLIND: 1}


def full_blinds(posts: Sequence[Post], stacks: Mapping[int, int]) -> list[int]:
    """The first small blind and the first big blind that leave their player chips, or zero. `stacks` is by seat."""
    blinds, left = [0, 0], dict(stacks)
    for _, seat, _, chips in posts:
        left[seat] -= chips
    for _, seat, kind, chips in reversed(posts):
        if kind in _BLINDS and left[seat] > 0:
            blinds[_BLINDS[kind]] = chips
    return blinds


def button_by_blinds(posts: Sequence[Post], players: int) -> int:
    """The button's seat, or any between it and the first blind, as the blinds show it. Zero with no blinds."""
    for kind in _BLINDS:
        if post := next((post for post in posts if post.kind is kind), None):
            has_button = kind is ForcedBet.BUTTON_BLIND or (kind is ForcedBet.SMALL_BLIND and players == 2)
            return post.seat if has_button else post.seat - 1
    return 0


def seat_players(
    dealt_in: Sequence[SeatedPlayer], button: int, posts: Sequence[Post], blinds: Stakes, site: Site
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
    capped = [min(stack, blinds.cap) for stack in stacks] if blinds.cap else list(stacks)
    table = _Posting(capped, seats, blinds, site)
    others = [post for post in posts if post.kind is not ForcedBet.ANTE]
    if len(others) < len(posts):
        table.post_antes([post for post in posts if post.kind is ForcedBet.ANTE], others)
    table.post_blinds(others)
    if len({post[1:] for post in posts}) < len(posts):
        table.note_repeats(posts)
    if min(table.left) < 0 or 0 in stacks:
        player = stacks.index(0) if 0 in stacks else table.left.index(min(table.left))
        raise BadHandError(f"the player at seat {seats[player]} has too few chips for what is posted")
    are_dead = site.lone_ante_is_dead if 0 in table.antes else site.short_ante_wins_all_antes
    return Seating(
        names, seats, capped, table.antes, table.blinds, table.dead, table.last_blind, are_dead
    ), table.posted


class _Posting:
    def __init__(self, stacks: list[int], seats: Sequence[int], stakes: Stakes, site: Site) -> None:
        self.left, self._seats, self._stakes, self._site = stacks.copy(), seats, stakes, site
        self.antes, self.blinds, self.dead = [0] * len(seats), [0] * len(seats), [0] * len(seats)
        self.last_blind = len(seats) - 1
        self.posted: list[PostedBet] = []

    def post_antes(self, posts: Sequence[Post], blinds: Sequence[Post]) -> None:
        for post in posts:
            player = self._seats.index(post.seat)
            self.antes[player] += post.chips
            self.left[player] -= post.chips
        is_bomb_pot = self._stakes.small and not blinds
        stated = 0 if is_bomb_pot else self._stakes.ante
        ((commonest, posters),) = Counter(post.chips for post in posts).most_common(1)
        if len(posts) == 1 and commonest in (stated * len(self._seats), self._stakes.big):
            # One player antes for the table.
            return
        usual = stated or (commonest if len(posts) > 2 and 2 * posters > len(posts) else 0)
        for post in posts:
            player = self._seats.index(post.seat)
            # A player may be short of the ante because the blind comes first.
            is_short = post.chips < usual and self.left[player] == sum(
                blind.chips for blind in blinds if blind.seat == post.seat
            )
            if post.chips != usual and not is_short:
                self._as_due(post, player, usual)
        for player, ante in enumerate(self.antes) if stated and len(posts) > 1 else ():
            owes_blinds = sum(blind.chips for blind in blinds if blind.seat == self._seats[player])
            if not ante and self.left[player] > owes_blinds:
                self.posted.append(PostedBet(posts[-1].line, player, ForcedBet.ANTE, stated, 0))

    def note_repeats(self, posts: Sequence[Post]) -> None:
        """Note each ante or blind that is taken twice from one player."""
        for place, post in enumerate(posts):
            is_repeat = any(each[1:] == post[1:] for each in posts[:place])
            if is_repeat and (post.kind is ForcedBet.ANTE or post.kind in _BLINDS):
                player = self._seats.index(post.seat)
                self.posted.append(PostedBet(post.line, player, post.kind, post.chips, 2 * post.chips))

    def post_blinds(self, posts: Sequence[Post]) -> None:
        small_blind, big_blind = None, self._stakes.big
        big_blinds: list[int] = []
        straddles: list[int] = []
        is_live: dict[int, bool] = {}
        for post in posts:
            player, kind = self._seats.index(post.seat), post.kind
            is_straddle = kind is ForcedBet.STRADDLE
            added = post.chips - self.blinds[player] if is_straddle and self._site.straddle_is_total else post.chips
            self.left[player] -= added
            is_in_place = not big_blinds or big_blinds[0] == (player + 1) % len(self._seats)
            if kind is ForcedBet.SMALL_BLIND and small_blind is None and is_in_place:
                small_blind = player
                self.blinds[player] += self._as_due(post, player, self._stakes.small)
            elif is_straddle or (kind is ForcedBet.BIG_BLIND and big_blinds and post.chips >= 2 * big_blind):
                straddles.append(player)
                self.blinds[player] += added
            elif kind in (ForcedBet.BIG_BLIND, ForcedBet.BUTTON_BLIND) and not (big_blinds and post.chips > big_blind):
                big_blinds.append(player)
                self.blinds[player] += self._as_due(post, player, big_blind)
            else:
                self.dead[player] += post.chips
                is_small = kind in (ForcedBet.SMALL_BLIND, ForcedBet.DEAD)
                is_live[player] = is_live.get(player) or not is_small or self._site.late_small_blind_is_live
        for player in filter(is_live.get, is_live):
            live = max(0, min(self.dead[player], big_blind - self.blinds[player]))
            self.blinds[player], self.dead[player] = self.blinds[player] + live, self.dead[player] - live
        if straddles:
            self.last_blind = max(reversed(straddles), key=self.blinds.__getitem__)
        elif big_blinds and small_blind is not None:
            self.last_blind = min(big_blinds, key=lambda player: (player - small_blind - 1) % len(self._seats))
        elif big_blinds:
            self.last_blind = big_blinds[0]
        elif self._stakes.small or small_blind is not None:
            self._find_big_blind(small_blind)

    def _find_big_blind(self, small_blind: int | None) -> None:
        """With no big blind posted, it is owed by a player whom the ante put all in, or was posted with a dead one."""
        player = int(len(self._seats) > 2) if small_blind is None else (small_blind + 1) % len(self._seats)
        if self.left[player] == 0 and not self._site.short_blind_sets_price:
            self.blinds[player] = self._stakes.big
        if self.blinds[player] or self.left[player] == 0:
            self.last_blind = player
        elif small_blind is not None:
            self.last_blind = small_blind

    def _as_due(self, post: Post, player: int, due: int) -> int:
        """The full blind for a player who is all in for less. Any other amount stands as it was posted."""
        if post.chips < due and self.left[player] == 0:
            return post.chips if self._site.short_blind_sets_price else due
        if due and due != post.chips:
            self.posted.append(PostedBet(post.line, player, post.kind, due, post.chips))
        return post.chips
