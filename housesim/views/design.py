"""The result of `design`, and the paytable file that it writes."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from housesim.compliance.designing.designer import Candidate, Design, Designer
from housesim.compliance.kinds.paytables import short_form
from housesim.compliance.ranges import Range, signed_percent
from housesim.compliance.requirement import CheckStatus, in_words
from housesim.config.tree import CONFIG_VERSION
from housesim.core.errors import Problem
from housesim.core.numbers import decimal_text
from housesim.core.words import Labeled, counted, listed
from housesim.document.model import CommandResult, Document, Facts, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Table, Tone, plain_number
from housesim.views.heading import identity_data

_COLUMNS = (
    Column("rank", "Rank", Kind.COUNT),
    Column("paytable", "Paytable"),
    Column("house_edge", "House edge", Kind.RATE),
    Column("house_edge_exact", "Exactly", Kind.FRACTION),
    Column("hit_frequency", "Hit frequency", Kind.RATE),
    Column("standard_deviation", "Standard deviation", Kind.NUMBER),
    Column("distance", "Distance", Kind.NUMBER),
    Column("compliance", "Compliance"),
)
_NOTE = (
    "Figures are exact, under optimal play. Distance is the sum of each line's change as a share of its current odds. "
    "Compliance is by the rules on this paytable alone."
)


def design_view(design: Design, chosen: int, path: Path | None) -> CommandResult:
    """The result of `design`. `path` is the file to which the `chosen` rank was written, if any."""
    designer, shown = design.designer, design.candidates or design.nearest
    settings, current = designer.table.game.settings, designer.current
    data = {
        **identity_data(settings),
        "status": "found" if design.candidates else "impossible" if designer.is_exhaustive else "not_found",
        "wager": designer.wager.name,
        "paytable": designer.paytable,
        "jurisdiction": design.jurisdiction,
        "exhaustive": designer.is_exhaustive,
        "current": _data(designer, current),
        "candidates": [_data(designer, each) for each in design.candidates],
        "nearest": [_data(designer, each) for each in design.nearest],
        "path": path and path.absolute(),
    }
    closing = "To write one as a paytable file, add --choose RANK." * bool(design.candidates)
    if path:
        closing = f"Wrote rank {chosen} to {path}. Name it in a config, under paytables: {designer.paytable}."
    rows = [_row(designer, rank if design.candidates else None, each) for rank, each in enumerate(shown, 1)]
    title = "Closest to the current table" if design.candidates else "The nearest edges"
    tables = [Table("candidates" if design.candidates else "nearest", title, _COLUMNS, rows, note=_NOTE)] * bool(rows)
    sections = [Section("", [Facts("", dict(_terms(design))), *tables, *filter(None, [closing])])]
    bet = designer.table.paytable_bets[designer.paytable]
    subtitle = f"Paytables for {designer.table.house_table.rules.paytable_label(bet)}"
    warnings = []
    if any(each.math.house_edge < 0 for each in shown):
        warnings.append(Problem("a paytable with a house edge below zero favors the player"))
    if not designer.is_exhaustive:
        warnings.append(Problem("the search could not cover every table, so it may have missed some"))
    return CommandResult(
        data, Document("Design", settings.name, subtitle, sections, _verdict(design)), warnings=warnings
    )


def candidates_table(design: Document) -> Table | None:
    """The paytables in the document of a `design`, in brief, for a page on which one is chosen."""
    tables = (block for block in design.sections[0].blocks if isinstance(block, Table))
    return next((each.without("rank", "house_edge_exact", "distance") for each in tables), None)


def paytable_text(designer: Designer, candidate: Candidate) -> str:
    """The YAML of a paytable file for one candidate."""
    label, edge = designer.wager.label, Kind.RATE.show(candidate.math.house_edge)
    paytable = designer.table.with_paytable(designer.paytable, candidate.lines).value(f"paytables.{designer.paytable}")
    keys = {"version": CONFIG_VERSION, "wager": designer.paytable, "source": "Found by housesim design", **paytable}
    keys |= {line: designer.spot.odds_in_words(odds) for line, odds in candidate.lines.items()}
    before = " before its cap" * designer.table.leaves_out_the_cap(designer.wager)
    comment = f"# House edge of {label} at the table that this was designed for: {edge}{before}.\n"
    return comment + yaml.safe_dump(keys, sort_keys=False)


def _verdict(design: Design) -> Verdict:
    designer = design.designer
    goal = f"a house edge {designer.goal.edge.in_words(signed_percent)}".replace("edge at", "edge of at")
    if design.candidates:
        return Verdict(Tone.GOOD, f"{counted(len(design.candidates), 'paytable')} with {goal}.")
    finding = "has" if designer.is_exhaustive else "was found with"
    edges = [Kind.RATE.show(each.math.house_edge) for each in design.nearest]
    advice = f"The nearest: {listed(edges)}." if edges else "None was found with any other edge: loosen a bound."
    others = ["Only round odds were tried; --odds any tries them all."] * (
        designer.goal.has_round_odds and not designer.uses_approved_tables
    )
    return Verdict(
        Tone.UNSURE, f"No paytable within these bounds {finding} {goal}.", [*_obstacle(designer), advice, *others]
    )


def _obstacle(designer: Designer) -> Iterator[str]:
    """Why a paytable that meets the goal at the seats' own bets was not offered."""
    if designer.obstacle:
        candidate, rule, result = designer.obstacle
        yield (
            f"{short_form(designer.spot, candidate.lines)} meets the goal, but breaks the rule {rule.id}, which asks "
            f"for {result.expected} and finds {result.actual}."
        )
        if result.case and result.case.is_cut_by_the_cap:
            yield "The payout cap cuts the prizes of that bet. Raise the cap, or lower the maximum bet."


