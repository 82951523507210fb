"""Finds and reads a rule pack: what one jurisdiction requires, with a source for each rule."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from housesim.compliance.kinds import KINDS
from housesim.compliance.kinds.settings import Unknown
from housesim.compliance.requirement import CheckStatus, Requirement, RuleContext, RuleResult, as_config, parse_passage
from housesim.compliance.revenue_rules import RevenueRules, read_revenue_rules
from housesim.compliance.statement import Statement, read_statement
from housesim.compliance.table import NotInGameError, TableUnderReview
from housesim.config.keys import Keys
from housesim.config.lookup import BundledKind, find_file, label_of
from housesim.config.nodes import Node, Source, from_python
from housesim.config.tree import NOTHING, ConfigInput
from housesim.config.yaml_tree import parse_yaml, read_text
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.money import USD, Currency, parse_currency
from housesim.core.words import choose, quoted, squash
from housesim.core.work import set_within
from housesim.games import LoadedConfig

PACK_VERSION = 1
ANY_HOUSE_GAME = "any-house-game"
"""What a rule or a note has for its `game` if it is for all of them."""

_day: ContextVar[date | None] = ContextVar("day_of_review", default=None)


@dataclass(frozen=True)
class Rule:
    """One rule of a pack: the game that it is for, its wording, and the test that it makes."""

    id: str
    game: str
    statement: Statement
    requirement: Requirement
    first_day: date | None = None
    last_day: date | None = None

    def is_in_force(self, day: date) -> bool:
        """Whether the rule holds on a day. Both of its own days count."""
        return (self.first_day or day) <= day <= (self.last_day or day)

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        """What the rule says of a table. None if it is about something that the table does not offer."""
        try:
            return self.requirement.evaluate(table)
        except NotInGameError as error:
            remedy = "The rule was written for the game as it is bundled. Check it by hand."
            return RuleResult(CheckStatus.NOT_CHECKED, None, f"this table's game has no {error}", remedy)


@dataclass(frozen=True)
class Note:
    """A duty that no config can show to be met. With no `game`, it is for all."""

    game: str | None
    statement: Statement


@dataclass(frozen=True)
class RulePack:
    """The rules and notes of one jurisdiction, or of a casino's own controls."""

    name: str
    rules: Sequence[Rule]
    notes: Sequence[Note]
    resolved: dict[str, Any]
    """The pack as it was written, for a manifest to hold."""
    source: Source
    is_bundled: bool
    revenue: RevenueRules

    def rules_for(self, table: TableUnderReview, in_force: bool = True) -> list[Rule]:
        """The rules for the table's game that are in force on the `day_of_review`, or else those that are not."""
        return [x for x in self.rules if is_for(x.game, table) and x.is_in_force(day_of_review()) == in_force]

    @property
    def has_dates(self) -> bool:
        """Whether some rule holds only from a day, or until one."""
        return any(rule.first_day or rule.last_day for rule in self.rules)


def reviewing_on(day: date | None) -> AbstractContextManager[None]:
    """Within this, the `day_of_review` is this one. None leaves it as it is."""
    return set_within(_day, day or _day.get())


def day_of_review() -> date:
    """The day whose rules a table is checked against: today, unless `reviewing_on` says otherwise."""
    return _day.get() or date.today()


def parse_day(text: str) -> date:
    """Read a date that is written with its year first."""
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"{quoted(text)} is no date; write it as 2026-03-15") from None


def is_for(game: str, table: TableUnderReview) -> bool:
    """Whether the `game` of a rule or a note is the table's."""
    return game == table.game_name or (game == ANY_HOUSE_GAME and table.is_banked)


def read_pack(
    root: Node, problems: Problems, table: TableUnderReview | None = None, is_bundled: bool = False
) -> RulePack:
    """Read a rule pack, or raise one InputError with every mistake, those already in `problems` among them.

    Given the `table` that is to be checked, a rule may name its own game and its own side bets. A bundled pack's rules
    are for the games as they are bundled, and those for other games than the table's are passed over, to save time.
    """
    if not isinstance(root.value, dict) or root.child("game"):
        advice = "'housesim init jurisdictions/massachusetts' writes one to start from"
        raise InputError(root.problem(f"is not a rule pack; {advice}"))
    keys = Keys(root, problems)
    keys.read_version(PACK_VERSION)
    name = keys.read("name", parse_passage, "Our internal controls")
    currency = keys.read("currency", parse_currency) or USD
    rules: dict[str, Rule] = {}

    def table_for(item: Keys) -> TableUnderReview | None:
        return table if not is_bundled or _is_for_any_house_game(item) else None

    def items(name: str) -> list[Keys]:
        games = [(each, each.node.child("game")) for each in _items(keys, name)]
        return [each for each, game in games if not (is_bundled and table and game) or is_for(str(game.value), table)]

    for item in items("rules"):
        if rule := _read_rule(item, currency, table_for(item)):
            if rule.id in rules:
                item.add_error(item.node.child("id") or item.node, f"{quoted(rule.id)} is used twice; rename one")
            rules[rule.id] = rule
    notes = [_read_note(item, table_for(item)) for item in items("notes")]
    section = keys.group("revenue")
    revenue = read_revenue_rules(section, currency) if section else RevenueRules(currency)
    keys.reject_unknown_keys()
    if not (problems.found or rules or notes or section or is_bundled):
        keys.add_error(root, "the pack has no rules; list them under 'rules:'")
    problems.raise_any()
    assert name is not None
    written = {node.key: node.as_written() for node in keys.children() if node is not root.child("version")}
    return RulePack(
        name, list(rules.values()), notes, {"version": PACK_VERSION, **written}, root.source, is_bundled, revenue
    )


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


