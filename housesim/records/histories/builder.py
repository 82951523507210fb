"""Puts a hand together from what a site's record says of it, one line or element after another."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from housesim.cards.deck import CARD_NAMES
from housesim.core.errors import Problem
from housesim.core.hand_events import FIELD_MASK, PLAYER_SHIFT, Event, event_of, packed, parts_of
from housesim.core.words import quoted
from housesim.records.histories.hand import (
    BadHandError,
    Boards,
    Game,
    HandRecord,
    PostedBet,
    ReadingNote,
    Results,
    Seating,
    sized_variant,
)
from housesim.records.histories.headings import Heading, is_stud
from housesim.records.histories.posting import (
    ForcedBet,
    Post,
    SeatedPlayer,
    Stakes,
    button_by_blinds,
    full_blinds,
    seat_players,
)
from housesim.records.histories.sites import Site
from housesim.records.histories.values import LARGEST_UNITS, UNKNOWN

DEALER = -1
_MAX_SEATS = 30
_CARDS_BY_THEN = {"flop": 3, "turn": 4, "river": 5}
_RAISES = (Event.RAISE_TO, Event.RAISE_BY)

Step = tuple[int, int, int]
"""A packed event with no player in it, the seat whose event it is or DEALER, and its line."""


class HandBuilder:
    """Collects one hand's seats, posts, play and payments, and makes a HandRecord of them.

    A player is known by the number of the seat, and is dealt in only if the record shows them taking part. The reader
    keeps `line` at the line that it is reading.
    """

    def __init__(self, heading: Heading, line: int) -> None:
        self.heading, self.first_line, self.line = heading, line, line
        self.table_name: str | None = None
        self.button: int | None = None
        self.seated: dict[int, SeatedPlayer] = {}
        self.taking_part: set[int] = set()
        self.posts: list[Post] = []
        self.promotion, self.is_canceled, self.is_paid = 0, False, False
        self.doubt: Problem | None = None
        self.steps: list[Step] = []
        self.is_dealing = True
        self.results = Results()
        """The figures of the whole hand. Those of each player are kept by seat until the seating is known."""
        self.amounts: defaultdict[str, Counter[int]] = defaultdict(Counter)
        """Each player's amounts by seat, under the name of their field in Results."""
        self.all_in: set[int] = set()
        self.cashed_out: set[int] = set()
        self._is_stud = is_stud(heading.table.variant)
        self._has_board = (
            not self._is_stud and "draw" not in heading.table.variant and heading.table.variant != "badugi"
        )
        self._boards, self._runs = Boards(), dict.fromkeys(_CARDS_BY_THEN, 0)
        self._board_conflicts: list[Problem] = []
        self._hole_cards: list[Step] = []
        self._street, self._is_street_named = 0, False
        # Draws are written player by player, but all discard before any is served.
        self._draws: dict[int, tuple[int, int]] = {}

    def seat(self, seat: int, name: str, stack: int) -> None:
        """Seat a player, who may or may not be dealt in."""
        if len(self.seated) == _MAX_SEATS:
            raise BadHandError(f"the table has more than {_MAX_SEATS} seats")
        if seat in self.seated:
            raise BadHandError("two players have the same seat")
        self.seated[seat] = SeatedPlayer(seat, name, stack)

    def post(self, seat: int, kind: ForcedBet, chips: int) -> None:
        """Record a forced bet, wherever in the hand it is written."""
        if not self.is_dealing:
            self.cast_doubt("a forced bet is posted after the betting has begun")
        self.posts.append(Post(self.line, seat, kind, chips))

    def act(self, seat: int, kind: Event, value: int = 0) -> None:
        """Record a bet, a fold, a show or a muck. `value` is the amount, or the packed cards."""
        self.finish_deal()
        self.steps.append((event_of(kind, 0, value), seat, self.line))

    def show(self, seat: int, cards: list[int], after: Event | None = None) -> None:
        """Record any cards that a player turns up, and the fold or the muck that they come `after`."""
        if after is not None:
            self.act(seat, after)
        if cards:
            self.act(seat, Event.SHOW, packed(cards))

    def pay(self, seat: int, chips: int) -> None:
        """Record what a player collects from a pot."""
        self.amounts["collected"][seat] += chips
        self.is_paid = True

    def cash_out(self, seat: int, chips: int, fee: int) -> None:
        """Record that a player sells their share of the pot to the house, and gets `chips` less the `fee`."""
        self.results.cash_outs += chips
        self.results.cash_out_fees += fee
        self.cashed_out.add(seat)
        self.is_paid = True

    def cast_doubt(self, reason: str) -> None:
        """Note that the current line is not understood, so that the hand is accused of nothing."""
        self.doubt = self.doubt or Problem(reason, line=self.line)

    def open_street(self) -> None:
        """Start a street of stud or of a draw game. In other games only the board's cards do that."""
        if not self._has_board and (self._is_street_named or not self.is_dealing):
            self.finish_deal()
            self._street, self.is_dealing = self._street + 1, True
        self._is_street_named = True

    def finish_deal(self) -> None:
        """Deal the cards of this street that the record leaves out."""
        if self.is_dealing:
            self.steps += [(event_of(Event.DEAL, 0, cards), seat, line) for seat, (cards, line) in self._draws.items()]
            self.steps.append((event_of(Event.DEAL_UNSEEN, 0, self._street), DEALER, self.line))
            self._draws, self.is_dealing = {}, False

    def deal(self, seat: int, cards: list[int], held: Sequence[int] = ()) -> None:
        """Deal cards to a player, who is said to hold `held` already."""
        if held:
            self.steps.append(
                (event_of(Event.HOLDS if self._is_stud else Event.SHOW, 0, packed(held)), seat, self.line)
            )
        if seat in self._draws:
            self._draws[seat] = packed(cards), self.line
        else:
            hidden = [UNKNOWN] * 2 if self._is_stud and not self._street and len(cards) == 1 else []
            steps = self._hole_cards if self._has_board else self.steps
            steps.append((event_of(Event.DEAL, 0, packed(hidden + cards)), seat, self.line))

    def draw(self, seat: int, number: int, cards: list[int]) -> None:
        """Discard `number` of a player's cards, which are `cards` if the record names them, or stand pat on those."""
        if not self._draws:
            self.finish_deal()
        if number and cards and len(cards) != number:
            raise BadHandError(f"it counts {number} discards, and names {len(cards)}")
        if cards and not number:
            self.steps.append((event_of(Event.SHOW, 0, packed(cards)), seat, self.line))
        discards = packed((cards or [UNKNOWN] * number) if number else [])
        self.steps.append((event_of(Event.DISCARD, 0, discards), seat, self.line))
        self._draws[seat], self.is_dealing = (packed([UNKNOWN] * number), self.line), True

    def deal_board(self, street: str, cards: list[int], restated: Sequence[int] = (), run: int | None = None) -> None:
        """Deal to the board after the `restated` cards. Unless `run` is given, a street named again is a new run."""
        if street in _CARDS_BY_THEN:
            if not restated and street != "flop" and len(cards) == _CARDS_BY_THEN[street]:
                restated, cards = cards[:-1], cards[-1:]
            run = self._runs[street] if run is None else run
            self._runs[street] += 1
        own = self._boards.others.get(run, []) if run else self._boards.first
        if restated and sorted(restated) != sorted(self._boards.first[: len(restated) - len(own)] + own):
            self._board_conflicts.append(Problem(f"the board is restated as [{_named(restated)}]", line=self.line))
        self._boards.add(run or 0, cards)
        if not run:
            self.act(DEALER, Event.BOARD, packed(cards))

    def restate_board(self, cards: list[int], run: int) -> None:
        """Compare the summary's board with the one that was dealt. Some sites give only the cards that differ."""
        if sorted(cards) not in (sorted(self._boards.whole(run)), sorted(self._boards.others.get(run, [-2]))):
            self._board_conflicts.append(Problem(f"the summary gives the board as [{_named(cards)}]", line=self.line))

    def record(self, identity: Hashable) -> HandRecord:
        """The hand as a whole. `identity` is what no other hand should share. Raises BadHandError."""
        self.finish_deal()
        self.steps = self._hole_cards + self.steps
        self.steps += [(event, DEALER, self.line) for event in self._boards.other_events()]
        self.taking_part.update([step[1] for step in self.steps], [post.seat for post in self.posts], self.cashed_out)
        for name in ("collected", "uncalled", "summary"):
            self.taking_part.update(seat for seat, chips in self.amounts.get(name, {}).items() if chips)
        self.taking_part.discard(DEALER)
        if self.is_canceled or len(self.taking_part) < 2:
            self.taking_part.update(seat for seat, each in self.seated.items() if each.stack or self.is_canceled)
        if self.heading.site.seats_may_lag:
            self._fill_empty_stacks()
        record = self._reading(self.heading.site)
        record.identity, record.other_readings = identity, self._other_readings
        return record

    def _fill_empty_stacks(self) -> None:
        for seat in self.taking_part:
            if not self.seated[seat].stack:
                self.seated[seat] = self.seated[seat]._replace(stack=LARGEST_UNITS)
                self.amounts.pop("finishing_stacks", None)
                self.all_in.discard(seat)
                self.doubt = self.doubt or Problem(f"the stack of {quoted(self.seated[seat].name)} is not given")

    def _other_readings(self) -> Iterator[HandRecord]:
        seen = [self._reading(self.heading.site).seating]
        for site in self.heading.site.variations():
            with suppress(BadHandError):
                if (reading := self._reading(site)).seating not in seen:
                    seen.append(reading.seating)
                    yield reading

    def _reading(self, site: Site) -> HandRecord:
        _, hand, table, time, zone = self.heading
        dealt_in, notes = [self.seated[seat] for seat in self.taking_part], list[ReadingNote]()
        blinds, bets = self._stakes(notes)
        if self.is_canceled:
            seating, posted_bets = self._unplayed(sorted(dealt_in)), list[PostedBet]()
        else:
            is_by_blinds = self.button is None or site.button_follows_blinds
            button = button_by_blinds(self.posts, len(dealt_in)) if is_by_blinds else self.button or 0
            seating, posted_bets = seat_players(dealt_in, button, self.posts, blinds, site)
            seating = seating._replace(promotion=self.promotion) if self.promotion else seating
        shifted = {seat: player << PLAYER_SHIFT for player, seat in enumerate(seating.seats)} | {DEALER: 0}
        steps = self.steps if any(seating.blinds) or not self._has_board else self._as_bomb_pot(seating)
        events = [event | shifted[seat] for event, seat, _ in steps]
        variant = sized_variant(table.variant, events, 1)
        if variant != table.variant == "holdem":
            notes.append(ReadingNote.GAME_AS_DEALT)
            self.doubt = self.doubt or Problem("the heading does not say whether a low shares the pot")
        rules = (("straight_beats_three_of_a_kind", False),) if site.trips_beat_straight else ()
        return HandRecord(
            self.first_line,
            hand,
            self.table_name,
            table.currency,
            Game(variant, table.betting, *bets, _bring_in(events, seating) if self._is_stud else 0, rules),
            seating,
            events,
            self._results(seating),
            time=time,
            zone=zone,
            event_lines=[step[2] for step in steps],
            is_tournament=table.is_tournament,
            is_canceled=self.is_canceled,
            site=site,
            board_conflicts=self._board_conflicts,
            posted_bets=posted_bets,
            notes=notes,
            doubt=self.doubt,
        )

    def _stakes(self, notes: list[ReadingNote]) -> tuple[Stakes, tuple[int, int]]:
        """The blinds that are due, and the small and big bet or, in no-limit and pot-limit, the big blind twice."""
        site, table = self.heading.site, self.heading.table
        due, is_limit = table.stakes, table.betting == "limit"
        posted = full_blinds(self.posts, {seat: each.stack for seat, each in self.seated.items()})
        fit = [chips == stake for chips, stake in zip(posted, due, strict=False) if chips]
        if is_limit and due.big and (self._is_stud or not (site.limit_stakes_are_blinds or (fit and all(fit)))):
            bets, due = (due.small, due.big), due._replace(small=0, big=due.small)
        else:
            if posted[1] == due.small > 0 and any(post.kind is ForcedBet.BUTTON_BLIND for post in self.posts):
                due = due._replace(small=0, big=due.small)
            bets = due.big, due.big * (1 + is_limit)
        fit = [chips == stake for chips, stake in zip(posted, due, strict=False) if chips and stake]
        if due.big and (any(fit) or not fit or not (table.is_tournament or site.stakes_may_lag)):
            return due, bets
        notes += [ReadingNote.STAKES_AS_POSTED] if due.big else []
        big = posted[1] or self._guess_big_blind(posted[0])
        return Stakes(posted[0], big, 0, due.cap), (big, big * (1 + is_limit))

    def _guess_big_blind(self, small_blind: int) -> int:
        """The big blind or small bet of a hand in which nobody posts it in full, and whose heading does not give it."""
        self.doubt = self.doubt or Problem("the record does not give the stakes")
        street = 0
        for kind, _, value in (parts_of(step[0]) for step in self.steps if self._is_stud):
            street = value if kind is Event.DEAL_UNSEEN else street
            if kind in _RAISES:
                return max(1, value // (1 + (street >= 2)))
        others = (value for kind, _, value in (parts_of(step[0]) for step in self.steps) if kind is Event.BRING_IN)
        return max(1, 2 * small_blind, 2 * next(others, 0), *(post.chips for post in self.posts))

    def _as_bomb_pot(self, seating: Seating) -> list[Step]:
        """The steps, with a check from each player if all ante and the flop comes with no betting before it."""
        first = next((at for at, step in enumerate(self.steps) if step[0] & FIELD_MASK <= Event.BOARD), None)
        if first is None or self.steps[first][0] & FIELD_MASK != Event.BOARD or not all(seating.antes):
            return self.steps
        players = zip(seating.seats, seating.stacks, seating.antes, strict=True)
        checks = [
            (Event.CALL_FOR.value, seat or 0, self.steps[first][2]) for seat, stack, ante in players if stack > ante
        ]
        return self.steps[:first] + checks + self.steps[first:]

    def _unplayed(self, seated: Sequence[SeatedPlayer]) -> Seating:
        """The seating of a canceled hand. Every post counts as dead, since the posts are all that can be refunded."""
        posted = [sum(post.chips for post in self.posts if post.seat == each.seat) for each in seated]
        seats, names, stacks = [x.seat for x in seated], [x.name for x in seated], [x.stack for x in seated]
        return Seating(names, seats, stacks, [0] * len(seated), [0] * len(seated), posted, 0, True)

    def _results(self, seating: Seating) -> Results:
        if not (self.is_paid or self.is_canceled):
            return Results()
        results, amounts, seats = replace(self.results), self.amounts, cast(Sequence[int], seating.seats)
        results.collected = collected = [amounts["collected"].get(seat, 0) for seat in seats]
        if "uncalled" in amounts:
            results.uncalled = [amounts["uncalled"].get(seat, 0) for seat in seats]
        if "summary" in amounts:
            # A seat whose line is missing contradicts nothing.
            results.summary = list(map(amounts["summary"].get, seats, collected))
        if "put_in" in amounts:
            results.put_in, results.net = (list(map(amounts[name].get, seats)) for name in ("put_in", "net"))
        if "finishing_stacks" in amounts and amounts["finishing_stacks"].keys() >= set(seats):
            results.finishing_stacks = [amounts["finishing_stacks"][seat] for seat in seats]
        if self.all_in or self.cashed_out:
            results.all_in, results.cashed_out = (
                sum(1 << player for player, seat in enumerate(seats) if seat in marked)
                for marked in (() if self.heading.table.stakes.cap else self.all_in, self.cashed_out)
            )
        if results.rake is None and self.heading.table.is_tournament:
            results.rake = 0
        return results


def _named(cards: Sequence[int]) -> str:
    return " ".join("??" if card == UNKNOWN else CARD_NAMES[card] for card in cards)


def _bring_in(events: Sequence[int], seating: Seating) -> int:
    """Infer the bring-in, which no heading gives. If the player who brings in is short, a full call shows it."""
    sizes = [1]
    for kind, player, chips in map(parts_of, events):
        if kind in _RAISES:
            break
        if kind in (Event.BRING_IN, Event.CALL_FOR):
            sizes.append(chips)
            if chips < seating.stacks[player] - seating.antes[player]:
                break
    return max(sizes)
