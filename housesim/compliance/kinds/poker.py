"""Rules on what a poker room takes: its rake, and its jackpot fund."""

import math
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from housesim.compliance.requirement import CheckStatus, Requirement, RuleContext, RuleResult
from housesim.compliance.table import TableUnderReview
from housesim.core.numbers import RATE_PARTS, parse_rate, percent_text, rounded_percent
from housesim.core.words import listed
from housesim.games.poker.charges import rake_in_words
from housesim.games.poker.settings import RakeMethod, RakeRounding, RakeSettings, Settings

_FEES = {RakeMethod.PER_HAND: "a hand", RakeMethod.TIME: "an hour"}


def _settings_of(table: TableUnderReview) -> Settings:
    assert isinstance(table.game.settings, Settings)
    return table.game.settings


def _written(settings: Settings, units: int) -> str:
    return f"{settings.currency.decimal(units):f}"


class RakeLimits(Requirement):
    """The `rake` rule: the methods of rake that are allowed, with a maximum for each."""

    @classmethod
    def applies_to(cls, table: TableUnderReview) -> bool:
        return isinstance(table.game.settings, Settings)

    def __init__(self, context: RuleContext) -> None:
        keys, self._currency = context.keys, context.currency
        self._ceilings: dict[RakeMethod, Fraction] = {}
        if methods := keys.group("methods", "{percentage: 10%, per-hand: 1}"):
            for method in RakeMethod:
                maximum = methods.read(method, self._parse_fee if method in _FEES else parse_rate)
                if maximum:
                    self._ceilings[method] = maximum
                elif (node := methods.node.child(method)) and (maximum == 0 or node.value == ""):
                    methods.add_error(node, "needs a ceiling above zero; leave out a method that is not allowed")
            methods.reject_unknown_keys()
        self._cap = keys.read("cap", self._currency.parse)
        self._is_complete = bool(keys.flag("complete", "true"))

    def _parse_fee(self, text: str) -> Fraction:
        return Fraction(self._currency.parse(text))

    @property
    def covers(self) -> Collection[str]:
        return ["rake"]

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        settings = _settings_of(table)
        if settings.tournament:
            return None
        rake, actual = settings.rake, rake_in_words(settings)
        allowed = listed((f"{method}, {self._ceiling_in_words(method)}" for method in self._ceilings), "or")
        if rake is None:
            return RuleResult(CheckStatus.PASS, allowed, "no rake")
        if rake.method not in self._ceilings:
            remedy = f"Use the {listed(self._ceilings, 'or')} method."
            if self._is_complete:
                return RuleResult(CheckStatus.FAIL, allowed, actual, remedy)
            doubt = f"The pack does not know whether the {rake.method} method is allowed."
            return RuleResult(CheckStatus.NOT_CHECKED, allowed, actual, doubt)
        return self._evaluate_fee(settings, rake) if rake.method in _FEES else self._evaluate_pots(settings, rake)

    def _ceiling_in_words(self, method: RakeMethod) -> str:
        money, maximum = self._currency.format, self._ceilings[method]
        if method in _FEES:
            return f"at most {money(int(maximum))} a player {_FEES[method]}"
        return f"at most {percent_text(maximum)} of any pot" + (
            f" and {money(self._cap)} a hand" if self._cap is not None else ""
        )

    def _in_another_currency(self, settings: Settings, expected: str, actual: str) -> RuleResult:
        doubt = f"The limit is in {self._currency.code}, and the table plays for {settings.currency.code}."
        return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, doubt)

    def _evaluate_fee(self, settings: Settings, rake: RakeSettings) -> RuleResult:
        expected, actual = self._ceiling_in_words(rake.method), rake_in_words(settings)
        if settings.currency != self._currency:
            return self._in_another_currency(settings, expected, actual)
        fee, periods = rake.fee or 0, Fraction(60, rake.minutes or 60)
        if rake.minutes:
            actual += f": {settings.currency.format(math.ceil(fee * periods))} an hour"
        maximum = self._ceilings[rake.method] / periods
        if fee <= maximum:
            return RuleResult(CheckStatus.PASS, expected, actual)
        lower = maximum // settings.chip * settings.chip
        remedy = f"Lower the fee to {settings.currency.format(lower)}."
        return RuleResult(CheckStatus.FAIL, expected, actual, remedy, {"rake.fee": _written(settings, lower)})

    def _evaluate_pots(self, settings: Settings, rake: RakeSettings) -> RuleResult:
        # Numba is slow to import, and no other rule needs it.
        from housesim.games.poker.highest_rake import highest_cap, highest_rake_share

        money, maximum = settings.currency.format, self._ceilings[rake.method]
        steepest, cap = highest_rake_share(settings), highest_cap(settings)
        expected = self._ceiling_in_words(rake.method)
        actual = f"at its steepest {money(steepest.rake)} from a pot of {money(steepest.pot)}, or "
        actual += f"{rounded_percent(steepest.share, 2)} ({rake_in_words(settings)})"
        changes: dict[str, tuple[str, Any]] = {}
        if steepest.share > maximum:
            changes = _later_steps(settings, rake, maximum, cap) if rake.steps else _lower_percentage(rake, maximum)
        is_comparable = settings.currency == self._currency
        if self._cap is not None and is_comparable and _maximum_taken(rake, cap) > self._cap:
            lower = self._cap // settings.chip * settings.chip
            caps = {
                str(players): _written(settings, min(each, lower)) for players, each in (rake.cap or {2: lower}).items()
            }
            changes["rake.cap"] = f"cap the rake at {money(lower)}", caps
        if changes:
            words = listed(words for words, _ in changes.values())
            keys = {key: value for key, (_, value) in changes.items()}
            return RuleResult(CheckStatus.FAIL, expected, actual, f"{words[0].upper()}{words[1:]}.", keys)
        if self._cap is not None and not is_comparable:
            return self._in_another_currency(settings, expected, actual)
        return RuleResult(CheckStatus.PASS, expected, actual)


