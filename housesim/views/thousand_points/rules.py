"""The rules and plays of a Thousand Points table in words."""

from housesim.core.words import Labeled
from housesim.games.thousand_points.constants import Play
from housesim.games.thousand_points.settings import (
    AllPass,
    DealEnds,
    Doubles,
    FirstLead,
    Jokers,
    Losses,
    NextLead,
    Opener,
    Partners,
    PointsLeft,
    Settings,
    TiedLeaders,
    fee_in_words,
)

_PLAYS = ("Pass", "Single", "Pair", "Three of a kind", "5-10-K", "Bomb")
_PARTNERS = {
    Partners.FIXED: "Fixed partners, sitting opposite",
    Partners.ONE_AGAINST_THREE: "One against three",
    Partners.CALL_A_FRIEND: "The declarer calls a friend",
}
_DOUBLES = {
    Doubles.NONE: "None",
    Doubles.DOUBLE: "A defender may double",
    Doubles.REDOUBLE: "A defender may double, and the declarer redouble",
}
_FIRST_LEADS = {
    FirstLead.FIRST_OUT: "Drawn, then the last deal's first player out",
    FirstLead.RANDOM: "Drawn for each deal",
    FirstLead.IN_TURN: "Each seat in turn",
}
_POINTS_LEFT = {
    PointsLeft.OTHER_SIDE: "Go to the other side",
    PointsLeft.OWN_SIDE: "Stay with their side",
    PointsLeft.FIRST_OUT: "Go to the side that was first out",
}


def form_in_words(settings: Settings) -> str:
    """The name of the game and of the form that a config plays."""
    return "Thousand Points, the Hubei form" if settings.is_hubei else "Thousand Points, the trump game"


def rules_in_words(settings: Settings) -> dict[str, str]:
    """All of a Thousand Points table's settings in words, by label."""
    rules = settings.rules
    shares = rules.tied_leaders is TiedLeaders.SHARE
    return {
        "Game": form_in_words(settings),
        "Points": f"A five counts 5, a ten 10 and a king {rules.king}: {settings.points_in_deck} in a deal",
        **(_hubei_rules(settings) if settings.is_hubei else _trump_rules(settings)),
        "Match": f"To {rules.match_points:,} points",
        "Tied leaders": "Share what the others owe" if shares else "Are each paid in full",
        "Stake": f"{settings.currency.format(settings.stake_per_point)} a point",
        "Seat fee": fee_in_words(settings),
        "Deals per hour": f"{settings.deals_per_hour:,}",
        "Seats": ", ".join(settings.styles),
    }


def _trump_rules(settings: Settings) -> dict[str, str]:
    rules = settings.trump
    first_player = "each seat in turn" if rules.first_player_moves else "seat 1"
    stand_in = first_player if rules.opener_if_in_kitty is Opener.FIRST_PLAYER else "the lowest diamond dealt"
    return {
        "Sides": _PARTNERS[rules.partners],
        "Bids": f"From {settings.min_bid} to {settings.max_bid}, in steps of {rules.bids.step}",
        "Opener": f"The two of diamonds; if it is in the kitty, {stand_in}",
        "A pass": "Is final" if rules.pass_is_final else "May be followed by a bid",
        "If all pass": "Deal again" if rules.all_pass is AllPass.DEAL_AGAIN else "The opener must bid the least",
        "Doubling": _DOUBLES[rules.doubling],
    }


def _hubei_rules(settings: Settings) -> dict[str, str]:
    rules = settings.hubei
    over_sets = "Beats" if rules.five_ten_king_beats_sets else "Does not beat"
    over_bombs = "loses to" if rules.bomb_beats_five_ten_king else "beats"
    return {
        "First lead": _FIRST_LEADS[rules.first_lead],
        "Jokers": "Equal" if rules.jokers is Jokers.EQUAL else "Red beats black, and a pair is of one color",
        "5-10-K": f"{over_sets} a single, pair or triple; {over_bombs} a bomb",
        "A pass": "Lasts for the trick" if rules.pass_is_final else "Lasts until somebody plays",
        "Lead after going out": "The partner" if rules.lead_after_going_out is NextLead.PARTNER else "The next player",
        "A deal ends": "When a side is out" if rules.deal_ends is DealEnds.ONE_SIDE_OUT else "When one player is left",
        "Points left in hand": _POINTS_LEFT[rules.points_left_in_hand],
        "Out first and second": f"The other side loses {rules.first_and_second}",
        "Out first and third": f"The other side loses {rules.first_and_third}",
        "Big sweep": f"A side at zero or below loses {rules.big_sweep} more",
        "Small sweep": f"A side under {rules.small_sweep_under} loses {rules.small_sweep} more",
        "Losses": "Are struck off" if rules.losses is Losses.STRUCK_OFF else "Are paid to the other side",
    }


def labeled_play(play: Play) -> Labeled:
    """A kind of Hubei play as its key in JSON, with its label for a reader."""
    return Labeled(play.name.lower(), _PLAYS[play])
