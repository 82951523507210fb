"""A config, as the kernel takes it."""

from housesim.core.streams import Generator
from housesim.core.structs import new
from housesim.games.thousand_points.kernel import hubei_state
from housesim.games.thousand_points.kernel.hubei_state import HubeiRules
from housesim.games.thousand_points.kernel.state import Match, Style
from housesim.games.thousand_points.kernel.trump_state import TrumpRules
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
from housesim.games.thousand_points.terms import Doubling, Sides

_DARING = {PlayerStyle.CAREFUL: -1.0, PlayerStyle.BOLD: 1.0}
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


def match_of(settings: Settings, source: Generator) -> Match:
    styles = [new(Style, is_random=each is PlayerStyle.RANDOM, daring=_DARING.get(each, 0)) for each in settings.styles]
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
    rules = settings.trump
    return new(
        TrumpRules,
        sides=_SIDES[rules.partners],
        least_bid=settings.least_bid,
        most_bid=settings.most_bid,
        bid_step=rules.bids.step,
        pass_is_final=rules.pass_is_final,
        lowest_diamond_opens=rules.opener_if_in_kitty is Opener.LOWEST_DIAMOND,
        first_player_moves=rules.first_player_moves,
        opener_must_bid=rules.all_pass is AllPass.OPENER_BIDS,
        most_doubling=Doubling[rules.doubling.name],
    )


def hubei_rules_of(settings: Settings) -> HubeiRules:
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
