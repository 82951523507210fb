"""Rules on any one key of a config: a value that is required, or a limit that the pack does not know."""

from collections.abc import Collection

from housesim.compliance.requirement import (
    CheckStatus,
    Requirement,
    RuleContext,
    RuleResult,
    as_config,
    config_of,
    optional_group,
    parse_passage,
    spelled_as_in,
)
from housesim.compliance.table import NotInGameError, TableUnderReview
from housesim.config.nodes import Node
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
)


def value_in_words(value: object) -> str:
    """A config's value as YAML writes it."""
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


class RequiredSetting(Requirement):
    """The `setting` rule: one key of the config must have one of the given values."""

    @classmethod
    def applies_to(cls, table: TableUnderReview) -> bool:
        return True

    def __init__(self, context: RuleContext) -> None:
        keys = context.keys
        self._wager = context.paytable_name(example=None)
        self._currency = context.currency
        self._needs_fractions = bool(keys.flag("only_with_fractional_odds"))
        self._key = keys.read("setting", _parse_key, "rules.ties") or ""
        node = keys.child("must_be", "push")
        nodes = [] if node is None or not self._key else node.value if isinstance(node.value, list) else [node]
        self._allowed = [self._resolve(context, each) for each in nodes]
        self._only_if = self._read_condition(context)
        self._has_default = context.defaults.value(self._key) is not None

    def _read_condition(self, context: RuleContext) -> dict[str, str]:
        group, values = context.keys.group("only_if"), {}
        for node in group.children() if group else ():
            game = context.defaults.bare_config | {"currency": self._currency.code}
            if loaded := as_config(context.keys, node, game | config_of(node.key, node.as_written())):
                table = TableUnderReview(loaded.game)
                key = spelled_as_in(table.config, node.key)
                values[key] = value_in_words(table.value(key))
        return values

    def _resolve(self, context: RuleContext, node: Node) -> str:
        if not isinstance(node.value, str):
            context.keys.add_error(node, "takes a value or a list of values; name the whole key under setting")
            return ""
        game = context.defaults.bare_config | {"currency": self._currency.code}
        if (loaded := as_config(context.keys, node, game | config_of(self._key, node.value))) is None:
            return ""
        table = TableUnderReview(loaded.game)
        self._key = spelled_as_in(table.config, self._key)
        if isinstance(value := table.value(self._key), dict):
            context.keys.add_error(node, f"{self._key} is a group of keys; name one of them under setting")
        return value_in_words(value)

    @property
    def covers(self) -> Collection[str]:
        return [self._key, *self._only_if]

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        group = optional_group(self._key)
        if (self._wager and not table.offers(self._wager)) or (group and not table.value(group)):
            return None
        if any(value_in_words(table.value(key)) != value for key, value in self._only_if.items()):
            return None
        if self._needs_fractions and not (table.is_banked and table.has_fractional_odds):
            return None
        value = table.value(self._key)
        if value is None and self._has_default and table.is_banked:
            raise NotInGameError(self._key)
        found = _found(table, self._key) if isinstance(value, dict) else value_in_words(value)
        expected = listed(self._allowed, "or")
        if found in self._allowed:
            return RuleResult(CheckStatus.PASS, expected, found)
        wanted = self._allowed[0]
        return RuleResult(CheckStatus.FAIL, expected, found, f"Set {self._key} to {wanted}.", {self._key: wanted})


def _parse_key(text: str) -> str:
    key = parse_passage(text)
    if key.partition(".")[0].lower() in _NOT_RULES or not all(key.split(".")) or key.count(".") > 4:
        raise ValueError("names no rule of a table; write a key of its config with dots, such as rules.ties")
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
        return not_known(table, self._topic)


def not_known(table: TableUnderReview, key: str | None) -> RuleResult:
    """The "not checked" result for a config key on which the pack has no rule."""
    return RuleResult(
        CheckStatus.NOT_CHECKED, None, _found(table, key) if key else "not examined", "Ask the regulator."
    )


def _found(table: TableUnderReview, key: str) -> str:
    if key.startswith("paytables."):
        return table.paytable_in_words(key.split(".")[1])
    if key.partition(".")[0] in ("game", "side_bets"):
        return "written by the user"
    return table.charges.get(key) or value_in_words(table.value(key))
