"""The answer to `run`: the match report."""

from collections.abc import Mapping, Sequence
from typing import Any

from housesim.core.words import counted
from housesim.document.model import Facts, Figure, Section, Verdict
from housesim.document.tables import Kind, Tone
from housesim.games.thousand_points.figures import MatchRun
from housesim.games.thousand_points.terms import MOST_DEALS, HubeiResult, TrumpResult
from housesim.views.run import RunView
from housesim.views.thousand_points import matches
from housesim.views.thousand_points.deals import bid_charts, deal_tables
from housesim.views.thousand_points.players import role_charts, role_table, seat_table
from housesim.views.thousand_points.rules import form_in_words, rules_in_words


class MatchRunView(RunView[MatchRun]):
    """The match report of Thousand Points: how deals end, who has the advantage, and what the house takes."""

    report_name = "Match report"
    reconciliation_method = (
        "The ledger is posted from the config and each match's final scores. It is held against the money that the "
        "simulated players handed across the table. Cards and points are not money, and are counted apart."
    )
    caveats = (
        (
            "These figures rest on simulated players, and on assumptions where the published rules are silent. Real "
            "players will bid and play otherwise."
        ),
    )

    def game_in_words(self) -> str:
        return "Thousand Points"

    def table_in_words(self) -> str:
        return form_in_words(self.run.settings)

    def length_in_words(self) -> str:
        return f"{self.run.matches:,} simulated match{'es' * (self.run.matches > 1)}"

    def hands_in_all(self) -> str:
        return f" of {counted(self.run.deals, 'deal')} in all"

    def rules(self) -> Mapping[str, str]:
        return rules_in_words(self.run.settings)

    def game_data(self) -> dict[str, Any]:
        run = self.run
        return {
            "hands": run.deals,
            "form": run.settings.form.value,
            "thrown_in": run.thrown_in,
            **{table.name: table.records() for table in (*deal_tables(run), seat_table(run), role_table(run))},
            "matches": matches.match_data(run),
            "take": matches.take_data(run),
        }

    def figures(self) -> Sequence[Figure]:
        return _figures(self.run)

    def sections(self) -> Sequence[Section]:
        run = self.run
        return [
            Section("The deals", deal_tables(run)),
            Section("Charts", [*bid_charts(run), *role_charts(run), *matches.match_charts(run)], in_terminal=False),
            Section("Advantage by seat", [seat_table(run)]),
            Section("Advantage by role", [role_table(run)]),
            Section("Match length", [matches.length_table(run)]),
            Section("Settlements", [matches.settlement_table(run)]),
            Section("The house's take", [matches.take_table(run)]),
            Section("The rules", [Facts("", self.rules())], in_terminal=False),
        ]

    def ledger_note(self) -> str:
        return "Over all the matches. The players' results and the fees sum to zero."

    def findings(self) -> Verdict:
        if self.run.cut_short:
            headline = "The ledger reconciles, but some matches were cut short."
            return Verdict(Tone.UNSURE, headline, cut_short_in_words(self.run))
        return Verdict(Tone.GOOD, "The ledger reconciles: every card, point and cent is accounted for.")


def cut_short_in_words(run: MatchRun, name: str = "") -> list[str]:
    sentence = (
        f"In {run.cut_short:,} of the matches{name and f' of {name}'}, nobody reached "
        f"{run.settings.rules.match_points:,} in {MOST_DEALS:,} deals. They were settled as they stood."
    )
    return [sentence] if run.cut_short else []


def length_figure(label: str, run: MatchRun) -> Figure:
    low, median, high = (int(run.length.percentile(percent)) for percent in (5, 50, 95))
    note = f"median; 9 in 10 from {low:,} to {high:,}" if run.matches > 1 else "in the one match"
    return Figure(label, counted(median, "deal"), note)


def _figures(run: MatchRun) -> list[Figure]:
    money, hourly = run.settings.currency.format, run.take_per_table_hour
    figures = [length_figure("Match length", run)]
    if run.settings.is_hubei:
        big, small = (run.estimate("results", each).mean for each in (HubeiResult.BIG_SWEEP, HubeiResult.SMALL_SWEEP))
        figures.append(Figure("Big sweeps per deal", Kind.MEAN.show(big), f"small sweeps {Kind.MEAN.show(small)}"))
    elif run.played:
        made = sum(run.estimate("results", each).total for each in TrumpResult if each < TrumpResult.MISSED)
        figures.append(Figure("Bids made", Kind.SHARE.show(made / run.played), "of the deals played"))
    won = run.points_won.mean
    return [
        *figures,
        Figure(
            "A leader wins",
            counted(round(won), "point"),
            f"the mean: {money(round(won * run.settings.stake_per_point))}",
        ),
        Figure("House's take per match", money(run.take), f"{money(round(hourly))} per table-hour" if hourly else ""),
    ]
