"""Writes a simulation's log. The log is append-only, so that a resumed run can continue where it stopped."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from housesim.records import phh

# Polars is slow to import, and hand histories do without it.
if TYPE_CHECKING:
    import polars as pl

_OPENING_BYTES = 4096
_OF_A_RUN = re.compile(rf"\A{re.escape(phh.HEADER[:20])}|\A.*,seat_1_(net|score),|,SIM,SIM,")

_default_encodings = ContextVar("default_encodings", default=False)


class LogWriter:
    """Encodes log entries in the format for a file `suffix`, and passes the bytes to `add`.

    `is_empty` says that nothing has been written yet, so the header is still due.
    """

    def __init__(self, suffix: str, add: Callable[[bytes], None], is_empty: bool) -> None:
        self.suffix, self._add, self._is_empty = suffix, add, is_empty

    def rows(self, frame: "pl.DataFrame") -> None:
        """Append rows to a CSV or Parquet log."""
        from housesim.records.rows import ROW_FORMATS

        self._add(ROW_FORMATS[self.suffix].encode(frame, self._is_empty))
        self._is_empty = False

    def hands(self, hands: Iterable[tuple[int, phh.Fields]]) -> None:
        """Append poker hands, each given as its number and its fields, to a Poker Hand History log."""
        self._add((phh.HEADER * self._is_empty + "".join(phh.format_hand(*hand) for hand in hands)).encode())
        self._is_empty = False


def is_simulated(path: Path) -> bool:
    """Whether a file starts as a run's log does. A casino's own records never do."""
    if path.suffix.lower() != ".parquet":
        with path.open("rb") as file:
            return bool(_OF_A_RUN.search(file.read(_OPENING_BYTES).decode(errors="replace")))
    import pyarrow
    from pyarrow import parquet

    with suppress(pyarrow.ArrowException, OSError, StopIteration), path.open("rb") as file:
        first = next(parquet.ParquetFile(file).iter_batches(1))
        texts = [column[0].as_py() for column in first.columns if "string" in str(column.type)]
        return bool(_OF_A_RUN.search(",".join(["", *first.column_names, *map(str, texts), ""])))
    return False


@contextmanager
def encoded_as_by(release: str) -> Iterator[None]:
    """Encode a Parquet log as that release did, so that the same rows give the hash in its manifests."""
    token = _default_encodings.set(release == "0.1.0")
    try:
        yield
    finally:
        _default_encodings.reset(token)


def finished_log(suffix: str, written: Path, spare: Path) -> Path:
    """The path of the final log: `written` itself or, for Parquet, `spare` after assembling the blocks into it."""
    if suffix != ".parquet":
        return written
    from housesim.records.rows import assemble_parquet

    assemble_parquet(written, spare, _default_encodings.get())
    return spare
