"""The tournament report that `run` gives: how long events last, what they pay, and what the house keeps."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from housesim.core.numbers import percent_text
from housesim.core.words import Labeled, counted, listed
from housesim.document.charts import Axis, Band, BandChart, BarChart, Chart, Series
from housesim.document.model import Facts, Figure, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Table, Tone
from housesim.engine.statistics import Moments, Spread
from housesim.games.poker.tournament.results import LevelReached, TournamentRun, sources_and_uses
from housesim.games.poker.tournament.settings import TournamentSettings
from housesim.views.poker.rules import game_in_words
from housesim.views.run import RunView
from housesim.views.spreads import spread_cells, spread_columns, spread_data
from housesim.views.tournament.rules import duration_in_words, level_in_words, levels_in_words, structure_in_words

MILESTONES = {
    "rounds_to_money": Labeled("money", "In the money"),
    "rounds_to_final_table": Labeled("final_table", "Final table"),
    "rounds": Labeled("finish", "One winner"),
}
_LEVEL_COLUMNS = (
    Column("level", "Level", Kind.COUNT),
    Column("stakes", "Stakes"),
    Column("starts_at_hour", "Starts at hour", Kind.MEAN),
    Column("reached", "Reached in", Kind.SHARE),
    Column("players_left", "Players left", Kind.MEAN),
    Column("average_stack", "Average stack", Kind.COUNT),
    Column("average_big_blinds", "In big blinds", Kind.MEAN),
)
# A level that few events reach is too noisy to chart.
_MIN_SHARE_CHARTED = Fraction(1, 20)

_PRIZE_COLUMNS = (
    Column("first_place", "From place", Kind.COUNT),
    Column("last_place", "To place", Kind.COUNT),
    Column("share", "Share each", Kind.RATE),
    Column("prize", "Prize each", Kind.MONEY),
    Column("total", "Together", Kind.MONEY),
)
_TAKE_COLUMNS = (Column("figure", "In one event"), Column("amount", "Amount", Kind.MONEY))
_PAYMENT_COLUMNS = (
    Column("payment", "Payment"),
    Column("count", "In one event", Kind.MEAN),
    Column("price", "Price", Kind.MONEY),
    Column("prize_pool", "To the prize pool", Kind.MONEY),
    Column("bounty", "Bounty", Kind.MONEY),
    Column("staff_fee", "Staff fee", Kind.MONEY),
    Column("fee", "House's fee", Kind.MONEY),
)
_STYLE_COLUMNS = (
    Column("style", "Style"),
    Column("entrants", "Entrants", Kind.COUNT),
    Column("entries", "Entries", Kind.MEAN),
    Column("add_ons", "Add-ons", Kind.MEAN),
    Column("won_per_entry", "Won per entry", Kind.MEAN),
    Column("bounties_per_entry", "Of which bounties", Kind.MEAN),
    Column("return", "Return", Kind.SHARE),
    Column("standard_error", "Its standard error", Kind.SHARE),
    Column("cash_rate", "In the money", Kind.SHARE),
    Column("win_rate", "Events won", Kind.SHARE),
    Column("mean_place", "Mean place", Kind.MEAN),
)


class TournamentRunView(RunView[TournamentRun]):
    """The tournament report: how long an event lasts, what it pays, and what the house keeps."""

    report_name = "Tournament report"
    reconciliation_method = (
        "The ledger is posted from the config and what was sold in each event. It is checked against what the "
        "simulated cashier took from each entrant and handed to each player. Tournament chips are not money, and "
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
            *([Section("What the players pay", [payment_table(run)])] if has_payment_table(run.event) else []),
            Section("Prizes", [prize_table(run)]),
            *([Section("Bounties", [bounty_table(run)])] if run.event.bounty else []),
            Section("The house's take", [take_table(run)]),
            Section("Return by style", [style_table(run)]),
            Section(
                "The structure", [structure, Facts("Listed levels", levels_in_words(run.event))], in_terminal=False
            ),
        ]

    def ledger_note(self) -> str:
        sources, uses = sources_and_uses(self.run.event)
        return f"Over all the events. {listed(sources)} equal {listed(uses)}."

    def findings(self) -> Verdict:
        return Verdict(Tone.GOOD, "The ledger reconciles: every cent and every chip is accounted for.")


def duration_figure(label: str, run: TournamentRun, milestone: str = "rounds") -> Figure:
    """The median time to a milestone, by default the finish, as a headline figure with its usual range."""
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


def clock_data(run: TournamentRun) -> dict[str, Any]:
    """The JSON for a tournament's clock: when each milestone is reached, and the field at each level."""
    milestones = {
        term.name: {"hours": spread_data(run.hours_until(key)), "level": spread_data(run.level_at(key))}
        for key, term in MILESTONES.items()
    }
    return {"milestones": milestones, "levels": level_table(run).records()}


