"""What a simulated poker table earned, and how its players played."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from housesim.core.words import squash
from housesim.engine.runner import RunningTotals, batch_ends
from housesim.engine.statistics import batch_standard_error
from housesim.game_interface import Players, SimulatedRun
from housesim.games.poker.accounts import LogTotals, books_of
from housesim.games.poker.settings import Settings


@dataclass(frozen=True)
class Mean:
    value: Fraction
    standard_error: float | None

    def times(self, factor: Fraction | int) -> "Mean":
        return Mean(self.value * factor, None if self.standard_error is None else self.standard_error * float(factor))


def ratio(part: int, whole: int) -> Fraction | None:
    return Fraction(part, whole) if whole else None


def mean_per_hand(hands: int, total_after: Callable[[int], int], certain: int = 0) -> Mean:
    """Its error comes from batches, which allow for stacks carrying over. `certain` is a part that has no error."""
    totals = {end: total_after(end) for end in batch_ends(hands)}
    return Mean(Fraction(totals[hands] + certain, hands), batch_standard_error(totals))


class PokerRun(SimulatedRun):
    """The results of a cash table's run: what the house took, and what each seat won."""

    settings: Settings

    def __init__(self, settings: Settings, players: Players, totals: RunningTotals, log: LogTotals | None) -> None:
        self.settings, self.seed, self.totals = settings, totals.seed, totals
        self.count, self.hands, self.tally = totals.count, totals.count, totals.final
        self.python_seats = sorted(players)
        self.books = books_of(settings, self.tally, self.hands, log)
        self.certain_take = self.books.house_win - self.chance_take_after(self.hands)
        self.per_hand = mean_per_hand(self.hands, self.chance_take_after, self.certain_take)
        self.per_hour = self.per_hand.times(settings.table.hands_per_hour)
        self.per_100_hands = self.per_hand.times(Fraction(100, settings.big_blind))
        self.effective_rate = ratio(self.books.house_win, self.total("pots"))
        self.cap_rate = Fraction(self.total("capped_by_pot"), self.hands)
        self.styles: dict[str, list[int]] = {}
        spellings: dict[str, str] = {}
        for index, seat in enumerate(settings.each_seat):
            function = players.get(index + 1)
            name = spellings.setdefault(squash(seat.style), seat.style)
            self.styles.setdefault(f"{getattr(function, '__name__', 'function')}()" if function else name, []).append(
                index
            )

    def chance_take_after(self, hands: int) -> int:
        """The part of the house's take that luck decides. At an ever full table, the fees are no part of it."""
        tally = self.totals.at_marks[hands]
        fees = tally["fees"].sum() if self.settings.table.mean_vacancy else 0
        return int(tally["rake"].sum() + tally["jackpot_to_house"].sum() + fees)

    def total(self, name: str, seats: Sequence[int] | None = None) -> int:
        return int(self.tally[name].sum() if seats is None else self.tally[name][list(seats)].sum())

    def share_of_hands(self, name: str, seats: Sequence[int] | None = None) -> Fraction:
        return Fraction(self.total(name, seats), self.hands if seats is None else self.total("dealt_in", seats))

    def result(self, seats: Sequence[int], after_rake: bool) -> Mean:
        """In big blinds per 100 hands dealt to a player. The rake takes in fees, the jackpot drop and its payouts."""
        signs = {"won": 1, "uncalled": 1, "wagered": -1} | (
            {"fees": -1, "jackpot_won": 1} if after_rake else {"deducted": 1}
        )

        def total_after(hands: int) -> int:
            return sum(sign * self.totals.at_marks[hands][name][seat] for name, sign in signs.items() for seat in seats)

        scale = Fraction(100 * self.hands, self.total("dealt_in", seats) * self.settings.big_blind)
        return mean_per_hand(self.hands, total_after).times(scale)
