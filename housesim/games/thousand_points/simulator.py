"""Simulates Thousand Points for the engine. Each chunk of a run is a number of whole matches."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import NDArray

from housesim.core.errors import InputError
from housesim.core.streams import Generator, Purpose, open_generator
from housesim.core.structs import new, new_array
from housesim.core.words import counted
from housesim.engine.chunks import Tally, event_of_hand
from housesim.games.thousand_points.constants import Doubling, Sides
from housesim.games.thousand_points.kernel import hubei_deal, hubei_state, trump_deal
from housesim.games.thousand_points.kernel.hubei_state import HubeiDeal, HubeiRules
from housesim.games.thousand_points.kernel.match import Match, Outcome, Style
from housesim.games.thousand_points.kernel.trump_state import TrumpDeal, TrumpRules
from housesim.games.thousand_points.recorded_deal import Deal, recorded_deal
from housesim.games.thousand_points.results import tally_of
from housesim.games.thousand_points.settings import (
    AllPass,
    DealEnds,
    FirstLead,
    Jokers,
    Losses,
    NextLead,
    Opener,
    Partners,
    PlayerStyle,
    PointsLeft,
    Settings,
    TiedLeaders,
)

Recorder = Callable[[Iterator[Deal]], None]
"""A function that is given the deals, such as to log them. It must consume them all, since that plays them."""

_DEALS_AT_ONCE = 128
_MATCHES_LOGGED_AT_ONCE = 100

_BOLDNESS = {PlayerStyle.CAREFUL: -1.0, PlayerStyle.BOLD: 1.0}
_SIDES = {Partners.FIXED: Sides.FIXED, Partners.ONE_AGAINST_THREE: Sides.ALONE, Partners.CALL_A_FRIEND: Sides.CALLED}
_FIRST_LEADS = {
    FirstLead.FIRST_OUT: hubei_state.FIRST_OUT_LEADS,
    FirstLead.RANDOM: hubei_state.RANDOM_LEAD,
    FirstLead.IN_TURN: hubei_state.LEAD_IN_TURN,
}
_POINTS_LEFT = {
    PointsLeft.OTHER_SIDE: hubei_state.TO_THE_OTHER_SIDE,
    PointsLeft.OWN_SIDE: hubei_state.TO_THEIR_OWN_SIDE,
    PointsLeft.FIRST_OUT: hubei_state.TO_THE_FIRST_OUT,
}


class MatchSimulator:
    """The engine's Simulator for Thousand Points."""

    counts_events = True
    # Changing the size of a chunk would change the cards that a seed deals.
    chunk_size = 1_000

    def __init__(self, settings: Settings, recorder: Recorder | None = None) -> None:
        self.settings, self.recorder = settings, recorder
        self.step_size = _MATCHES_LOGGED_AT_ONCE if recorder else self.chunk_size

    def open_chunk(self, seed: int, chunk: int) -> "MatchChunkRunner":
        return MatchChunkRunner(self, seed, chunk)


class MatchChunkRunner:
    """The engine's ChunkRunner for Thousand Points: it plays one chunk's matches in order."""

    def __init__(self, simulator: MatchSimulator, seed: int, chunk: int) -> None:
        self._simulator, self._next_match, settings = simulator, chunk * simulator.chunk_size, simulator.settings
        self._match = match_of(settings, open_generator(seed, chunk, Purpose.CARDS))
        self._deals = new_array(HubeiDeal if settings.is_hubei else TrumpDeal, _DEALS_AT_ONCE)
        self._play_deals = (
            partial(hubei_deal.play_deals, self._match, hubei_rules_of(settings))
            if settings.is_hubei
            else partial(trump_deal.play_deals, self._match, trump_rules_of(settings))
        )
        self._outcomes = new_array(Outcome, 0)
        """Of the matches last played."""

    def play(self, matches: int) -> Tally:
        if self._simulator.recorder:
            self._simulator.recorder(self.deals(matches))
        else:
            self.skip(matches)
        return tally_of(self._outcomes, self._simulator.settings)

    def skip(self, matches: int) -> None:
        for _ in self._batches(matches):
            pass

    @property
    def hands_in_each(self) -> list[int]:
        """The number of deals in each of the matches last played or skipped."""
        return list(self._outcomes["deals"].tolist())

    def deals(self, matches: int) -> Iterator[Deal]:
        """Play the next `matches` matches, and yield each of their deals."""
        for stretch in self._batches(matches):
            yield from (recorded_deal(self._simulator.settings, each, self._next_match) for each in stretch)

    def _batches(self, matches: int) -> Iterator[NDArray[Any]]:
        self._match.number, self._outcomes = 0, new_array(Outcome, matches)
        while self._match.number < matches:
            yield self._deals[: self._play_deals(self._outcomes, self._deals)]
        self._next_match += matches