def milestone_tables(run: TournamentRun) -> list[Table]:
    """The tables of the hours and the levels until the money, the final table and the finish."""

    def table(name: str, title: str, spread_of: Callable[[str], Spread], kind: Kind, note: str = "") -> Table:
        columns = (Column("milestone", "Until"), *spread_columns(kind, "sooner", "later"))
        rows = [(term, *spread_cells(spread_of(key))) for key, term in MILESTONES.items()]
        return Table(name, title, columns, rows, note=note)

    return [
        table("hours", "In hours", run.hours_until, Kind.MEAN, "From the first hand, breaks included."),
        table("finishing_levels", "In levels", run.level_at, Kind.COUNT),
    ]


def level_table(run: TournamentRun, title: str = "", **scope: Cell) -> Table:
    """The table of the players left and the average stack at the start of each level."""
    rows = [
        (
            each.number,
            level_in_words(each.level.stakes),
            Fraction(each.level.starts_after_minutes, 60),
            Fraction(each.stack.count, run.events),
            each.players_left.mean,
            round(each.stack.mean),
            each.stack.mean / each.big_blind,
        )
        for each in run.levels
    ]
    note = "At the start of each level, over the events that reached it."
    if len(rows) > len(run.event.levels):
        note += f" The levels after {len(run.event.levels)} are not in the config: they follow from its growth."
    if run.event.late_registration:
        note += " Players who have yet to register are not counted."
    if all(variant.is_stud for variant in run.settings.variant):
        note += " The small bet stands for the big blind."
    return Table("levels", title, _LEVEL_COLUMNS, rows, note=note, scopes=[scope])


def clock_charts(run: TournamentRun) -> list[Chart]:
    """The charts of the players left and the average stack over time, and of the finishing level."""
    levels = [each for each in run.levels if each.stack.count >= _MIN_SHARE_CHARTED * run.events]
    finishing = run.level_at("rounds").times
    numbers = range(min(finishing), max(finishing) + 1)
    return [
        _over_time("Players left", "Players", levels, lambda each: (each.players_left, 1)),
        _over_time("The average stack", "Big blinds", levels, lambda each: (each.stack, each.big_blind)),
        BarChart(
            "The finishing level",
            "The level in which the last hand was played.",
            "Level",
            Axis("Share of events", is_rate=True),
            list(map(str, numbers)),
            Series("Events", [finishing.get(number, 0) / run.events for number in numbers]),
        ),
    ]


def _over_time(
    title: str, unit: str, levels: list[LevelReached], figure: Callable[[LevelReached], tuple[Moments, int]]
) -> BandChart:
    points = [(float(each.mean / scale), (each.standard_deviation or 0) / scale) for each, scale in map(figure, levels)]
    low, high = ([max(0, mean + sign * deviation) for mean, deviation in points] for sign in (-2, 2))
    return BandChart(
        title,
        "At the start of each level, in the events that were still running.",
        Axis("Hours from the first hand"),
        Axis(unit),
        [each.level.starts_after_minutes / 60 for each in levels],
        Series("Mean", [mean for mean, _ in points]),
        [Band("Two standard deviations", low, high)],
    )


