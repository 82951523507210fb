"""The keys of a Thousand Points config, and the checks that span several of them."""

from enum import StrEnum
from functools import partial
from typing import Annotated, Any, ClassVar

from pydantic import model_validator

from housesim.config.fields import Amount, Flag, Section, from_text, one_of, whole_number
from housesim.config.settings import GameSettings
from housesim.config.tree import ConfigTree
from housesim.core.numbers import parse_count
from housesim.core.words import counted, quoted
from housesim.games.thousand_points.constants import PLAYERS, POINT_STEP

GAME = "thousand-points"

# In the currency's smallest unit. It keeps a match's money far inside 64 bits.
_LARGEST_STAKE = 10**8
_MIN_KEY, _MAX_KEY, _STEP_KEY = (("trump", "bids", key) for key in ("min", "max", "step"))


class Form(StrEnum):
    """The two forms of Thousand Points: the trump game with bidding, and the two-deck Hubei climbing game."""

    TRUMP = "trump"
    HUBEI = "hubei"


class PlayerStyle(StrEnum):
    """The styles of simulated player."""

    STEADY = "steady"
    CAREFUL = "careful"
    BOLD = "bold"
    RANDOM = "random"


class TiedLeaders(StrEnum):
    """Whether players who tie for the lead share what the others owe, or are each paid in full."""

    SHARE = "share"
    EACH_PAID = "each-paid"


class Partners(StrEnum):
    """How the sides are formed in the trump game."""

    FIXED = "fixed"
    ONE_AGAINST_THREE = "one-against-three"
    CALL_A_FRIEND = "call-a-friend"


class Opener(StrEnum):
    """Who opens the bidding when the two of diamonds is in the kitty."""

    FIRST_PLAYER = "first-player"
    LOWEST_DIAMOND = "lowest-diamond"


class AllPass(StrEnum):
    """What happens when all four players pass."""

    DEAL_AGAIN = "deal-again"
    OPENER_BIDS = "opener-bids"


class Doubles(StrEnum):
    """Whether a defender may double a contract, and the declarer redouble it."""

    NONE = "none"
    DOUBLE = "double"
    REDOUBLE = "redouble"


class FirstLead(StrEnum):
    """Who leads to the first trick of a Hubei deal."""

    FIRST_OUT = "first-out"
    RANDOM = "random"
    IN_TURN = "in-turn"


class Jokers(StrEnum):
    """How the red and black jokers rank against each other in the Hubei form."""

    RED_OVER_BLACK = "red-over-black"
    EQUAL = "equal"


class NextLead(StrEnum):
    """Who leads in the Hubei form when the winner of a trick has no cards left."""

    NEXT_PLAYER = "next-player"
    PARTNER = "partner"


class DealEnds(StrEnum):
    """When a Hubei deal ends."""

    ONE_PLAYER_LEFT = "one-player-left"
    ONE_SIDE_OUT = "one-side-out"


class PointsLeft(StrEnum):
    """Which side gets the card points still in hand when a Hubei deal ends."""

    OTHER_SIDE = "other-side"
    OWN_SIDE = "own-side"
    FIRST_OUT = "first-out"


class Losses(StrEnum):
    """Whether the penalty points that a side loses in the Hubei form vanish, or go to the other side."""

    STRUCK_OFF = "struck-off"
    PAID_OVER = "paid-over"


def _parse_points(text: str, least: int, most: int) -> int:
    if (points := parse_count(text, least, most)) % POINT_STEP:
        lower = points - points % POINT_STEP
        raise ValueError(f"{quoted(text)} cannot be scored, since points come in fives; write {lower} or {lower + 5}")
    return points


Bid = Annotated[int, from_text(partial(_parse_points, least=POINT_STEP, most=10_000))]
Loss = Annotated[int, from_text(partial(_parse_points, least=0, most=200))]


class CommonRules(Section):
    """The keys under `rules:`, which both forms share. `king` is the card points that a king counts."""

    king: Annotated[int, from_text(partial(_parse_points, least=5, most=10))] = 5
    match_points: Annotated[int, whole_number(1, 10_000)] = 1_000
    tied_leaders: Annotated[TiedLeaders, one_of(TiedLeaders)] = TiedLeaders.SHARE


class Bids(Section):
    """The keys under `bids:`: the minimum bid, the maximum bid and the step between bids."""

    min: Bid | None = None
    max: Bid | None = None
    step: Bid = POINT_STEP


class TrumpSettings(Section):
    """The keys under `trump:`: the rule options of the trump game."""

    partners: Annotated[Partners, one_of(Partners)] = Partners.CALL_A_FRIEND
    bids: Bids = Bids()
    doubling: Annotated[Doubles, one_of(Doubles)] = Doubles.NONE
    opener_if_in_kitty: Annotated[Opener, one_of(Opener)] = Opener.FIRST_PLAYER
    first_player_moves: Flag = True
    pass_is_final: Flag = True
    all_pass: Annotated[AllPass, one_of(AllPass)] = AllPass.DEAL_AGAIN

    advice: ClassVar = dict.fromkeys(("minbid", "maxbid"), "write 'bids: {min: 40, max: 80}'")


