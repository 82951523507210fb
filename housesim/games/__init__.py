"""One folder for each game. A folder whose `__init__` has `open_game(tree)` is a game; nothing lists them."""

import copy
import importlib
import pkgutil
from contextlib import suppress
from dataclasses import dataclass

from housesim.config.nodes import Source
from housesim.config.tree import ConfigInput, ConfigTree
from housesim.contract import Game
from housesim.core.errors import InputError, Problem, in_file_order
from housesim.core.words import choose, listed


@dataclass(frozen=True)
class LoadedConfig:
    game: Game
    short_name: str
    sources: tuple[Source, ...]
    warnings: tuple[Problem, ...]


def load_config(given: ConfigInput) -> LoadedConfig:
    """Read a config, or raise one InputError with every mistake in it."""
    tree = ConfigTree(given)
    modules = {found.name.replace("_", "-"): f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)}
    module = _named_module(tree, modules)
    if module is None:
        # The rest is checked as the game that it fits best.
        fewest = min((_problems_as(each, tree) for each in modules.values()), key=len)
        raise InputError(*in_file_order(fewest))
    game: Game = importlib.import_module(module).open_game(tree)
    return LoadedConfig(game, tree.name, tuple(tree.sources), tuple(tree.warnings))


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
