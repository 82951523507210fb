"""An optional part of a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from housesim.document.model import Section


@dataclass(frozen=True)
class ReportPart:
    """More JSON keys, and the sentences, sections and warnings that go with them."""

    data: Mapping[str, Any]
    summary: Sequence[str]
    sections: Sequence[Section]
    warnings: Sequence[str] = ()
