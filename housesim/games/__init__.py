"""One folder for each game. A folder whose `__init__` has `open_table(tree)` is a game; nothing lists them."""

import importlib
import pkgutil
from dataclasses import dataclass

from housesim.banked.table import AnyTable
from housesim.config.nodes import Source
from housesim.config.tree import ConfigInput, ConfigTree
from housesim.core.errors import InputError, in_file_order
from housesim.core.words import choose, closest, listed


@dataclass(frozen=True)
class LoadedConfig:
    table: AnyTable
    short_name: str
    sources: tuple[Source, ...]
    warnings: tuple[str, ...]


def game_modules() -> dict[str, str]:
    return {found.name.replace("_", "-"): f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)}


def load_config(given: ConfigInput) -> LoadedConfig:
    """Read a config, or raise one InputError with every mistake in it."""
    tree = ConfigTree(given)
    module = _game_module(tree)
    if module is None:
        raise InputError(*in_file_order(tree.problems.found))
    table: AnyTable = importlib.import_module(module).open_table(tree)
    return LoadedConfig(table, tree.name, tuple(tree.sources), tuple(map(str, tree.warnings)))


def _game_module(tree: ConfigTree) -> str | None:
    """The config's game or, after a slip, the game that was meant, so that the rest can still be checked."""
    modules = game_modules()
    node = tree.root.child("game")
    if node is None or not isinstance(node.value, str):
        if node or tree.is_sound("game"):
            tree.complain(("game",), f"the game is not named; add 'game: NAME' with {listed(modules, 'or')}")
        return next(iter(modules.values())) if len(modules) == 1 and not node and tree.root.child("seats") else None
    try:
        return choose(node.value, modules)
    except ValueError as error:
        tree.complain(("game",), f"game: {error}")
        return modules.get(closest(node.value, modules) or "")
