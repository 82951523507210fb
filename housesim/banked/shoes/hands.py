"""Settles a seat of a shoe game, which may have split its cards into several hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from housesim.banked.cap import capped, winnings_under_cap
from housesim.banked.conditions import PLAYER, Deal, DrawnHand
from housesim.banked.definition import Action
from housesim.banked.drawing import Play
from housesim.banked.rules import Rules
from housesim.banked.settlement import SINGLE_SEAT, Outcome, SettlementContext, Situation, settle, situation_of
from housesim.banked.wagers import Payout, Spot, Stakes


class PlayedHand(NamedTuple):
    """One of a seat's hands: what its cards decide, and what the player did."""

    situation: Situation
    action: str


@dataclass(frozen=True)
class ShoeOutcome(Outcome):
    """All that decides what a seat is paid in one round. The inherited `situation` is that of its first hand."""

    label: str
    """How the game's own bets ended."""
    place: int
    """Where that ending stands among the others in a report."""
    action: str = ""
    split_off: tuple[PlayedHand, ...] = ()
    half_bets: tuple[str, ...] = ()
    """The bets that were made in play for half of the opening bet."""

    @property
    def hand_count(self) -> int:
        return 1 + len(self.split_off)

    def settled(self, rules: Rules, stakes: Stakes, context: SettlementContext | None = None) -> list[Payout]:
        hands = (PlayedHand(self.situation, self.action), *self.split_off)
        return settle_hands(rules, hands, self.with_half_bets(rules, stakes), context or SINGLE_SEAT)

    def with_half_bets(self, rules: Rules, stakes: Stakes) -> Stakes:
        """The stakes with those that this outcome adds."""
        return {**stakes, **dict.fromkeys(self.half_bets, stakes.get(rules.base_bet.name, 0) // 2)}


def read_hands(rules: Rules, shared: Deal, hands: Sequence[DrawnHand], stakes: Stakes) -> list[PlayedHand]:
    """Read each of a seat's hands against the `shared` cards. Only the first carries the side bets."""
    first_cards = tuple(hand.cards[0] for hand in hands) if len(hands) > 1 else ()
    return [
        PlayedHand(
            situation_of(rules, {**shared, PLAYER: cards}, {} if split else stakes, Play(action, split, first_cards)),
            action,
        )
        for split, (cards, action) in enumerate(hands)
    ]


def settle_hands(
    rules: Rules, hands: Sequence[PlayedHand], stakes: Stakes, context: SettlementContext = SINGLE_SEAT
) -> list[Payout]:
    """What becomes of each bet on each hand. Every hand after the first has the opening bet again, and no other."""
    assert rules.drawing is not None
    free, opening = rules.without_cap, {rules.base_bet.name: stakes.get(rules.base_bet.name, 0)}
    payouts = []
    for split, (situation, action) in enumerate(hands):
        bets, _ = rules.drawing.stakes(opening if split else stakes, action)
        payouts += settle(free, situation, Action.PLAY, bets, SINGLE_SEAT if split else context)
    allowance = rules.payout_cap if context.cap_share is None else context.cap_share
    if allowance is None or winnings_under_cap(payouts) <= allowance:
        return payouts
    return capped(_by_spot(payouts, rules.spots), allowance, rules.currency)


def _by_spot(payouts: Sequence[Payout], spots: Sequence[Spot]) -> list[Payout]:
    """A cap is shared out among spots, so the hands on each are taken together."""
    groups = ([each for each in payouts if each.spot == spot] for spot in spots)
    return [
        Payout(
            own[0].spot,
            "; ".join(each.reason for each in own),
            *(sum(getattr(each, name) for each in own) for name in ("staked", "stake_returned", "winnings")),
        )
        for own in groups
        if own
    ]
