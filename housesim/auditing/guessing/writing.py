"""Finds the sheets that an audit did not understand, and writes a columns file with the best guess at each."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from housesim.auditing.guessing.counts import guess_count
from housesim.auditing.guessing.logs import guess_log
from housesim.auditing.guessing.sample import Guess, Sample, sample_of
from housesim.auditing.inputs import GUESS_SUFFIX, Input, InputFile
from housesim.auditing.logs.games import LoggedGame, logged_games
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.sheet_files import header_finder
from housesim.core.errors import Problem
from housesim.records.formats import SheetFormat
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.rows import NoHeaderError, opening_of
from housesim.records.sheets.sources import sheets_of
from housesim.records.text import UnreadableError

_MAX_FILES_OPENED = 20
_MAX_GUESSES = 3
_MAX_NAMES_TRIED = 20
_LONGEST_STEM = 80
_PLAIN = re.compile(r"[A-Za-z][\w.+/-]*( [\w.+/-]+)*")


def write_guesses(inputs: Sequence[Input], rules: Sequence[RuleBook], options: ReadingOptions) -> Iterator[Problem]:
    """Write a guess in the current folder for each header that was not understood, and yield a message about each."""
    unread = [
        each.file for each in inputs if isinstance(each.format, SheetFormat) and not (each.counts.read or each.original)
    ]
    games = logged_games(rules) if unread else []
    finder, seen = header_finder(games, options), set[tuple[str, ...]]()
    for file in unread[:_MAX_FILES_OPENED]:
        sample = _sample_in(file, finder)
        if sample is None or tuple(sample.headings) in seen or len(seen) == _MAX_GUESSES:
            continue
        seen.add(tuple(sample.headings))
        if guess := best_guess(sample, games, finder, options):
            yield Problem(_saved(_as_yaml(guess, sample, file.name, options), file.stem), file.label)


def _sample_in(file: InputFile, finder: HeaderFinder) -> Sample | None:
    assert isinstance(file.format, SheetFormat)
    samples = []
    with suppress(UnreadableError):
        for sheet in sheets_of(file.path, file.format, finder, lambda _: None):
            try:
                rows = next((each for each in sheet.parts if each.header_lines), None)
                samples += [sample_of(opening_of(rows))] if rows and rows.header.fault else []
            except NoHeaderError as error:
                samples.append(sample_of(error.opening))
    return max(filter(None, samples), key=lambda each: len(each.headings), default=None)


def best_guess(
    sample: Sample, games: Sequence[LoggedGame], finder: HeaderFinder, options: ReadingOptions
) -> Guess | None:
    """The likeliest reading of a sample's columns: as a log of one of the games, or as a count sheet."""
    if not any(each.has_cards for each in sample.columns):
        return guess_count(sample, finder)
    # Without the rules there is no telling which game it is, or whether a guess is right.
    tried = [guess_log(sample, game, finder, options) for game in games if game.rules]
    return min(tried, key=lambda each: each[0])[1] if tried else None


def _as_yaml(guess: Guess, sample: Sample, name: str, options: ReadingOptions) -> str:
    used = {heading for headings in guess.columns.values() for heading in headings}
    lines = [
        f"# A guess at the columns of {_scalar(name)}, read as a {guess.kind}. Check each line before you rely on it.",
        f"# {guess.remark}",
        *(["# To use a line that starts with #, check it and remove the #."] if guess.doubted or guess.missing else []),
        "version: 1",
    ]
    values = {**{field: _listed(each) for field, each in guess.columns.items()}, **guess.settings}
    values |= {field: "none" for field, each in options.columns.items() if not each and field not in values}
    lines += [f"{'# ' * (field in guess.doubted)}{field}: {value}" for field, value in values.items()]
    lines += [f"# {field.split()[0]}: ?" for field in guess.missing]
    if others := [each.heading for each in sample.columns if each.heading not in used]:
        lines += ["", "# These columns are not read. List under ignore any whose money is no part of the audit."]
        lines.append(f"# ignore: [{', '.join(map(_scalar, others))}]")
    return "\n".join(lines) + "\n"


def _listed(headings: Sequence[str]) -> str:
    # In a list, a heading cannot be mistaken for a field or for none.
    is_plain = len(headings) == 1 and headings[0] != "none"
    return _scalar(headings[0]) if is_plain else f"[{', '.join(map(_scalar, headings))}]"


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=not text.isprintable())


def _saved(text: str, stem: str) -> str:
    """Write a guess under a name that no other file has, and say how to use it."""
    content, stem = text.encode(), re.sub(r"[^\w.-]+", "-", stem)[:_LONGEST_STEM].strip(".-") or "sheet"
    reason = "too many earlier guesses are here"
    for number in range(1, _MAX_NAMES_TRIED + 1):
        path = Path(f"{stem}{f'-{number}' * (number > 1)}{GUESS_SUFFIX}")
        try:
            with suppress(FileExistsError), path.open("xb") as file:
                file.write(content)
            if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
                return f"a guess at its columns is in {path}; correct that, and add --columns {path}"
        except OSError as error:
            reason = str(error.strerror)
            break
    return f"a guess at its columns could not be written in the current folder ({reason}); run the audit from another"
