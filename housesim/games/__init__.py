"""Opens the game that a config names. The folders here hold only what a definition cannot say."""

import copy
import importlib
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from housesim.banked.config_reader import open_table
from housesim.banked.definition import Definition
from housesim.banked.definition_reader import read_definition
from housesim.banked.drawing import DrawingRules
from housesim.banked.game import HouseGame
from housesim.banked.table import HouseTable
from housesim.config.changes import Change, read_changes
from housesim.config.lookup import BundledKind, label_of
from housesim.config.nodes import Node, Source, from_python
from housesim.config.tree import ConfigInput, ConfigTree
from housesim.config.validation import currency_of
from housesim.config.yaml_tree import parse_yaml, read_text
from housesim.core.errors import InputError, Problem, Problems, in_file_order
from housesim.core.money import USD, Currency
from housesim.core.words import listed, quoted, squash, suggestion
from housesim.game_interface import Game
from housesim.games.baccarat.rules import BaccaratRules
from housesim.games.baccarat.table import BaccaratTable
from housesim.games.blackjack.rules import BlackjackRules
from housesim.games.blackjack.table import BlackjackTable
from housesim.games.three_card_poker.table import ThreeCardTable, is_three_against_three

Opener = Callable[[ConfigTree], Game]

_DRAWING_RULES: dict[str, DrawingRules] = {"baccarat": BaccaratRules(), "blackjack": BlackjackRules()}
_SHOE_TABLES: dict[type[DrawingRules], type[HouseTable]] = {
    BaccaratRules: BaccaratTable,
    BlackjackRules: BlackjackTable,
}
_stored_definitions: ContextVar[Mapping[str, Any] | None] = ContextVar("stored_definitions", default=None)


@dataclass(frozen=True)
class LoadedConfig:
    """A config that has been read: its game, the files that it came from, its warnings and its dated changes."""

    game: Game
    short_name: str
    sources: tuple[Source, ...]
    warnings: tuple[Problem, ...]
    changes: tuple[Change, ...]
    changed: Callable[[Sequence[Change]], Game]
    """The game under some of its changes."""
    jurisdiction: Node | None
    """As it was written: a name, a path, or a rule pack in place."""

    def resolved(self) -> dict[str, Any]:
        """The whole config as plain data, with nothing left to `extends` or to defaults."""
        changes = {"changes": [change.resolved() for change in self.changes]} if self.changes else {}
        return self.game.settings.resolved() | changes


def load_config(given: ConfigInput, rules_only: bool = False) -> LoadedConfig:
    """Read a config, or raise one InputError with every mistake in it. With `rules_only` it needs no seats."""
    tree = ConfigTree(given, rules_only)
    changes = tuple(read_changes(tree.changes, tree.problems))
    jurisdiction = _set_aside_rule_pack(tree)
    if (open_game := _opener_for(tree)) is None:
        # The rest is checked as the game that it fits best.
        fewest = min((_problems_as(each, tree) for each in _openers().values()), key=len)
        raise InputError(*in_file_order(fewest))
    untouched = copy.deepcopy(tree) if changes else tree

    def changed(some: Sequence[Change]) -> Game:
        changed_tree = untouched.with_changes([change.keys for change in some])
        changed_game = open_game(changed_tree)
        tree.warnings += changed_tree.warnings
        return changed_game

    problems = Problems()
    game = problems.attempt(partial(open_game, tree))
    for change in changes if rules_only else ():
        problems.attempt(partial(changed, [change]))
    problems.raise_any()
    assert game is not None
    game.settings.warn_of_an_unused_length(tree)
    if tree.changes and changes and not rules_only:
        tree.warnings.append(tree.changes.problem("changes: only an audit applies them, so these are the first rules"))
    warnings = tuple(dict.fromkeys(tree.warnings))
    return LoadedConfig(game, tree.name, tuple(tree.sources), warnings, changes, changed, jurisdiction)


def _modules() -> dict[str, str]:
    return {found.name.replace("_", "-"): f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)}


