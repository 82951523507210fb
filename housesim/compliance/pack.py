"""A rule pack: what one place requires, with a source for each rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from housesim.compliance.keys import as_config, parse_passage
from housesim.compliance.kinds import KINDS
from housesim.compliance.kinds.base import Reading, Requirement
from housesim.compliance.kinds.settings import Unknown
from housesim.compliance.subject import Subject
from housesim.config.keys import Keys
from housesim.config.lookup import BundledKind
from housesim.config.nodes import Node, Source
from housesim.core.errors import InputError, Problems
from housesim.core.money import USD, Currency, parse_currency
from housesim.core.words import choose, choose_member, quoted, squash

PACK_VERSION = 1


class Evidence(StrEnum):
    PRIMARY = "primary"
    SECONDARY = "secondary"


@dataclass(frozen=True)
class Statement:
    says: str
    citation: str | None = None
    evidence: Evidence | None = None


@dataclass(frozen=True)
class Rule:
    id: str
    game: str
    statement: Statement
    requirement: Requirement


@dataclass(frozen=True)
class Note:
    """A duty that no config can show to be met. With no `game`, it is for all."""

    game: str | None
    statement: Statement


@dataclass(frozen=True)
class RulePack:
    name: str
    rules: Sequence[Rule]
    notes: Sequence[Note]
    resolved: dict[str, Any]
    """As it was written, which stands alone."""
    source: Source

    def rules_for(self, subject: Subject) -> list[Rule]:
        return [rule for rule in self.rules if rule.game == subject.game_name]


def read_pack(root: Node, problems: Problems, table: Subject | None = None) -> RulePack:
    """Raises one InputError with every mistake, those already in `problems` among them.

    Given the `table` that is to be checked, a rule may name its own game and its own side bets.
    """
    if not isinstance(root.value, dict) or root.child("game"):
        advice = "'housesim init jurisdictions/massachusetts' writes one to start from"
        raise InputError(root.problem(f"is not a rule pack; {advice}"))
    keys = Keys(root, problems)
    keys.read_version(PACK_VERSION)
    name = keys.read("name", parse_passage, "Our internal controls")
    currency = keys.read("currency", parse_currency) or USD
    rules: dict[str, Rule] = {}
    for item in _items(keys, "rules"):
        if rule := _read_rule(item, currency, table):
            if rule.id in rules:
                item.add_error(item.node.child("id") or item.node, f"{quoted(rule.id)} is used twice; rename one")
            rules[rule.id] = rule
    notes = [_read_note(item, table) for item in _items(keys, "notes")]
    keys.reject_unknown_keys()
    if not (problems.found or rules or notes):
        keys.add_error(root, "the pack has no rules; list them under 'rules:'")
    problems.raise_any()
    assert name is not None
    written = {node.key: node.as_written() for node in keys.children() if node is not root.child("version")}
    return RulePack(name, list(rules.values()), notes, {"version": PACK_VERSION, **written}, root.source)


def _items(keys: Keys, name: str) -> list[Keys]:
    node = keys.child(name)
    if node is None:
        return []
    if not isinstance(node.value, list):
        keys.add_error(node, "takes a list; start each item on a new line with '- '")
        return []
    for item in node.value:
        if not isinstance(item.value, dict):
            keys.add_error(item, f"{name}: each item is a group of keys; write '- says: ...', with the others below it")
    return [Keys(item, keys.problems) for item in node.value if isinstance(item.value, dict)]


def _read_rule(keys: Keys, currency: Currency, table: Subject | None) -> Rule | None:
    rule_id = keys.read("id", parse_passage, "pair-plus-payouts")
    kind = keys.read("kind", lambda text: choose(text, KINDS), "least-payout")
    standard = _standard_game(keys, next(iter(BundledKind.GAMES.files())), table)
    statement = _read_statement(keys, needs_source=kind not in (Unknown, None))
    if kind is None or standard is None:
        return None
    if not kind.suits(standard):
        game = standard.game_name
        keys.add_error(keys.node.child("kind") or keys.node, f"{game} has no such rule; change the kind or the game")
        return None
    requirement = kind(Reading(keys, standard, currency))
    keys.reject_unknown_keys()
    return Rule(rule_id, standard.game_name, statement, requirement) if rule_id else None


def _read_note(keys: Keys, table: Subject | None) -> Note:
    standard = _standard_game(keys, None, table)
    note = Note(standard.game_name if standard else None, _read_statement(keys, needs_source=True))
    keys.reject_unknown_keys()
    return note


def _standard_game(keys: Keys, example: str | None, table: Subject | None) -> Subject | None:
    node = keys.child("game", example)
    is_own = table is not None and node is not None and squash(str(node.value)) == squash(table.game_name)
    loaded = node and as_config(keys, node, table.bare_config if table and is_own else {"game": node.as_written()})
    return Subject(loaded.game) if loaded else None


def _read_statement(keys: Keys, needs_source: bool) -> Statement:
    return Statement(
        keys.read("says", parse_passage, "the rule, in a sentence") or "",
        keys.read("citation", parse_passage, "where the rule is written" if needs_source else None),
        keys.read("evidence", lambda text: choose_member(text, Evidence), "primary" if needs_source else None),
    )
