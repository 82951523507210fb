"""A strategy chart: what a player does with each hand against each up card, and how one is read from a file."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from housesim.config.nodes import Node, Source
from housesim.core.errors import Problems
from housesim.core.words import listed, quoted, squash
from housesim.games.blackjack.hands import ACE, BEST, VALUE_NAMES, VALUES, Total

UP_CARDS = (*range(1, VALUES), ACE)
"""The dealer's cards, in the order of a chart's columns."""
HARD, SOFT, PAIR, CARDS = "hard", "soft", "pair", "cards"
TOTALS = {HARD: range(4, BEST), SOFT: range(12, BEST)}

# These totals come only from a pair that may not be split again. If a chart leaves them out, they are hit.
_OPTIONAL_ROWS = ("hard 4", "soft 12")
_RANGE = re.compile(r"(hard|soft|h|s)? ?(\d{1,2})(?: ?(?:-|\.\.|to) ?(\d{1,2})| ?(\+|or more)| ?(-|or less))?")
_TWO_CARDS = re.compile(r"([2-9ta]) ?[-,/ ]? ?([2-9ta])")


class Move(StrEnum):
    """What a chart's cell says."""

    HIT = "H"
    STAND = "S"
    DOUBLE = "D"
    DOUBLE_OR_STAND = "Ds"
    SURRENDER = "R"
    SURRENDER_OR_STAND = "Rs"
    SPLIT = "P"
    SURRENDER_OR_SPLIT = "Rp"
    SPLIT_OR_HIT = "Ph"
    SPLIT_OR_STAND = "Ps"
    SPLIT_OR_DOUBLE = "Pd"
    NO_SPLIT = "N"


FOR_PAIRS = tuple(Move)[tuple(Move).index(Move.SPLIT) :]
_MOVES = {each.lower(): each for each in Move} | {
    "hit": Move.HIT,
    "stand": Move.STAND,
    **dict.fromkeys(("dh", "double"), Move.DOUBLE),
    **dict.fromkeys(("rh", "su", "sur", "surrender"), Move.SURRENDER),
    **dict.fromkeys(("y", "sp", "split"), Move.SPLIT),
}


@dataclass(frozen=True)
class Chart:
    """Rows such as `hard 16`, `soft 18`, `pair 8` and `cards T-2`, each with a move for each of UP_CARDS.

    A row of `cards` is for just those cards, and overrides that of their total.
    """

    rows: tuple[tuple[str, tuple[Move, ...]], ...]

    @classmethod
    def from_config(cls, rows: Mapping[str, str]) -> "Chart":
        """The chart that `normalized` has checked and put in a config."""
        return cls(tuple((_labels(label)[0], tuple(map(Move, cells.split()))) for label, cells in rows.items()))

    def as_written(self) -> dict[str, str]:
        """The chart as a config holds it."""
        return {label: " ".join(moves) for label, moves in self.rows}


def pair_label(value: int) -> str:
    """The label of a pair's row."""
    return f"{PAIR} {VALUE_NAMES[value]}"


def cards_label(values: Sequence[int]) -> str:
    """The label of a row for just these cards."""
    return f"{CARDS} {'-'.join(VALUE_NAMES[value] for value in sorted(values, key=UP_CARDS.index, reverse=True))}"


def values_in(label: str) -> list[int]:
    """The values that the label of a pair or of some cards names."""
    kind, _, names = label.partition(" ")
    return [VALUE_NAMES.index(name) for name in names.split("-")] * (2 if kind == PAIR else 1)


