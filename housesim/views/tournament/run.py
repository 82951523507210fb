"""The answer to `run`: the tournament report."""

from collections.abc import Mapping, Sequence
from typing import Any

from housesim.core.words import counted
from housesim.document.model import Facts, Figure, Section, Verdict
from housesim.document.tables import Tone
from housesim.games.poker.tournament.figures import TournamentRun
from housesim.views.poker.rules import game_in_words
from housesim.views.run import RunView
from housesim.views.tournament.clock import clock_charts, clock_data, level_table, milestone_tables
from housesim.views.tournament.money import money_data, prize_table, style_chart, style_table, take_table
from housesim.views.tournament.rules import duration_in_words, levels_in_words, structure_in_words


class TournamentRunView(RunView[TournamentRun]):
    """The tournament report: how long an event lasts, what it pays, and what the house keeps."""

    report_name = "Tournament report"
    reconciliation_method = (
        "The ledger is posted from the config and each event's number of entries. It is held against what the "
        "simulated cashier took from each entrant and handed to each finisher. Tournament chips are not money, and "
        "are counted apart."
    )
    caveats = (
        (
            "The durations and returns rest on these simulated players. Real players who risk their stacks more or "
            "less readily will finish at another time."
        ),
    )
    player_noun = "for entrant"

    def game_in_words(self) -> str:
        return "Poker tournaments"

    def table_in_words(self) -> str:
        return f"{game_in_words(self.run.settings)} · {counted(self.run.event.field_size, 'entrant')}"

    def hands_in_all(self) -> str:
        return f" of {counted(self.run.hands, 'hand')} in all"

    def rules(self) -> Mapping[str, str]:
        return structure_in_words(self.run.settings, self.run.event) | levels_in_words(self.run.event)

    def game_data(self) -> dict[str, Any]:
        run = self.run
        return {
            "hands": run.hands,
            "tournament": money_data(run) | clock_data(run),
            "styles": style_table(run).records(),
        }

    def figures(self) -> Sequence[Figure]:
        return _figures(self.run)

    def sections(self) -> Sequence[Section]:
        run = self.run
        structure = Facts("", structure_in_words(run.settings, run.event))
        return [
            Section("How long it runs", milestone_tables(run)),
            Section("Charts", [*clock_charts(run), style_chart(run)], in_terminal=False),
            Section("Level by level", [level_table(run)]),
            Section("Prizes", [prize_table(run)]),
            Section("The house's take", [take_table(run)]),
            Section("Return by style", [style_table(run)]),
            Section(
                "The structure", [structure, Facts("Listed levels", levels_in_words(run.event))], in_terminal=False
            ),
        ]

    def ledger_note(self) -> str:
        return "Over all the events. Entries and overlay equal fees and prizes."

    def findings(self) -> Verdict:
        return Verdict(Tone.GOOD, "The ledger reconciles: every cent and every chip is accounted for.")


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
