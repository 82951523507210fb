"""Changes one key in the text of a YAML file, and leaves its comments and its layout as they were."""

import copy
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar

import yaml

from housesim.config.nodes import KeyPath, Source
from housesim.config.yaml_tree import parse_yaml
from housesim.core.errors import InputError, Problems
from housesim.core.words import squash

_WIDTH = 1000
_LONGEST_LINE = 60


class _Dumper(yaml.SafeDumper):
    """Every value is text, so `100` and `true` need no quotes."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def to_yaml(value: Any, on_one_line: bool | None = None) -> str:
    """Mappings, lists and text as YAML. By default only the innermost mappings and lists are on one line."""
    options: Any = {"sort_keys": False, "allow_unicode": True, "width": _WIDTH, "default_flow_style": on_one_line}
    text: str = yaml.dump(value, Dumper=_Dumper, **options)
    return text.removesuffix("...\n").rstrip("\n")


def values_of(text: str, source: Source) -> Any:
    """What a YAML text holds, as mappings, lists and text. Raises InputError if it is not sound."""
    problems = Problems()
    values = parse_yaml(text, source, problems).as_written()
    problems.raise_any()
    return values


def value_at(values: Any, path: KeyPath) -> Any:
    """The value at `path`, with its keys in any spelling, or None if there is none."""
    for step in path:
        if isinstance(values, dict):
            values = values.get(_own_spelling(values, step))
        elif isinstance(values, list) and isinstance(step, int) and step < len(values):
            values = values[step]
        else:
            return None
    return values


def changed(values: Any, path: KeyPath, value: Any) -> Any:
    """A copy of `values` with `value` at `path`. None removes what is there, and any group that this empties."""
    if not path:
        return value
    step, inner = path[0], changed(value_at(values, path[:1]), path[1:], value)
    if isinstance(step, int):
        items = list(values) if isinstance(values, list) else []
        # An item that loses its last key stays, so that those after it keep their numbers.
        items[step : step + 1] = [inner] if inner is not None else [{}] * bool(path[1:])
        return items or None
    entries = copy.copy(values) if isinstance(values, dict) else {}
    entries[_own_spelling(entries, step)] = inner
    return {key: each for key, each in entries.items() if each is not None} or None


def with_value(text: str, source: Source, path: KeyPath, value: Any) -> str:
    """The text with `value` at `path`, or with that key removed if `value` is None."""
    before = values_of(text, source)
    if (wanted := changed(before, path, value) or {}) == before:
        return text
    with suppress(yaml.YAMLError):
        for edited in _edits(text, yaml.compose(text, yaml.BaseLoader), wanted, path):
            with suppress(InputError):
                if values_of(edited, source) == wanted:
                    return edited
    # An anchor may tie this key to others. Then only the values can be kept.
    return to_yaml(wanted) + "\n"


def _own_spelling(entries: dict[str, Any], step: str | int) -> str:
    return next((key for key in entries if squash(key) == squash(str(step))), str(step))


def _edits(text: str, node: Any, wanted: Any, path: KeyPath) -> Iterator[str]:
    """Ways to rewrite the text of `node` so that it holds `wanted`, the smallest first."""
    if not path or not isinstance(node, yaml.CollectionNode) or node.flow_style:
        return
    step, inner = path[0], value_at(wanted, path[:1])
    if isinstance(node, yaml.SequenceNode):
        yield from _list_edits(text, node, wanted or [], path) if isinstance(step, int) else ()
        return
    margin = " " * node.value[0][0].start_mark.column
    for key, child in node.value:
        if squash(str(key.value)) == squash(str(step)):
            start, end = key.start_mark.index, _end_of(child)
            if inner is None:
                yield _without_lines(text, start, end)
            else:
                yield from _edits(text, child, inner, path[1:])
                yield text[:start] + _entry(key.value, inner, margin) + text[end:]
            return
    end = _end_of_line(text, _end_of(node))
    yield f"{text[:end]}\n{margin}{_entry(str(step), inner, margin)}{text[end:]}"


def _list_edits(text: str, node: Any, wanted: list[Any], path: KeyPath) -> Iterator[str]:
    place, items, margin = int(path[0]), node.value, " " * node.start_mark.column
    if place >= len(items):
        end = _end_of_line(text, _end_of(node))
        added = textwrap.indent(to_yaml(wanted[-1:]), margin)
        yield f"{text[:end]}\n{added}{text[end:]}"
        return
    start, end = items[place].start_mark.index, _end_of(items[place])
    if len(wanted) < len(items):
        yield _without_lines(text, start, end)
    else:
        yield from _edits(text, items[place], wanted[place], path[1:])
        yield text[:start] + to_yaml(wanted[place], on_one_line=True) + text[end:]


def _without_lines(text: str, start: int, end: int) -> str:
    return text[: text.rfind("\n", 0, start) + 1] + text[_end_of_line(text, end) + 1 :]


def _entry(key: str, value: Any, margin: str) -> str:
    lines = to_yaml({key: value})
    if isinstance(value, str) or ("\n" not in lines and len(lines) > _LONGEST_LINE):
        lines = to_yaml({key: value}, on_one_line=False)
    return textwrap.indent(lines, margin).lstrip()


def _end_of(node: Any) -> int:
    """Where a value's last character is. PyYAML ends a block after the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end_of(last[1] if isinstance(node, yaml.MappingNode) else last)
    return int(node.end_mark.index)


def _end_of_line(text: str, place: int) -> int:
    return end if (end := text.find("\n", place)) >= 0 else len(text)
