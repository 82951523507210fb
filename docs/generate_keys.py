"""Writes reference/config-keys.md. Run it with `make keys`.

The keys, their kinds and their defaults come from the config's schema. The words come from key_meanings.yaml.
"""

import inspect
import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import yaml
from pydantic import PlainValidator, TypeAdapter
from pydantic.fields import FieldInfo

from housesim.banked.settings import settings_model
from housesim.config import audit_settings, fields
from housesim.config.fields import Section
from housesim.config.lookup import BundledKind
from housesim.core.money import USD
from housesim.core.numbers import parse_rate
from housesim.games import bundled_definition
from housesim.games.poker import settings as poker
from housesim.games.poker.tournament import settings as tournament
from housesim.games.thousand_points import settings as thousand_points

MEANINGS = Path(__file__).with_name("key_meanings.yaml")
PAGE = Path(__file__).parent / "reference/config-keys.md"

# Keys that a game's definition names, and the one key under which the page lists them all.
_NAMED_BY_THE_GAME = {
    r"rules\.on_fold\.\w+": "rules.on_fold.WAGER",
    r"rules\.limits\.\w+": "rules.limits.WAGER",
    r"rules\.\w+_alone": "rules.WAGER_alone",
    r"rules\.progressive\.envy\.\w+": "rules.progressive.envy.LINE",
    r"paytables\.\w+(?=\.(wager|source)$)": "paytables.NAME",
    r"paytables\.\w+\.(?!(wager|source)$)\w+": "paytables.NAME.LINE",
    r"seats\[\]\.bets\.\w+": "seats[].bets.WAGER",
}
_KINDS = {
    fields.Amount: "Amount",
    fields.Flag: "`true` or `false`",
    fields.Odds: "Odds",
    fields.Percent: "Percentage",
    fields.PlainPercent: "Percentage",
    fields.Rate: "Rate",
    fields.Text: "Text",
    audit_settings.Day: "Date",
    audit_settings.TimeOfDay: "Time of day",
    tournament.Fee: "Amount or percentage",
}
_KIND_BY_VALIDATOR = {id(annotated.__metadata__[0]): kind for annotated, kind in _KINDS.items()}


class Key(NamedTuple):
    """What the schema says of one key. A part is None where the schema does not tell it."""

    kind: str | None
    default: str | None


def schemas() -> Iterator[tuple[set[str], type[Section]]]:
    """Each game's schema, with the names by which a section of the page may refer to that game."""
    for name in BundledKind.GAMES.files():
        definition = bundled_definition(name)
        yield {"all", "house", "shoe" if definition.drawing else "one-deck", name}, settings_model(definition, USD)
    yield {"all", "poker"}, poker.Settings
    yield {"all", "thousand-points"}, thousand_points.Settings


def keys_of(model: type[Section], prefix: str = "") -> Iterator[tuple[str, Key]]:
    """Every key that takes a value, under its dotted name."""
    for name, info in model.model_fields.items():
        # An alias is only the name without its underscores, unless the name is a word of Python's.
        path = prefix + (name if info.alias == name.replace("_", "") else str(info.alias))
        inner, notes = _unwrapped(info.rebuild_annotation())
        item, step = inner, ""
        if get_origin(inner) in (tuple, dict) and not _validator(notes):
            is_list = get_origin(inner) is tuple
            (item, notes), step = _unwrapped(get_args(inner)[0 if is_list else 1]), "[]" if is_list else ".NAME"
        # A strategy is read as a group, but written as one value.
        if inspect.isclass(item) and issubclass(item, Section) and not item.__pydantic_decorators__.model_serializers:
            yield from keys_of(item, f"{path}{step}.")
        else:
            yield _general(path + step), Key(_kind(item, notes), _default(info))


def _general(path: str) -> str:
    for pattern, general in _NAMED_BY_THE_GAME.items():
        if found := re.match(pattern, path):
            return general + path[found.end() :]
    return path


def _unwrapped(annotation: Any) -> tuple[Any, list[Any]]:
    """A type without its `Annotated` and its `| None`, and the validators that were attached on the way."""
    parts = [each for each in get_args(annotation) if each is not NoneType]
    if get_origin(annotation) is Annotated or (get_origin(annotation) in (Union, UnionType) and len(parts) == 1):
        inner, notes = _unwrapped(parts[0])
        return inner, [*notes, *parts[1:]]
    return annotation, []


