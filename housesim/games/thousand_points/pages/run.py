"""The answer to `run`: the match report."""

from dataclasses import replace
from typing import Any

from housesim.core.words import counted
from housesim.document.model import Answer, Document, Facts, Figure, Section
from housesim.document.tables import Kind, Tone
from housesim.games.thousand_points.figures import MatchRun
from housesim.games.thousand_points.pages import matches
from housesim.games.thousand_points.pages.deals import bid_charts, deal_tables
from housesim.games.thousand_points.pages.players import role_charts, role_table, seat_table
from housesim.games.thousand_points.terms import MOST_DEALS, HubeiResult, TrumpResult
from housesim.games.thousand_points.wording import form_in_words, rules_in_words
from housesim.sections.heading import identity_data

RESTS_ON_THE_PLAYERS = (
    "These figures rest on simulated players, and on assumptions where the published rules are silent. Real players "
    "will bid and play otherwise."
)
_HOW_IT_IS_COUNTED = (
    "The ledger is posted from the config and each match's final scores. It is held against the money that the "
    "simulated players handed across the table. Cards and points are not money, and are counted apart."
)


def run_answer(run: MatchRun) -> Answer:
    settings = run.settings
    sections = [
        Section("The deals", deal_tables(run)),
        Section("Charts", [*bid_charts(run), *role_charts(run), *matches.match_charts(run)], in_terminal=False),
        Section("Advantage by seat", [seat_table(run)]),
        Section("Advantage by role", [role_table(run)]),
        Section("Match length", [matches.length_table(run)]),
        Section("Settlements", [matches.settlement_table(run)]),
        Section("The house's take", [matches.take_table(run)]),
        Section("The rules", [Facts("", rules_in_words(settings))], in_terminal=False),
        run.books.ledger_section("Over all the matches. The players' results and the fees sum to zero.", False),
        run.books.reconciliation_section(_HOW_IT_IS_COUNTED),
    ]
    headline = "The ledger reconciles: every card, point and cent is accounted for."
    verdict = run.books.verdict(headline, settings.jurisdiction)
    tone = Tone.UNSURE if run.cut_short and run.books.reconciled else verdict.tone
    verdict = replace(verdict, tone=tone, details=[*cut_short_in_words(run), RESTS_ON_THE_PLAYERS, *verdict.details])
    subtitle = (
        f"{form_in_words(settings)} · amounts in {settings.currency.code} · "
        f"{matches_in_words(run)} of {counted(run.deals, 'deal')} in all · seed {run.seed}"
    )
    document = Document("Match report", settings.name, subtitle, sections, verdict, _figures(run))
    data = {"events": run.matches, "seed": run.seed, "resumed_from": 0, **run_data(run)}
    return Answer(data, document, run.books.reconciled)


def run_data(run: MatchRun) -> dict[str, Any]:
    return {
        "hands": run.deals,
        **identity_data(run.settings),
        "form": run.settings.form.value,
        "thrown_in": run.thrown_in,
        **{table.name: table.records() for table in (*deal_tables(run), seat_table(run), role_table(run))},
        "matches": matches.match_data(run),
        "take": matches.take_data(run),
        "ledger": run.books.data(),
    }


def matches_in_words(run: MatchRun) -> str:
    return f"{run.matches:,} simulated match{'es' * (run.matches > 1)}"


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