def card_samplers() -> dict[str, Callable[[int, int], Any]]:
    """A game that has a `sample` module gives, for a seed, the first cards of so many deals."""
    samples = {game: f"{module}.sample" for game, module in _modules().items()}
    return {game: importlib.import_module(name).dealt_cards for game, name in samples.items() if find_spec(name)}


def _set_aside_rule_pack(tree: ConfigTree) -> Node | None:
    """A game knows only the name of a pack that is written in place."""
    node = tree.root.child("jurisdiction")
    written = copy.copy(node)
    if node and isinstance(node.value, dict):
        name = node.child("name")
        node.value = name.value if name else ""
    return written


@contextmanager
def using_stored_definitions(definitions: Mapping[str, Any]) -> Iterator[None]:
    """Within this, each bundled game that `definitions` names is played as a stored report defines it."""
    token = _stored_definitions.set(definitions)
    try:
        yield
    finally:
        _stored_definitions.reset(token)


def bundled_definition(name: str, currency: Currency = USD) -> Definition:
    """The definition of a house game that comes with housesim."""
    if name in (stored := _stored_definitions.get() or {}):
        root = from_python(stored[name], Source("definitions", is_stored=True))
        return read_definition(root, currency, _DRAWING_RULES, is_custom=False)
    return _bundled_definition(BundledKind.GAMES.files()[name], currency)


@cache
def _bundled_definition(path: Path, currency: Currency) -> Definition:
    return read_definition(
        parse_yaml(*read_text(path, label_of(path)), Problems()), currency, _DRAWING_RULES, is_custom=False
    )


def _openers() -> dict[str, Opener]:
    """By the name of each bundled game. A house game is a definition, and any other is a folder with `open_game`."""
    coded = {name: partial(_open_coded_game, module) for name, module in _modules().items()}
    defined = {name: partial(_open_bundled_game, name) for name in BundledKind.GAMES.files()}
    return dict(sorted((coded | defined).items()))


def _open_coded_game(module: str, tree: ConfigTree) -> Game:
    game: Game = importlib.import_module(module).open_game(tree)
    return game


def _open_bundled_game(name: str, tree: ConfigTree) -> Game:
    return _open_house_game(bundled_definition(name, currency_of(tree)), tree)


def _open_house_game(definition: Definition, tree: ConfigTree) -> Game:
    if definition.drawing:
        return HouseGame(open_table(tree, definition, _SHOE_TABLES[type(definition.drawing)]))
    return HouseGame(open_table(tree, definition, ThreeCardTable if is_three_against_three(definition) else HouseTable))


def _opener_for(tree: ConfigTree) -> Opener | None:
    """For the game that the config names, gives the path of, or defines in place. None if it has none of those."""
    node, openers = tree.root.child("game"), _openers()
    root = copy.copy(node) if node and isinstance(node.value, dict) else None
    if node and isinstance(node.value, str):
        if name := next((each for each in openers if squash(each) == squash(node.value)), None):
            return openers[name]
        root = tree.read_definition(node)
    if node and root:
        definition = tree.problems.attempt(
            partial(read_definition, replace(root, key=""), currency_of(tree), _DRAWING_RULES)
        )
        tree.problems.raise_any()
        assert definition is not None
        node.value = definition.key
        return partial(_open_house_game, definition)
    if node and isinstance(node.value, str):
        is_path = node.value.lower().endswith((".yaml", ".yml"))
        advice = "check the path, which starts at the config's folder" if is_path else suggestion(node.value, openers)
        tree.add_error(("game",), f"game: {quoted(node.value)} is neither a bundled game nor a file; {advice}")
        node.value = ""
    elif tree.is_valid("game"):
        tree.add_error(("game",), f"the game is not named; add 'game: NAME' with {listed(openers, 'or')}")
        if node:
            node.value = ""
    return None


def _problems_as(open_game: Opener, tree: ConfigTree) -> list[Problem]:
    trial = copy.deepcopy(tree)
    with suppress(InputError):
        open_game(trial)
    return trial.problems.found
