"""Takes a table log through each check in turn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from housesim.auditing.logs.cards import check_cards
from housesim.auditing.logs.cases import Cases
from housesim.auditing.logs.contexts import find_contexts
from housesim.auditing.logs.corrections import Correction, apply_corrections
from housesim.auditing.logs.dates import check_dates
from housesim.auditing.logs.deals import gather_deals
from housesim.auditing.logs.docket import Docket, State
from housesim.auditing.logs.gaps import STARTS_AGAIN, find_gaps
from housesim.auditing.logs.payouts import check_payouts, find_contradictions
from housesim.auditing.logs.repeats import find_repeats
from housesim.auditing.logs.versions import Versions, referee_of, versions_of
from housesim.auditing.rule_book import RuleBook
from housesim.core.words import counted
from housesim.records.sheets.options import ReadingOptions
from housesim.records.table_logs.log import TableLog

STEPS = 4


@dataclass(frozen=True)
class Inquiry:
    docket: Docket
    versions: Versions
    checked: Cases
    corrections: list[Correction]


def inquire(
    log: TableLog, rules: RuleBook, options: ReadingOptions, step: Callable[[], None] = lambda: None
) -> Inquiry:
    """`step` is called STEPS times."""
    referee = referee_of(rules)
    assert referee is not None
    docket = Docket(log, referee)
    restarts = gather_deals(docket)
    if restarts:
        docket.notes.append(STARTS_AGAIN)
    if nameless := np.count_nonzero(~docket.has_id):
        docket.notes.append(
            f"With no hand id, the cards of {counted(int(nameless), 'row')} were not held against the other seats'."
        )
    step()
    find_repeats(docket)
    corrections = apply_corrections(docket, options.corrections_restate)
    find_gaps(docket, restarts)
    step()
    check_cards(docket)
    check_dates(docket)
    find_contradictions(docket)
    step()
    versions = versions_of(docket, rules)
    find_contexts(docket, versions)
    checked = check_payouts(docket, versions)
    unapplied = [each.row for each in corrections if docket.state[each.target] != State.CHECKED]
    docket.set_aside(np.array(unapplied, np.intp), "the row that this corrects could not be checked")
    step()
    return Inquiry(docket, versions, checked, [each for each in corrections if docket.state[each.row] == State.CHECKED])
