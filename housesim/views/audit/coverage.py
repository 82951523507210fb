"""The list, beside an audit's verdict, of what was compared and what was not."""

from collections.abc import Mapping, Sequence
from typing import Any

from housesim.auditing.coverage import Coverage, Reach
from housesim.document.model import Section
from housesim.document.tables import Column, Status, Table, Tone
from housesim.views.audit.inputs import without_folders

_MOST_IN_THE_VERDICT = 6
_STATUSES = {
    Reach.NOT_COMPARED: Status(Reach.NOT_COMPARED, "Not compared", Tone.UNSURE),
    Reach.COMPARED: Status(Reach.COMPARED, "Compared", Tone.GOOD),
    Reach.OUT_OF_SCOPE: Status(Reach.OUT_OF_SCOPE, "Out of scope", Tone.UNSURE),
}


def coverage_data(coverage: Sequence[Coverage]) -> list[dict[str, Any]]:
    return [{"check": each.check, "status": each.status.value, "message": each.message} for each in coverage]


def coverage_section(coverage: Sequence[Coverage], names: Mapping[str, str]) -> Section:
    rows = [(_STATUSES[each.status], without_folders(each.message, names)) for each in coverage]
    columns = (Column("status", "Status"), Column("message", "What"))
    return Section("What was compared", [Table("coverage", "", columns, rows)])


def coverage_in_the_verdict(coverage: Sequence[Coverage], names: Mapping[str, str]) -> list[str]:
    leading = [each for each in coverage if each.leads]
    lines = [
        f"Out of scope. {each.message}" if each.status is Reach.OUT_OF_SCOPE else each.message
        for each in leading[:_MOST_IN_THE_VERDICT]
    ]
    more = ["More is listed under What was compared."] if len(leading) > len(lines) else []
    return [without_folders(line, names) for line in (*lines, *more)]
