"""How recorded poker hands were played, beside a simulated table: their flops, showdowns and pot sizes."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from housesim.accounting.rake.totals import HandGroup, RakeTotals, Totals
from housesim.core.words import Labeled, counted, listed, sentence_case
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Section
from housesim.document.tables import Column, Kind, Table
from housesim.games.poker.kernel.cash_state import POT_SIZE_BOUNDS
from housesim.games.poker.results import PokerRun
from housesim.games.poker.variants import RECORDED_VARIANTS

POT_SIZES = (
    f"Under {POT_SIZE_BOUNDS[0]}",
    *(f"{low} to under {high}" for low, high in pairwise(POT_SIZE_BOUNDS)),
    f"{POT_SIZE_BOUNDS[-1]} and up",
)
"""The name of each size of pot, in big blinds."""

_COLUMNS = (
    Column("source", "Table"),
    Column("hands", "Hands", Kind.COUNT),
    Column("average_players", "Players dealt in", Kind.MEAN),
    Column("flop_rate", "Flops", Kind.SHARE),
    Column("showdown_rate", "Showdowns", Kind.SHARE),
    Column("average_pot_in_big_blinds", "Average pot in big blinds", Kind.MEAN),
)
_RECORDED, _SIMULATED = Labeled("recorded", "Recorded"), Labeled("simulated", "Simulated")


def game_name(variant: str, betting: str) -> str:
    """A recorded game as a heading, such as "No-limit Hold'em"."""
    return f"{sentence_case(betting)} {RECORDED_VARIANTS[variant].title}"


def share(part: Fraction | int | None, whole: int | None) -> float | None:
    """`part` divided by `whole`, or None if either is not known or `whole` is zero."""
    return None if part is None or not whole else float(Fraction(part, whole))


class _Play(NamedTuple):
    """Sums over the hands of a table. `pots` is in big blinds."""

    hands: int
    dealt_in: int
    flops: int
    showdowns: int
    pots: Fraction
    by_pot_size: Sequence[int]

    def means(self) -> list[float | None]:
        return [share(each, self.hands) for each in (self.dealt_in, self.flops, self.showdowns, self.pots)]

    def pot_shares(self) -> list[float]:
        return [share(hands, self.hands) or 0.0 for hands in self.by_pot_size]


def _recorded(groups: dict[HandGroup, Totals]) -> _Play:
    return _Play(
        sum(each.hands for each in groups.values()),
        sum(each.hands * group.players for group, each in groups.items()),
        sum(each.flops for each in groups.values()),
        sum(each.showdowns for each in groups.values()),
        sum((Fraction(each.pots, max(1, group.small_bet)) for group, each in groups.items()), Fraction()),
        [sum(each.hands for group, each in groups.items() if group.pot_size == x) for x in range(len(POT_SIZES))],
    )


def _simulated(run: PokerRun) -> _Play:
    dealt_in, flops, showdowns, pots = map(run.total, ("dealt_in", "second_rounds", "showdowns", "pots"))
    sizes = list(map(int, run.tally["hands_by_pot"]))
    return _Play(run.hands, dealt_in, flops, showdowns, Fraction(pots, run.settings.big_blind), sizes)


class RecordedPlay:
    """The play of recorded hands. Beside a simulated table, it is that of the hands of the same game, if any are."""

    def __init__(self, totals: RakeTotals, run: PokerRun | None) -> None:
        self._run = run
        self._games = [(x.name, run.settings.betting_of(x).value) for x in run.settings.variant] if run else []
        self._alike = {group: x for group, x in totals.groups.items() if (group.variant, group.betting) in self._games}
        self._plays = {_RECORDED: _recorded(self._alike or totals.groups)}
        if run:
            self._plays[_SIMULATED] = _simulated(run)

    def _table(self) -> Table:
        rows = [(source, play.hands, *play.means()) for source, play in self._plays.items()]
        note = "A flop is any second betting round. In stud and limit games, the small bet stands for the big blind."
        return Table("play", "", _COLUMNS, rows, note=note)

    def data(self) -> dict[str, Any]:
        """The JSON under `play`."""
        data: dict[str, Any] = {_SIMULATED.name: None}
        for row, play in zip(self._table().records(), self._plays.values(), strict=True):
            sizes = [{"pot": pot, "share": each} for pot, each in zip(POT_SIZES, play.pot_shares(), strict=True)]
            source = str(row.pop("source"))
            data[source] = {**row, "pot_sizes": sizes}
        if self._run:
            data[_SIMULATED.name] |= {"name": self._run.settings.name, "seed": self._run.seed}
        return {"play": {key: data[key] for key in (_RECORDED.name, _SIMULATED.name)}}

    def section(self) -> Section:
        """The section on the play, with a chart of the pot sizes."""
        shares = [Series(source.label, play.pot_shares()) for source, play in self._plays.items()]
        columns = (Column("pot", "Pot in big blinds"), *(Column(x.name, x.label, Kind.SHARE) for x in self._plays))
        rows = list(zip(POT_SIZES, *(each.values for each in shares), strict=True))
        caption, axis = "The share of the hands that end with each size of pot.", Axis("Share of hands", is_rate=True)
        blocks: list[Block] = [
            *([self._introduction(self._run)] if self._run else []),
            self._table(),
            Table("pot_sizes", "Share of hands by size of pot", columns, rows),
            BarChart("Pot sizes", caption, "Pot in big blinds", axis, POT_SIZES, *shares),
        ]
        return Section("Recorded and simulated play" if self._run else "The play", blocks, in_terminal=bool(self._run))

    def _introduction(self, run: PokerRun) -> str:
        games, hands = listed(game_name(*each) for each in self._games), counted(self._plays[_RECORDED].hands, "hand")
        compared = (
            f"It is set beside the recorded {hands} of {games}."
            if self._alike
            else f"No recorded hand is of {games}, so it is set beside {hands} of other games."
        )
        advice = "The further apart they are, the less a forecast from that table can be trusted for this room."
        return f"The simulated table is {run.settings.name}. {compared} {advice}"
