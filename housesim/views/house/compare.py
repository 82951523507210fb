"""The view of `compare`: each table against the first."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from housesim.banked.comparison import Difference, Effect
from housesim.banked.simulation import Run
from housesim.core.money import Currency
from housesim.core.words import Labeled
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Figure, Section
from housesim.document.tables import Column, Kind, Table
from housesim.views.compare import CompareView, Pair
from housesim.views.house.fold_rule import fold_rule_part
from housesim.views.house.odds import odds_section, placed_wagers
from housesim.views.house.run import HOW_EDGES_ARE_JUDGED, estimate_table, rules_and_seats
from housesim.views.house.seats import before_cap, mean_in_words
from housesim.views.run import RunView

_EFFECT_COLUMNS = (
    Column("aspect", "Change"),
    Column("differs", "Differs"),
    Column("house_win", "House win per hand", Kind.NUMBER),
    Column("house_win_exact", "Exactly", Kind.FRACTION),
)
_CUT_CARD_KEYS = ("penetration", "burn_cards")
_RULE_COLUMNS = (
    Column("rule", "Rule"),
    Column("house_win", "House win per hand", Kind.NUMBER),
    Column("house_edge", "As a share of the bets", Kind.RATE),
)
_HOW_EFFECTS_ARE_FOUND = (
    "The changes are made one after another, in this order, so each includes its interplay with those above it."
)


class HouseCompareView(CompareView[Run]):
    """Compares house tables on the same cards, and says what each kind of change is worth to the house."""

    sound_runs = "Each ledger reconciles, each run passes its checks of the settlement, and each agrees with the math."

    def __init__(self, views: Mapping[str, RunView[Run]]) -> None:
        super().__init__(views)
        self._currency = self.named[0][1].table.currency
        if any(each.has_cut_card for _, run in self.named for each in run.estimates.values()):
            self.sound_runs = "Each ledger reconciles, and each run passes its checks of the settlement."
        self._differences = {pair.name: Difference(pair.base, pair.other) for pair in self.pairs}
        self._fold_rules = fold_rule_part([run.table for _, run in self.named], list(views))

    def pair_data(self, pair: Pair[Run]) -> dict[str, Any]:
        currency, difference = self._currency, self._differences[pair.name]
        error, is_exact = difference.standard_error, difference.has_fractions and not difference.is_cap_simulated
        cap = {"payout_cap_simulated": currency.approximate(difference.of_shared_cap)}
        return {
            "house_win_exact": currency.exact(difference.exact) if is_exact else None,
            **(cap if difference.is_cap_simulated else {}),
            "effects_exact": {each.aspect: self._cells(pair, each.house_win)[1] for each in difference.effects},
            **self._shoe_data(pair),
            "house_win_simulated": currency.approximate(difference.simulated),
            "standard_error": None if error is None else currency.approximate(error),
        }

    def _shoe_data(self, pair: Pair[Run]) -> dict[str, Any]:
        difference, amount = self._differences[pair.name], self._currency.approximate
        rules = [
            {"rule": each.aspect, "house_win": amount(each.house_win), "house_edge": float(_in_points(each))}
            for each in difference.rule_effects
        ]
        effects = {each.aspect: amount(each.house_win) for each in difference.effects}
        data = {"house_win": amount(difference.exact), "effects": effects, "rule_effects": rules}
        return data if pair.base.table.rules.drawing else {}

    def pair_summary(self, pair: Pair[Run]) -> Sequence[str]:
        currency, difference = self._currency, self._differences[pair.name]
        sentences = [f"{pair.going} {_change_in_words(difference.exact, currency)}."]
        if difference.is_cap_simulated:
            whole, part = (currency.format_mean(difference.of_shared_cap + rest) for rest in (difference.exact, 0))
            sentences = [
                f"{pair.going} changes the house's win by about {whole} a hand.",
                f"Of that, {part} is the cap that the seats share, as simulated. The exact figures leave it out.",
            ]
        if difference.is_sampled:
            sentences.append("These figures are not exact, since a side bet that cannot be counted is sampled.")
        if any(each.has_cut_card for run in (pair.base, pair.other) for each in run.estimates.values()):
            sentences.append(
                "These figures are for a fresh shoe. Only the simulated difference has the cut card in it."
            )
        for effect in (each for each in difference.rule_effects if each.house_win):
            change = _change_in_words(effect.house_win, currency)
            sentences.append(
                f"{_rule_in_words(effect)}: {change}, or {Kind.RATE.show(abs(_in_points(effect)))} of the bets."
            )
        by_rule = sum(each.house_win for each in difference.rule_effects)
        is_all_by_rule = difference.rule_effects and by_rule == difference.effects[-2].house_win
        return sentences + [
            f"Changing the {_aspect(effect).label.lower()} {_change_in_words(effect.house_win, currency)}."
            for effect in filter(_differs, difference.effects)
            if effect.aspect != "other_rules" or not is_all_by_rule
        ]

    def more_summary(self) -> Sequence[str]:
        return self._fold_rules.summary

    def more_data(self) -> Mapping[str, Any]:
        return self._fold_rules.data

    def figures(self) -> Sequence[Figure]:
        return [
            Figure(
                f"{'Sampled' if run.math.is_sampled else 'Exact'} house win per hand{before_cap(run.table)}, {name}",
                self._currency.format_mean(run.math.house_win),
                run.settings.name,
            )
            for name, run in self.named
        ]

    def sections(self, what_differs: Section) -> Sequence[Section]:
        edges = [estimate_table(run, f"{name}: {run.settings.name}", config=name) for name, run in self.named]
        return [
            what_differs,
            Section(
                "Where the difference comes from",
                [*map(self._effect_table, self.pairs), *self._rule_tables(), _HOW_EFFECTS_ARE_FOUND],
            ),
            *self._fold_rules.sections,
            Section("On the same cards", [*edges, HOW_EDGES_ARE_JUDGED, _edge_chart(self.named)]),
            odds_section([each for name, run in self.named for each in placed_wagers(run.math, name)]),
        ]

    def _rule_tables(self) -> Iterator[Table]:
        for pair in self.pairs:
            rows = [
                (Labeled(each.aspect, _rule_in_words(each)), *self._worth(each))
                for each in self._differences[pair.name].rule_effects
            ]
            if rows:
                yield Table("rule_effects", f"Rule by rule, to {pair.name}", _RULE_COLUMNS, rows, scopes=[pair.scope])

    def _worth(self, effect: Effect) -> tuple[Fraction | None, Fraction | None]:
        """What a changed rule is worth. That of a cut card cannot be computed, and shows only in the simulation."""
        if effect.aspect in _CUT_CARD_KEYS:
            return None, None
        return self._currency.exact(effect.house_win), _in_points(effect)

    def _cells(self, pair: Pair[Run], house_win: Fraction) -> tuple[Fraction, Fraction | None]:
        """An amount as a number, and as a fraction if it is exact."""
        amount = self._currency.exact(house_win)
        return amount, amount if self._differences[pair.name].has_fractions else None

    def _effect_table(self, pair: Pair[Run]) -> Table:
        currency, difference = self._currency, self._differences[pair.name]
        simulated = mean_in_words(currency, difference.simulated, difference.standard_error)
        note = f"On the same cards, the simulated difference is {simulated} a hand"
        note += ", with its standard error" * bool(difference.standard_error)
        rows = [
            (_aspect(effect), "yes" if _differs(effect) else "no", *self._cells(pair, effect.house_win))
            for effect in difference.effects
            if effect.aspect != "fold_rule" or not pair.base.table.rules.drawing
        ]
        total = ("Total", None, *self._cells(pair, difference.exact))
        title = f"From {pair.base_name} to {pair.name}" + ", before a shared cap" * difference.is_cap_simulated
        return Table("effects", title, _EFFECT_COLUMNS, rows, total, f"{note}.", [pair.scope])


def _rule_in_words(effect: Effect) -> str:
    assert effect.after.rules.drawing is not None
    rules = effect.after.rules.drawing.in_words()
    label, words = rules.get(effect.aspect, rules["penetration"])
    return f"{label} ({words[0].lower()}{words[1:]})" + ", not computed" * (effect.aspect in _CUT_CARD_KEYS)


def _in_points(effect: Effect) -> Fraction:
    """An effect per unit of the opening bets where a seat plays a hand, and otherwise of all the bets."""
    table = effect.after
    opening = sum(table.wagers[0].first_bet(table.seat_bets[seat]) for seat in table.seats if table.decides(seat))
    return effect.house_win / (opening or sum(sum(bets.values()) for bets in table.seat_bets))


def _differs(effect: Effect) -> bool:
    return rules_and_seats(effect.before) != rules_and_seats(effect.after)


def _aspect(effect: Effect) -> Labeled:
    return Labeled(effect.aspect, effect.aspect.replace("_", " ").capitalize())


def _change_in_words(units: Fraction, currency: Currency) -> str:
    if units == 0:
        return "leaves the house's win exactly as it is"
    return f"{'raises' if units > 0 else 'lowers'} the house's win by {currency.format_mean(abs(units))} a hand"


def _edge_chart(named: Sequence[tuple[str, Run]]) -> BarChart:
    estimates = {
        f"{wager.label}\n{name}": run.estimates[wager]
        for wager in dict.fromkeys(wager for _, run in named for wager in run.table.wagers)
        for name, run in named
        if wager in run.table.placed_wagers
    }
    return BarChart(
        "House edge by wager",
        "Each edge is per unit of the wager's first bet.",
        "",
        Axis("House edge", is_rate=True),
        list(estimates),
        Series("Exact", [float(estimate.exact.house_edge) for estimate in estimates.values()]),
        Series("Simulated", [float(estimate.house_edge) for estimate in estimates.values()]),
    )
