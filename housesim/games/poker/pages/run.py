"""The answer to `run`: the rake report."""

from dataclasses import replace
from typing import Any

from housesim.core.words import counted, listed
from housesim.document.model import Answer, Document, Facts, Figure, Section
from housesim.document.tables import Kind
from housesim.engine.statistics import Z_95
from housesim.games.poker.figures import Mean, PokerRun
from housesim.games.poker.pages.play import play_data, player_section, result_chart, showdown_section
from housesim.games.poker.pages.rake import jackpot_data, jackpot_sections, pot_size_charts, rake_data, rake_section
from housesim.games.poker.wording import game_in_words, table_in_words
from housesim.sections.heading import identity_data

RESTS_ON_THE_PLAYERS = (
    "The rake figures rest on these simulated players. Real players who see more or fewer flops, or build other pots, "
    "will pay a different rake."
)
_HOW_CHIPS_ARE_COUNTED = (
    "The ledger is posted from what each settlement says was bet, won and raked. The chip count is of the stacks and "
    "boxes themselves, which the kernel moves chips between."
)
_WHAT_BALANCES_MEAN = (
    "Buy-ins and rebuys equal the stacks, cash-outs, rake, fees and fund together. A stack's balance is what the seat "
    "held at the close of each sitting."
)


def run_answer(run: PokerRun) -> Answer:
    settings = run.settings
    sections = [
        rake_section(run),
        player_section(run),
        Section("Charts", [*pot_size_charts(run), result_chart(run)], in_terminal=False),
        *jackpot_sections(run),
        showdown_section(run),
        Section("The table", [Facts("", table_in_words(settings))], in_terminal=False),
        run.books.ledger_section(_WHAT_BALANCES_MEAN, in_terminal=False),
        run.books.reconciliation_section(_HOW_CHIPS_ARE_COUNTED),
    ]
    verdict = run.books.verdict("The ledger reconciles: every chip is accounted for.", settings.jurisdiction)
    details = [RESTS_ON_THE_PLAYERS, *verdict.details]
    if run.python_seats:
        details.append(f"A Python function played seat {listed(run.python_seats)}, so the config cannot repeat it.")
    seats = counted(len(settings.each_seat), "seat")
    subtitle = (
        f"{game_in_words(settings)} · {seats} · amounts in {settings.currency.code} · "
        f"{counted(run.hands, 'simulated hand')} · seed {run.seed}"
    )
    document = Document(
        "Rake report", settings.name, subtitle, sections, replace(verdict, details=details), _figures(run)
    )
    data = {"hands": run.hands, "seed": run.seed, "resumed_from": 0, "python_seats": run.python_seats, **run_data(run)}
    return Answer(data, document, run.books.reconciled)


def run_data(run: PokerRun) -> dict[str, Any]:
    return {
        **identity_data(run.settings),
        "rake": rake_data(run),
        **play_data(run),
        "jackpot": jackpot_data(run),
        "ledger": run.books.data(),
    }


def mean_figure(label: str, mean: Mean, run: PokerRun, is_hourly: bool = False) -> Figure:
    currency, error = run.settings.currency, mean.standard_error
    show = (lambda units: currency.format(round(units))) if is_hourly else currency.format_mean
    return Figure(
        label, show(mean.value), "too few hands for a margin" if error is None else f"± {show(Z_95 * error)} at 95%"
    )


def _figures(run: PokerRun) -> list[Figure]:
    has_cap = run.settings.rake and run.settings.rake.cap
    capped = f"; capped in {Kind.SHARE.show(run.cap_rate)} of hands" if has_cap else ""
    each_player = run.per_100_hands.value * run.hands / run.total("dealt_in")
    return [
        mean_figure("Rake per hand", run.per_hand, run),
        mean_figure("Rake per table-hour", run.per_hour, run, is_hourly=True),
        Figure(
            "Big blinds per 100 hands",
            Kind.MEAN.show(run.per_100_hands.value),
            f"{Kind.MEAN.show(each_player)} from each player",
        ),
        Figure("Effective rate", Kind.SHARE.show(run.effective_rate), f"of pots{capped}"),
    ]
