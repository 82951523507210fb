"""What the Python functions return."""

import json
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from housesim.document.model import CommandResult, Document
from housesim.report.json_text import to_json, versioned

if TYPE_CHECKING:
    import pandas as pd


class _Record(Mapping[str, Any]):
    """A read-only mapping whose keys can also be reached as attributes."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    def __getitem__(self, key: str) -> Any:
        return _wrapped(self._values[key])

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        if key not in self._values:
            raise AttributeError(f"there is no {key!r} here; the keys are {', '.join(self._values)}")
        return self[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._values]

    def __repr__(self) -> str:
        return repr(self._values)


class Result(_Record):
    """The result of a command.

    It has the keys of the command's `--json` output, as items or as attributes, with money as `Decimal` and exact
    values as `Fraction`: `result.seats[0].wagers.pair_plus.house_edge_exact`. Printing it gives the command's text.
    """

    def __init__(self, result: CommandResult) -> None:
        super().__init__(versioned({**result.data, "warnings": list(map(str, result.warnings))}))
        self._result = result

    @property
    def ok(self) -> bool:
        """False where the command would exit with 1."""
        return self._result.ok

    @cached_property
    def tables(self) -> "Mapping[str, pd.DataFrame]":
        """Each table as a pandas frame, by the name of its CSV file."""
        import pandas as pd

        tables = {name: pd.DataFrame(records) for name, records in self._result.document.records().items()}
        return _Record(tables | {name: frame.to_pandas() for name, frame in self._result.frames.items()})

    @cached_property
    def float_tables(self) -> "Mapping[str, pd.DataFrame]":
        """The same frames with money and exact fractions as floats, for plotting. Floats do not add up to the cent."""
        return _Record({name: frame.apply(_as_floats) for name, frame in self.tables.items()})

    def to_dict(self) -> dict[str, Any]:
        """Exactly what `--json` prints, as plain dictionaries, lists, strings and numbers."""
        return dict(json.loads(to_json(self._values)))

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from housesim.report.html import to_html

        return to_html(self._result.document, warnings_of(self), is_fragment=True)

    def __repr__(self) -> str:
        from rich.console import Console

        from housesim.report.terminal import to_text

        return to_text(self._result.document, Console(width=110, color_system=None, force_jupyter=False))


def document_of(result: Result) -> Document:
    """The document behind a result, for the command line to print."""
    return result._result.document


def warnings_of(result: Result) -> list[str]:
    """A result's warnings, without their files and lines."""
    return [each.message for each in result._result.warnings]


def _as_floats(column: "pd.Series[Any]") -> "pd.Series[Any]":
    values = column.dropna()
    is_exact = (
        column.dtype == object and len(values) and all(isinstance(each, Decimal | Fraction | int) for each in values)
    )
    return column.astype(float) if is_exact else column


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return _Record(value)
    return [_wrapped(item) for item in value] if isinstance(value, list) else value
