"""Mistakes that span several keys."""

from housesim.config.tree import ConfigTree
from housesim.core.words import counted
from housesim.games.thousand_points.settings import Form, Settings
from housesim.games.thousand_points.terms import PLAYERS

# In the smallest unit. It keeps a match's money far inside 64 bits.
_LARGEST_STAKE = 10**8
_LEAST, _MOST, _STEP = (("trump", "bids", key) for key in ("min", "max", "step"))


def check_settings(settings: Settings, tree: ConfigTree) -> None:
    if tree.is_valid("seats") and (players := len(settings.styles)) != PLAYERS:
        advice = f"list {PLAYERS}, as in '- {{style: steady, count: {PLAYERS}}}'"
        tree.add_error(("seats",), f"seats: the game is for {PLAYERS}, not {counted(players, 'player')}; {advice}")
    if settings.stake_per_point > _LARGEST_STAKE:
        most = settings.currency.format(_LARGEST_STAKE)
        tree.add_error(("stakeperpoint",), f"stake_per_point: is over the limit; write at most {most}")
    if not tree.is_valid("form"):
        return
    unused = Form.TRUMP if settings.is_hubei else Form.HUBEI
    if unused in settings.model_fields_set:
        tree.warn((unused,), f"{unused}: is not used, since the form is {settings.form}")
    if not settings.is_hubei and tree.is_valid("trump", "bids") and tree.is_valid("rules", "king"):
        _check_bids(settings, tree)


def _check_bids(settings: Settings, tree: ConfigTree) -> None:
    least, most, step, in_deck = (
        settings.least_bid,
        settings.most_bid,
        settings.trump.bids.step,
        settings.points_in_deck,
    )
    too_high = [(path, bid) for path, bid in ((_LEAST, least), (_MOST, most)) if bid > in_deck]
    for path, bid in too_high:
        message = f"{path[-1]}: a bid of {bid:,} cannot be made, since the deck holds {in_deck} points; lower it"
        tree.add_conflict([path, ("rules", "king")], message)
    if too_high:
        return
    if least > most:
        tree.add_conflict([_LEAST, _MOST], f"bids: the least, {least}, is above the most, {most}; lower min")
    elif (most - least) % step:
        message = f"bids: steps of {step:,} from {least} never reach {most}; change the step or an end"
        tree.add_conflict([_STEP, _LEAST, _MOST], message)
