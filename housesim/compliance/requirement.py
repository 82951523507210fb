"""The base of every kind of rule, the result that a rule gives, and helpers for reading one from a pack."""

import copy
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from housesim.compliance.table import TableUnderReview
from housesim.compliance.worst_case import Case
from housesim.config.keys import Keys
from housesim.config.nodes import Node
from housesim.core.errors import InputError
from housesim.core.money import Currency
from housesim.core.words import choose, quoted, squash
from housesim.games import LoadedConfig, load_config


class CheckStatus(StrEnum):
    """Whether a table meets a rule. A rule that could not be checked is never a pass."""

    PASS = "pass"
    FAIL = "fail"
    NOT_CHECKED = "not_checked"


WORST_FIRST = (CheckStatus.FAIL, CheckStatus.NOT_CHECKED, CheckStatus.PASS)


@dataclass(frozen=True)
class RuleResult:
    """What one rule says of one table: what it requires, what was found, and how to comply."""

    status: CheckStatus
    expected: str | None
    actual: str
    remedy: str | None = None
    """The smallest change that would pass or, where nothing could be checked, what is missing."""
    remedy_keys: Mapping[str, Any] = field(default_factory=dict)
    """That change as values by dotted key, where there is one that can be written down."""
    case: Case | None = field(default=None, compare=False)
    """The bets and the seats that decide a rule on a wager."""
    found_in_words: str | None = field(default=None, compare=False)
    """What a page says in place of `actual`."""
    setting: "SettingValues | None" = field(default=None, compare=False)


class SettingValues(NamedTuple):
    """A key of the config, with the table that was checked and tables that have the values which a rule allows."""

    key: str
    found: TableUnderReview
    allowed: Sequence[TableUnderReview] = ()
    least: TableUnderReview | None = None
    most: TableUnderReview | None = None


@dataclass(frozen=True)
class RuleContext:
    """What a rule is read from: its keys in the pack, its game with default settings, and the pack's currency."""

    keys: Keys
    defaults: TableUnderReview
    currency: Currency

    def paytable_name(self, is_required: bool = True) -> str | None:
        """Read the rule's `wager`, which names a paytable."""
        names = {name: name for name in self.defaults.paytable_spots}
        example = next(iter(names), None) if is_required else None
        return self.keys.read("wager", lambda text: choose(text, names), example) if names else None


class Requirement(ABC):
    """The test that one kind of rule makes of a table. It reads its own keys from the pack when it is made.

    One that noted a mistake in its keys is never evaluated.
    """

    @classmethod
    def applies_to(cls, table: TableUnderReview) -> bool:
        """Whether this kind of rule makes sense for the table's game."""
        return table.is_banked

    @abstractmethod
    def __init__(self, context: RuleContext) -> None: ...

    @property
    @abstractmethod
    def covers(self) -> Collection[str]:
        """The dotted config keys that this rule examines."""

    @abstractmethod
    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        """Check a table against the rule. Gives None if the rule is about something that the table does not offer."""


def in_words(key: str) -> str:
    """A key with spaces for its underscores."""
    return key.replace("_", " ")


_LONGEST_PASSAGE = 500
# The least that makes a group of keys valid, so that one more of its keys can be read beside them.
_PLACEHOLDERS = {
    "rake.percent": "1%",
    "jackpot.drop": "1",
    "rules.progressive.bet": "10000",
    "rules.progressive.seed": "1",
    "rules.progressive.contribution": "0%",
}


def as_config(keys: Keys, node: Node, config: Mapping[str, Any]) -> LoadedConfig | None:
    """Have the game read part of a rule as a config, so that both accept the same spellings."""
    try:
        return load_config(config, rules_only=True)
    except InputError as error:
        for problem in error.problems:
            at_fault = (
                child
                for child in Keys(node, keys.problems).children()
                if problem.message.startswith((f"{child.key}:", f"unknown key {quoted(child.key)}"))
            )
            keys.problems.add(next(at_fault, node).problem(problem.message))
        return None


def parse_passage(text: str) -> str:
    """Read a rule pack's prose, such as a citation, as one line of printable text."""
    words = " ".join(text.split())
    has_controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in words)
    if not words or len(words) > _LONGEST_PASSAGE or has_controls:
        raise ValueError(f"{quoted(words)} cannot be shown; write plain text of up to {_LONGEST_PASSAGE} characters")
    return words


def config_of(bare: Mapping[str, Any], dotted_key: str, value: object) -> dict[str, Any]:
    """The smallest config that a game accepts with this one value in it, starting from a table's `bare_config`."""
    steps = dotted_key.split(".")
    # A paytable needs whatever rules are named after it.
    within = ["rules", *steps[1:2]] if steps[0] == "paytables" else steps[:-1]
    needed = {key: each for key, each in _PLACEHOLDERS.items() if key.split(".")[:-1] == within[: key.count(".")]}
    config = copy.deepcopy(dict(bare))
    for key, each in {**({} if "rules" in bare else needed), dotted_key: value}.items():
        *groups, last = key.split(".")
        here = config
        for group in groups:
            here[group] = here[group] if isinstance(here.get(group), dict) else {}
            here = here[group]
        here[last] = each
    return config


def optional_group(dotted_key: str) -> str | None:
    """The group that holds this key, if it is one that a table may do without."""
    groups = (key.rpartition(".")[0] for key in _PLACEHOLDERS)
    return next((group for group in groups if dotted_key.startswith(f"{group}.")), None)


def spelled_as_in(config: Mapping[str, Any], dotted_key: str) -> str:
    """`dotted_key` in the spelling of a resolved config, as far as the config has it."""
    steps, here = dotted_key.split("."), config
    with suppress(StopIteration, TypeError):
        for depth, step in enumerate(steps):
            steps[depth] = next(key for key in here if squash(key) == squash(step))
            here = here[steps[depth]]
    return ".".join(steps)
