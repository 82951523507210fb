"""Makes every test, and reports those that chance cannot account for."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import polars as pl

from housesim.auditing.findings import FindingKind, findings_at
from housesim.auditing.logs.cases import Cases
from housesim.auditing.logs.docket import Docket
from housesim.auditing.logs.versions import Versions
from housesim.auditing.statistics.deal import deal_trials
from housesim.auditing.statistics.hole_cards import HOLE_CARD_TEST, hole_card_trials
from housesim.auditing.statistics.luck import expectations_of
from housesim.auditing.statistics.progression import Progression, progression_of
from housesim.auditing.statistics.trials import FINDING_CHANCE, NOTE_CHANCE, Trial, Verdicts, chance_in_words
from housesim.auditing.statistics.win import WIN_TEST, Wins, win_trials, wins_by_group
from housesim.core.words import counted, listed

_MOST_NAMES = 5


@dataclass(frozen=True)
class Study:
    wins: list[Wins]
    """The whole log first."""
    progression: Progression
    verdicts: Verdicts


def study(docket: Docket, versions: Versions, checked: Cases) -> Study:
    untested: dict[str, list[str | None]] = {}
    with ThreadPoolExecutor(1) as other_core:
        of_the_deal = other_core.submit(lambda: list(deal_trials(docket, versions.referees[0], untested)))
        luck = expectations_of(docket, versions, checked)
        wins, progression = list(wins_by_group(docket, luck)), progression_of(docket, luck)
        trials = [trial for each in wins for trial in win_trials(each, docket)]
        trials += [*hole_card_trials(docket, versions, luck), *of_the_deal.result()]
    verdicts = Verdicts(sorted(trials, key=lambda trial: (trial.group, trial.member or "")))
    _report(docket, verdicts)
    _note_what_was_not_tested(docket, wins[0], untested, bool(trials))
    return Study(wins, progression, verdicts)


def _report(docket: Docket, verdicts: Verdicts) -> None:
    """One bad deck fails several tests of the deal, which make one finding."""
    signs: dict[tuple[str, str | None, str], list[Trial]] = {}
    for trial in verdicts.trials:
        if verdicts.corrected(trial.chance) < NOTE_CHANCE:
            family = trial.name if trial.name in (WIN_TEST, HOLE_CARD_TEST) else ""
            signs.setdefault((trial.group, trial.member, family), []).append(trial)
    files = {sheet.file for sheet in docket.log.sheets}
    for (group, member, _), trials in signs.items():
        trials.sort(key=lambda trial: trial.chance)
        chance = verdicts.corrected(trials[0].chance)
        subject = f"{member}: " if group == "seat" else f"{group} {member or 'not named'}: " if group else ""
        allowance = f"allowing for the {counted(len(verdicts.trials), 'test')} made"
        message = f"{subject}{'; '.join(trial.evidence for trial in trials)}"
        odds = f"the chance of that in honest play, {allowance}, is {chance_in_words(chance)}"
        if chance < FINDING_CHANCE:
            place = {"file": min(files) if len(files) == 1 else None, **_names(docket)}
            place |= {group: member} if group in ("table", "dealer", "player") else {}
            docket.found.append(
                findings_at(pl.DataFrame([{**place, "message": f"{message}; {odds}"}]), FindingKind.STATISTICAL)
            )
        else:
            docket.notes.append(f"A weak sign, and no finding: {message}; {odds}.")


def _names(docket: Docket) -> dict[str, str | None]:
    """A finding about the whole of a log that has one table is about that table."""
    tables = docket.log.tables.written
    return {"table": tables[1]} if len(tables) == 2 else {}


def _note_what_was_not_tested(
    docket: Docket, whole: Wins, untested: dict[str, list[str | None]], any_test: bool
) -> None:
    if not any_test and not whole.is_large_enough[0]:
        docket.notes.append(f"Too little data for any statistical test: {counted(int(whole.rows[0]), 'hand')} checked.")
        return
    if not whole.is_tested[0]:
        reason = "too many hands could not be checked" if whole.is_large_enough[0] else "there is too little data"
        docket.notes.append(f"The win was not tested against its expectation: {reason}.")
    for reason, tables in untested.items():
        names = sorted(filter(None, tables))
        where = f" at {listed(names) if len(names) <= _MOST_NAMES else counted(len(names), 'table')}" if names else ""
        docket.notes.append(f"The deal was not tested{where}: {reason}.")
