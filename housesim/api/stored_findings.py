"""The findings of a stored audit: filtered, sorted and paged, replayed, and marked in an exception register."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import polars as pl

from housesim.api.register_file import RegisterFile
from housesim.api.releases import changed_definitions
from housesim.api.result import Result
from housesim.api.verifying.locating import InputLocator
from housesim.api.verifying.recomputing import stored_audit_job, with_stored_packs
from housesim.config.lookup import is_file
from housesim.core.errors import InputError, Problem
from housesim.core.files import stamp_of
from housesim.core.words import quoted
from housesim.games import using_stored_definitions
from housesim.records.register import ESCAPE
from housesim.report.stored import read_manifest

FINDINGS = "tables/findings.csv"
_EXCEPTIONS = "tables/exceptions.csv"
PAGE_SIZE = 50
SORT_KEYS = ("kind", "day", "table", "dealer", "hand", "difference", "resolution")
_SEARCHED = ("id", "file", "hand", "table", "dealer", "player", "wager", "message", "day", "cards")
_COLUMNS = (*_SEARCHED, "kind", "line", "time", "seat", "shift", "currency", "expected", "actual", "difference")

Finding = Mapping[str, str]


@dataclass(frozen=True)
class FindingsQuery:
    """Which findings to show, and in what order. A blank filter keeps all, and a blank `sort` is the report's order."""

    search: str = ""
    kind: str = ""
    table: str = ""
    resolution: str = ""
    sort: str = ""
    descending: bool = False
    page: int = 1


class StoredFindings:
    """The findings in one report's folder. Where the register has an entry for one, that is its resolution."""

    def __init__(self, folder: Path, register: RegisterFile) -> None:
        self._folder, path = folder, folder / FINDINGS
        frame = _findings(path, stamp_of(path)) if path.is_file() else _no_findings()
        marks = {key: entry.status.value for key, entry in register.entries.items()}
        resolution = pl.col("id").replace_strict(marks, default=pl.col("resolution")) if marks else pl.col("resolution")
        self._frame = frame.with_columns(as_reported="resolution", resolution=resolution)

    def __len__(self) -> int:
        return self._frame.height

    @property
    def marked_since(self) -> int:
        """How many findings the register resolves otherwise than the report did."""
        return int((self._frame["as_reported"] != self._frame["resolution"]).sum())

    def counts(self, column: str) -> list[tuple[str, int]]:
        """Each value that a column has, with its number of findings."""
        return self._frame.filter(pl.col(column) != "").group_by(column).len().sort(column).rows()

    def page(self, query: FindingsQuery) -> tuple[list[Finding], int, FindingsQuery]:
        """One page of the findings that match, how many match, and the query with its page put within range."""
        equal = [pl.col(key) == wanted for key in ("kind", "table", "resolution") if (wanted := getattr(query, key))]
        words = [pl.col("searched").str.contains(word, literal=True) for word in query.search.lower().split()]
        frame = self._frame.filter(True, *equal, *words)
        if query.sort in SORT_KEYS:
            text = pl.col(query.sort).replace("", None)
            # Hand 9 comes before hand 10.
            keys = [text.cast(pl.Decimal(38, 4), strict=False), text]
            frame = frame.sort(keys, descending=query.descending, nulls_last=True, maintain_order=True)
        page = max(1, min(query.page, -(-frame.height // PAGE_SIZE)))
        return list(frame.slice((page - 1) * PAGE_SIZE, PAGE_SIZE).to_dicts()), frame.height, replace(query, page=page)

    def finding(self, finding_id: str) -> Finding:
        """The finding with this id. Raises InputError if there is none."""
        for row in self._frame.filter(pl.col("id") == finding_id).head(1).to_dicts():
            return row
        raise InputError(Problem(f"has no finding {quoted(finding_id)}", str(self._folder)))

    def history(self, finding_id: str) -> str:
        """Why a finding that had been marked is open again in this report. Blank if it is not."""
        if not is_file(path := self._folder / _EXCEPTIONS):
            return ""
        rows = _findings(path, stamp_of(path)).filter(pl.col("id") == finding_id)
        return str(next(iter(rows.get_column("reopened", default=())), None) or "")

    def replay(self, finding: Finding) -> Result | None:
        """The hand behind a finding, under the rules of its report. None for a finding that is about no one hand."""
        if not (finding["line"].isdecimal() and (finding["hand"] or finding["cards"])):
            return None
        manifest = read_manifest(str(self._folder))
        stored = next((each for each in manifest.inputs if each.label == finding["file"]), None)
        found = stored and InputLocator(manifest, self._folder, []).input(stored)
        if not (stored and found and found.sha256 == stored.sha256):
            raise InputError(
                Problem("has been moved or changed since the audit, so the hand is not shown", finding["file"])
            )
        with using_stored_definitions(changed_definitions(manifest)):
            job = stored_audit_job(manifest, with_stored_packs(manifest)[0])
            return job.replay(found.path, None, finding["line"], finding["table"] or None, finding["message"])


@lru_cache(maxsize=2)
def _findings(path: Path, _stamp: object) -> pl.DataFrame:
    try:
        frame = pl.read_csv(path, infer_schema=False, glob=False)
    except pl.exceptions.PolarsError:
        raise InputError(Problem("is damaged; verify the report, or audit the records again", str(path))) from None
    if "id" not in frame:
        raise InputError(Problem("is from a release that gave findings no ids; audit the records again", str(path)))
    texts = [pl.col(key) if key in frame else pl.lit("").alias(key) for key in (*_COLUMNS, "resolution")]
    frame = frame.with_columns(text.fill_null("").str.replace(ESCAPE, "${1}") for text in texts)
    return frame.with_columns(searched=pl.concat_str(_SEARCHED, separator=" ").str.to_lowercase())


def _no_findings() -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys((*_COLUMNS, "resolution", "searched"), pl.String))
