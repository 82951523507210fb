"""The rows under which reports gather a table's outcomes: each row's name, and its place among the others."""

from functools import cached_property

from housesim.banked.bets import ANY_OTHER_HAND, ENVY, Bet, Line
from housesim.banked.conditions import PLAYER, RESULT_WORDS, SHOWDOWNS, Result, Showdown
from housesim.banked.definition import Action
from housesim.banked.rules import Rules
from housesim.banked.settlement import Outcome
from housesim.banked.wagers import Spot, Wager
from housesim.cards.rankings import Category
from housesim.core.words import counted

_NOT_QUALIFIED = "dealer does not qualify"


class OutcomeNames:
    """Names outcomes under one table's rules."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._definition = rules, rules.definition

    def hand(self, category: Category | None) -> str:
        """The name of a category of hand. A royal is called a straight flush unless some line pays it more."""
        if category is None:
            return "Not known"
        return Category.STRAIGHT_FLUSH.label if category.is_royal and not self._pays_royals else category.label

    @cached_property
    def _pays_royals(self) -> bool:
        lines = (line for bet in self._rules.bets for line in bet.lines if line.pays and self._is_category(line))
        return any(all(each.is_royal for each in line.conditions.tests[0].categories) for line in lines)

    def _is_category(self, line: Line) -> bool:
        """Whether a line asks only for one category of the player's hand, and is named after it."""
        tests, definition = line.conditions.tests, self._definition
        is_of_hand = len(tests) == 1 and (set(tests[0].cards), tests[0].ranking) == (
            set(definition.hand_of(PLAYER)),
            definition.ranking,
        )
        return is_of_hand and any(line.label == each.label for each in tests[0].categories)

    def ending(self, outcome: Outcome) -> str:
        """How the game's own bets ended: against the dealer, if the dealer has a hand."""
        if (showdown := outcome.situation.showdown) is None:
            return "folded" if outcome.path.action is Action.FOLD else "played to the end"
        if showdown.dealer_qualifies:
            return RESULT_WORDS[showdown.result]
        return f"{_NOT_QUALIFIED}, {RESULT_WORDS[showdown.result]}" if self._compares_unqualified else _NOT_QUALIFIED

    @cached_property
    def _compares_unqualified(self) -> bool:
        """Whether one of the game's own bets turns on the result even when the dealer does not qualify."""
        unqualified = {Showdown(False, result) for result in Result}
        for bet in (each for each in self._rules.bets if not each.is_side_bet):
            for line in (each for each, pays in zip(bet.matcher.lines, bet.matcher.is_paying, strict=True) if pays):
                if line.showdowns & unqualified not in (set(), unqualified):
                    return True
                if line.showdowns >= unqualified and not line.tests:
                    break
        return False

    def payout_row(self, spot: Spot, outcome: Outcome) -> str:
        """The hand that a spot is paid on."""
        bet = self._side_bet(spot.name)
        # A bet of the game's own is paid on the player's hand too, if no dealer's hand opposes it.
        by_lines = bet or (None if self._definition.has_dealer or spot == ENVY else self._rules.bet(spot.name))
        line = by_lines and self._line(by_lines, outcome, is_paid=False)
        if line and not self._is_category(line):
            return line.label
        is_by_hand = bet is None or any(map(self._is_category, bet.lines))
        return self.hand(outcome.situation.category) if is_by_hand or bet is None else bet.losing_label

    def sheet_row(self, wager: Wager, outcome: Outcome) -> str:
        """The row of a wager's table of outcomes."""
        if (bet := self._side_bet(wager.name)) is None:
            is_unopposed = outcome.path.action is Action.PLAY and not self._definition.has_dealer
            ending = "" if is_unopposed else self.ending(outcome)
            words = ", ".join(filter(None, (*self._main_lines(outcome), self._raises(outcome), ending)))
            return words[0].upper() + words[1:]
        if (line := self._line(bet, outcome, is_paid=True)) is None:
            return "No winning hand"
        label = f"{line.label}, at the seed" if line.meter_share else line.label
        return f"{label}, folded and forfeited" if bet.is_forfeited and outcome.path.action is Action.FOLD else label

    def _main_lines(self, outcome: Outcome) -> list[str]:
        if outcome.path.action is Action.FOLD:
            return []
        rules, staked = self._rules, outcome.path.bets(1)
        paid = (self._line(bet, outcome, is_paid=True) for bet in rules.bets if (bet.figured_on or bet.name) in staked)
        lines = list(dict.fromkeys(line.label for line in paid if line and line.conditions.tests))
        if not self._definition.has_dealer:
            return lines or [
                ANY_OTHER_HAND if any(map(self._has_line_for_any_hand, rules.main_bets)) else "No winning hand"
            ]
        return lines or ["No bonus"] * any(bonus.is_offered for bonus in rules.bonuses)

    @staticmethod
    def _has_line_for_any_hand(bet: Bet) -> bool:
        return any(line.pays and not line.conditions.tests for line in bet.lines)

    def _raises(self, outcome: Outcome) -> str:
        """What was bet, in a game that has more than one way to play on, or to fold."""
        rules, path = self._rules, outcome.path
        if len(rules.paths_with(path.action)) == 1:
            return ""
        if path.action is Action.FOLD or self._are_bets_paid_alike:
            return f"{counted(path.total, rules.base_bet.label)} at stake"
        raised = (
            (self._rules.bet(name).label, times)
            for name, times in outcome.path.stakes
            if name in self._definition.bets_set_by_decisions
        )
        return ", ".join(f"{label} {times}x" if times else f"{label} withdrawn" for label, times in raised) or "checked"

    @cached_property
    def _are_bets_paid_alike(self) -> bool:
        """Whether several decisions set bets that all pay the same, so that only their total matters."""
        first, *others = self._rules.main_bets
        return len(self._definition.bets_set_by_decisions) > 1 and all(bet.lines == first.lines for bet in others)

    def place(self, name: str, outcome: Outcome) -> tuple[int, ...]:
        """A key that sorts outcomes for the rows of one wager or spot: by its lines, then from the strongest hand."""
        situation, bet = outcome.situation, self._side_bet(name)
        line = bet and self._line(bet, outcome, is_paid=False)
        first = 0 if bet is None else bet.lines.index(line) if line else len(bet.lines)
        category = self._definition.ranking.categories.index(situation.category or Category.HIGH_CARD)
        return first, -category, self.ending_place(outcome)

    @staticmethod
    def ending_place(outcome: Outcome) -> int:
        """A key that sorts outcomes by their showdown, with folds last."""
        showdown = outcome.situation.showdown
        return SHOWDOWNS.index(showdown) if showdown else len(SHOWDOWNS)

    def _side_bet(self, name: str) -> Bet | None:
        bet = self._rules.bet(name) if name in self._rules.bet_indexes else None
        return bet if bet and bet.is_side_bet else None

    def _line(self, bet: Bet, outcome: Outcome, is_paid: bool) -> Line | None:
        match = outcome.situation.matches[self._rules.bet_indexes[bet.name]]
        return bet.line_at(match.paid if is_paid else match.first) if match else None