def _labels(written: str) -> list[str]:
    """The rows that a user's label stands for."""
    text = " ".join(written.lower().replace("\u2013", "-").split())
    named = re.sub(r"10|[jqk]\b", "t", text)
    if listing := re.fullmatch(r"(pair|cards)(?:s| of)? ?([2-9ta](?:[-, ]{0,2}[2-9ta]){0,20})s?", named):
        values = [VALUE_NAMES.index(name) for name in re.findall(r"\w", listing[2].upper())]
        if listing[1] == PAIR and values[1:] in ([], values[:1]):
            return [pair_label(values[0])]
        if listing[1] == CARDS and len(values) > 1 and Total.of(values).points <= BEST:
            return [cards_label(values)]
    if cards := _TWO_CARDS.fullmatch(named):
        values = [VALUE_NAMES.index(name.upper()) for name in cards.groups()]
        if values[0] == values[1] or ACE in values:
            return [pair_label(values[0]) if values[0] == values[1] else str(Total.of(values))]
    if span := _RANGE.fullmatch(text):
        kind = SOFT if (span[1] or HARD)[0] == "s" else HARD
        low, high = int(span[2]), int(span[3] or span[2])
        if TOTALS[kind].start <= low <= high <= BEST:
            totals = range(TOTALS[kind].start if span[5] else low, BEST + 1 if span[4] else high + 1)
            return [f"{kind} {total}" for total in totals]
    raise ValueError(f"{quoted(written)} is no hand; write one such as hard 16, hard 17+, soft 18 or pair 8")


def rows_of_csv(text: str, source: Source, problems: Problems) -> list[tuple[Node, list[str]]]:
    """Each row of a CSV file below its header: a node keyed by its label, and its cells in the order of UP_CARDS."""
    reader = csv.reader(text.splitlines(), delimiter=max(",;\t|", key=text.count))
    columns: list[int] = []
    rows = []
    for cells in ([cell.strip() for cell in each] for each in reader):
        names = [squash(cell).replace("10", "t").replace("ace", "a").replace("11", "a").upper() for cell in cells]
        if set(names) >= set(VALUE_NAMES) and not set(names) & {"H", "S", "P"}:
            columns = [names.index(VALUE_NAMES[value]) for value in UP_CARDS]
        elif columns:
            cells += [""] * (max(columns) + 1 - len(cells))
            if any(moves := [cells[place] for place in columns]):
                label = next(filter(None, cells[: min(columns)][::-1]), "")
                rows.append((Node("", source, reader.line_num, label), moves))
    if not columns:
        advice = "start with a row such as hand,2,3,4,5,6,7,8,9,10,A; 'housesim edge --strategy' writes a chart to edit"
        problems.add(Node("", source, 1).problem(f"has no header with the dealer's cards; {advice}"))
    return rows


def normalized(chart: Node, rows: Sequence[tuple[Node, Sequence[str]]], problems: Problems) -> dict[str, Node]:
    """A chart's rows as a config holds them, one for each hand. Every mistake is noted at its own line."""
    found: dict[str, Node] = {}
    mistakes = len(problems.found)
    for node, cells in rows:
        try:
            labels = _labels(node.key)
            moves = " ".join(_moves(node.key, cells, labels[0].startswith(PAIR)))
        except ValueError as error:
            problems.add(node.problem(str(error)))
            continue
        if twice := next((label for label in labels if label in found), None):
            problems.add(node.problem(f"{twice} already has a row, at line {found[twice].line}; keep one"))
        found |= {label: replace(node, key=label, value=moves) for label in labels}
    needed = [
        *(f"{kind} {total}" for kind, totals in TOTALS.items() for total in totals),
        *map(pair_label, UP_CARDS),
    ]
    lacking = [label for label in needed if label not in found and label not in _OPTIONAL_ROWS]
    if lacking and len(problems.found) == mistakes:
        problems.add((rows[-1][0] if rows else chart).problem(f"the chart has no row for {listed(lacking)}; add each"))
    return {squash(label): node for label, node in found.items()}


def _moves(label: str, cells: Sequence[str], is_pair: bool) -> Iterator[Move]:
    if len(cells) != VALUES:
        raise ValueError(f"{label}: has {len(cells)} moves, and needs {VALUES}; give one for each card from 2 to ace")
    for up_card, cell in zip(UP_CARDS, cells, strict=True):
        where, move = f"{label} against {VALUE_NAMES[up_card]}", _MOVES.get(squash(cell))
        if move is None or (move in FOR_PAIRS and not is_pair):
            fault = f"{quoted(cell)} is no move for this hand" if cell else "the cell is empty"
            choices = (each for each in Move if is_pair or each not in FOR_PAIRS)
            raise ValueError(f"{where}: {fault}; write {listed(choices, 'or')}")
        yield move
