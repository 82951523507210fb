"""Compares a report's JSON, tables and configs as values, so that layout and wording are free to change."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Any

import yaml

from housesim.report.differences import Mismatch

# Text under any other key or column is a value, such as a name or a hand, and must stay as it is.
_SENTENCE_KEYS = {
    *("message", "reason", "notes", "diagnosis", "warnings", "summary", "evidence", "words", "schedule"),
    *("says", "remedy", "citation", "expected", "actual", "check", "source"),
}
_NUMBER = re.compile(r"-?[$€£¥]?\d+(?:[.,]\d+)*")
_NOT_A_FILE_OF_ITS_KIND = (ValueError, RecursionError, csv.Error, yaml.YAMLError)


class Change(Enum):
    CHANGED = auto()
    SLIGHT = auto()
    """In the last digits of a statistic."""
    REWORDED = auto()
    """A sentence, with every number of it still there."""
    UNMATCHED = auto()
    """A sentence whose numbers cannot be matched, or a value that only the stored file has."""
    ADDED = auto()
    """A value that only the recomputed file has."""


Changes = Iterator[tuple[Change, Mismatch]]


def holds_figures(name: str) -> bool:
    return PurePosixPath(name).suffix in _COMPARERS


def file_changes(name: str, stored: bytes, recomputed: bytes) -> Changes:
    suffix = PurePosixPath(name).suffix
    try:
        yield from _COMPARERS[suffix](stored, recomputed)
    except _NOT_A_FILE_OF_ITS_KIND:
        yield Change.CHANGED, Mismatch("its form", "a file that cannot be read", f"a {suffix} file")


def value_changes(stored: object, recomputed: object, where: str = "", key: str = "") -> Changes:
    if isinstance(stored, dict) and isinstance(recomputed, dict):
        for name in recomputed | stored:
            inner = f"{where}.{name}" if where else str(name)
            if name not in stored:
                yield Change.ADDED, Mismatch(inner, None, _text(recomputed[name]))
            elif name not in recomputed:
                yield Change.UNMATCHED, Mismatch(inner, _text(stored[name]), None)
            else:
                yield from value_changes(stored[name], recomputed[name], inner, name)
    elif key in _SENTENCE_KEYS and _are_sentences(stored) and _are_sentences(recomputed):
        yield from _sentence_changes(_as_list(stored), _as_list(recomputed), where)
    elif isinstance(stored, list) and isinstance(recomputed, list):
        for number, (one, other) in enumerate(zip_longest(stored, recomputed, fillvalue=...)):
            yield from value_changes(one, other, f"{where}[{number}]", key)
    elif (type(stored), stored) != (type(recomputed), recomputed):
        found = Mismatch(where, _text(stored), _text(recomputed))
        yield Change.SLIGHT if found.is_slight else Change.CHANGED, found


def _text(value: object) -> str | None:
    return None if value is ... else value if isinstance(value, str) else json.dumps(value, default=str)


def _are_sentences(value: object) -> bool:
    """The amount that a finding has under `expected` is none."""
    return all(isinstance(each, str) and " " in each for each in _as_list(value))


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _sentence_changes(stored: Sequence[str], recomputed: Sequence[str], where: str) -> Changes:
    """The order of sentences is free. One that is worded as before must have the same numbers."""
    gone, new = Counter(stored) - Counter(recomputed), Counter(recomputed) - Counter(stored)
    by_wording = {_NUMBER.sub("#", each): each for each in new}
    for sentence in gone:
        if same_words := by_wording.get(_NUMBER.sub("#", sentence)):
            yield Change.CHANGED, Mismatch(where, sentence, same_words)
        else:
            is_kept = any(_keeps_the_numbers(sentence, each) for each in new or [""])
            yield Change.REWORDED if is_kept else Change.UNMATCHED, Mismatch(where, sentence, next(iter(new), None))
    if new and not gone:
        yield Change.REWORDED, Mismatch(where, None, next(iter(new)))


def _keeps_the_numbers(old: str, new: str) -> bool:
    """In their order, so that what was paid and what was due cannot change places."""
    later = iter(_NUMBER.findall(new))
    return all(number in later for number in _NUMBER.findall(old))


def _json_changes(stored: bytes, recomputed: bytes) -> Changes:
    return value_changes(json.loads(stored, object_pairs_hook=_each_key_once), json.loads(recomputed))


def _yaml_changes(stored: bytes, recomputed: bytes) -> Changes:
    # With aliases, a short file can stand for more values than memory holds.
    aliases = [sum(isinstance(each, yaml.AliasToken) for each in yaml.scan(text)) for text in (stored, recomputed)]
    if aliases[0] > aliases[1]:
        raise ValueError
    return value_changes(yaml.load(stored, _EachKeyOnceLoader), yaml.safe_load(recomputed))


class _EachKeyOnceLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        _each_key_once([(str(key.value), value) for key, value in node.value])
        return super().construct_mapping(node, deep)


def _csv_changes(stored: bytes, recomputed: bytes) -> Changes:
    texts = (io.TextIOWrapper(io.BytesIO(each), "utf-8-sig", newline="") for each in (stored, recomputed))
    then, now = map(csv.reader, texts)
    old_headings, headings = next(then, []), next(now)
    yield from value_changes(_each_key_once([(each, "") for each in old_headings]), dict.fromkeys(headings, ""))
    shared = [(each, old_headings.index(each), at) for at, each in enumerate(headings) if each in old_headings]
    for one, other in zip_longest(then, now):
        line = f"line {max(then.line_num, now.line_num)}"
        if one is None or other is None or len(one) != len(old_headings):
            yield Change.CHANGED, Mismatch(line, ",".join(one or ()) or None, ",".join(other or ()) or None)
            continue
        for heading, old_place, place in shared:
            if one[old_place] != other[place]:
                yield from value_changes(one[old_place], other[place], f"{line}, {heading}", heading)


def _each_key_once(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Of two values under one key, a person might read one and a program the other."""
    if len(entries := dict(pairs)) < len(pairs):
        raise ValueError
    return entries


_COMPARERS: dict[str, Callable[[bytes, bytes], Changes]] = {
    ".json": _json_changes,
    ".csv": _csv_changes,
    ".yaml": _yaml_changes,
}
