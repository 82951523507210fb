"""A worksheet for each wager, whose probabilities, contributions and edge follow the counts and the pays."""

from collections.abc import Sequence
from fractions import Fraction

from housesim.banked.par import LineRow
from housesim.document.model import Formula, Worksheet, WorksheetRow
from housesim.document.tables import Cell, Kind
from housesim.views.house.par.wagers import ShownWager, bet_title

_HEADINGS = ("Outcome", "On the felt", "Net payout, to 1", "Mean stake", "Combinations", "Probability", "Contribution")
_KINDS = (Kind.TEXT, Kind.TEXT, Kind.MULTIPLE, Kind.NUMBER, Kind.COUNT, Kind.PROBABILITY, Kind.RATE)
_PAY = 2
_ROWS_ABOVE = 8
_DIGITS_IN_EXCEL = 15


def worksheet_of(wager: ShownWager) -> Worksheet:
    """The sheet of one wager. Its columns are those of _HEADINGS, from A to G."""
    sheet, figures = wager.sheet, wager.sheet.figures
    body: list[WorksheetRow] = []
    totals = [_add_table(body, bet_title(wager, each), each.rows, each.deals) for each in sheet.bets]
    totals += (
        [_add_table(body, "Besides the lines", sheet.extra_rows, None, is_whole=False)] if sheet.extra_rows else []
    )
    edge, mean_bet = figures.house_edge, figures.mean_bet

    def figure(label: str, live: Formula | Fraction, value: Fraction, kind: Kind = Kind.RATE) -> WorksheetRow:
        return WorksheetRow([(label, Kind.TEXT), (live, kind), (value, kind)], "total")

    top = [
        WorksheetRow([(wager.label, Kind.TEXT)], "title"),
        WorksheetRow([(_how_to_use(wager), Kind.TEXT)], "note"),
        WorksheetRow(),
        WorksheetRow(
            [("Figure", Kind.TEXT), ("With the pays below", Kind.RATE), ("As submitted", Kind.RATE)], "heading"
        ),
        figure("House edge", Formula(f"=-({'+'.join(totals)})", edge), edge),
        figure("Mean total bet", mean_bet, mean_bet, Kind.NUMBER),
        figure("Element of risk", Formula("=B5/B6", edge / mean_bet), edge / mean_bet),
        figure("RTP", Formula("=1-B7", 1 - edge / mean_bet), 1 - edge / mean_bet),
    ]
    assert len(top) == _ROWS_ABOVE
    return Worksheet(sheet.wager.label, "Live formulas: change a pay, and the edge follows.", [*top, *body])


def _add_table(
    body: list[WorksheetRow], title: str, rows: Sequence[LineRow], deals: int | None, is_whole: bool = True
) -> str:
    """Add one bet's rows to a sheet, and give the cell that has their total contribution."""
    headings = [(heading, kind) for heading, kind in zip(_HEADINGS, _KINDS, strict=True)]
    body += [WorksheetRow(), WorksheetRow([(title, Kind.TEXT)], "title"), WorksheetRow(headings, "heading")]
    first = _ROWS_ABOVE + len(body) + 1
    last, total = first + len(rows) - 1, first + len(rows)

    def add(*cells: Cell | Formula, inputs: Sequence[int] = (), is_total: bool = False) -> None:
        body.append(WorksheetRow(list(zip(cells, _KINDS, strict=True)), "total" if is_total else "plain", inputs))

    def summed(column: str, value: Fraction | int) -> Formula:
        return Formula(f"=SUM({column}{first}:{column}{last})", Fraction(value))

    for number, row in enumerate(rows, first):
        chance = Formula(f"=E{number}/E{total}", row.probability) if deals else row.probability
        contribution = Formula(f"=C{number}*D{number}*F{number}", row.contribution)
        add(
            row.label,
            row.pays,
            row.multiple,
            row.stake,
            deals and row.probability * deals,
            chance,
            contribution,
            inputs=[_PAY] * row.is_a_pay,
        )
    contributions = summed("G", sum(row.contribution for row in rows))
    add(
        "Total",
        None,
        None,
        None,
        deals and summed("E", deals),
        summed("F", 1) if is_whole else None,
        contributions,
        is_total=True,
    )
    return f"G{total}"


def _how_to_use(wager: ShownWager) -> str:
    sheet, table = wager.sheet, wager.sheet.table
    words = "Change a shaded pay, and the contributions and the edge follow. A push is 0, and a loss is -1."
    if table.decides(sheet.seat) and (sheet.wager == table.wagers[0] or sheet.bets[0].bets[0].is_forfeited):
        words += (
            " The strategy is held fixed: the counts are those of the play on the PAR sheet. A pay that changes the "
            "best play makes the true edge lower than this."
        )
    else:
        words += " No decision changes these counts."
    is_capped = table.payout_cap is not None and sheet.wager.spots[0].is_capped
    words += f" The edge is not exact for a new pay that the table would round{' or cap' * is_capped}."
    words += " The rows besides the lines are held fixed, and may be wrong for other pays." * bool(sheet.extra_rows)
    words += " 'housesim edge CONFIG --set KEY=VALUE' solves it afresh."
    words += " The probabilities are sampled." * sheet.figures.is_sampled
    words += " The probabilities are computed, and are no count of deals." * sheet.figures.is_computed
    words += " The cap that the seats share is left out." * bool(wager.cap_error)
    is_long = any(len(str(each.deals)) > _DIGITS_IN_EXCEL for each in sheet.bets)
    return words + f" Excel shows only {_DIGITS_IN_EXCEL} digits of a count; the page has them all." * is_long
