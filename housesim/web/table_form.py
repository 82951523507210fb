"""The form for a config, built from its game's own keys, and the edits that the form makes to the config's text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, get_args, get_origin

from housesim.api.checking import load_table_or_rules
from housesim.banked.game import HouseGame
from housesim.banked.settings import format_pay
from housesim.config.editing import to_yaml, value_at, values_of, with_value
from housesim.config.fields import Section
from housesim.config.lookup import paytables_for
from housesim.config.nodes import KeyPath, Node, Source
from housesim.config.overrides import steps_of
from housesim.config.tree import ConfigTree, Draft
from housesim.config.yaml_tree import parse_yaml
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.words import squash
from housesim.web.folder import rule_packs
from housesim.web.pages import Reply, in_words, problem_list

_ONLY_IN_YAML = ("game", "simulation", "audit", "side_bets", "examples")
_ALWAYS_OFFERED = ("name", "jurisdiction", "identification")
_FOLDED = ("identification", "rounding", "styles", "envy")
_LONGEST_LIST_SHOWN = 5
_YES_OR_NO = {"true": "Yes", "false": "No"}


@dataclass(frozen=True)
class Field:
    """One key of a config. One with `choices` is a menu."""

    key: str
    label: str
    value: str
    choices: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Group:
    """A group of keys. A list has `copy_of`, the item that a new one starts as."""

    key: str
    label: str
    fields: list[Field] = field(default_factory=list)
    groups: list["Group"] = field(default_factory=list)
    is_folded: bool = False
    can_be_removed: bool = False
    copy_of: str = ""
    bundled: Sequence[str] = ()
    """For a paytable, those that may be put in its place."""


class TableForm:
    """The fields for one config. Making it raises InputError if the config has mistakes."""

    def __init__(self, draft: Draft) -> None:
        game = load_table_or_rules(draft).game
        self._settings, values = game.settings, game.settings.resolved()
        rules = game.table.rules if isinstance(game, HouseGame) else None
        self._labels = {bet.name: bet.label for bet in rules.bets} if rules else {}
        self._paytables = {str(bet.paytable): bet for bet in rules.bets if bet.paytable} if rules else {}
        self._titles = {key: rules.paytable_label(bet) for key, bet in self._paytables.items()} if rules else {}
        self._folded = {*_FOLDED, *(bet.name for bet in (rules.bets if rules else ()) if not bet.is_offered)}
        self._own_bets: dict[str, Any] = values.get("side_bets") or {}
        self.designable = {key: self._titles[key] for key, bet in self._paytables.items() if bet.is_offered}
        self.bets = list(self._labels)
        self.is_banked = rules is not None
        self.root = self._group(type(self._settings), values, (), "")
        self.side_bets = [self._side_bet(key, bet) for key, bet in self._own_bets.items()]

    def _group(self, model: type[Section], values: Any, path: KeyPath, label: str) -> Group:
        group = Group(_dotted(path), label, is_folded=bool(path) and (values is None or path[-1] in self._folded))
        for name, info in model.model_fields.items():
            value, here = value_at(values, (name,)), (*path, name)
            if not path and (name in _ONLY_IN_YAML or (value is None and name not in _ALWAYS_OFFERED)):
                continue
            kinds = list(_kinds_in(info.annotation))
            inner = next((each for each in kinds if issubclass(each, Section)), None)
            if here == ("paytables",):
                group.groups.append(Group("paytables", "Paytables", groups=list(self._paytable_groups(value))))
            elif inner and tuple in kinds:
                group.groups += [self._list(inner, value or [], here)] * bool(value or not path)
            # A strategy is written as one value, though it is read as a group.
            elif inner and dict not in kinds and not inner.__pydantic_decorators__.model_serializers:
                group.groups.append(self._group(inner, value, here, self._label(name)))
            else:
                group.fields.append(Field(_dotted(here), self._label(name), _text(value), _choices(here, kinds, value)))
        group.groups = [each for each in group.groups if each.fields or each.groups or each.copy_of]
        group.groups.sort(key=lambda each: (each.is_folded, each.key == "seats", each.key != "paytables"))
        return group

    def _list(self, model: type[Section], items: Sequence[Any], path: KeyPath) -> Group:
        label = in_words(str(path[-1]))
        groups = [
            self._group(model, item, (*path, place), f"{label.removesuffix('s')} {place + 1}")
            for place, item in enumerate(items)
        ]
        for each in groups:
            each.can_be_removed = len(groups) > 1
        first = {"bets": dict.fromkeys(list(self._labels)[:1], "10")} if self._labels else {"count": "2"}
        return Group(
            _dotted(path),
            label,
            groups=groups,
            is_folded=len(groups) > _LONGEST_LIST_SHOWN,
            copy_of=_text(items[-1] if items else first),
        )

    def _paytable_groups(self, values: Mapping[str, Any]) -> Iterator[Group]:
        for key, bet in self._paytables.items():
            # A bet of the config's own has its pays in its lines.
            if key not in values and key in self._own_bets:
                continue
            group = Group(f"paytables.{key}", self._titles[key], is_folded=not bet.is_offered)
            group.bundled = paytables_for(self._settings.game, key)
            group.can_be_removed = bet.is_side_bet and key in values
            for line in bet.paytable_lines:
                pays = value_at(values, (key, line.key)) or (
                    line.pays and format_pay(line.pays, self._settings.currency)
                )
                group.fields.append(Field(f"{group.key}.{line.key}", line.label, _text(pays).removesuffix(" to 1")))
            yield group

    def _side_bet(self, key: str, bet: Mapping[str, Any]) -> Group:
        def fields(values: Mapping[str, Any], path: str) -> list[Field]:
            return [Field(f"{path}.{x}", in_words(x), _text(each)) for x, each in values.items() if x != "lines"]

        path, lines = f"side_bets.{key}", value_at(bet, ("lines",)) or []
        group = Group(path, self._label(key), fields({"cards": "", "ranking": "", **bet}, path), can_be_removed=True)
        for place, line in enumerate(lines):
            here = f"{path}.lines.{place}"
            group.groups.append(Group(here, f"Line {place + 1}", fields(line, here), can_be_removed=len(lines) > 1))
        return group

    def _label(self, name: str) -> str:
        bet = name.removesuffix("_alone")
        return self._labels[bet] + " alone" * (bet != name) if bet in self._labels else in_words(name)


def edited(draft: Draft, key: str, typed: str) -> str:
    """The draft's text with what was typed under a dotted key. A blank removes the key."""
    source, path = Source(str(draft.path)), path_of(key)
    value: Any = typed.strip() or None
    # What is not sound YAML goes in as text, so that the config always holds what was typed.
    with suppress(InputError):
        value = values_of(typed, source) if typed.lstrip().startswith(("{", "[")) and path[-1] != "name" else value
    # A list or a paytable replaces the one that a config extends or names, so the rest of it is written out too.
    items = (place for place, step in enumerate(path) if isinstance(step, int))
    whole, text = path[: 2 if path[0] == "paytables" else next(items, None)], draft.text
    if whole != path and not isinstance(value_at(values_of(text, source), whole), dict | list):
        text = with_value(text, source, whole, value_in_force(draft, whole))
    if whole != path and path[0] == "paytables":
        # It is no longer the paytable that its source gives.
        text = with_value(text, source, (*whole, "source"), None)
    text = with_value(text, source, path, value)
    if value is None and whole == path and value_in_force(Draft(text, draft.path), path) is not None:
        advice = "type a value, or none if it takes that, or change it in that config"
        raise InputError(f"{path[-1]}: comes from the config that this one extends, and cannot be left out; {advice}")
    return text