class HubeiSettings(Section):
    """The keys under `hubei:`: the penalties and rule options of the Hubei form."""

    first_and_second: Loss = 60
    first_and_third: Loss = 30
    big_sweep: Loss = 60
    small_sweep: Loss = 30
    small_sweep_under: Loss = 30
    losses: Annotated[Losses, one_of(Losses)] = Losses.STRUCK_OFF
    first_lead: Annotated[FirstLead, one_of(FirstLead)] = FirstLead.FIRST_OUT
    jokers: Annotated[Jokers, one_of(Jokers)] = Jokers.RED_OVER_BLACK
    five_ten_king_beats_sets: Flag = True
    bomb_beats_five_ten_king: Flag = True
    pass_is_final: Flag = False
    lead_after_going_out: Annotated[NextLead, one_of(NextLead)] = NextLead.NEXT_PLAYER
    deal_ends: Annotated[DealEnds, one_of(DealEnds)] = DealEnds.ONE_PLAYER_LEFT
    points_left_in_hand: Annotated[PointsLeft, one_of(PointsLeft)] = PointsLeft.OTHER_SIDE


class Seat(Section):
    """One entry under `seats:`, which stands for `count` players of one style."""

    style: Annotated[PlayerStyle, one_of(PlayerStyle)] = PlayerStyle.STEADY
    count: Annotated[int, whole_number(1, 1_000)] = 1

    @model_validator(mode="before")
    @classmethod
    def _read_short_form(cls, value: object) -> object:
        return {"style": value} if isinstance(value, str) and value else value


class Settings(GameSettings):
    """A whole Thousand Points config."""

    form: Annotated[Form, one_of(Form)] = Form.TRUMP
    stake_per_point: Amount = 0
    seat_fee: Amount = 0
    """What each player pays the house for each match."""
    deals_per_hour: Annotated[int, whole_number(1, 1_000)] = 12
    rules: CommonRules = CommonRules()
    trump: TrumpSettings = TrumpSettings()
    hubei: HubeiSettings = HubeiSettings()
    seats: tuple[Seat, ...] = (Seat().model_copy(update={"count": PLAYERS}),)

    advice: ClassVar[dict[str, str]] = {
        "players": f"the game is always for {PLAYERS}, whose styles are listed under seats",
        "rake": "the house charges only a seat_fee",
        "stake": "write stake_per_point",
        "variant": "write 'form: trump' or 'form: hubei'",
    }

    @property
    def usual_events(self) -> int:
        return 20_000

    @property
    def styles(self) -> list[PlayerStyle]:
        """The style of each seat, in order."""
        return [seat.style for seat in self.seats for _ in range(seat.count)]

    @property
    def is_hubei(self) -> bool:
        return self.form is Form.HUBEI

    @property
    def has_fixed_partners(self) -> bool:
        return self.is_hubei or self.trump.partners is Partners.FIXED

    @property
    def points_in_deck(self) -> int:
        """The card points in one deal. The Hubei form has two decks."""
        return 4 * (5 + 10 + self.rules.king) * (2 if self.is_hubei else 1)

    @property
    def min_bid(self) -> int:
        """The minimum bid. By default it is half the card points."""
        return self.trump.bids.min or self.points_in_deck // 2

    @property
    def max_bid(self) -> int:
        """The maximum bid. By default it is all the card points."""
        return self.trump.bids.max or self.points_in_deck

    def resolved(self) -> dict[str, Any]:
        config = super().resolved()
        del config[Form.TRUMP if self.is_hubei else Form.HUBEI]
        bids = {"min": self.min_bid, "max": self.max_bid, "step": self.trump.bids.step}
        return config if self.is_hubei else config | {"trump": config["trump"] | {"bids": bids}}


def fee_in_words(settings: Settings) -> str:
    """The seat fee, in the words that pages and compliance findings both quote."""
    return f"{settings.currency.format(settings.seat_fee)} a player for each match" if settings.seat_fee else "None"


def check_settings(settings: Settings, tree: ConfigTree) -> None:
    """Report to `tree` the mistakes in a Thousand Points config's seats, stake and bids."""
    if tree.is_valid("seats") and (players := len(settings.styles)) != PLAYERS:
        advice = f"list {PLAYERS}, as in '- {{style: steady, count: {PLAYERS}}}'"
        tree.add_error(("seats",), f"seats: the game is for {PLAYERS}, not {counted(players, 'player')}; {advice}")
    if settings.stake_per_point > _LARGEST_STAKE:
        maximum = settings.currency.format(_LARGEST_STAKE)
        tree.add_error(("stakeperpoint",), f"stake_per_point: is over the limit; write at most {maximum}")
    if not tree.is_valid("form"):
        return
    unused = Form.TRUMP if settings.is_hubei else Form.HUBEI
    if unused in settings.model_fields_set:
        tree.warn((unused,), f"{unused}: is not used, since the form is {settings.form}")
    if not settings.is_hubei and tree.is_valid("trump", "bids") and tree.is_valid("rules", "king"):
        _check_bids(settings, tree)


def _check_bids(settings: Settings, tree: ConfigTree) -> None:
    minimum, maximum, step, in_deck = (
        settings.min_bid,
        settings.max_bid,
        settings.trump.bids.step,
        settings.points_in_deck,
    )
    too_high = [(path, bid) for path, bid in ((_MIN_KEY, minimum), (_MAX_KEY, maximum)) if bid > in_deck]
    for path, bid in too_high:
        message = f"{path[-1]}: a bid of {bid:,} cannot be made, since the deck holds {in_deck} points; lower it"
        tree.add_conflict([path, ("rules", "king")], message)
    if too_high:
        return
    if minimum > maximum:
        message = f"bids: the minimum, {minimum}, is above the maximum, {maximum}; lower min"
        tree.add_conflict([_MIN_KEY, _MAX_KEY], message)
    elif (maximum - minimum) % step:
        message = f"bids: steps of {step:,} from {minimum} never reach {maximum}; change the step or an end"
        tree.add_conflict([_STEP_KEY, _MIN_KEY, _MAX_KEY], message)
