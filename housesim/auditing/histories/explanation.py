"""The answer to `replay` on a hand history: one hand step by step, with what was paid beside what is due."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from housesim.auditing.examination import InputFile
from housesim.auditing.findings import Finding
from housesim.auditing.histories.examination import conflict_finding, unread_finding
from housesim.auditing.histories.hand_page import HandPage
from housesim.auditing.histories.judge import Judge
from housesim.auditing.histories.judgement import Judgement
from housesim.auditing.histories.register import Place, Register
from housesim.auditing.histories.terms import TermsBook
from housesim.auditing.rule_book import RuleBook
from housesim.config.changes import table_key
from housesim.core.errors import InputError, Problem
from housesim.core.words import counted, listed, quoted
from housesim.document.model import Answer, Document, Section, Verdict
from housesim.document.tables import Tone
from housesim.games.poker.variants import RECORDED_VARIANTS
from housesim.records.histories.detection import HistoryFormat
from housesim.records.histories.hand import HandRecord, UnreadHand
from housesim.records.histories.reading import read_hands
from housesim.records.text import UnreadableError, text_blocks

_MOST_LINES_NAMED = 10


def replay_history(
    file: InputFile, rules: RuleBook | None, *, hand: str | None, line: int | None, table: str | None
) -> Answer:
    """`line` is any line of the hand. With neither it nor `hand`, the file must hold only one."""
    book = TermsBook(rules)
    try:
        record, judgement, conflict = _judged(file, book, _first_line(file, hand, line, table))
    except UnreadableError as error:
        raise InputError(Problem(str(error), file.label, error.line)) from None
    findings = [flaw.finding(file.label, record) for flaw in judgement.flaws]
    findings += [conflict_finding(file.label, record, conflict)] if conflict else []
    variant = RECORDED_VARIANTS.get(record.game.variant)
    game = f"{variant.title if variant else record.game.variant}, {record.game.betting}"
    time = str(record.time.date() if record.has_only_date else record.time) if record.time else None
    subtitle = " · ".join(filter(None, (game, record.table, time, f"{file.label}:{record.line}")))
    blocks = HandPage(record, book.terms_for(record), judgement).blocks()
    title = f"Hand {record.hand}" if record.hand else file.label
    document = Document("Replay", title, subtitle, [Section("", blocks)], _verdict(findings, judgement))
    tables = document.records()
    data: dict[str, Any] = {
        "game": "poker",
        "status": "fail" if findings else "incomplete" if judgement.unchecked else "pass",
        "file": file.label,
        "line": record.line,
        "hand": record.hand,
        "time": record.time and record.time.isoformat(),
        "table": record.table,
        "currency": record.currency.code,
        "variant": record.game.variant,
        **_money(record, judgement),
        **{name: tables.get(name, []) for name in ("steps", "showdown", "pots", "seats")},
        "findings": [_data(finding, record) for finding in findings],
        "unchecked": judgement.unchecked,
        "notes": [str(habit) for habit in judgement.habits],
    }
    return Answer(data, document, ok=not findings and not judgement.unchecked)


def _hands(file: InputFile) -> Iterator[HandRecord | UnreadHand]:
    assert isinstance(file.format, HistoryFormat)
    return read_hands(file.path, file.format)


def _first_line(file: InputFile, hand: str | None, line: int | None, table: str | None) -> int:
    found: dict[int, str | None] = {}
    register, wanted = Register(), hand and hand.strip().removeprefix("#")
    for record in _hands(file):
        if line is not None and record.line > line:
            break
        own_table = record.table if isinstance(record, HandRecord) else None
        is_wanted = wanted in (None, record.hand) and (table is None or table_key(table) == table_key(own_table or ""))
        if line is not None:
            found = {record.line: own_table} if is_wanted else {}
        elif is_wanted and (isinstance(record, UnreadHand) or register.enter(file.label, record) is not True):
            found[record.line] = own_table
    if line is not None and not any(
        line < block.first_line + block.content.count(b"\n") for block in text_blocks(file.path)
    ):
        raise InputError(Problem(f"has no line {line:,}; give a line within a hand", file.label))
    if len(found) == 1:
        return next(iter(found))
    asked = (f"hand {quoted(hand)}" if hand else "hand") + (f" at table {quoted(table)}" if table else "")
    if not found:
        raise InputError(Problem(f"has no {asked}{' at this line' * (line is not None)}; check it", file.label, line))
    lines = [*map(str, list(found)[:_MOST_LINES_NAMED]), *(["more"] if len(found) > _MOST_LINES_NAMED else [])]
    option = "--line or --table" if len(set(found.values())) > 1 else "--line"
    raise InputError(Problem(f"has more than one {asked}, at lines {listed(lines)}; choose with {option}", file.label))


def _judged(file: InputFile, book: TermsBook, first_line: int) -> tuple[HandRecord, Judgement, Place | None]:
    """The hands before it are judged too, so that it is read just as an audit reads it."""
    judge, register = Judge(book), Register()
    for record in _hands(file):
        if isinstance(record, HandRecord):
            seen, judgement = register.enter(file.label, record), judge.judge(record)
            if record.line == first_line:
                return record, judgement, seen if isinstance(seen, Place) else None
        elif record.line == first_line:
            finding = unread_finding(file.label, record)
            raise InputError(Problem(f"this hand cannot be replayed: {finding.message}", file.label, finding.line))
    raise InputError(Problem("changed while it was being read; try again", file.label))


def _verdict(findings: list[Finding], judgement: Judgement) -> Verdict:
    details = [f"{finding.kind.label}, line {finding.line}: {finding.message}." for finding in findings]
    details += [f"Not checked in full: {judgement.unchecked}."] if judgement.unchecked else []
    details += [f"Note: {habit}." for habit in judgement.habits]
    if findings:
        return Verdict(Tone.BAD, f"This hand has {counted(len(findings), 'finding')}.", details)
    if judgement.unchecked:
        return Verdict(Tone.UNSURE, "Nothing is wrong as far as this hand could be checked.", details)
    return Verdict(Tone.GOOD, "This hand was played and paid correctly.", details)


def _money(record: HandRecord, judgement: Judgement) -> dict[str, Any]:
    settled, keys = judgement.settlement, ("pot", "rake", "rake_due", "jackpot_drop", "jackpot_drop_due")
    if settled is None:
        return dict.fromkeys(keys)
    amounts = (
        settled.pot,
        settled.recorded.rake,
        settled.due.rake,
        settled.recorded.jackpot_drop,
        settled.due.jackpot_drop,
    )
    return dict(zip(keys, map(record.currency.decimal, amounts), strict=True))


def _data(finding: Finding, record: HandRecord) -> dict[str, Any]:
    amounts = {"expected": finding.expected, "actual": finding.actual}
    decimals = {key: None if units is None else record.currency.decimal(units) for key, units in amounts.items()}
    return asdict(finding) | decimals | {"kind": finding.kind.value, "time": finding.time and finding.time.isoformat()}
