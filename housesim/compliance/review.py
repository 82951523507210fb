"""Holds a config against a rule pack, rule by rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from housesim.compliance.coverage import uncovered
from housesim.compliance.designing.designer import Designer, Goal
from housesim.compliance.jurisdiction import Jurisdiction
from housesim.compliance.kinds.house import HouseEdge
from housesim.compliance.kinds.paytables import lines_in_words
from housesim.compliance.kinds.settings import not_known
from housesim.compliance.pack import Rule, RulePack, Statement
from housesim.compliance.rulings import Ruling, Standing
from housesim.compliance.subject import Subject
from housesim.config.changes import Change
from housesim.core.numbers import rounded_percent
from housesim.core.words import listed
from housesim.games import LoadedConfig


@dataclass(frozen=True)
class Check:
    id: str
    statement: Statement
    ruling: Ruling
    scope: str | None = None
    """Where and when, if the config's `changes` make the ruling."""


@dataclass(frozen=True)
class Review:
    jurisdiction: str
    checks: Sequence[Check]
    idle_rules: Sequence[Rule]
    """Those about something that the table does not offer."""
    notes: Sequence[Statement]

    def count(self, standing: Standing) -> int:
        return sum(check.ruling.standing is standing for check in self.checks)

    @property
    def status(self) -> str:
        if self.count(Standing.FAIL):
            return "fail"
        return "incomplete" if self.count(Standing.NOT_CHECKED) else "pass"


def review(config: LoadedConfig, jurisdiction: Jurisdiction, with_changes: bool) -> Review:
    subject, pack = Subject(config.game), jurisdiction.pack
    if pack is None:
        gap = Check("no-pack", Statement("There is no rule pack for this place."), not_known(subject, None))
        return Review(jurisdiction.name, [gap], [], [])
    checks = _checks(subject, pack)
    first_rulings = [(check.id, check.ruling) for check in checks]
    for changes in _combinations(config.changes if with_changes else ()):
        scope = " and ".join(change.scope_in_words() for change in changes)
        later = _checks(Subject(config.changed(changes)), pack)
        checks += [replace(check, scope=scope) for check in later if (check.id, check.ruling) not in first_rulings]
    applied = {check.id for check in checks}
    idle = [rule for rule in pack.rules_for(subject) if rule.id not in applied]
    notes = [note.statement for note in pack.notes if note.game in (None, subject.game_name)]
    return Review(pack.name, checks, idle, notes)


def joined(reviews: Sequence[Review]) -> Review:
    return Review(
        listed(dict.fromkeys(each.jurisdiction for each in reviews)),
        [check for each in reviews for check in each.checks],
        [rule for each in reviews for rule in each.idle_rules],
        list(dict.fromkeys(note for each in reviews for note in each.notes)),
    )


def _checks(subject: Subject, pack: RulePack) -> list[Check]:
    rules = pack.rules_for(subject)
    checks = [Check(rule.id, rule.statement, ruling) for rule in rules if (ruling := _ruling(rule, subject, rules))]
    for key, words in uncovered(subject, [key for rule in rules for key in rule.requirement.covers]).items():
        checks.append(Check(key, Statement(f"The pack has no rule on {words}."), not_known(subject, key)))
    # Nothing examined is never a pass.
    return checks or [Check("no-rules", Statement("No rule in the pack is for this table."), not_known(subject, None))]


def _ruling(rule: Rule, subject: Subject, rules: Sequence[Rule]) -> Ruling | None:
    """The smallest change for a house edge is the closest paytable that keeps to every rule."""
    requirement = rule.requirement
    ruling = requirement.judge(subject)
    if ruling and ruling.standing is Standing.FAIL and isinstance(requirement, HouseEdge):
        for name in filter(subject.paytables.get, requirement.paytables):
            for closest in Designer(subject, name, rules, Goal(requirement.edge)).closest(1):
                edge = rounded_percent(closest.math.house_edge)
                remedy = (
                    f"Pay {lines_in_words(subject.paytable_spots[name], closest.lines)}, for a house edge of {edge}."
                )
                return replace(ruling, remedy=remedy, remedy_keys=subject.keys_for(name, closest.lines))
    return ruling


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