class ReplayedDeal(NamedTuple):
    """One deal of a run of matches, with the table's settings."""

    settings: Settings
    deal: Deal


def deal_again(settings: Settings, match: int | None, number: int) -> ReplayedDeal:
    """Play a match again, for one of its deals. Without a `match`, `number` counts through the whole run."""
    simulator, seed = MatchSimulator(settings), settings.simulation.seed
    if not match:
        match, number = event_of_hand(simulator, seed, settings.run_length, number, "deal")
    chunk, earlier = divmod(match - 1, simulator.chunk_size)
    matches = simulator.open_chunk(seed, chunk)
    matches.skip(earlier)
    deals = list(matches.deals(1))
    if number > len(deals):
        raise InputError(f"hand: match {match:,} had only {counted(len(deals), 'deal')}; name one of them")
    return ReplayedDeal(settings, deals[number - 1])


def match_of(settings: Settings, source: Generator) -> Match:
    """The kernel's record for a config's matches, whose random streams come from `source`."""
    styles = [
        new(Style, is_random=each is PlayerStyle.RANDOM, boldness=_BOLDNESS.get(each, 0)) for each in settings.styles
    ]
    return new(
        Match,
        king=settings.rules.king,
        match_points=settings.rules.match_points,
        leaders_share=settings.rules.tied_leaders is TiedLeaders.SHARE,
        stake=settings.stake_per_point,
        seat_fee=settings.seat_fee,
        styles=styles,
        source=source,
    )


def trump_rules_of(settings: Settings) -> TrumpRules:
    """The kernel's record of a config's rules for the trump game."""
    rules = settings.trump
    return new(
        TrumpRules,
        sides=_SIDES[rules.partners],
        min_bid=settings.min_bid,
        max_bid=settings.max_bid,
        bid_step=rules.bids.step,
        pass_is_final=rules.pass_is_final,
        lowest_diamond_opens=rules.opener_if_in_kitty is Opener.LOWEST_DIAMOND,
        first_player_moves=rules.first_player_moves,
        opener_must_bid=rules.all_pass is AllPass.OPENER_BIDS,
        max_doubling=Doubling[rules.doubling.name],
    )


def hubei_rules_of(settings: Settings) -> HubeiRules:
    """The kernel's record of a config's rules for the Hubei form."""
    rules = settings.hubei
    return new(
        HubeiRules,
        first_lead=_FIRST_LEADS[rules.first_lead],
        jokers_are_equal=rules.jokers is Jokers.EQUAL,
        five_ten_king_beats_sets=rules.five_ten_king_beats_sets,
        bomb_beats_five_ten_king=rules.bomb_beats_five_ten_king,
        pass_is_final=rules.pass_is_final,
        partner_inherits_lead=rules.lead_after_going_out is NextLead.PARTNER,
        ends_when_a_side_is_out=rules.deal_ends is DealEnds.ONE_SIDE_OUT,
        points_left=_POINTS_LEFT[rules.points_left_in_hand],
        losses=[rules.first_and_second, rules.first_and_third],
        big_sweep=rules.big_sweep,
        small_sweep=rules.small_sweep,
        small_sweep_under=rules.small_sweep_under,
        losses_are_paid=rules.losses is Losses.PAID_OVER,
    )
