"""Checks a config against a rule pack, rule by rule, and lists what no rule examines."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import product
from typing import Any

from housesim.compliance.designing.designer import Designer, Goal
from housesim.compliance.kinds.paytables import lines_in_words
from housesim.compliance.kinds.settings import ASK_THE_REGULATOR, not_known
from housesim.compliance.kinds.wagers import OTHER_LIMITS, HouseEdge
from housesim.compliance.meter_keys import meter_key
from housesim.compliance.pack import Jurisdiction, Rule, RulePack, day_of_review, is_for
from housesim.compliance.requirement import CheckStatus, RuleResult
from housesim.compliance.statement import Statement
from housesim.compliance.table import OWN_BETS_KEY, PROGRESSIVE_KEY, TableUnderReview
from housesim.config.changes import Change
from housesim.config.lookup import BundledKind
from housesim.core.numbers import rounded_percent
from housesim.core.words import listed
from housesim.games import LoadedConfig, bundled_definition, load_config


@dataclass(frozen=True)
class Check:
    """One line of a review: a rule, or a setting that no rule examines, with its result."""

    id: str
    statement: Statement
    result: RuleResult
    scope: str | None = None
    """Where and when the result holds, if it comes from the config's `changes`."""


@dataclass(frozen=True)
class Review:
    """The results of checking a config against a jurisdiction's rule pack."""

    jurisdiction: str
    checks: Sequence[Check]
    inapplicable_rules: Sequence[Rule]
    """The rules about something that the table does not offer."""
    notes: Sequence[Statement]
    day: date | None = None
    """The day whose rules were applied, if the pack has dates."""
    rules_not_in_force: Sequence[Rule] = ()

    def count(self, status: CheckStatus) -> int:
        """How many checks have this status."""
        return sum(check.result.status is status for check in self.checks)

    @property
    def status(self) -> str:
        """The verdict on the whole: `pass`, `fail` or `incomplete`."""
        if self.count(CheckStatus.FAIL):
            return "fail"
        return "incomplete" if self.count(CheckStatus.NOT_CHECKED) else "pass"


def review(config: LoadedConfig, jurisdiction: Jurisdiction, with_changes: bool) -> Review:
    """Check a config against a jurisdiction's rules and, if `with_changes`, check it under its `changes` too."""
    table, pack = TableUnderReview(config.game), jurisdiction.pack
    if pack is None:
        gap = Check("no-pack", Statement("There is no rule pack for this place."), not_known(table, None))
        return Review(jurisdiction.name, [gap], [], [])
    checks = _checks(table, pack)
    first_results = [(check.id, check.result) for check in checks]
    for changes in _combinations(config.changes if with_changes else ()):
        scope = " and ".join(change.scope_in_words() for change in changes)
        later = _checks(TableUnderReview(config.changed(changes)), pack)
        checks += [replace(check, scope=scope) for check in later if (check.id, check.result) not in first_results]
    applied = {check.id for check in checks}
    ignored = [rule for rule in pack.rules_for(table) if rule.id not in applied]
    notes = [note.statement for note in pack.notes if note.game is None or is_for(note.game, table)]
    day = day_of_review() if pack.has_dates else None
    return Review(pack.name, checks, ignored, notes, day, pack.rules_for(table, in_force=False))


def joined(reviews: Sequence[Review]) -> Review:
    """Combine the reviews of several configs, as for an audit of two games."""
    return Review(
        listed(dict.fromkeys(each.jurisdiction for each in reviews)),
        [check for each in reviews for check in each.checks],
        [rule for each in reviews for rule in each.inapplicable_rules],
        list(dict.fromkeys(note for each in reviews for note in each.notes)),
        next((each.day for each in reviews if each.day), None),
        [rule for each in reviews for rule in each.rules_not_in_force],
    )


def _checks(table: TableUnderReview, pack: RulePack) -> list[Check]:
    rules, advice = pack.rules_for(table), ASK_THE_REGULATOR if pack.is_bundled else "Add a rule on it to your pack."
    applied = [(rule, result) for rule in rules if (result := _result_of(rule, table, rules))]
    checks = [Check(rule.id, rule.statement, result) for rule, result in applied]
    for key, words in uncovered(table, [key for rule, _ in applied for key in rule.requirement.covers]).items():
        checks.append(Check(key, Statement(f"The pack has no rule on {words}."), not_known(table, key, advice)))
    # Nothing examined is never a pass.
    return checks or [
        Check("no-rules", Statement("No rule in the pack is for this table."), not_known(table, None, advice))
    ]