def value_in_force(draft: Draft, path: KeyPath) -> Any:
    """The value of a key once the files that the draft extends or names are joined to it."""
    return value_at(ConfigTree(draft).root.as_written(), path)


def problems_at_fields(draft: Draft, problems: Sequence[Problem], key: str = "") -> list[Reply]:
    """Mistakes with the line of the draft and the field of the form at which each is. `key` is the last one edited."""
    places: list[tuple[KeyPath, Node]] = []
    with suppress(InputError):
        places = list(_places(parse_yaml(draft.text, Source(""), Problems()), ()))
    replies = problem_list(problems)
    for problem, reply in zip(problems, replies, strict=True):
        if problem.file == str(draft.path):
            named = squash(problem.message.partition(":")[0])
            on_line = [_dotted(path) for path, node in places if node.line == problem.line]
            fitting = [each for each in on_line if squash(each.rpartition(".")[2]) == named] or on_line
            is_edited = squash(key) in map(squash, fitting)
            reply |= {"line": problem.line, "field": key if is_edited else next(iter(fitting), None)}
    return replies


def path_of(key: str) -> KeyPath:
    """The steps of a dotted key, with the number of a list's item as a number."""
    return tuple(int(step) if step.isascii() and step.isdigit() and len(step) < 5 else step for step in steps_of(key))


def _places(node: Node, path: KeyPath) -> Iterator[tuple[KeyPath, Node]]:
    """Each value with its path, the innermost first."""
    if isinstance(node.value, dict):
        for child in node.value.values():
            yield from _places(child, (*path, child.key))
    elif isinstance(node.value, list):
        for place, child in enumerate(node.value):
            yield from _places(child, (*path, place))
    yield path, node


def _dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))


def _kinds_in(annotation: Any) -> Iterator[type]:
    """Every class that a key's type mentions."""
    if isinstance(kind := get_origin(annotation) or annotation, type):
        yield kind
    for each in get_args(annotation):
        yield from _kinds_in(each)


def _choices(path: KeyPath, kinds: Sequence[type], value: object) -> dict[str, str]:
    choices: dict[str, str] = {}
    if path == ("jurisdiction",):
        choices = {"none": "None", **rule_packs()}
    elif bool in kinds:
        choices = dict(_YES_OR_NO)
    elif tuple not in kinds:
        choices = {str(x): in_words(x).replace("-", " ") for each in kinds if issubclass(each, StrEnum) for x in each}
    is_listed = not choices or _text(value) in choices or (path == ("jurisdiction",) and not value)
    return choices if is_listed else {_text(value): _text(value) or "Default", **choices}


def _text(value: Any) -> str:
    def as_text(each: Any) -> Any:
        if isinstance(each, dict):
            return {str(key): as_text(inner) for key, inner in each.items()}
        return (
            list(map(as_text, each))
            if isinstance(each, list)
            else str(each).lower()
            if isinstance(each, bool)
            else str(each)
        )

    if value in (None, {}, []):
        return ""
    return to_yaml(as_text(value), on_one_line=True) if isinstance(value, dict | list) else str(as_text(value))
