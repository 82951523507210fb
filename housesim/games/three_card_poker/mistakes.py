"""The ways in which a Three Card Poker table goes wrong again and again."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from housesim.banked.referee import Misfit, Mistake, Referee
from housesim.banked.table import AnyTable
from housesim.banked.wagers import Line, Spot
from housesim.core.cards import RANK_NAMES, RANKS
from housesim.games.three_card_poker.hands import all_hands
from housesim.games.three_card_poker.outcomes import Action, Scheme
from housesim.games.three_card_poker.paytables import Hand, Paytables
from housesim.games.three_card_poker.settings import FoldRule, Settings, Ties, parse_qualifier
from housesim.games.three_card_poker.settlement import (
    ANTE,
    ANTE_BONUS,
    ENVY,
    PLAY,
    PROGRESSIVE,
    SIDE_WAGERS,
)
from housesim.games.three_card_poker.situations import Situation

_MOST_LINES_TRIED = 12
_PLURALS = {
    "pair": "pairs",
    "flush": "flushes",
    "straight": "straights",
    "three_of_a_kind": "threes of a kind",
    "straight_flush": "straight flushes",
    "mini_royal": "mini royals",
    "full_house": "full houses",
    "four_of_a_kind": "fours of a kind",
    "royal_flush": "royal flushes",
    "three_same_color": "hands of one color",
    "six_same_color": "hands of one color with the dealer's",
}
# Each spot that has a paytable, the spot whose bet it is figured on, and the spot that must be in play.
_PAID_BY_TABLE = (*((wager.spots[0],) * 3 for wager in SIDE_WAGERS), (ANTE_BONUS, ANTE, PLAY))


def other_rules(table: AnyTable) -> Iterator[Mistake]:
    """Both sides of each rule, since a dated change may have made either the right one."""
    for wager in (wager for wager in SIDE_WAGERS if wager in table.wagers):
        fold_rule, winners = partial(_with, ("rules", "on_fold", wager.name)), f"folded {wager.label} winners"
        yield Mistake(winners, "the table applies the forfeit rule", fold_rule(FoldRule.FORFEITED))
        pays = f"the table pays the {wager.label} after a fold, which the rules forfeit"
        yield Mistake(winners, pays, fold_rule(FoldRule.STAYS))
    if table.payout_cap is not None:
        yield Mistake("hands over the payout cap", "the cap is not applied", _with(("rules", "payout_cap"), None))
    if PROGRESSIVE in table.spots:
        yield Mistake("hands due an envy prize", "the envy prize is not paid", repaid=_without_envy)
        yield Mistake("progressive winners", "the bet is handed back on top of a prize for 1", repaid=_with_stake_back)
    ties = partial(_with, ("rules", "ties"))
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


def inferred_lines(misfits: Sequence[Misfit], settings: Settings) -> Iterator[Mistake]:
    """The odds that would make each wrong payment right, commonest first."""
    votes: Counter[tuple[int, Hand, Fraction | None]] = Counter()
    for misfit in misfits:
        known, lines = Situation.numbered(misfit.situation), {line.spot: line for line in misfit.lines}
        outcome = known.outcomes(Action.PLAY, Scheme())[0]
        for place, (spot, staked_on, needs) in enumerate(_PAID_BY_TABLE):
            paytable = settings.paytables.or_empty(spot.name)
            hand = paytable.hand_in(outcome)
            if hand and needs in lines and staked_on in lines:
                paid = (lines[spot].paid if spot in lines else 0) + misfit.excess
                odds = Fraction(paid, lines[staked_on].staked) - spot.takes_stake
                for line in {hand, paytable.line_for(hand) or hand}:
                    if paid == 0 or (odds >= 0 and odds.denominator <= 2):
                        votes[place, line, odds if paid else None] += misfit.rows
    ranked = sorted(votes, key=lambda vote: (-votes[vote], vote[0], vote[1], vote[2] or 0))
    for place, line, seen in ranked[:_MOST_LINES_TRIED]:
        spot, hands = _PAID_BY_TABLE[place][0], _PLURALS[line.name.lower()]
        paid_at = "were not paid" if seen is None else f"were paid {spot.odds_in_words(seen)}"
        changed = _with(("paytables", spot.name, line.name.lower()), seen)
        yield Mistake(hands, f"{hands} {paid_at} on the {spot.label}", changed)


def _with(path: tuple[str, ...], value: object) -> Callable[[Referee], Referee]:
    def copied(section: Any, steps: tuple[str, ...]) -> Any:
        step, *rest = steps
        inner = section.or_empty(step) if isinstance(section, Paytables) else getattr(section, step)
        return section.model_copy(update={step: copied(inner, tuple(rest)) if rest else value})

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


def _without_envy(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.spot != ENVY]


def _with_stake_back(lines: Sequence[Line]) -> list[Line]:
    return [
        replace(line, stake_returned=line.staked) if line.spot == PROGRESSIVE and line.winnings else line
        for line in lines
    ]


def _bonus_if(spot: Spot, amount: str, lines: Sequence[Line]) -> list[Line]:
    is_paid = any(line.spot == spot and getattr(line, amount) for line in lines)
    return [line for line in lines if is_paid or line.spot != ANTE_BONUS]