def _read_rule(keys: Keys, currency: Currency, table: TableUnderReview | None) -> Rule | None:
    rule_id = keys.read("id", parse_passage, "rule-1")
    kind = keys.read("kind", lambda text: choose(text, KINDS), "least-payout")
    defaults = _table_at_defaults(keys, table.game_name if table else ANY_HOUSE_GAME, table)
    statement = read_statement(keys, needs_source=kind not in (Unknown, None))
    if kind is None or defaults is None:
        return None
    if not kind.applies_to(defaults):
        game = defaults.game_name
        keys.add_error(keys.node.child("kind") or keys.node, f"{game} has no such rule; change the kind or the game")
        return None
    requirement = kind(RuleContext(keys, defaults, currency))
    first, last = keys.read("from", parse_day), keys.read("until", parse_day)
    if first and last and first > last:
        keys.add_error(keys.node, "until is before from; correct one")
    keys.reject_unknown_keys()
    return Rule(rule_id, _game_of(keys, defaults), statement, requirement, first, last) if rule_id else None


def _read_note(keys: Keys, table: TableUnderReview | None) -> Note:
    defaults = _table_at_defaults(keys, None, table)
    note = Note(_game_of(keys, defaults) if defaults else None, read_statement(keys, needs_source=True))
    keys.reject_unknown_keys()
    return note


def _table_at_defaults(keys: Keys, example: str | None, table: TableUnderReview | None) -> TableUnderReview | None:
    node = keys.child("game", example)
    if node is None:
        return None
    is_for_any = _is_for_any_house_game(keys)
    if table and (table.is_banked if is_for_any else squash(str(node.value)) == squash(table.game_name)):
        config = table.bare_config
    else:
        # A rule for any house game that no table will be checked against is read as one for any of them.
        config = {"game": next(iter(BundledKind.GAMES.files())) if is_for_any else node.as_written()}
    loaded = as_config(keys, node, config)
    return TableUnderReview(loaded.game) if loaded else None


def _is_for_any_house_game(keys: Keys) -> bool:
    node = keys.node.child("game")
    return node is not None and squash(str(node.value)) == squash(ANY_HOUSE_GAME)


def _game_of(keys: Keys, defaults: TableUnderReview) -> str:
    return ANY_HOUSE_GAME if _is_for_any_house_game(keys) else defaults.game_name


@dataclass(frozen=True)
class Jurisdiction:
    """A place that a config or an argument names, with its rule pack. If it has none, `warning` says so."""

    name: str
    pack: RulePack | None
    written: str | Mapping[str, Any]
    """How a resolved config gives the place: by name, or with a user's own pack written in."""
    warning: Problem | None = None

    @property
    def sources(self) -> list[Source]:
        """The pack's file, if it came from one."""
        return [self.pack.source] if self.pack and self.pack.source.path else []


def jurisdiction_of(config: LoadedConfig, given: ConfigInput | None = None) -> Jurisdiction | None:
    """Find the jurisdiction that is `given`, or else the config's own. None if neither names one."""
    table = TableUnderReview(config.game)
    return _found(config.jurisdiction, table, is_in_config=True) if given is None else jurisdiction_named(given, table)


def jurisdiction_named(given: ConfigInput, table: TableUnderReview | None = None) -> Jurisdiction | None:
    """Find the jurisdiction that an argument names. Given a table, a bundled pack has only that table's rules."""
    node = from_python(os.fspath(given) if isinstance(given, os.PathLike) else given, Source("jurisdiction"))
    if node.value == "":
        raise InputError("jurisdiction: is empty; name one, or leave it out")
    return _found(node, table, is_in_config=False)


def _found(node: Node | None, table: TableUnderReview | None, is_in_config: bool) -> Jurisdiction | None:
    if node is None or (isinstance(node.value, str) and node.value.strip().lower() in NOTHING):
        return None
    if not isinstance(node.value, str):
        pack = read_pack(node, Problems(), table)
        return Jurisdiction(pack.name, pack, pack.resolved)

    name = " ".join(node.value.split())
    # A bare name is the bundled pack: the file of that name beside a config is most often the config itself.
    if bundled := bundled_jurisdiction(name, table):
        return bundled
    folder = node.source.path.parent if node.source.path else Path()
    folders = [] if node.source.is_stored else [folder, folder / BundledKind.JURISDICTIONS]
    if path := find_file(node.value, folders, node.source.path):
        pack = _read_file(path, table)
        return Jurisdiction(pack.name, pack, pack.resolved)
    warning = _missing_pack_problem(node, name, is_in_config)
    if not is_in_config or name.lower().endswith((".yaml", ".yml")):
        raise InputError(warning)
    return Jurisdiction(name, None, name, warning)


def bundled_jurisdiction(name: str, table: TableUnderReview | None = None) -> Jurisdiction | None:
    """The jurisdiction of the bundled rule pack called `name`, if there is one. Given a table, with only its rules."""
    if not (path := BundledKind.JURISDICTIONS.file_called(name)):
        return None
    pack = _read_file(path, table, is_bundled=True)
    return Jurisdiction(pack.name, pack, path.stem)


def _missing_pack_problem(node: Node, name: str, is_in_config: bool) -> Problem:
    message = f"jurisdiction: {BundledKind.JURISDICTIONS.not_found(name)}"
    return node.problem(message) if is_in_config else Problem(message)


def _read_file(path: Path, table: TableUnderReview | None, is_bundled: bool = False) -> RulePack:
    problems = Problems()
    text, source = read_text(path, label_of(path))
    return read_pack(parse_yaml(text, source, problems), problems, table, is_bundled)
