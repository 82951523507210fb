"""One folder for each game. A folder whose `__init__` has `open_game(tree)` is a game; nothing lists them."""

import copy
import importlib
import pkgutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

from housesim.config.changes import Change, read_changes
from housesim.config.nodes import Node, Source
from housesim.config.tree import ConfigInput, ConfigTree
from housesim.contract import Game
from housesim.core.errors import InputError, Problem, Problems, in_file_order
from housesim.core.words import choose, listed


@dataclass(frozen=True)
class LoadedConfig:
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
        changes = {"changes": [change.resolved() for change in self.changes]} if self.changes else {}
        return self.game.settings.resolved() | changes


def load_config(given: ConfigInput, rules_only: bool = False) -> LoadedConfig:
    """Read a config, or raise one InputError with every mistake in it. With `rules_only` it needs no seats."""
    tree = ConfigTree(given, rules_only)
    changes = tuple(read_changes(tree.changes, tree.problems))
    jurisdiction = _set_aside_rule_pack(tree)
    modules = _modules()
    module = _named_module(tree, modules)
    if module is None:
        # The rest is checked as the game that it fits best.
        fewest = min((_problems_as(each, tree) for each in modules.values()), key=len)
        raise InputError(*in_file_order(fewest))
    open_game: Callable[[ConfigTree], Game] = importlib.import_module(module).open_game
    untouched = copy.deepcopy(tree) if changes else tree

    def changed(some: Sequence[Change]) -> Game:
        changed_tree = untouched.laid_under([change.keys for change in some])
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


def _named_module(tree: ConfigTree, modules: dict[str, str]) -> str | None:
    node = tree.root.child("game")
    if node and isinstance(node.value, str):
        try:
            return choose(node.value, modules)
        except ValueError as error:
            tree.complain(("game",), f"game: {error}")
    elif node or tree.is_sound("game"):
        tree.complain(("game",), f"the game is not named; add 'game: NAME' with {listed(modules, 'or')}")
    if node:
        node.value = ""
    return None


def _problems_as(module: str, tree: ConfigTree) -> list[Problem]:
    trial = copy.deepcopy(tree)
    with suppress(InputError):
        importlib.import_module(module).open_game(trial)
    return trial.problems.found