def money_data(run: TournamentRun) -> dict[str, Any]:
    """The JSON for the money in a mean event: entries, prizes, overlay and the house's take."""
    currency, error, event = run.settings.currency, run.take.standard_error, run.event
    return {
        "entrants": run.event.field_size,
        "entries": float(run.entries),
        **({"late_entrants": event.late_entrants} if event.late_registration else {}),
        **({"add_ons": float(run.add_ons)} if event.add_on else {}),
        **({term.name: currency.decimal(units) for term, units in _bounty_amounts(run)} if event.bounty else {}),
        **{term.name: currency.decimal(units) for term, units in _amounts(run)},
        "prizes": list(map(currency.decimal, run.prizes)),
        "overlay_rate": float(run.overlay_rate),
        "house_take_standard_error": None if error is None else currency.approximate(error),
        "table_hours": float(run.table_hours),
    }


def _amounts(run: TournamentRun) -> list[tuple[Labeled, int]]:
    """The money in a mean event, rounded so that the amounts still add up."""
    pool, fees, overlay = (round(each) for each in (run.prize_pool.mean, run.fees, run.overlay.mean))
    event, bounties, staff_fee = run.event, round(run.bounties), round(run.staff_fee)
    paid_in = f"Entries{' and add-ons' * bool(event.add_on)}, with their fees"
    return [
        (Labeled("paid_in", paid_in), pool + bounties + staff_fee + fees - overlay),
        (Labeled("overlay", "Overlay on the guarantee"), overlay),
        (Labeled("prize_pool", "Prize pool"), pool),
        *[(Labeled("bounties", "Bounties"), bounties)] * bool(event.bounty),
        *[(Labeled("staff_fee", "Staff fee, which is not the house's"), staff_fee)] * bool(event.staff_fee),
        (Labeled("fee", "Fees"), fees),
        (Labeled("house_take", "The house's take: fees less overlay"), fees - overlay),
        (Labeled("house_take_per_table_hour", "The house's take per table-hour"), round(run.take_per_table_hour)),
    ]


def take_table(run: TournamentRun) -> Table:
    """The table of one event's entries, overlay, prize pool and fees, and the house's take."""
    rows = [(term, run.settings.currency.decimal(units)) for term, units in _amounts(run)]
    note = f"An event takes {Kind.MEAN.show(run.table_hours)} table-hours of play, breaks aside."
    if run.event.re_entry or run.event.add_on:
        add_ons = f" and {Kind.MEAN.show(run.add_ons)} add-ons" * bool(run.event.add_on)
        note += f" These are means, over {Kind.MEAN.show(run.entries)} entries{add_ons} an event."
    if run.event.guarantee:
        note += f" The entries fell short of the guarantee in {Kind.SHARE.show(run.overlay_rate)} of events."
    return Table("take", "", _TAKE_COLUMNS, rows, note=note)


def has_payment_table(event: TournamentSettings) -> bool:
    """Whether a structure has more to say of what players pay than an entry and its fee."""
    return bool(event.late_registration or event.add_on or event.bounty or event.staff_fee)


def payment_table(
    run: TournamentRun, title: str = "", beside: Sequence[TournamentSettings] = (), **scope: Cell
) -> Table:
    """The table of each thing that players buy: how many are sold, the price, and where it goes.

    It has the columns that the structures `beside` it need, since their rows go in one file.
    """
    event, money, entry = run.event, run.settings.currency.decimal, run.event.entry_payment
    sales = (
        (True, Labeled("entry", "Entry at the start"), event.field_size - event.late_entrants, entry),
        (event.late_registration, Labeled("late_entry", "Late entry"), event.late_entrants, entry),
        (event.re_entry, Labeled("re_entry", "Re-entry"), run.entries - event.field_size, entry),
        (event.add_on, Labeled("add_on", "Add-on"), run.add_ons, event.add_on_payment),
    )
    rows: list[tuple[Cell, ...]] = [
        (term, Fraction(count), money(sum(payment)), *map(money, payment))
        for is_offered, term, count, payment in sales
        if is_offered
    ]
    note = "The amounts are for one payment."
    if event.staff_share:
        note += f" The staff fee is {percent_text(event.staff_share)} of the prize pool, and comes out of it afterward."
    payments = [each.entry_payment for each in (event, *beside)]
    unused = (key for key in ("bounty", "staff_fee") if not any(getattr(each, key) for each in payments))
    return Table("payments", title, _PAYMENT_COLUMNS, rows, note=note, scopes=[scope]).without(*unused)


