import pytest

from housesim.cards.deck import CARD_NAMES
from housesim.core.structs import new
from housesim.games.thousand_points.kernel.trump_deal import show_card
from housesim.games.thousand_points.kernel.trump_players import choose_card, partner_chance
from housesim.games.thousand_points.kernel.trump_state import TrumpPublicState
from tests.thousand_points.support import hubei, play, trump

AGAINST_RANDOM = ["steady", "random"] * 2
SPADES = 3


def cards(text):
    return sum(1 << CARD_NAMES.index(name) for name in text.split())


def after(*plays):
    """Seat 0 has declared in spades, and called the ace of them."""
    public = new(TrumpPublicState, king=5, trumps=SPADES, called=CARD_NAMES.index("As"), known_partners=1)
    for seat, card in plays:
        show_card(public, seat, CARD_NAMES.index(card))
    return public


def kin_of(public, seat, held):
    return [partner_chance(public, seat, cards(held), other) for other in range(4) if other != seat]


def test_a_called_friend_is_hidden_from_all_others_until_the_card_falls():
    public = after((0, "2s"), (1, "3s"))
    assert kin_of(public, 0, "Ks") == pytest.approx([1 / 3] * 3)
    assert kin_of(public, 1, "Qs") == [0, 0.5, 0.5]
    assert kin_of(public, 2, "As") == [1, 0, 0]
    show_card(public, 2, CARD_NAMES.index("As"))
    assert kin_of(public, 0, "Ks") == [0, 1, 0]
    assert kin_of(public, 1, "Qs") == [0, 0, 1]


def test_a_declarer_who_finds_the_called_card_knows_that_there_is_no_friend():
    assert kin_of(after(), 0, "As") == [0, 0, 0]


@pytest.mark.parametrize(("hand", "chosen"), [("As Th 3h", "Th"), ("2s Th 3h", "3h")], ids=["friend", "defender"])
def test_only_the_friend_gives_points_to_the_declarers_trick(hand, chosen):
    assert CARD_NAMES[choose_card(after((0, "Ah"), (1, "4h"), (2, "6h")), 3, cards(hand), 0)] == chosen


def test_a_defender_trumps_the_declarers_points_as_cheaply_as_it_can():
    assert CARD_NAMES[choose_card(after((0, "Ah"), (1, "Th"), (2, "6h")), 3, cards("Qs 2s 3c"), 0)] == "2s"


@pytest.mark.parametrize(
    "config",
    [
        *(trump({"partners": each}, seats=AGAINST_RANDOM) for each in ("fixed", "one-against-three", "call-a-friend")),
        hubei(seats=AGAINST_RANDOM),
    ],
)
def test_steady_players_clearly_beat_random_ones(config):
    steady = play(config, 300).seats[0]
    assert steady.advantage > max(150, 10 * steady.standard_error)


def test_they_take_more_points_when_the_bidding_is_no_help():
    forced = {"partners": "fixed", "bids": {"min": 5, "max": 5}, "doubling": "none"}
    steady, random = play(trump(forced, seats=AGAINST_RANDOM), 300).seats[:2]
    assert steady.points_taken > 1.3 * random.points_taken


def test_a_bolder_player_wins_the_bidding_more_often():
    def declared(style):
        return play(trump({"partners": "one-against-three"}, seats=[{"style": style, "count": 4}]), 20).to_dict()

    shares = [1 - run["thrown_in"] / run["hands"] for run in map(declared, ("careful", "steady", "bold"))]
    assert shares == sorted(set(shares))


@pytest.mark.parametrize("config", [trump(), hubei()])
def test_equal_players_do_equally_well_in_every_seat(config):
    assert all(abs(seat.advantage) < 3.5 * seat.standard_error for seat in play(config, 1000).seats)


@pytest.mark.parametrize("partners", ["fixed", "one-against-three", "call-a-friend"])
def test_nobody_doubles_a_bid_that_can_hardly_be_missed(partners):
    plain, *doubled = play(trump({"partners": partners, "bids": {"min": 5, "max": 5}})).doubles
    assert plain.made_rate > 0.95
    assert [row.deals for row in doubled] == [0, 0]
