"""The odds of every wager that a table offers, whether or not a seat of its config bets it."""

from housesim.banked.pages.odds import PlacedWager, odds_section
from housesim.banked.pages.seats import grouped, seat_in_words
from housesim.banked.wagers import Wager
from housesim.compliance.subject import Subject
from housesim.core.errors import InputError
from housesim.document.model import Section


def offered_odds_section(subject: Subject, has_changes: bool = False) -> Section:
    return odds_section(offered_wagers(subject), "under optimal play" + " and the rules as first given" * has_changes)


def offered_wagers(subject: Subject) -> list[PlacedWager]:
    """A label names whatever the figures depend on besides the rules."""
    placed = []
    for wager in subject.offered_wagers:
        trials = [(trial, trial.math_of(wager)) for trial in possible_trials(subject, wager)]
        distinct = [alike[0] for alike in grouped(trials, lambda pair: tuple(pair[1].rows))]
        for trial, figures in distinct:
            bets = seat_in_words(trial.table, 0)
            terms = [bets] * (len(distinct) > 1)
            terms += [f"{len(trial.table.seats)} seats betting it"] * (len(trial.table.seats) > 1)
            label = wager.label + " before the cap" * subject.leaves_out_the_cap(wager)
            label += f" ({'; '.join(terms)})" * bool(terms)
            placed.append(PlacedWager(label, figures, [{"bets": bets}]))
    return placed


def possible_trials(subject: Subject, wager: Wager) -> list[Subject]:
    """None for a wager that the limits shut, as with a maximum of 0."""
    try:
        return subject.trials(wager)
    except InputError:
        return []
