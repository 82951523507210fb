"""A document as terminal text. All of it goes through `Text`, so nothing in it is taken for markup."""

import re
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from housesim.document.model import Block, Document, Facts
from housesim.document.tables import Cell, Status, Table, Tone

_COLORS = {Tone.GOOD: "green", Tone.UNSURE: "yellow", Tone.BAD: "red", Tone.BLUE: "blue", Tone.PURPLE: "magenta"}
_COLUMN_GAP = 2
_MAX_ROWS = 5
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


def to_text(document: Document, console: Console) -> str:
    """Render a document as text, at the width of `console` and in its colors."""
    with console.capture() as captured:
        for paragraph in filter(None, _paragraphs(document, console.width)):
            for part in (*paragraph, ""):
                console.print(part, crop=False)
    return "\n".join(line.rstrip() for line in captured.get().rstrip().splitlines())


def _paragraphs(document: Document, width: int) -> Iterator[Sequence[RenderableType]]:
    yield [*_optional(document.title, "bold"), *_optional(document.subtitle, "dim")]
    if verdict := document.verdict:
        yield [_text(verdict.headline, f"bold {_COLORS[verdict.tone]}"), *map(_text, verdict.details)]
    if document.figures:
        yield [
            _pairs(
                [
                    (each.label, Text() + _text(each.value, "bold") + _text(f"  {each.note}", "dim"))
                    for each in document.figures
                ]
            )
        ]
    for section in document.sections:
        heading = _optional(section.title, "bold underline")
        for block in section.blocks if section.in_terminal else ():
            if parts := _parts(block, width):
                yield [*heading, *parts]
                heading = []


def _parts(block: Block, width: int) -> list[RenderableType]:
    if isinstance(block, str):
        return [_text(block)]
    if isinstance(block, Facts):
        return [
            *_optional(block.title, "bold"),
            _pairs([(label, _text(text)) for label, text in block.entries.items()]),
        ]
    if isinstance(block, Table):
        table = block.shortened(_MAX_ROWS)
        return [*_optional(table.title, "bold"), _grid(table, width), *_optional(table.note, "dim")]
    return []


def printable(text: str) -> str:
    """Replace control characters, since a record may hold the codes that rewrite a terminal's screen."""
    return _CONTROLS.sub("\ufffd", text)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _optional(text: str, style: str) -> list[RenderableType]:
    return [_text(text, style)] if text else []


def _pairs(pairs: Sequence[tuple[str, Text]]) -> Grid:
    grid = Grid.grid(padding=(0, _COLUMN_GAP))
    grid.add_column(style="cyan", overflow="fold")
    grid.add_column(overflow="fold")
    for label, text in pairs:
        grid.add_row(_text(label), text)
    return grid


def _grid(table: Table, width: int) -> Grid:
    rows = [*table.rows, *([table.total] if table.total else [])]
    shown = [table.shown(row) for row in rows]
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    widths = _column_widths(table, shown, width)
    for column, column_width in zip(table.columns, widths, strict=True):
        grid.add_column(_text(column.label), justify="right" if column.kind.is_numeric else "left", width=column_width)
    # A table wider than the terminal runs over its edge: a figure is never cut short or split.
    grid.width = sum(widths) + _COLUMN_GAP * (len(widths) - 1)
    for row, texts in zip(rows, shown, strict=True):
        grid.add_row(*map(_cell, row, texts), style="bold" if row is table.total else None)
    return grid


def _column_widths(table: Table, shown: Sequence[Sequence[str]], width: int) -> list[int]:
    """Full widths where they fit. Otherwise headings wrap first, then the widest text, but only between words."""
    columns = [[column.label, *cells] for column, *cells in zip(table.columns, *shown, strict=True)]
    widths = [max(_text(text).cell_len for text in texts) for texts in columns]
    words = [max(_text(word).cell_len for text in texts for word in text.split()) for texts in columns]
    cells = [
        max([word, *(_text(text).cell_len for text in texts[1:])]) for word, texts in zip(words, columns, strict=True)
    ]
    for minimum in (cells, words):
        while sum(widths) + _COLUMN_GAP * (len(widths) - 1) > width and widths != minimum:
            widest = max(
                (index for index in range(len(widths)) if widths[index] > minimum[index]), key=widths.__getitem__
            )
            widths[widest] -= 1
    return widths


def _cell(cell: Cell, text: str) -> Text:
    return _text(text, _COLORS[cell.tone] if isinstance(cell, Status) else "")
