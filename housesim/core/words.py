"""Names as people type them, and the wording that messages share."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

Choice = TypeVar("Choice")
Member = TypeVar("Member", bound=StrEnum)

_LONGEST_QUOTE = 60


@lru_cache(maxsize=1024)
def squash(name: str) -> str:
    """What is left of a name without its case, spacing and punctuation: `Pair+` and `pair_plus` are one."""
    return "".join(
        letter for letter in unicodedata.normalize("NFKC", name).casefold().replace("+", "plus") if letter.isalnum()
    )


def snake_case(name: str) -> str:
    """A name as a key: `Super Six` is `super_six`."""
    words = unicodedata.normalize("NFKC", name).casefold().replace("+", " plus ").replace("'", "")
    return "_".join(re.findall(r"[^\W_]+", words))


def quoted(text: str) -> str:
    """A user's text, made short and safe to print."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def listed(items: Iterable[object], last_word: str = "and") -> str:
    """Join items as `a, b and c`. No items give no text."""
    *first, last = list(map(str, items)) or [""]
    return f"{', '.join(first)} {last_word} {last}" if first else last


def counted(number: int, noun: str) -> str:
    """A number with its noun, as `1 hand` or `2,000 hands`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def closest(name: str, choices: Iterable[str]) -> str | None:
    """The choice that `name` is probably a typo for, if any."""
    by_squashed = {squash(choice): choice for choice in choices}
    matches = difflib.get_close_matches(squash(name[:_LONGEST_QUOTE]), by_squashed, n=1, cutoff=0.6)
    return by_squashed[matches[0]] if matches else None


def suggestion(name: str, choices: Collection[str]) -> str:
    """Advice on a name that is not among `choices`: the one that was probably meant, or else all of them."""
    match = closest(name, choices)
    return f"did you mean {match}?" if match else f"use {listed(choices, 'or')}"


def choose(text: str, choices: Mapping[str, Choice]) -> Choice:
    """The choice that `text` names, in any case or spacing."""
    for name, choice in choices.items():
        if squash(name) == squash(text):
            return choice
    raise ValueError(f"{quoted(text)} is not a choice here; {suggestion(text, choices)}")


def choose_member(text: str, choices: type[Member]) -> Member:
    """The member of an enum that `text` names, in any case or spacing."""
    return choose(text, {member.value: member for member in choices})


def sentence_case(words: str) -> str:
    """The words with a capital first letter, and the rest as they are."""
    return words[:1].upper() + words[1:]


def with_article(noun: str) -> str:
    """A noun with its indefinite article: `an Ante`, or `a Blind`."""
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


@dataclass(frozen=True)
class Labeled:
    """Something that scripts know by its name and readers by its label."""

    name: str
    label: str