def _terms(design: Design) -> Iterator[tuple[str, str]]:
    designer = design.designer
    goal, current = designer.goal, designer.current
    edge = Kind.RATE.show(current.math.house_edge)
    yield "Now", f"{short_form(designer.spot, current.lines)}, for a house edge of {edge} on {designer.wager.label}"
    if designer.table.leaves_out_the_cap(designer.wager):
        yield "Payout cap", "left out of every figure here; 'housesim edge' gives its effect on the seats' bets"
    if designer.uses_approved_tables:
        yield "Searched", "the approved tables that the rule pack lists, each from its top hand down"
    else:
        maximum = designer.spot.odds_in_words(Fraction(designer.max_odds))
        yield "Lines", ", ".join(map(in_words, current.lines))
        kind = "round" if goal.has_round_odds else "whole"
        alike = "; of tables that hardly differ, only the closest is shown" * goal.has_round_odds
        yield "Searched", f"{kind} odds up to {maximum}, with no rarer hand paying less{alike}"
    for key, bounds in goal.lines.items():
        show = designer.spot.odds_in_words
        yield (
            in_words(key).capitalize(),
            show(bounds.low or Fraction()) if bounds.low == bounds.high else bounds.in_words(show),
        )
    if goal.hit_frequency != Range():
        yield "Hit frequency", goal.hit_frequency.in_words(signed_percent)
    if goal.deviation != Range():
        yield "Deviation", goal.deviation.in_words(decimal_text)
    if design.jurisdiction:
        says = " ".join(rule.statement.says for rule in designer.own_rules) or "No rule on this paytable is known."
        yield design.jurisdiction, says


def _compliance(designer: Designer, candidate: Candidate) -> str:
    table = designer.table.with_paytable(designer.paytable, candidate.lines)
    statuses = {result.status for rule in designer.own_rules if (result := rule.evaluate(table))}
    if CheckStatus.FAIL in statuses:
        return CheckStatus.FAIL.value
    return (CheckStatus.PASS if statuses == {CheckStatus.PASS} else CheckStatus.NOT_CHECKED).value


def _data(designer: Designer, candidate: Candidate) -> dict[str, Any]:
    figures = candidate.math
    return {
        "lines": {line: plain_number(odds) for line, odds in candidate.lines.items()},
        "house_edge": float(figures.house_edge),
        "house_edge_exact": figures.house_edge,
        "hit_frequency": float(figures.results.chance_of_winning),
        "standard_deviation": figures.standard_deviation,
        "distance": float(candidate.distance),
        "compliance": _compliance(designer, candidate),
    }


def _row(designer: Designer, rank: int | None, candidate: Candidate) -> list[Cell]:
    data = _data(designer, candidate)
    figures = [data[column.key] for column in _COLUMNS[2:-1]]
    return [
        rank,
        short_form(designer.spot, candidate.lines),
        *figures,
        Labeled(data["compliance"], in_words(data["compliance"])),
    ]
