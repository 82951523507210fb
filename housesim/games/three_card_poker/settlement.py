"""The rules of payment. Everything that housesim says about Three Card Poker money comes from `settle`."""

from collections.abc import Iterator
from fractions import Fraction

from housesim.banked.table import Bets, Line, Spot, Wager
from housesim.core.odds import format_odds
from housesim.games.three_card_poker.outcomes import Action, Outcome, Showdown
from housesim.games.three_card_poker.settings import FoldRule, Settings, Ties

ANTE = Spot("ante", "Ante")
PLAY = Spot("play", "Play")
ANTE_BONUS = Spot("ante_bonus", "Ante Bonus", takes_stake=False)
PAIR_PLUS = Spot("pair_plus", "Pair Plus")

MAIN_WAGER = Wager("ante_play", "Ante and Play", (ANTE, PLAY, ANTE_BONUS))
PAIR_PLUS_WAGER = Wager("pair_plus", "Pair Plus", (PAIR_PLUS,))


def settle(outcome: Outcome, bets: Bets, settings: Settings) -> list[Line]:
    """The Play equals the Ante, unless `bets` has another: a real table may have taken one."""
    ante, pair_plus = bets.get(ANTE.name, 0), bets.get(PAIR_PLUS.name, 0)
    play = bets.get(PLAY.name, ante)
    lines: list[Line] = []
    if (ante or play) and outcome.action is Action.PLAY:
        lines += [line for line in _settle_showdown(outcome, ante, play, settings) if line.staked]
        lines += _settle_ante_bonus(outcome, ante, settings) if ante else []
    elif ante:
        lines.append(Line(ANTE, "lost on a fold" if outcome.action is Action.FOLD else "lost: abandoned", ante))
    if pair_plus:
        lines.append(_settle_pair_plus(outcome, pair_plus, bool(ante), settings))
    return lines


def _settle_showdown(outcome: Outcome, ante: int, play: int, settings: Settings) -> list[Line]:
    if outcome.showdown is Showdown.NOT_QUALIFIED:
        return [
            Line(ANTE, "wins 1 to 1: the dealer does not qualify", ante, ante, ante),
            Line(PLAY, "returned: the dealer does not qualify", play, play),
        ]
    if outcome.showdown is Showdown.WIN:
        reason, is_returned, wins = "wins 1 to 1: beats the dealer", True, True
    elif outcome.showdown is Showdown.LOSE:
        reason, is_returned, wins = "lost to the dealer", False, False
    elif settings.rules.ties is Ties.PLAYER:
        reason, is_returned, wins = "wins 1 to 1: a tie goes to the player", True, True
    else:
        reason, is_returned, wins = "returned: a tie pushes", True, False
    return [Line(spot, reason, bet, bet * is_returned, bet * wins) for spot, bet in ((ANTE, ante), (PLAY, play))]


def _settle_ante_bonus(outcome: Outcome, ante: int, settings: Settings) -> list[Line]:
    paytable = settings.paytables.ante_bonus
    if paytable is None or (line := paytable.line_for(outcome.category)) is None:
        return []
    odds = paytable.lines[line]
    reason = f"pays {format_odds(odds)} on the Ante: {line.label.lower()}"
    return [Line(ANTE_BONUS, reason, winnings=_winnings(ante, odds, settings))]


def _settle_pair_plus(outcome: Outcome, bet: int, has_ante: bool, settings: Settings) -> Line:
    paytable = settings.paytables.pair_plus
    assert paytable is not None
    if outcome.action is Action.ABANDON:
        return Line(PAIR_PLUS, "lost: abandoned", bet)
    # Without an Ante there is no Play to decline, so nothing is folded.
    if outcome.action is Action.FOLD and has_ante and settings.rules.on_fold.pair_plus is FoldRule.FORFEITED:
        return Line(PAIR_PLUS, "forfeited on a fold", bet)
    if (line := paytable.line_for(outcome.category)) is None:
        return Line(PAIR_PLUS, "lost: no winning hand", bet)
    odds = paytable.lines[line]
    return Line(PAIR_PLUS, f"wins {format_odds(odds)}: {line.label.lower()}", bet, bet, _winnings(bet, odds, settings))


def _winnings(bet: int, odds: Fraction, settings: Settings) -> int:
    """Whole odds are paid in chips that match the bet, so only other odds are rounded."""
    if odds.denominator == 1:
        return bet * odds.numerator
    rounding = settings.rules.rounding
    return rounding.direction.apply(bet * odds, rounding.to)


def broken_betting_rules(bets: Bets, settings: Settings) -> Iterator[tuple[str, str, int | None]]:
    """Each bet that the table should have refused, with the reason and the limit that it breaks."""
    money = settings.currency.format
    for wager, limit in settings.rules.limits:
        if bet := bets.get(wager):
            if limit.min is not None and bet < limit.min:
                yield wager, f"{money(bet)} is under the table's minimum of {money(limit.min)}", limit.min
            if limit.max is not None and bet > limit.max:
                yield wager, f"{money(bet)} is over the table's maximum of {money(limit.max)}", limit.max
    if PAIR_PLUS.name in bets and ANTE.name not in bets and not settings.rules.pair_plus_alone:
        yield PAIR_PLUS.name, "needs an Ante at this table (pair_plus_alone is false)", None
