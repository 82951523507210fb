"""The ways in which a Three Card Poker table goes wrong again and again."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from housesim.banked.referee import Misfit, Mistake, Referee
from housesim.banked.table import Line, Spot
from housesim.core.cards import RANK_NAMES, RANKS
from housesim.core.odds import format_odds
from housesim.games.three_card_poker.hands import Category, all_hands
from housesim.games.three_card_poker.settings import FoldRule, Paytable, Settings, Ties, parse_qualifier
from housesim.games.three_card_poker.settlement import ANTE, ANTE_BONUS, PAIR_PLUS, PLAY

_MOST_LINES_TRIED = 12
_PLURALS = {
    Category.PAIR: "pairs",
    Category.FLUSH: "flushes",
    Category.STRAIGHT: "straights",
    Category.THREE_OF_A_KIND: "threes of a kind",
    Category.STRAIGHT_FLUSH: "straight flushes",
    Category.MINI_ROYAL: "mini royals",
}


def other_rules() -> Iterator[Mistake]:
    """Both sides of each rule, since a dated change may have made either the right one."""
    fold_rule, ties = partial(_with, ("rules", "on_fold", "pair_plus")), partial(_with, ("rules", "ties"))
    winners = "folded Pair Plus winners"
    yield Mistake(winners, "the table applies the forfeit rule", fold_rule(FoldRule.FORFEITED))
    yield Mistake(
        winners, "the table pays the Pair Plus after a fold, which the rules forfeit", fold_rule(FoldRule.STAYS)
    )
    yield Mistake("ties", "the table pays a tie as a win", ties(Ties.PLAYER))
    yield Mistake("ties", "the table pushes a tie, which the rules give to the player", ties(Ties.PUSH))
    yield Mistake("ties", "the table takes a tie as a loss", repaid=partial(_each, _tie_lost))
    unqualified = "hands in which the dealer did not qualify"
    yield Mistake(unqualified, "the Play is paid 1 to 1, where it should push", repaid=partial(_each, _play_paid))
    yield Mistake(unqualified, "the Ante is pushed, where it should win 1 to 1", repaid=partial(_each, _ante_pushed))
    qualifiers = {f"with {RANK_NAMES[RANKS.index(rank)]} high": parse_qualifier(rank) for rank in "JQKA"}
    for words, qualifier in {**qualifiers, "with any hand": all_hands().rankings[0]}.items():
        changed = _with(("rules", "dealer_qualifies"), qualifier)
        yield Mistake("hands that turn on the qualifier", f"the dealer is taken to qualify {words}", changed)
    bonuses = "hands due an Ante Bonus"
    yield Mistake(bonuses, "the Ante Bonus is not paid", _with(("paytables", "ante_bonus"), None))
    yield Mistake(
        f"losing {bonuses}", "the bonus is not paid when the dealer wins", repaid=partial(_bonus_if, ANTE, "paid")
    )
    yield Mistake(bonuses, "the bonus is paid only when the Play wins", repaid=partial(_bonus_if, PLAY, "winnings"))


def inferred_lines(misfits: Sequence[tuple[Category, Misfit]], settings: Settings) -> Iterator[Mistake]:
    """The odds that would make each wrong payment right, commonest first."""
    votes: Counter[tuple[Spot, Category, Fraction | None]] = Counter()
    for category, misfit in misfits:
        lines = {line.spot: line for line in misfit.lines}
        for spot, staked_on, needs in ((PAIR_PLUS, PAIR_PLUS, PAIR_PLUS), (ANTE_BONUS, ANTE, PLAY)):
            if category in _PLURALS and needs in lines and staked_on in lines:
                stake = lines[staked_on].staked
                paid = (lines[spot].paid if spot in lines else 0) + misfit.excess
                odds = Fraction(paid, stake) - spot.takes_stake
                paytable = getattr(settings.paytables, spot.name) or Paytable()
                is_royal = category is Category.MINI_ROYAL
                for line in {category, paytable.line_for(category) or category} if is_royal else [category]:
                    if paid == 0 or (odds >= 0 and odds.denominator <= 2):
                        votes[spot, line, odds if paid else None] += misfit.rows
    ranked = sorted(votes, key=lambda vote: (-votes[vote], vote[0] != PAIR_PLUS, vote[1], vote[2] or 0))
    for spot, category, seen in ranked[:_MOST_LINES_TRIED]:
        hands = _PLURALS[category]
        paid_at = "were not paid" if seen is None else f"were paid {format_odds(seen)}"
        changed = _with(("paytables", spot.name, category.name.lower()), seen)
        yield Mistake(hands, f"{hands} {paid_at} on the {spot.label}", changed)


def _with(path: tuple[str, ...], value: object) -> Callable[[Referee], Referee]:
    def copied(section: Any, steps: tuple[str, ...]) -> Any:
        step, *rest = steps
        return section.model_copy(
            update={step: copied(getattr(section, step) or Paytable(), tuple(rest)) if rest else value}
        )

    def changed(referee: Any) -> Any:
        return type(referee.table)(copied(referee.table.settings, path)).referee()

    return changed


def _each(change: Callable[[Line, dict[Spot, Line]], Line], lines: Sequence[Line]) -> list[Line]:
    by_spot = {line.spot: line for line in lines}
    return [change(line, by_spot) if {ANTE, PLAY} <= by_spot.keys() else line for line in lines]


def _tie_lost(line: Line, lines: dict[Spot, Line]) -> Line:
    is_push = lines[ANTE].stake_returned and not lines[ANTE].winnings
    return replace(line, stake_returned=0) if is_push and line.spot in (ANTE, PLAY) else line


def _play_paid(line: Line, lines: dict[Spot, Line]) -> Line:
    return replace(line, winnings=line.staked) if line.spot == PLAY and lines[ANTE].winnings else line


def _ante_pushed(line: Line, lines: dict[Spot, Line]) -> Line:
    return replace(line, winnings=0) if line.spot == ANTE and not lines[PLAY].winnings else line


def _bonus_if(spot: Spot, amount: str, lines: Sequence[Line]) -> list[Line]:
    is_paid = any(line.spot == spot and getattr(line, amount) for line in lines)
    return [line for line in lines if is_paid or line.spot != ANTE_BONUS]
