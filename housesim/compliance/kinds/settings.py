"""Rules on any one key of a config: its value, its minimum or maximum, or a limit that the pack does not know."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from housesim.banked.rules import Meter
from housesim.compliance.meter_keys import MeterKey, game_with_a_meter, meter_key
from housesim.compliance.requirement import (
    WORST_FIRST,
    CheckStatus,
    Requirement,
    RuleContext,
    RuleResult,
    SettingValues,
    as_config,
    config_of,
    optional_group,
    parse_passage,
    spelled_as_in,
)
from housesim.compliance.table import CAP_KEY, PROGRESSIVE_KEY, NotInGameError, TableUnderReview
from housesim.config.nodes import Node
from housesim.core.numbers import parse_number
from housesim.core.odds import parse_odds
from housesim.core.words import choose, listed

_NOT_RULES = (
    "version",
    "extends",
    "changes",
    "seats",
    "game",
    "side_bets",
    "examples",
    "name",
    "jurisdiction",
    "simulation",
    "audit",
    "identification",
)
_MONEY = "money"
ASK_THE_REGULATOR = "Ask the regulator."


def value_in_words(value: object) -> str:
    """A config's value as YAML writes it."""
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


class RequiredSetting(Requirement):
    """The `setting` rule: one key of the config must have one of the given values, or lie within a range."""

    @classmethod
    def applies_to(cls, table: TableUnderReview) -> bool:
        return True

    def __init__(self, context: RuleContext) -> None:
        keys = context.keys
        self._wager = context.paytable_name(is_required=False)
        self._currency = context.currency
        self._needs_fractions = bool(keys.flag("only_with_fractional_odds"))
        self._key = keys.read("setting", _parse_key, "a dotted key of the config") or ""
        self._of_meter = meter_key(self._key)
        ends = [keys.child(end) for end in ("min", "max")]
        node = keys.child("must_be", None if any(ends) else "the value, or else min or max")
        nodes = [] if node is None or not self._key else node.value if isinstance(node.value, list) else [node]
        self._allowed = list(filter(None, (self._resolve(context, each) for each in nodes)))
        self._least, self._most = (self._read_end(context, each) if each and self._key else None for each in ends)
        if node and any(ends):
            keys.add_error(node, "goes with neither min nor max; keep the values, or the range")
        if self._least and self._most and self._number(self._least) > self._number(self._most):
            keys.add_error(keys.node, "min is above max; swap or correct them")
        self._only_if = self._read_condition(context)
        self._has_default = context.defaults.value(self._key) is not None

    def _read_condition(self, context: RuleContext) -> dict[str, TableUnderReview]:
        """Each key under `only_if`, with a table that has its value."""
        group, tables = context.keys.group("only_if"), {}
        for node in group.children() if group else ():
            if table := _table_with(context, node, node.key):
                tables[spelled_as_in(table.config, node.key)] = table
        return tables

    def _read_end(self, context: RuleContext, node: Node) -> TableUnderReview | None:
        if (table := self._resolve(context, node)) and _as_number(table.value(self._key), table) is None:
            context.keys.add_error(node, f"{self._key} is no number here; name its values under must_be")
            return None
        return table

    def _number(self, table: TableUnderReview) -> Fraction:
        return (_as_number(table.value(self._key), table) or ("", Fraction()))[1]

    def _resolve(self, context: RuleContext, node: Node) -> TableUnderReview | None:
        """A table that has one of the rule's values."""
        if not isinstance(node.value, str):
            context.keys.add_error(node, "takes a value or a list of values; name the whole key under setting")
            return None
        if (table := _table_with(context, node, self._key)) is None:
            return None
        self._key = self._of_meter.plain if self._of_meter else spelled_as_in(table.config, self._key)
        if isinstance(table.value(self._key), dict):
            context.keys.add_error(node, f"{self._key} is a group of keys; name one of them under setting")
        return table

    @property
    def covers(self) -> Collection[str]:
        # A condition says where the rule applies, and not that its own value is allowed.
        named = self._of_meter if self._of_meter and self._of_meter.name else None
        return [f"{Meter(named.name).key}.{named.term}" if named else self._key]

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        group = optional_group(self._key)
        if (self._wager and not table.offers(self._wager)) or (group and not table.value(group)):
            return None
        conditions = {key: _is_met(key, wanted, table) for key, wanted in self._only_if.items()}
        if False in conditions.values() or _is_of_a_bet_not_offered(self._key, table):
            return None
        if self._needs_fractions and not (table.is_banked and table.has_fractional_odds):
            return None
        if table.value(self._key) is None and self._has_default and table.is_banked and not self._of_meter:
            raise NotInGameError(self._key)
        result = self._compare_meters(table, self._of_meter) if self._of_meter else self._compare(table)
        if result and (unclear := [key for key, is_met in conditions.items() if is_met is None]):
            cause = f"the rule is in {self._currency.code}" if table.currency != self._currency else "the meters differ"
            remedy = f"Whether the rule applies turns on {listed(unclear)}, and {cause}. Check it by hand."
            return replace(result, status=CheckStatus.NOT_CHECKED, remedy=remedy, remedy_keys={})
        return result

    def _compare_meters(self, table: TableUnderReview, key: MeterKey) -> RuleResult | None:
        """A share of the bet may be meant for each meter or for all together, so a verdict must hold both ways."""
        results = {
            meter: self._compare(alone, f"{meter.key}.{key.term}") for meter, alone in key.by_meter(table).items()
        }
        worst = min(results.values(), key=lambda each: WORST_FIRST.index(each.status), default=None)
        if worst is None or len(results) == 1:
            return worst
        found = ", ".join(f"{each.actual} for {meter.in_words}" for meter, each in results.items())
        together = self._compare(total) if (total := key.total(table)) else None
        worst = replace(worst, actual=found + (f"; {together.actual} in all" if together else ""), setting=None)
        if together and together.status is not worst.status:
            remedy = "The rule does not say whether it is for each meter or for all together. Write one for each meter."
            return replace(worst, status=CheckStatus.NOT_CHECKED, remedy=remedy, remedy_keys={})
        failed = [each for each in results.values() if each.status is CheckStatus.FAIL]
        remedy = " ".join(each.remedy or "" for each in failed)
        keys = {name: value for each in failed for name, value in each.remedy_keys.items()}
        return replace(worst, remedy=remedy, remedy_keys=keys) if failed else worst

    def _compare(self, table: TableUnderReview, key_to_change: str | None = None) -> RuleResult:
        value, key = table.value(self._key), key_to_change or self._key
        found = _found(table, self._key) if isinstance(value, dict) else value_in_words(value)
        allowed, least, most = (
            [value_in_words(each.value(self._key)) for each in tables if each]
            for tables in (self._allowed, [self._least], [self._most])
        )
        bounds = [f"{words} {end[0]}" for words, end in (("at least", least), ("at most", most)) if end]
        result = partial(
            RuleResult,
            expected=listed(allowed, "or") or listed(bounds),
            actual=found,
            setting=SettingValues(self._key, table, self._allowed, self._least, self._most),
        )
        stated = filter(None, (*self._allowed, self._least, self._most))
        if table.currency != self._currency and any(is_money(self._key, each) for each in stated):
            return result(CheckStatus.NOT_CHECKED, remedy=f"The rule is in {self._currency.code}.")
        if self._allowed:
            wanted = None if found in allowed else allowed[0]
        elif value is None and self._key == CAP_KEY:
            # No cap is higher than any.
            wanted = next(iter(most), None)
        elif not self._is_comparable(table):
            return result(CheckStatus.NOT_CHECKED, remedy=f"Set {self._key} to a value of the kind that the rule has.")
        elif self._least and self._number(table) < self._number(self._least):
            wanted = least[0]
        else:
            wanted = most[0] if self._most and self._number(table) > self._number(self._most) else None
        if wanted is None:
            return result(CheckStatus.PASS)
        return result(CheckStatus.FAIL, remedy=f"Set {key} to {wanted}.", remedy_keys={key: wanted})

    def _is_comparable(self, table: TableUnderReview) -> bool:
        """Odds cannot be held against an amount, nor a key that is not set against anything."""
        numbers = [_as_number(each.value(self._key), each) for each in (table, self._least, self._most) if each]
        return all(numbers) and len({each[0] for each in numbers if each}) == 1