def _validator(notes: list[Any]) -> PlainValidator | None:
    return next((each for each in notes if isinstance(each, PlainValidator)), None)


def _kind(inner: Any, notes: list[Any]) -> str | None:
    validator = _validator(notes)
    parser = validator and inspect.getclosurevars(validator.func).nonlocals.get("parser")
    bounds = getattr(parser, "keywords", {})
    if id(validator) in _KIND_BY_VALIDATOR:
        kind = _KIND_BY_VALIDATOR[id(validator)]
    elif inspect.isclass(inner) and issubclass(inner, StrEnum):
        *first, last = (f"`{each}`" for each in inner)
        kind = f"{', '.join(first)} or {last}"
    elif getattr(parser, "func", None) is parse_rate:
        kind = f"Rate, up to {bounds['maximum']:,.0%}"
    elif inner is int and len(bounds) == 2:
        kind = " to ".join(_number(each) for each in sorted(bounds.values())) + ", in fives" * ("most" in bounds)
    else:
        return None
    return kind + ", or `none`" * any(each is fields.OR_NONE for each in notes)


def _number(number: int) -> str:
    if number == 2**64 - 1:
        return "2⁶⁴ \N{MINUS SIGN} 1"
    if power := re.fullmatch("1(0{7,})", str(number)):
        return "10" + str(len(power[1])).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{number:,}"


def _default(info: FieldInfo) -> str | None:
    """As a config would write it. An empty default stands for "required" or for a rule, so it needs words."""
    value = info.get_default(call_default_factory=True)
    written = TypeAdapter(info.rebuild_annotation()).dump_python(value, mode="json", context=USD) if value else value
    if isinstance(written, bool):
        return f"`{str(written).lower()}`"
    if not written:
        return None
    if written == "0.01":
        return "The currency's smallest unit"
    return f"`{written:,}`" if isinstance(written, int) else f"`{written}`"


def _row(name: str, words: str | Mapping[str, str], found: list[Key]) -> str:
    words = {"means": words} if isinstance(words, str) else words
    kinds, defaults = {each.kind for each in found}, {each.default for each in found}
    kind, default = (each.pop() if len(each) == 1 else None for each in (kinds, defaults))
    if not (found or words.get("outside_schema")):
        raise ValueError(f"{name} is no longer a key; remove it from {MEANINGS.name}")
    if default and "default" in words:
        raise ValueError(f"the schema gives {name} the default {default}; remove the one in {MEANINGS.name}")
    if not ((kind := words.get("kind", kind)) and words.get("means")):
        raise ValueError(f"{name} needs its meaning and, if the schema does not tell it, its kind in {MEANINGS.name}")
    return f"| `{name}` | {kind} | {default or words.get('default', '')} | {words['means']} |"


def page(meanings: Mapping[str, Any]) -> str:
    """The whole page. Raises ValueError if `meanings` and the schema do not have the same keys."""
    games = [(names, list(keys_of(model))) for names, model in schemas()]
    for names, keys in games:
        explained = {name for each in meanings["sections"] if each["games"] in names for name in each["keys"]}
        if missing := sorted({name for name, _ in keys} - explained):
            raise ValueError(f"give {', '.join(missing)} a meaning in {MEANINGS.name}")
    lines = [meanings["opening"]]
    for section in meanings["sections"]:
        keys = [each for names, keys in games if section["games"] in names for each in keys]
        lines += [f"## {section['title']}\n", section["text"], "| Key | Value | Default | Meaning |\n|---|---|---|---|"]
        for name, words in section["keys"].items():
            lines.append(_row(name, words, [key for each, key in keys if each == name]))
        lines.append("")
    return "\n".join(lines)


def read_meanings() -> Any:
    return yaml.load(MEANINGS.read_text(encoding="utf-8"), yaml.BaseLoader)


if __name__ == "__main__":
    PAGE.write_text(page(read_meanings()), encoding="utf-8", newline="\n")