def _maximum_taken(rake: RakeSettings, cap: int | None) -> float:
    uncapped = math.inf if rake.percent else sum(step.take for step in rake.steps or ())
    return uncapped if cap is None else min(cap, uncapped)


def _lower_percentage(rake: RakeSettings, maximum: Fraction) -> dict[str, tuple[str, Any]]:
    changes = {}
    if (rake.percent or 0) > maximum:
        changes["rake.percent"] = f"lower the percentage to {percent_text(maximum)}", percent_text(maximum)
    if rake.rounding not in (None, RakeRounding.DOWN):
        changes["rake.rounding"] = "round the rake down", RakeRounding.DOWN.value
    return changes


def _later_steps(
    settings: Settings, rake: RakeSettings, maximum: Fraction, cap: int | None
) -> dict[str, tuple[str, Any]]:
    money, chip = settings.currency.format, settings.chip
    steps, moves, taken, level = [], [], 0, 0
    for step in rake.steps or ():
        taken += step.take
        minimum = math.ceil((taken if cap is None else min(taken, cap)) / maximum / chip) * chip
        level = step.pot if step.pot > max(minimum - chip, level) else max(minimum, level + chip)
        steps.append({"pot": _written(settings, level), "take": _written(settings, step.take)})
        if level != step.pot:
            moves.append(f"at {money(step.pot)} to {money(level)}")
    return {"rake.steps": (f"move the step {listed(moves)}", steps)}


class JackpotFund(Requirement):
    """The `jackpot-fund` rule: the maximum share of a jackpot fund that the house may keep."""

    @classmethod
    def applies_to(cls, table: TableUnderReview) -> bool:
        return isinstance(table.game.settings, Settings)

    def __init__(self, context: RuleContext) -> None:
        self._maximum = context.keys.read("most_to_house", parse_rate, "0%") or Fraction()

    @property
    def covers(self) -> Collection[str]:
        return ["jackpot"]

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        jackpot = _settings_of(table).jackpot
        if jackpot is None:
            return None
        kept, paid = jackpot.shares.house, sum(share for _, share in jackpot.shares)
        expected = f"at most {percent_text(self._maximum)} of the fund to the house, and the rest to players"
        if paid == kept:
            remedy = "Give the players a share under jackpot.shares."
            keys = {"jackpot.shares": {"loser": "50%", "winner": "25%", "table": "25%", "house": "0%"}}
            return RuleResult(CheckStatus.FAIL, expected, "no player is ever paid from the fund", remedy, keys)
        # What a bad beat leaves in the fund is shared out by later ones, in the same proportions.
        actual = f"{rounded_percent(kept / paid, 2)} of all that the fund pays goes to the house"
        if kept <= self._maximum * paid:
            return RuleResult(CheckStatus.PASS, expected, actual)
        lower = Fraction(math.floor(self._maximum * (paid - kept) / (1 - self._maximum) * RATE_PARTS), RATE_PARTS)
        remedy = f"Lower the house's share to {percent_text(lower)}."
        return RuleResult(CheckStatus.FAIL, expected, actual, remedy, {"jackpot.shares.house": percent_text(lower)})
