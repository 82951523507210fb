"""How a blackjack seat plays, as its config says: its strategy or chart, and whether it insures."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from pydantic import PlainValidator

from housesim.config.fields import one_of, written_as
from housesim.config.keys import Keys
from housesim.config.nodes import Node
from housesim.config.tree import ConfigTree
from housesim.core.words import choose_member
from housesim.games.blackjack.chart import Chart, normalized, rows_of_csv


class NamedPlay(StrEnum):
    """The strategies that a seat can be given by name."""

    OPTIMAL = "optimal"
    OPTIMAL_AFTER_SPLIT = "optimal-after-split"
    BASIC = "basic"
    MIMIC_DEALER = "mimic-dealer"


class Insurance(StrEnum):
    """What a seat does when the dealer shows an ace."""

    NEVER = "never"
    EVEN_MONEY = "even-money"
    ALWAYS = "always"


@dataclass(frozen=True)
class Playing:
    """How a seat plays its hands, and whether it insures them."""

    strategy: NamedPlay | Chart = NamedPlay.OPTIMAL
    insurance: Insurance = Insurance.NEVER

    def __str__(self) -> str:
        extra = {Insurance.NEVER: "", Insurance.EVEN_MONEY: ", takes even money", Insurance.ALWAYS: ", always insures"}
        return (self.strategy if isinstance(self.strategy, NamedPlay) else "a chart of its own") + extra[self.insurance]


def _parse_strategy(value: object) -> NamedPlay | Chart:
    if isinstance(value, str):
        return choose_member(value, NamedPlay) if value else NamedPlay.OPTIMAL
    if isinstance(value, dict) and list(value) == ["chart"] and isinstance(value["chart"], dict):
        return Chart.from_config(value["chart"])
    raise ValueError("takes a name such as basic, or a chart, as in {chart: my-chart.csv}")


def _write_strategy(strategy: NamedPlay | Chart) -> object:
    return {"chart": strategy.as_written()} if isinstance(strategy, Chart) else strategy.value


SEAT_KEYS = {
    "strategy": (Annotated[Any, PlainValidator(_parse_strategy), written_as(_write_strategy)], NamedPlay.OPTIMAL),
    "insurance": (Annotated[Insurance, one_of(Insurance)], Insurance.NEVER),
}


def include_charts(tree: ConfigTree) -> None:
    """Put each seat's chart in the config in one form, reading its file if it names one."""
    strategies = (seat.child("strategy") for seat in Keys.items(tree.root.child("seats")))
    for chart in filter(None, (each and each.child("chart") for each in strategies)):
        rows: Sequence[tuple[Node, Sequence[str]]] = []
        if isinstance(chart.value, dict):
            rows = [(row, _cells_in(row)) for row in chart.value.values()]
        elif isinstance(chart.value, str) and (file := tree.read_named_file(chart)):
            rows = rows_of_csv(*file, tree.problems)
        if rows or not tree.problems.found:
            chart.value = normalized(chart, rows, tree.problems)
        else:
            chart.value = {}


def _cells_in(row: Node) -> list[str]:
    """A chart's row in a config is a list, or one line of text."""
    return (
        row.value.replace(",", " ").split() if isinstance(row.value, str) else [str(x.value) for x in Keys.items(row)]
    )