def _bounty_amounts(run: TournamentRun) -> list[tuple[Labeled, int]]:
    own = round(run.own_bounty)
    return [
        (Labeled("knockout_bounties", "Paid for knockouts"), round(run.bounties) - own),
        (Labeled("winners_own_bounty", "The winner's own bounty"), own),
    ]


def bounty_table(run: TournamentRun, title: str = "", **scope: Cell) -> Table:
    """The table of one event's bounties: those paid for knockouts, and the winner's own."""
    money = run.settings.currency.decimal
    rows = [(term, money(units)) for term, units in _bounty_amounts(run)]
    note = "Means over the events. Bounties are paid on top of the prizes. The simulated players do not play for them."
    return Table("bounties", title, _TAKE_COLUMNS, rows, ("Total", money(round(run.bounties))), note, [scope])


def prize_table(run: TournamentRun, title: str = "", **scope: Cell) -> Table:
    """The table of prizes, with places that are paid alike in one row."""
    money, place = run.settings.currency.decimal, 1
    rows: list[tuple[Cell, ...]] = []
    for (share, prize), alike in groupby(zip(run.event.shares, run.prizes, strict=True)):
        count = len(list(alike))
        rows.append((place, place + count - 1, share, money(prize), money(prize * count)))
        place += count
    note = "Each is the mean over the events, whose pools differ. " * bool(run.prize_pool.standard_deviation)
    if run.event.round_prizes_to > 1:
        unit = run.settings.currency.format(run.event.round_prizes_to)
        note += f"Prizes are rounded down to {unit}, and first place gets what that leaves. "
    note += "Players who bust on one hand with equal stacks share their places' prizes."
    total: tuple[Cell, ...] = ("Total", None, None, None, money(sum(run.prizes)))
    return Table("prizes", title, _PRIZE_COLUMNS, rows, total, note, [scope])


def unused_keys(events: Sequence[TournamentSettings]) -> list[str]:
    """The keys of the columns that would be all zeros, since none of these structures has the feature."""
    columns = {"add_on": ["add_ons"], "bounty": ["bounties", "bounties_per_entry"], "staff_fee": ["staff_fee"]}
    return [key for name, keys in columns.items() if not any(getattr(each, name) for each in events) for key in keys]


def style_table(run: TournamentRun, title: str = "", beside: Sequence[TournamentSettings] = (), **scope: Cell) -> Table:
    """The table of each style's return, and how often it cashes and wins. `beside` is as for `payment_table`."""
    exact = run.settings.currency.exact
    rows = [
        (
            *(each.name, each.entrants, each.entries, each.add_ons),
            *(exact(each.won / each.entries), exact(each.bounties / each.entries)),
            *(each.return_on_entry, each.standard_error, each.cash_rate, each.win_rate, each.mean_place),
        )
        for each in run.styles
    ]
    paid = "to enter and add on" if run.event.add_on else "to enter"
    note = f"The return is the profit on what was paid {paid}, fee included. Entries are for one event."
    note += " Bounties count in the return, but not as being in the money." * bool(run.event.bounty)
    table = Table("styles", title, _STYLE_COLUMNS, rows, note=note, scopes=[scope])
    return table.without(*unused_keys([run.event, *beside]))


def style_chart(run: TournamentRun) -> BarChart:
    """The chart of the mean prize per entry for each style."""
    won = [run.settings.currency.approximate(each.won / each.entries) for each in run.styles]
    costs = f"An entry costs {run.settings.currency.format(run.event.entry or 0)}"
    if run.event.add_on:
        costs += f", and an add-on {run.settings.currency.format(run.event.add_on.cost or 0)}"
    return BarChart(
        "What an entry wins, by style",
        f"The mean prize{', with bounties' * bool(run.event.bounty)}. {costs}.",
        "",
        Axis(run.settings.currency.code),
        [each.name for each in run.styles],
        Series("Won per entry", won),
    )