def _table_with(context: RuleContext, node: Node, key: str) -> TableUnderReview | None:
    """A table that has a node's value at a key, so that a rule reads it just as a config does."""
    of_meter = meter_key(key)
    is_of_any_progressive = of_meter or key in (f"{PROGRESSIVE_KEY}.bet", f"{PROGRESSIVE_KEY}.tables")
    game = game_with_a_meter() if is_of_any_progressive else context.defaults.bare_config
    config = config_of(
        game | {"currency": context.currency.code}, of_meter.plain if of_meter else key, node.as_written()
    )
    loaded = as_config(context.keys, node, config)
    return TableUnderReview(loaded.game) if loaded else None


def _is_met(key: str, wanted: TableUnderReview, table: TableUnderReview) -> bool | None:
    """Whether a table has the value of a key that another has. None if their currencies, or its meters, differ."""
    of_meter = meter_key(key)
    key, tables = (of_meter.plain, list(of_meter.by_meter(table).values())) if of_meter else (key, [table])
    if table.currency != wanted.currency and is_money(key, wanted) and any(is_money(key, each) for each in tables):
        return None
    matches = {value_in_words(each.value(key)) == value_in_words(wanted.value(key)) for each in tables}
    return None if len(matches) > 1 else True in matches


def _is_of_a_bet_not_offered(key: str, table: TableUnderReview) -> bool:
    """Whether a key is a limit or a pay of a side bet that the table does not offer."""
    absent = [bet for bet in table.house_table.rules.side_bets if not bet.is_offered] if table.is_banked else []
    return any(key.startswith((f"rules.limits.{bet.name}.", f"paytables.{bet.paytable}.")) for bet in absent)


