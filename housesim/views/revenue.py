"""The result of `revenue`: a month's return by item, game and day, with its tax, its inputs and its ledger."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from housesim.accounting.gross_revenue import LABELS, GrossRevenue, Item, Line, sums_by
from housesim.accounting.tax import TaxDue
from housesim.auditing.register import IS_FAULT
from housesim.auditing.takings import Business
from housesim.compliance.revenue_rules import RevenueRules, Tax
from housesim.compliance.statement import Statement
from housesim.core.money import Currency
from housesim.core.numbers import percent_text
from housesim.core.words import Labeled, counted, listed, squash
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, CommandResult, Document, Figure, Section, Verdict, tables_only
from housesim.document.tables import Cell, Column, Kind, Table, Tone
from housesim.views.audit.findings import (
    findings_data,
    findings_frame,
    findings_section,
    omitted_from_json,
    unchecked_section,
)
from housesim.views.audit.inputs import inputs_data, inputs_section, short_names
from housesim.views.audit.register import FORM, carried_section, register_data, register_frame, register_in_words
from housesim.views.audit.summary import (
    SIGN_OFF,
    coverage_data,
    coverage_in_the_verdict,
    coverage_section,
    month_end_parts,
)
from housesim.views.ledger import ledger_data, ledger_table, reconciliation_table

_AMOUNTS = (Column("adjustments", "Adjustments", Kind.MONEY), Column("revenue", "Revenue", Kind.MONEY))
_FIGURES = (
    Column("drop", "Drop", Kind.MONEY),
    Column("win", "Win", Kind.MONEY),
    Column("hold", "Hold", Kind.SHARE),
    *_AMOUNTS,
)
_DAY = Column("day", "Gaming day", holds_dates=True)
_BUSINESSES = tuple(Column(each, LABELS[Item(each)], Kind.MONEY) for each in Business)
_TAX_COLUMNS = (
    Column("name", "Tax"),
    Column("rate", "Rate"),
    Column("base", "On", Kind.MONEY),
    Column("amount", "Amount", Kind.MONEY),
    Column("citation", "Citation"),
)
_RULE_COLUMNS = tuple(Column(key, key.capitalize()) for key in ("about", "says", "citation", "evidence"))
_INPUT_COLUMNS = (
    Column("source", "Input"),
    Column("records", "Records", Kind.COUNT),
    Column("win", "Win", Kind.MONEY),
    *_AMOUNTS,
)
_ADJUSTMENT_COLUMNS = (
    _DAY,
    *(Column(key, key.capitalize()) for key in ("game", "table", "reason")),
    Column("adjustment", "Adjustment", Kind.MONEY),
    Column("credit_collected", "Credit collected", Kind.MONEY),
)
_MAX_SHOWN = 100
_MAX_GAMES_SHOWN = 20
_MAX_IN_THE_VERDICT = 4


def revenue_view(revenue: GrossRevenue, tax: TaxDue, rules: RevenueRules, place: str | None) -> CommandResult:
    """The result of `revenue`: its JSON, its report, and the frames of findings and of the exception register."""
    audit, currency, findings = revenue.audit, revenue.books.currency, revenue.findings
    names = short_names(audit.inputs)
    # A tax was asked for if a jurisdiction was named.
    status = "incomplete" if revenue.status == "pass" and place and tax.why_not_checked else revenue.status
    items, games, days = _items(revenue), _by_game(revenue), _by_day(revenue)
    sources, applied = _by_input(revenue, names), _rules_applied(rules, tax)
    data = {
        "status": status,
        "month": f"{revenue.days[0]:%Y-%m}",
        "currency": currency.code,
        "jurisdiction": place,
        "gross_revenue": currency.decimal(revenue.total),
        "items": {each["item"]: each["amount"] for each in items.records()},
        "by_game": games.records(),
        "by_day": [{"name": each["day"], **each} for each in days.records()],
        "by_input": sources.records(),
        "tax": _tax_data(tax, currency),
        "rules": applied.records(),
        "ledger": ledger_data(revenue.books),
        "records": asdict(audit.counts),
        "coverage": coverage_data(revenue.coverage),
        "findings": findings_data(findings),
        "unchecked": findings_data(revenue.unchecked.drop("kind")),
        "omitted": {"findings": omitted_from_json(findings), "unchecked": omitted_from_json(revenue.unchecked)},
        "exceptions": register_data(findings, audit.carried),
        "inputs": inputs_data(audit),
    }
    summary = [Section("Gross gaming revenue", [items, games]), _tax_section(tax, currency), SIGN_OFF]
    books = ledger_table(revenue.books, f"In {currency.code}. The first eight accounts add up to the revenue.")
    sections = [
        *summary,
        Section(
            "By gaming day",
            [_chart(revenue), replace(days, summary=days.without("drop", "win", "hold"))],
            in_terminal=False,
        ),
        *_adjustments(revenue),
        *findings_section(findings, names),
        *carried_section(audit.carried, names),
        *unchecked_section(revenue.unchecked, names),
        coverage_section(revenue.coverage, names),
        *([Section("Rules applied", [applied], in_terminal=False)] if applied.rows else []),
        Section("Tied to the inputs", [sources, books, reconciliation_table(revenue.books)], in_terminal=False),
        tables_only([_by_day_and_game(revenue)], "Gross gaming revenue"),
        *(tables_only(_tables_of(each), each.title) for _, own, _ in month_end_parts(audit) for each in own),
        inputs_section(audit, names),
    ]
    document = Document(
        "Revenue return",
        f"Table games, {revenue.days[0]:%B %Y}",
        f"Gaming days {revenue.days[0]} to {revenue.days[-1]}. "
        + (f"Rules of {place}" if place else "No jurisdiction"),
        sections,
        _verdict(status, revenue, tax, names),
        list(_figures(revenue, tax)),
        summary_sections=len(summary),
    )
    frames = {
        "findings": findings_frame(findings),
        "exceptions": register_frame(audit.findings, audit.carried, names),
        "unchecked": findings_frame(revenue.unchecked).drop("kind"),
    }
    return CommandResult(data, document, status == "pass", frames=frames, forms={"exceptions": FORM})


def _tables_of(section: Section) -> list[Table]:
    return [block for block in section.blocks if isinstance(block, Table) and block.name != "count"]


def _verdict(status: str, revenue: GrossRevenue, tax: TaxDue, names: Mapping[str, str]) -> Verdict:
    audit, findings = revenue.audit, revenue.findings
    details = [f"The tax is not checked: {tax.why_not_checked}."] if tax.why_not_checked else []
    details += register_in_words(findings, audit.carried)
    if others := audit.findings.filter(IS_FAULT).height - findings.filter(IS_FAULT).height:
        details.append(f"Open in other months of these records: {counted(others, 'finding')}.")
    if rows := revenue.unchecked.height + (unreadable := int((findings["kind"] == "unreadable").sum())):
        details.append(
            f"Not checked, or not read: {counted(rows, 'record')}."
            + " What was not read is not in the revenue." * bool(unreadable)
        )
    details += coverage_in_the_verdict(revenue.coverage, names, _MAX_IN_THE_VERDICT)
    if not revenue.books.reconciled:
        return Verdict(Tone.BAD, "Fail: the ledger does not reconcile.", details)
    if status == "fail":
        faults = findings.filter(IS_FAULT).height
        return Verdict(Tone.BAD, f"Fail: {counted(faults, 'open finding')}. The revenue is as recorded.", details)
    if status == "pass":
        return Verdict(Tone.GOOD, "Pass: the revenue ties to the records, and no finding is open.", details)
    return Verdict(Tone.UNSURE, "Incomplete: no finding is open, but not everything could be checked.", details)


def _figures(revenue: GrossRevenue, tax: TaxDue) -> Iterator[Figure]:
    money = revenue.books.currency.format
    yield Figure("Gross gaming revenue", money(revenue.total), "from table games")
    yield Figure(
        "Tax",
        "Not checked" if tax.amount is None else money(tax.amount),
        "" if tax.amount is None else _citation(tax) or "",
    )
    drop, win = _counted(revenue.lines)
    if drop:
        yield Figure("Hold", f"{win / drop:.2%}", f"on a banked drop of {money(drop)}")


def _counted(lines: Sequence[Line]) -> tuple[int, int]:
    """The drop and the win of the banked tables whose boxes were counted."""
    takings = [each.taking for each in lines if each.item is Item.BANKED and each.taking and each.taking.record]
    return sum(each.drop or 0 for each in takings), sum(each.win for each in takings)


def _amounts(lines: Sequence[Line], currency: Currency) -> tuple[Cell, ...]:
    """The win, the adjustments and the revenue."""
    win, whole = sum(line.amount for line in lines if line.taking), sum(line.amount for line in lines)
    return tuple(map(currency.decimal, (win, whole - win, whole)))


def _cells(lines: Sequence[Line], currency: Currency) -> tuple[Cell, ...]:
    """The cells under `_FIGURES`. The drop and the hold are those of banked games alone."""
    (drop, banked), (win, *rest) = _counted(lines), _amounts(lines, currency)
    is_counted = any(line.item is Item.BANKED and line.taking and line.taking.record for line in lines)
    return currency.decimal(drop) if is_counted else None, win, banked / drop if drop else None, *rest


def _grouped(lines: Sequence[Line], key: Callable[[Line], Any]) -> dict[Any, list[Line]]:
    groups: dict[Any, list[Line]] = {}
    for line in lines:
        groups.setdefault(key(line), []).append(line)
    return groups


def _games(lines: Sequence[Line]) -> dict[str, list[Line]]:
    """The lines of each game, under its first spelling: the banked games by name, and then the rest."""
    spellings = {game: squash(game) or game for game in {line.game for line in lines}}
    groups = _grouped(lines, lambda line: spellings[line.game]).values()
    return {own[0].game: own for own in sorted(groups, key=lambda own: (list(Item).index(own[0].item), own[0].game))}


def _items(revenue: GrossRevenue) -> Table:
    sums, money = sums_by(revenue.lines, lambda line: line.item), revenue.books.currency.decimal
    rows = [(Labeled(item.value, label), money(sums[item])) for item, label in LABELS.items() if item in sums]
    columns = (Column("item", "Item"), Column("amount", revenue.books.currency.code, Kind.MONEY))
    return Table("revenue", "", columns, rows, ("Gross gaming revenue", money(revenue.total)))


def _by_game(revenue: GrossRevenue) -> Table:
    currency = revenue.books.currency
    rows = [(name, *_cells(own, currency)) for name, own in _games(revenue.lines).items()]
    total, note = ("Total", *_cells(revenue.lines, currency)), "Drop and hold are those of the banked games alone."
    columns = (Column("name", "Game"), *_FIGURES)
    return Table("revenue_by_game", "By game", columns, rows, total, note, max_shown=_MAX_GAMES_SHOWN)


def _by_day(revenue: GrossRevenue) -> Table:
    currency, days = revenue.books.currency, _grouped(revenue.lines, lambda line: line.day)

    def cells(lines: Sequence[Line]) -> tuple[Cell, ...]:
        sums = sums_by(lines, lambda line: line.item)
        return *(currency.decimal(sums.get(each, 0)) for each in Business), *_cells(lines, currency)

    rows = [(str(day), *cells(own)) for day, own in sorted(days.items())]
    return Table("revenue_by_day", "", (_DAY, *_BUSINESSES, *_FIGURES), rows, ("Total", *cells(revenue.lines)))


def _by_day_and_game(revenue: GrossRevenue) -> Table:
    rows = [
        (str(day), game, *_cells(own, revenue.books.currency))
        for game, lines in _games(revenue.lines).items()
        for day, own in _grouped(lines, lambda line: line.day).items()
    ]
    columns = (_DAY, Column("game", "Game"), *_FIGURES)
    return Table("revenue_by_day_and_game", "By day and game", columns, sorted(rows, key=lambda row: str(row[0])))


def _by_input(revenue: GrossRevenue, names: Mapping[str, str]) -> Table:
    currency, rows = revenue.books.currency, list[tuple[Cell, ...]]()
    for source, lines in sorted(_grouped(revenue.lines, lambda line: line.source).items()):
        own = [line for line in lines if line.item in (Item.ADJUSTMENTS, Item.CREDIT_COLLECTED) or line.taking]
        records = len(own) if source in names else None
        rows.append((names.get(source, f"The {source}"), records, *_amounts(lines, currency)))
    note = "An input that is not listed adds nothing to this month, or was only compared with another."
    total = ("Total", None, *_amounts(revenue.lines, currency))
    return Table("revenue_by_input", "", _INPUT_COLUMNS, rows, total, note, max_shown=_MAX_SHOWN)


def _chart(revenue: GrossRevenue) -> BarChart:
    sums, currency = Counter(sums_by(revenue.lines, lambda line: str(line.day))), revenue.books.currency
    bars = Series("Revenue", [currency.approximate(sums[str(day)]) for day in revenue.days])
    return BarChart("Revenue by gaming day", "", "Gaming day", Axis(currency.code), list(map(str, revenue.days)), bars)


def _adjustments(revenue: GrossRevenue) -> Iterator[Section]:
    money, month_end = revenue.books.currency.decimal, revenue.audit.month_end
    rows: list[tuple[Cell, ...]] = [
        (
            str(row.day),
            *(row.texts[key] for key in ("game", "table", "reason")),
            *(money(row.numbers[key]) if key in row.numbers else None for key in ("adjustment", "credit_collected")),
        )
        for row in (month_end.adjustments if month_end else ())
        if row.day in revenue.days
    ]
    if rows:
        note = "Credit collected is revenue only where credit counts when it is repaid." * any(row[-1] for row in rows)
        table = Table("adjustments", "", _ADJUSTMENT_COLUMNS, rows, note=note, max_shown=_MAX_SHOWN)
        yield Section("Adjustments", [table], in_terminal=False)


def _rate(tax: Tax) -> str:
    return listed(percent_text(each.rate) for each in tax.brackets)


def _citation(tax: TaxDue) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, (each.statement.citation for each in tax.taxes)))) or None


def _tax_table(tax: TaxDue, currency: Currency) -> Table:
    money = currency.decimal
    rows = [(x.tax.name, _rate(x.tax), money(x.base), money(x.amount), x.tax.statement.citation) for x in tax.lines]
    total = ("Total", None, None, money(tax.amount or 0), None) if len(rows) > 1 else None
    note = " ".join([*tax.notes, "Each tax is on the month's total, and is rounded once."])
    return Table("tax", "", _TAX_COLUMNS, rows, total, note)


def _tax_data(tax: TaxDue, currency: Currency) -> dict[str, Any]:
    return {
        "amount": None if tax.amount is None else currency.decimal(tax.amount),
        "status": "not_checked" if tax.why_not_checked else "computed",
        "citation": _citation(tax),
        "reason": tax.why_not_checked,
        "lines": _tax_table(tax, currency).records(),
        "notes": list(tax.notes),
    }


def _tax_section(tax: TaxDue, currency: Currency) -> Section:
    block: Block = f"Not checked: {tax.why_not_checked}." if tax.why_not_checked else _tax_table(tax, currency)
    return Section("Tax", [block], in_terminal=not tax.why_not_checked)


def _rules_applied(rules: RevenueRules, tax: TaxDue) -> Table:
    treatments = {"Coupons": rules.coupons, "Credit": rules.credit, "Tournament losses": rules.tournament_losses}
    statements: list[tuple[str, Statement | None]] = [
        ("Revenue", rules.formula),
        *((about, each.statement if each else None) for about, each in treatments.items()),
        *((each.name, each.statement) for each in tax.taxes),
    ]
    rows = [(about, x.says, x.citation, x.evidence and x.evidence.value) for about, x in statements if x]
    return Table("revenue_rules", "", _RULE_COLUMNS, rows)
