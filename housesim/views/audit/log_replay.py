"""The result of `replay` for a table log: one deal, seat by seat, as recorded and as due."""

from typing import Any

import numpy as np
import polars as pl

from housesim.auditing.findings import FindingKind, frame_of
from housesim.auditing.logs.checks import LogCheckResult
from housesim.auditing.logs.replay import ReplayedRows
from housesim.auditing.logs.state import RowStatus
from housesim.cards.packed import unpack
from housesim.core.words import counted
from housesim.document.model import Block, CommandResult, Document, Facts, Section, Verdict
from housesim.document.tables import Tone
from housesim.views.audit.findings import findings_data
from housesim.views.heading import identity_data
from housesim.views.house.settle import hand_facts, settled_lines


def log_replay_view(replayed: ReplayedRows) -> CommandResult:
    """Shows one deal of a table log, seat by seat, as recorded and as due."""
    checks, state, rows = replayed.checks, replayed.checks.state, replayed.rows
    places = state.log.describe(rows)
    found = pl.concat([frame_of([]), *state.found]).filter(pl.col("kind") != FindingKind.GAP)
    found = found.join(places.select("line", "hand"), on=["line", "hand"], how="semi", nulls_equal=True).sort(
        "line", maintain_order=True
    )
    faults = found.filter(pl.col("kind") != FindingKind.UNCHECKED)
    seats, sections = [], []
    for row, place in zip(rows.tolist(), places.to_dicts(), strict=True):
        data, blocks = _seat(checks, row, place)
        remarks = found.filter(pl.col("line") == place["line"]).select("kind", "message").rows()
        seats.append(data)
        title = ", ".join(f"{key} {place[key]}" for key in ("seat", "player", "line") if place[key] is not None)
        sections.append(
            Section(
                title[0].upper() + title[1:],
                [*blocks, *(f"{FindingKind(kind).label}: {words}." for kind, words in remarks)],
            )
        )
    if faults.height:
        status, verdict = "fail", Verdict(Tone.BAD, f"This hand has {counted(faults.height, 'finding')}.")
    elif found.height:
        status, verdict = "incomplete", Verdict(Tone.UNSURE, "This hand could not be checked in full.")
    else:
        status, verdict = "pass", Verdict(Tone.GOOD, "This hand was paid as the rules say.")
    first, settings = places.row(0, named=True), checks.versions.settings
    subtitle = ", ".join(f"{key} {first[key]}" for key in ("hand", "table", "dealer", "time") if first[key] is not None)
    document = Document("Replay", settings.name, subtitle[:1].upper() + subtitle[1:], sections, verdict)
    where = {key: first[key] for key in ("file", "hand", "table", "dealer")}
    return CommandResult(
        {**identity_data(settings), **where, "status": status, "seats": seats, "findings": findings_data(faults)},
        document,
    )


def _seat(checks: LogCheckResult, row: int, place: dict[str, Any]) -> tuple[dict[str, Any], list[Block]]:
    state, checked, version = checks.state, checks.checked, checks.versions.of_row[row]
    settler, currency, payment = (
        checks.versions.settlers[version],
        state.currency,
        state.payments[state.rows.row_amounts[row]],
    )
    paid = None if payment.total is None else currency.decimal(payment.total)
    data = {"line": place["line"], "seat": place["seat"], "action": payment.decision, "paid": paid}
    recorded = "no amount" if payment.total is None else currency.format(payment.total)
    if state.status[row] == RowStatus.DUPLICATE:
        return data, ["This row repeats another, and counts once."]
    if payment.is_correction:
        return data, [f"This row is a correction, of {recorded}."]
    facts = hand_facts(
        settler.rules,
        {group: unpack(int(state.cards(group)[row])) for group in state.groups},
        payment.decision,
        bool(state.first_cards[row : row + 1].any()),
    )
    facts |= {"rules": words} if (words := checks.versions.words[version]) else {}
    blocks: list[Block] = [Facts("", {label.capitalize(): text for label, text in facts.items()})]
    if state.status[row] == RowStatus.CHECKED:
        case = checked.each[checked.of_row[np.searchsorted(checked.rows, row)]]
        due, table = settled_lines(case.lines, currency, line=place["line"])
        first = next((each.before.total for each in checks.corrections if each.target == row), None)
        corrected = "" if first is None else f" ({currency.format(first)} before it was corrected)"
        blocks += [table, f"{currency.format(case.due)} was due. The log records {recorded}{corrected}."]
        data |= due
    return data | facts, blocks
