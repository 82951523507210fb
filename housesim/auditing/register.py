"""Gives each finding an id that outlasts reruns, and its resolution from the exception register.

An id has two parts. The first is a hash of what the finding is about, such as one bet of one hand. The second is a hash
of what was found there. Neither depends on the file, so an overlapping export gives the same id. If only the second
part differs from an id in the register, the finding has changed, and is opened again.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

import polars as pl

from housesim.auditing.findings import FindingKind
from housesim.records.register import DESCRIPTION, RegisterEntry, Resolution
from housesim.records.shifts import shift_key

RESOLUTION = {
    "status": pl.String(),
    "by": pl.String(),
    "reason": pl.String(),
    "first_reported": pl.Date(),
    "reopened": pl.String(),
}
"""The columns that `resolved` adds after `id`. It adds `age_days` too."""

IS_OPEN = pl.col("status") == Resolution.OPEN
IS_FAULT = IS_OPEN & (pl.col("kind") != FindingKind.UNREADABLE)
"""Whether a finding fails an audit."""
DIFFERENCE = pl.when(pl.col("kind") != FindingKind.ILLEGAL_WAGER).then(
    pl.col("actual").cast(pl.Int128) - pl.col("expected")
)
"""The money that a finding is about. A bet that is over its limit is no money lost."""

_SUBJECT_BYTES, _CONTENT_BYTES = 6, 3
_IS_A_PAYOUT = pl.col("kind").is_in([FindingKind.OVERPAID, FindingKind.UNDERPAID])
# Exports list a hand's cards in different orders.
_CARDS = pl.col("cards").str.extract_all(r"\w+").list.sort().list.join(" ")
_PLACE_IN_A_FILE = r"^sheet [^:]*: |\blines? \d[^;,]*|\bis also at .*:\d+, where"


@dataclass(frozen=True)
class Register:
    """The entries of the register that an audit was given, and the day of the audit, from which ages are counted."""

    entries: Sequence[RegisterEntry] = ()
    today: date = field(default_factory=date.today)

    def resolved(self, findings: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The findings with their ids and resolutions; and the entries of no finding here, to carry forward."""
        ids, left = finding_ids(findings), {entry.id: entry for entry in self.entries}
        known = {each: self._resolution(left.pop(each)) for each in ids if each in left}
        by_subject: dict[str, list[RegisterEntry]] = {}
        for entry in left.values():
            by_subject.setdefault(_subject_of(entry.id), []).append(entry)
        for each in ids if by_subject else ():
            if each not in known and (changed := by_subject.get(_subject_of(each))):
                known[each] = self._reopened(left.pop(changed.pop(0).id))
        schema = {"id": pl.String(), **RESOLUTION}
        given = pl.DataFrame([(each, *row) for each, row in known.items()], schema, orient="row")
        found = findings.with_columns(id=pl.Series(ids, dtype=pl.String)).join(
            given, "id", "left", maintain_order="left"
        )
        carried = [
            (entry.id, *self._resolution(entry), entry.day, entry.difference, *map(entry.description.get, DESCRIPTION))
            for entry in left.values()
        ]
        schema |= {"day": pl.Date(), "difference": pl.Int64(), **dict.fromkeys(DESCRIPTION, pl.String())}
        return self._aged(found), self._aged(pl.DataFrame(carried, schema, orient="row"))

    def _aged(self, frame: pl.DataFrame) -> pl.DataFrame:
        first = pl.col("first_reported").fill_null(self.today)
        frame = frame.with_columns(pl.col("status").fill_null(Resolution.OPEN.value), first)
        return frame.with_columns(age_days=pl.when(IS_OPEN).then((pl.lit(self.today) - first).dt.total_days().clip(0)))

    @staticmethod
    def _resolution(entry: RegisterEntry) -> tuple[object, ...]:
        return entry.status.value, entry.by, entry.reason, entry.first_reported, entry.reopened

    def _reopened(self, entry: RegisterEntry) -> tuple[object, ...]:
        if entry.status is Resolution.OPEN:
            return self._resolution(entry)
        words = f"The finding has changed since {entry.by} marked it {entry.status}, as {entry.id}: {entry.reason}"
        return Resolution.OPEN.value, None, None, entry.first_reported, words


def finding_ids(findings: pl.DataFrame) -> list[str]:
    """Each finding's id. Registers store these, so what goes into one must never change."""
    seen: Counter[tuple[str, str]] = Counter()
    ids = []
    for subject, content in findings.select(subject=_subject(findings), content=_content()).iter_rows():
        seen[subject, content] += 1
        content_hash = _hash(f"{content}|{seen[subject, content]}", _CONTENT_BYTES)
        ids.append(f"F{_hash(subject, _SUBJECT_BYTES)}-{content_hash}")
    return ids


def _subject_of(finding_id: str) -> str:
    return finding_id.partition("-")[0]


def _hash(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=size).hexdigest().upper()


def _joined(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_str([part.cast(pl.String).fill_null("") for part in parts], separator="|")


def _subject(findings: pl.DataFrame) -> pl.Expr:
    kind, hand, time = pl.col("kind"), pl.col("hand"), pl.col("time")
    table, dealer, player = (
        pl.col(x).str.to_lowercase().str.replace_all(r"\s", "") for x in ("table", "dealer", "player")
    )
    shifts = {name: shift_key(name) for name in findings["shift"].drop_nulls().unique()}
    who = pl.coalesce(pl.col("seat").cast(pl.String), player)
    # Excel drops the seconds when it saves a CSV file.
    when = pl.coalesce(time.dt.strftime("%Y-%m-%d %H:%M"), _joined(pl.col("day"), pl.col("shift").replace(shifts)))
    has_no_place = pl.all_horizontal(
        pl.col("hand", "time", "day", "table", "dealer", "player", "cards", "check").is_null()
    )
    place = (
        pl.when(has_no_place | (kind == FindingKind.UNREADABLE))
        .then(_joined(pl.col("file").str.replace(r"^.*[/\\]", ""), pl.col("line")))
        .when(hand.is_not_null())
        .then(_joined(table, hand, pl.coalesce(time.dt.date(), "day"), who))
        .otherwise(_joined(table, when, who, dealer, _CARDS))
    )
    # Only some exports show which wager a wrong payout was on.
    what = pl.when(_IS_A_PAYOUT).then(pl.lit("payout")).otherwise(_joined(kind, pl.col("check"), pl.col("wager")))
    return _joined(what, pl.coalesce("about", place))


def _content() -> pl.Expr:
    """A finding with no amounts has its figures only in its message, whose wording is left out."""
    written = pl.col("message").str.replace_all(_PLACE_IN_A_FILE, "").str.extract_all(r"\d+").list.join(" ")
    amounts = (
        pl.when(pl.col("expected").is_null())
        .then(written)
        .when(_IS_A_PAYOUT)
        .then(_joined(DIFFERENCE))
        .otherwise(_joined(pl.col("expected"), pl.col("actual")))
    )
    return _joined(pl.coalesce("figures", amounts), _CARDS)
