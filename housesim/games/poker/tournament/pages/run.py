"""The answer to `run`: the tournament report."""

from dataclasses import replace
from typing import Any

from housesim.core.words import counted, listed
from housesim.document.model import Answer, Document, Facts, Figure, Section
from housesim.games.poker.tournament.figures import TournamentRun
from housesim.games.poker.tournament.pages.clock import clock_charts, clock_data, level_table, milestone_tables
from housesim.games.poker.tournament.pages.money import money_data, prize_table, style_chart, style_table, take_table
from housesim.games.poker.tournament.wording import duration_in_words, levels_in_words, structure_in_words
from housesim.games.poker.wording import game_in_words
from housesim.sections.heading import identity_data

RESTS_ON_THE_PLAYERS = (
    "The durations and returns rest on these simulated players. Real players who risk their stacks more or less "
    "readily will finish at another time."
)
_HOW_IT_IS_COUNTED = (
    "The ledger is posted from the config and each event's number of entries. It is held against what the simulated "
    "cashier took from each entrant and handed to each finisher. Tournament chips are not money, and are counted apart."
)


def run_answer(run: TournamentRun) -> Answer:
    settings, python_players = run.settings, sorted(run.hall.players)
    structure = [Facts("", structure_in_words(settings, run.event)), Facts("Listed levels", levels_in_words(run.event))]
    sections = [
        Section("How long it runs", milestone_tables(run)),
        Section("Charts", [*clock_charts(run), style_chart(run)], in_terminal=False),
        Section("Level by level", [level_table(run)]),
        Section("Prizes", [prize_table(run)]),
        Section("The house's take", [take_table(run)]),
        Section("Return by style", [style_table(run)]),
        Section("The structure", structure, in_terminal=False),
        run.books.ledger_section("Over all the events. Entries and overlay equal fees and prizes.", in_terminal=False),
        run.books.reconciliation_section(_HOW_IT_IS_COUNTED),
    ]
    verdict = run.books.verdict(
        "The ledger reconciles: every cent and every chip is accounted for.", settings.jurisdiction
    )
    details = [RESTS_ON_THE_PLAYERS, *verdict.details]
    if python_players:
        details.append(
            f"A Python function played for entrant {listed(python_players)}, so the config cannot repeat it."
        )
    subtitle = (
        f"{game_in_words(settings)} · {counted(run.event.field_size, 'entrant')} · "
        f"amounts in {settings.currency.code} · "
        f"{counted(run.events, 'simulated event')} of {counted(run.hands, 'hand')} in all · seed {run.seed}"
    )
    document = Document(
        "Tournament report", settings.name, subtitle, sections, replace(verdict, details=details), _figures(run)
    )
    data = {"events": run.events, "seed": run.seed, "resumed_from": 0, "python_seats": python_players, **run_data(run)}
    return Answer(data, document, run.books.reconciled)


def run_data(run: TournamentRun) -> dict[str, Any]:
    return {
        "hands": run.hands,
        **identity_data(run.settings),
        "tournament": money_data(run) | clock_data(run),
        "styles": style_table(run).records(),
        "ledger": run.books.data(),
    }


def duration_figure(label: str, run: TournamentRun, milestone: str = "rounds") -> Figure:
    hours = run.hours_until(milestone)
    low, median, high = (duration_in_words(hours.percentile(percent)) for percent in (5, 50, 95))
    return Figure(label, median, f"median; 9 in 10 from {low} to {high}" if run.events > 1 else "in the one event")


def _figures(run: TournamentRun) -> list[Figure]:
    currency, level = run.settings.currency, run.level_at("rounds")
    levels = f"median; 9 in 10 from {level.percentile(5)} to {level.percentile(95)}"
    data = money_data(run)
    take, hourly = (currency.label(f"{data[key]:,f}") for key in ("house_take", "house_take_per_table_hour"))
    return [
        duration_figure("Duration", run),
        Figure("Finishing level", str(level.percentile(50)), levels if run.events > 1 else "in the one event"),
        duration_figure("In the money after", run, "rounds_to_money"),
        Figure("House's take per event", take, f"{hourly} per table-hour"),
    ]
