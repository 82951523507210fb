"""Carries out `design`: check the arguments, search for paytables, then write the chosen one."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from housesim.api.arguments import Bounds, Config, FilePath, Number, as_list, given_path, read_count
from housesim.api.checking import load_table_or_rules
from housesim.api.outputs import files_read
from housesim.api.result import Result
from housesim.compliance.designing.designer import Design, Designer, Goal
from housesim.compliance.kinds.paytables import short_form
from housesim.compliance.pack import jurisdiction_of
from housesim.compliance.ranges import Range, parse_numbers, parse_range, parse_rates
from housesim.compliance.table import TableUnderReview
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import write_new_file
from housesim.core.odds import HIGHEST_ODDS, parse_odds
from housesim.core.words import choose, counted
from housesim.views.design import design_view, paytable_text

_MAX_SHOWN = 100
_CHECKSUM = b"# A checksum, by which housesim design --overwrite tells that this file was edited: "


class DesignJob:
    """The config, the rule pack and the paytable that a `design` command is about."""

    def __init__(self, config: Config, jurisdiction: Config | None, wager: str) -> None:
        self._problems = Problems()
        self._config = load_table_or_rules(config)
        self._table = TableUnderReview(self._config.game)
        if not self._table.paytable_spots:
            changed = "rule" if self._table.is_banked else "rake"
            raise InputError(
                f"this game has no paytable to design; 'housesim compare' prices one {changed} against another"
            )
        self._jurisdiction = self._problems.attempt(partial(jurisdiction_of, self._config, jurisdiction))
        self._paytable = self._problems.parse("wager", self._parse_wager, wager) or ""

    def goal(
        self,
        edge: Bounds,
        hit_frequency: Bounds | None,
        deviation: Bounds | None,
        max_odds: Number | None,
        odds: str,
        lines: Mapping[str, Range],
    ) -> Goal:
        """Read the ranges that a paytable must meet. Any mistakes are raised later, by `design`."""
        return Goal(
            self._range("edge", parse_rates, edge or ""),
            self._range("hit-frequency", parse_rates, hit_frequency),
            self._range("deviation", parse_numbers, deviation),
            read_count(self._problems, "max-odds", max_odds, 1, HIGHEST_ODDS),
            self._problems.parse("odds", partial(choose, choices={"round": True, "any": False}), odds) is not False,
            lines,
        )

    def line_bounds(self, lines: Mapping[str, Bounds | Number] | None, locked: str | Iterable[str]) -> dict[str, Range]:
        """Read the odds that some lines may have. Those that are `locked` keep their own."""
        current, bounds = self._table.paytables.get(self._paytable, {}), {}
        names = [each for given in as_list(locked) for each in str(given).split(",")]
        for name, given in (*((each, None) for each in names), *(lines or {}).items()) if current else ():
            option = "lock" if given is None else "line"
            if key := self._problems.parse(option, partial(choose, choices={each: each for each in current}), name):
                if key in bounds:
                    self._problems.add(Problem(f"{option}: {key} is given twice; keep one"))
                bounds[key] = (
                    Range(current[key], current[key])
                    if given is None
                    else self._range(f"line {key}", _parse_odds_range, given)
                )
        return bounds

    def design(self, goal: Goal, top: Number, chosen: Number | None, out: FilePath | None, overwrite: bool) -> Result:
        """Find the `top` closest paytables that meet `goal`, and write the `chosen` rank to a file if asked."""
        count, rank = (
            read_count(self._problems, "top", top, 1, _MAX_SHOWN) or 1,
            read_count(self._problems, "choose", chosen, 1, _MAX_SHOWN),
        )
        wants_file = given_path(self._problems, "out", out) is not None or rank is not None
        self._problems.raise_any()
        jurisdiction = self._jurisdiction
        rules = jurisdiction.pack.rules_for(self._table) if jurisdiction and jurisdiction.pack else []
        designer = Designer(self._table, self._paytable, rules, goal)
        candidates = designer.closest(max(count, rank or 1))
        design = Design(
            designer, jurisdiction.name if jurisdiction else None, candidates, [] if candidates else designer.nearest()
        )
        warnings = [*self._config.warnings, *([jurisdiction.warning] if jurisdiction and jurisdiction.warning else [])]
        path = None
        if wants_file and candidates:
            path, copies = self._write(design, rank or 1, out, overwrite)
            warnings += copies
        elif wants_file:
            warnings.append(Problem("no paytable meets the goal, so no file was written"))
        return Result(design_view(design, rank or 1, path).warned(warnings))

    def _write(self, design: Design, rank: int, out: FilePath | None, overwrite: bool) -> tuple[Path, list[Problem]]:
        if rank > len(design.candidates):
            raise InputError(
                f"choose: the search found {counted(len(design.candidates), 'paytable')}; choose one of those"
            )
        candidate = design.candidates[rank - 1]
        odds = short_form(design.designer.spot, candidate.lines)
        name = f"{self._paytable}-{odds}.yaml".replace("_", "-").replace(" ", "-")
        content = paytable_text(design.designer, candidate).encode()
        packs = self._jurisdiction.sources if self._jurisdiction else []
        inputs = [*files_read([self._config]), *(pack.path for pack in packs if pack.path)]

        def is_unedited(old: bytes) -> bool:
            return old in (content, _with_checksum(old.rpartition(_CHECKSUM)[0]))

        given = None if out is None else os.fspath(out)
        return write_new_file(given, name, _with_checksum(content), overwrite, inputs, is_unedited)

    def _parse_wager(self, text: str) -> str:
        table = self._table
        names = {alias: name for name in table.paytable_spots for alias in (name, table.wager_of(name).name)}
        name = choose(text, names)
        if not table.paytables.get(name):
            if table.prize_lines(name) and name in table.paytables:
                raise ValueError(f"{name} pays only fixed prizes, and the search varies only odds; try 'compare'")
            advice = f"add one under 'paytables:' as {name}; 'housesim list' shows some"
            raise ValueError(f"the config has no paytable to start from; {advice}")
        wager = table.wager_of(name)
        if any(scenario.math_of(wager).is_sampled for scenario in table.possible_scenarios(wager)):
            raise ValueError(f"the {wager.label} cannot be counted exactly, so no search can confirm a paytable for it")
        return name

    def _range(self, name: str, parser: Callable[[str], Range], given: Bounds | Number | None) -> Range:
        if isinstance(given, tuple | list):
            given = "..".join("" if end is None else str(end) for end in given)
        return (None if given is None else self._problems.parse(name, parser, given)) or Range()


def _parse_odds_range(text: str) -> Range:
    """One value is a range of its own."""
    return parse_range(text if ".." in text else f"{text}..{text}", parse_odds, "3..5")


def _with_checksum(content: bytes) -> bytes:
    return content + _CHECKSUM + hashlib.sha256(content).hexdigest()[:12].encode() + b"\n"
