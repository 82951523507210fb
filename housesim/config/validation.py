"""Turns a tree into settings, and pydantic's errors into messages with a file, a line and a way to mend them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from housesim.config.fields import Section
from housesim.config.nodes import KeyPath, Node
from housesim.config.settings import GameSettings
from housesim.config.tree import ConfigTree
from housesim.core.money import USD, Currency, parse_currency
from housesim.core.words import closest, listed, quoted, squash

Settings = TypeVar("Settings", bound=GameSettings)

# Read and removed while the files are joined, but a slip for one of them should still be recognized.
_FILE_KEYS = ("version", "extends", "changes")


def validate(tree: ConfigTree, model: type[Settings]) -> Settings:
    """The settings that are sound, with defaults in place of the rest.

    Each mistake is noted in the tree and cut out of it. The game can then check what is left for mistakes
    that span several keys, and the user sees them all in one pass. Every field must have a default.
    """
    currency = currency_of(tree)
    while True:
        values = tree.root.plain()
        try:
            return model.model_validate(values, context=currency)
        except ValidationError as failure:
            errors = failure.errors()
        for error in errors:
            tree.add_error(error["loc"], _explain(error, tree, model))
        for error in errors:
            _cut_out(tree, error["loc"])
        if tree.root.plain() == values:
            tree.problems.raise_any()


def currency_of(tree: ConfigTree) -> Currency:
    """The config's currency, which is needed to read its amounts. USD if it is absent or wrong."""
    node = tree.root.child("currency")
    if node and isinstance(node.value, str):
        with suppress(ValueError):
            return parse_currency(node.value)
    return USD


def _cut_out(tree: ConfigTree, path: KeyPath) -> None:
    tree.mark_invalid(path)
    nodes = tree.root.along(path)
    if len(nodes) < 2:
        return
    parent, step = nodes[-2], path[len(nodes) - 2]
    if isinstance(parent.value, dict) and isinstance(step, str):
        del parent.value[step]
    else:
        # An item of a list is emptied, not removed, so that those after it keep their numbers.
        nodes[-1].value = {}


def _explain(error: ErrorDetails, tree: ConfigTree, model: type[Section]) -> str:
    path = error["loc"]
    nodes = tree.root.along(path)
    if error["type"] == "extra_forbidden":
        return _explain_unknown_key(nodes[-1], path[:-1], tree, model)
    key = next(node.key for node in reversed(nodes) if node.key)
    if error["type"] == "value_error":
        return f"{key}: {error['ctx']['error']}"
    if error["type"] == "tuple_type":
        return f"{key}: takes a list; start each item on a new line with '- '"
    if error["type"] == "dict_type":
        return f"{key}: takes names, each with its own keys; write 'NAME: {{key: value}}'"
    keys = listed(_section_at(model, path).model_fields, "or")
    return f"{key}: takes keys and values; write 'key: value' with {keys}"


def _explain_unknown_key(node: Node, parent: KeyPath, tree: ConfigTree, model: type[Section]) -> str:
    section = _section_at(model, parent)
    keys = [*section.model_fields, *(() if parent else _FILE_KEYS)]
    unknown = f"unknown key {quoted(node.key)}"
    if advice := section.advice.get(squash(node.key)):
        return f"{unknown}; {advice}"
    match = closest(node.key.partition(":")[0], keys)
    if match:
        tree.mark_invalid(() if match == "extends" else (*parent, match))
    if ":" in node.key:
        return f"{unknown}; put a space after the colon"
    here = tuple(step for step in parent if isinstance(step, str))
    # A line of another bet's paytable is not this one's line in the wrong place.
    homes = _sections_with_key(squash(node.key), model, ())
    places_found = [home for home in homes if not (here[:1] == home[:1] == ("paytables",) and len(here) == len(home))]
    if (
        places_found := [home for home in places_found if here and squash(home[0] if home else "") == here[0]]
        or places_found
    ):
        tree.mark_invalid(parent)
        places = [f"under {'.'.join(home)}" if home else "at the top level" for home in places_found]
        return f"{unknown} here; it belongs {listed(places, 'or')}"
    return f"{unknown}; did you mean {match}?" if match else f"{unknown}; the keys here are {listed(keys)}"


def _section_at(model: type[Section], path: KeyPath) -> type[Section]:
    for step in path:
        model = next((inner for name, inner in _inner_sections(model) if squash(name) == step), model)
    return model


def _sections_with_key(key: str, model: type[Section], path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if any(squash(name) == key for name in model.model_fields):
        yield path
        return
    for name, inner in _inner_sections(model):
        yield from _sections_with_key(key, inner, (*path, name))


def _inner_sections(model: type[Section]) -> Iterator[tuple[str, type[Section]]]:
    for name, field in model.model_fields.items():
        candidates: list[Any] = [field.annotation, *get_args(field.annotation)]
        candidates += [get_args(each)[1] for each in candidates if get_origin(each) is dict]
        yield from ((name, each) for each in candidates if isinstance(each, type) and issubclass(each, Section))