def is_money(key: str, table: TableUnderReview) -> bool:
    """Whether a table's value of a key is an amount of money."""
    number = _as_number(table.value(key), table)
    return number is not None and number[0] == _MONEY and not key.endswith("dealer_qualifies")


def _as_number(value: object, table: TableUnderReview) -> tuple[str, Fraction] | None:
    """A resolved config's value as its kind and its size. None if it is no number."""
    if isinstance(value, bool) or not isinstance(value, int | str):
        return None
    if isinstance(value, int):
        return "count", Fraction(value)
    with suppress(ValueError):
        if value.endswith("%"):
            return "rate", parse_number(value[:-1], "")
        return ("odds", parse_odds(value)) if " to " in value else (_MONEY, Fraction(table.currency.parse(value)))
    return None


def _parse_key(text: str) -> str:
    key = parse_passage(text)
    if key.partition(".")[0].lower() in _NOT_RULES or not all(key.split(".")) or key.count(".") > 4:
        raise ValueError("names no rule of a table; write a key of its config with dots, such as rules.payout_cap")
    return key


class Unknown(Requirement):
    """The `unknown` rule: the place has a limit that the pack does not know, so the result is "not checked"."""

    @classmethod
    def applies_to(cls, table: TableUnderReview) -> bool:
        return True

    def __init__(self, context: RuleContext) -> None:
        topics = [f"paytables.{name}" for name in context.defaults.paytable_spots] or list(context.defaults.charges)
        choices = {topic.rpartition(".")[2]: topic for topic in topics}
        self._topic = context.keys.read("about", lambda text: choose(text, choices))

    @property
    def covers(self) -> Collection[str]:
        return [self._topic] if self._topic else []

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        group, _, paytable = (self._topic or "").partition(".")
        if paytable and not table.offers_paytable(paytable):
            return None
        if group in ("jackpot", "tournament") and table.value(group) is None:
            return None
        if group == "rake" and table.value("tournament"):
            return None
        return not_known(table, self._topic)


def not_known(table: TableUnderReview, key: str | None, advice: str = ASK_THE_REGULATOR) -> RuleResult:
    """The "not checked" result for a config key on which the pack has no rule."""
    setting = SettingValues(key, table) if key and key.startswith("rules.") else None
    return RuleResult(
        CheckStatus.NOT_CHECKED, None, _found(table, key) if key else "not examined", advice, setting=setting
    )


def _found(table: TableUnderReview, key: str) -> str:
    if key.startswith("paytables."):
        return table.paytable_in_words(key.split(".")[1])
    if key.partition(".")[0] in ("game", "side_bets"):
        return "written by the user"
    return table.charges.get(key) or value_in_words(table.value(key))