def _result_of(rule: Rule, table: TableUnderReview, rules: Sequence[Rule]) -> RuleResult | None:
    """Evaluate one rule. The remedy for a house edge is the closest paytable that keeps to every rule."""
    requirement = rule.requirement
    result = rule.evaluate(table)
    if not (result and result.case and result.status is CheckStatus.FAIL and isinstance(requirement, HouseEdge)):
        return result
    wager, scenario = result.case.figures.wager, table.seated_as(result.case.table)
    names = (name for name, spot in table.paytable_spots.items() if spot in wager.spots and table.paytables.get(name))
    for name, has_round_odds in product(names, (True, False)):
        goal = Goal(requirement.allowed, has_round_odds=has_round_odds)
        for closest in Designer(table, name, rules, goal, scenario).closest(1):
            edge = rounded_percent(closest.math.house_edge)
            remedy = f"Pay {lines_in_words(table.paytable_spots[name], closest.lines)}, for a house edge of {edge}."
            remedy += f" Or {OTHER_LIMITS.lower()}" * (result.remedy == OTHER_LIMITS)
            return replace(result, remedy=remedy, remedy_keys=table.keys_for(name, closest.lines))
    return result


def _combinations(changes: Sequence[Change]) -> Iterator[list[Change]]:
    """Each set of changes that is in force at some table at some time."""
    tables = ["", *(table for change in changes for table in change.tables)]
    times = sorted({datetime.min, *(time for change in changes for time in (change.start, change.stop) if time)})
    in_force = (
        tuple(number for number, each in enumerate(changes) if each.covers_table(table) and each.covers_time(time))
        for time in times
        for table in tables
    )
    return ([changes[number] for number in numbers] for numbers in dict.fromkeys(in_force) if numbers)


def uncovered(table: TableUnderReview, covered: Collection[str]) -> dict[str, str]:
    """The settings that affect what a table pays and that no rule has `covered`, each with its name in words."""
    if table.is_banked:
        topics = {
            f"paytables.{name}": f"what {table.house_table.rules.paytable_label(table.paytable_bets[name])} pays"
            for name in table.paytables
        }
        topics |= {key: f"{key}, which is not the game's default" for key in _changed_rules(table, covered)}
        topics |= _custom_definitions(table)
        if drawing := table.house_table.rules.drawing:
            # These stand where another game has a paytable, so they need a rule even at their defaults.
            topics = {f"rules.{key}": f"rules.{key}" for key in drawing.keys_of_pays} | topics
    else:
        topics = {key: f"the {key.replace('_', ' ')}" for key in table.charges if table.value(key)}
    return {key: words for key, words in topics.items() if not _is_covered(key, covered)}


def _is_covered(key: str, covered: Collection[str]) -> bool:
    """A rule on a progressive's seed, contribution or reserve is on that of every meter."""
    of_meter = meter_key(key)
    return key in covered or (of_meter is not None and of_meter.plain in covered)


def _custom_definitions(table: TableUnderReview) -> dict[str, str]:
    """What the user has defined, or redefined of a bundled game. A pack's rules are about a game as it is bundled."""
    rules = table.house_table.rules
    if rules.definition.key not in BundledKind.GAMES.files():
        return {OWN_BETS_KEY: f"what the definition of {rules.definition.name} pays on its own bets"}
    bundled = bundled_definition(rules.definition.key, table.currency)
    if rules.definition.as_yaml != bundled.as_yaml:
        return {"game": "this table's own definition of the game"}
    replaced = (bet for bet in rules.side_bets if bet.is_custom and any(bet.name == each.name for each in bundled.bets))
    return {f"side_bets.{bet.name}": f"this table's own lines for {bet.label}" for bet in replaced}


def _changed_rules(table: TableUnderReview, covered: Collection[str]) -> Iterator[str]:
    """The rules that differ from the game's defaults and can change what is paid."""
    defaults = TableUnderReview(load_config(table.bare_config, rules_only=True).game)
    drawing = table.house_table.rules.drawing
    ignored = ["limits", *(drawing.keys_of_setup if drawing else ()), *["rounding"] * (not table.has_fractional_odds)]
    # A wager whose paytable no rule examines is reported once, not again for each of its settings.
    ignored += [name for name in table.paytable_spots if not table.offers(name) or f"paytables.{name}" not in covered]
    for key in _dotted_keys(table.config.get("rules", {}), "rules"):
        # A meter's reading is a fact of the day, and no rule.
        is_ignored = any(step.startswith(tuple(ignored)) for step in key.split(".")) or key.endswith(".meter")
        is_of_progressive = key.startswith(PROGRESSIVE_KEY)
        if not is_ignored and (
            PROGRESSIVE_KEY not in covered if is_of_progressive else table.value(key) != defaults.value(key)
        ):
            yield key


def _dotted_keys(group: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key, value in group.items():
        yield from _dotted_keys(value, f"{prefix}.{key}") if isinstance(value, dict) else [f"{prefix}.{key}"]
