"""Marks findings in an exception register that is kept as a CSV file, and leaves the rest of the file as it is."""

import csv
import hashlib
import io
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from pathlib import Path

from housesim.config.fields import parse_text
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import stamp_of, write_new_file
from housesim.core.text import decoder_for
from housesim.core.words import choose_member, squash
from housesim.records.register import DESCRIPTION, REGISTER_VERSION, RegisterEntry, Resolution, read_resolutions
from housesim.report.contents import as_text_cell

_LONGEST_REASON = 2000
_MARKED = ("id", "status", "by", "reason")
_COLUMNS = (*_MARKED, "first_reported", "day", "difference", *DESCRIPTION, "register_version")


class RegisterFile:
    """An exception register, which `audit` takes as `exceptions`. It need not exist yet."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries = _entries(path, stamp_of(path)) if path.exists() else {}

    def fingerprint(self, finding_id: str) -> str:
        """Changes whenever the finding's entry does, so that an edit made from an older one can be refused."""
        entry = self.entries.get(finding_id)
        return hashlib.sha256(repr(entry and (entry.status, entry.by, entry.reason)).encode()).hexdigest()

    def mark(self, finding: Mapping[str, str], reported: date, status: str, by: str, reason: str) -> None:
        """Write a finding's resolution into the file. Raises InputError if it lacks a name or a reason."""
        marked = {"id": finding["id"], **_resolution(status, by, reason)}
        rows, delimiter = self._rows()
        places = {squash(heading): place for place, heading in enumerate(rows[0])}
        own = [
            row for row in rows[1:] if row[places["id"] :][:1] and row[places["id"]].strip().upper() == finding["id"]
        ]
        if not own:
            described = {key: as_text_cell(finding[key]) for key in DESCRIPTION}
            dated = {"first_reported": reported.isoformat(), "day": finding["day"], "difference": finding["difference"]}
            marked |= {**described, **dated, "register_version": str(REGISTER_VERSION)}
            rows += (own := [[]])
        for row in own:
            row += [""] * (len(rows[0]) - len(row))
            for key in (each for each in marked if squash(each) in places):
                row[places[squash(key)]] = marked[key]
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
        write_new_file(str(self._path), self._path.name, text.getvalue().encode("utf-8-sig"), True, (), lambda _: True)

    def _rows(self) -> tuple[list[list[str]], str]:
        """The file's cells under their header, and the delimiter that it was saved with."""
        if not self._path.exists():
            return [list(_COLUMNS)], ","
        content = self._path.read_bytes()
        text = decoder_for(content).decode(content, final=True)
        for delimiter in ",;\t":
            if set(_MARKED) <= set(map(squash, text.partition("\n")[0].split(delimiter))):
                return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)), delimiter
        advice = "save it as CSV, with id, status, by and reason among the headings of its first row"
        raise InputError(Problem(f"cannot be added to; {advice}", str(self._path), 1))


def _resolution(status: str, by: str, reason: str) -> dict[str, str]:
    problems = Problems()
    resolution = problems.parse("status", lambda text: choose_member(text, Resolution), status)
    name, why = problems.parse("by", parse_text, by), " ".join(reason.split())
    for key, text, wanted in (("by", name, "your name"), ("reason", why, "what happened")):
        if text == "" and resolution is not Resolution.OPEN:
            problems.add(Problem(f"{key}: is blank; write {wanted}"))
    if len(why) > _LONGEST_REASON:
        problems.add(Problem(f"reason: is too long; keep it to {_LONGEST_REASON:,} characters"))
    problems.raise_any()
    return {"status": str(resolution), "by": as_text_cell(name or ""), "reason": as_text_cell(why)}


@lru_cache(maxsize=1)
def _entries(path: Path, _stamp: object) -> dict[str, RegisterEntry]:
    return {entry.id: entry for entry in read_resolutions(path, str(path))}
