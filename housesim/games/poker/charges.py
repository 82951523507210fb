"""What a poker room charges, in the words that pages and compliance findings both quote."""

from fractions import Fraction

from housesim.cards.deck import format_ranks
from housesim.core.numbers import percent_text
from housesim.core.words import counted, listed
from housesim.games.poker.settings import RakeMethod, Settings, TakenFrom
from housesim.games.poker.tournament.settings import AddOn, TournamentSettings


def rake_in_words(settings: Settings) -> str:
    """A table's rake or seat fee in one phrase, such as "5% of the pot, rounded down to $1.00"."""
    rake, money = settings.rake, settings.currency.format
    if rake is None:
        return "None"
    if rake.fee is not None:
        period = f"every {counted(rake.minutes, 'minute')}" if rake.minutes else "dealt in"
        return f"{money(rake.fee)} from each player {period}"
    if rake.method is RakeMethod.INCREMENTAL:
        parts = [listed(f"{money(step.take)} at a pot of {money(step.pot)}" for step in rake.steps or ())]
    else:
        assert rake.percent is not None
        rounded = f"rounded {rake.rounding or 'down'} to {money(rake.round_down_to or settings.chip)}"
        parts = [f"{percent_text(rake.percent)} of the pot, {rounded}"]
    if rake.cap:
        caps = (
            money(cap) + (f" from {players} players" if len(rake.cap) > 1 else "") for players, cap in rake.cap.items()
        )
        parts.append(f"capped at {listed(caps)}")
    parts += ["no flop, no drop"] * rake.no_flop_no_drop
    parts += ["taken from each pot in proportion"] * (rake.taken_from is TakenFrom.EACH_POT)
    return "; ".join(parts)


def jackpot_in_words(settings: Settings) -> str:
    """A table's bad beat jackpot in words: the drop, the qualifying hand and the shares."""
    jackpot, money = settings.jackpot, settings.currency.format
    if jackpot is None:
        return "None"
    pots = f"a pot of {money(jackpot.min_pot)} or more" if jackpot.min_pot else "each pot"
    takers = ((taker, share) for taker, share in jackpot.shares if share or taker != "house")
    shares = listed(f"{percent_text(share)} to the {taker}" for taker, share in takers)
    both = ", with both cards playing" if jackpot.both_cards_play else ""
    return f"{money(jackpot.drop)} from {pots}. When {format_ranks(jackpot.bad_beat)} or better loses{both}: {shares}"


def entry_in_words(settings: Settings, event: TournamentSettings) -> str:
    """A tournament's entry price in words, with the parts of it that do not go to the prize pool."""
    money, payment = settings.currency.format, event.entry_payment
    parts = [_fee_in_words(settings, event.fee, payment.fee)]
    parts += [f"{money(payment.staff_fee)} is the staff fee"] * bool(payment.staff_fee)
    parts += [f"{money(payment.bounty)} is the bounty"] * bool(payment.bounty)
    return f"{money(event.entry or 0)}, of which {listed(parts)}"


def add_on_cost_in_words(settings: Settings, add_on: AddOn) -> str:
    """An add-on's price in words, with the part of it that is the house's fee."""
    fee = _fee_in_words(settings, add_on.fee, add_on.fee_each)
    return f"{settings.currency.format(add_on.cost or 0)}, of which {fee}"


def tournament_charges_in_words(settings: Settings, event: TournamentSettings) -> str:
    """All that a tournament's players pay, and all that is kept from them, in words."""
    parts = [f"An entry of {entry_in_words(settings, event)}"]
    if event.add_on:
        parts.append(f"an add-on of {add_on_cost_in_words(settings, event.add_on)}")
    if event.staff_share:
        parts.append(f"a staff fee of {percent_text(event.staff_share)} of the prize pool")
    return "; ".join(parts)


def _fee_in_words(settings: Settings, written: Fraction | int, units: int) -> str:
    share = f" ({percent_text(written)})" if isinstance(written, Fraction) else ""
    return f"{settings.currency.format(units)}{share} is the fee"
