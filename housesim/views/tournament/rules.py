"""A tournament's structure in words."""

from fractions import Fraction

from housesim.core.numbers import percent_text
from housesim.core.words import counted, listed
from housesim.games.poker.charges import add_on_cost_in_words, entry_in_words
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.entrants import styles_in_field
from housesim.games.poker.tournament.settings import AddOn, Bounty, LevelSettings, TournamentSettings
from housesim.views.poker.rules import game_in_words, house_rules_in_words, styles_in_words


def duration_in_words(hours: Fraction | float) -> str:
    """A number of hours in hours and minutes, such as "3 h 05 min"."""
    whole, minutes = divmod(round(hours * 60), 60)
    return f"{whole:,} h {minutes:02} min" if whole else f"{minutes} min"


def level_in_words(level: LevelSettings) -> str:
    """A level's stakes in words, such as "100/200, ante 25"."""
    amounts = level.amounts
    parts = []
    if level.big_blind:
        parts.append(f"{amounts.pop('small_blind', 0):,}/{amounts.pop('big_blind'):,}")
    if level.small_bet and level.big_bet:
        parts.append(f"bets {amounts.pop('small_bet'):,}/{amounts.pop('big_bet'):,}")
    labels = {"bring_in": "bring-in", "big_blind_ante": "big-blind ante"}
    return ", ".join(
        [*parts, *(f"{labels.get(key, key.replace('_', ' '))} {chips:,}" for key, chips in amounts.items())]
    )


def structure_in_words(settings: Settings, event: TournamentSettings) -> dict[str, str]:
    """All of a tournament's settings but its list of levels, in words, by label."""
    money, breaks = settings.currency.format, event.breaks
    field = (f"{count:,} {style}" for style, count in styles_in_field(settings, event.field_size).items())
    length = f"; {counted(event.level_minutes, 'minute')} each" if event.level_minutes else ""
    return {
        "Game": game_in_words(settings),
        **house_rules_in_words(settings),
        "Entrants": f"{event.field_size:,}: {listed(field)}",
        "Entry": entry_in_words(settings, event),
        **({"Staff fee": _staff_fee_in_words(settings, event)} if event.staff_fee else {}),
        **({"Bounty": _bounty_in_words(settings, event.bounty)} if event.bounty else {}),
        "Guarantee": _guarantee_in_words(settings, event),
        **({"Late registration": _late_registration_in_words(event)} if event.late_registration else {}),
        "Re-entry": _re_entry_in_words(event),
        **({"Add-on": _add_on_in_words(settings, event.add_on)} if event.add_on else {}),
        "Prize ladder": ", ".join(
            percent_text(each.share) + f" to each of {each.count:,}" * (each.count > 1) for each in event.prizes
        ),
        "Rounding of prizes": f"Down to {money(event.round_prizes_to)}; first place gets what that leaves",
        "Starting chips": f"{event.starting_chips:,}; the smallest chip is {event.chip:,}",
        "Tables": f"{event.table_size} seats, at {counted(event.hands_per_hour, 'hand')} an hour",
        "Levels": f"{len(event.levels)} listed{length}; each later one is about {percent_text(event.growth)} higher",
        "Breaks": f"{counted(breaks.minutes, 'minute')} after every {counted(breaks.every, 'level')}"
        if breaks
        else "None",
        "A short stack": f"{counted(event.short_stack, 'big blind')} or fewer",
        **styles_in_words(settings),
    }


def levels_in_words(event: TournamentSettings) -> dict[str, str]:
    """Each listed level's stakes, length and break in words, by label."""
    lines = {}
    for number, level in enumerate(event.levels, 1):
        length = f"; {counted(level.minutes, 'minute')}" if level.minutes else ""
        pause = "" if level.break_minutes is None else f"; then a break of {counted(level.break_minutes, 'minute')}"
        lines[f"Level {number}"] = level_in_words(level) + length + pause
    return lines


def _staff_fee_in_words(settings: Settings, event: TournamentSettings) -> str:
    if event.staff_share:
        return f"{percent_text(event.staff_share)} of what the players pay into the prize pool"
    return f"{settings.currency.format(event.entry_payment.staff_fee)} from each entry"


def _bounty_in_words(settings: Settings, bounty: Bounty) -> str:
    words = f"{settings.currency.format(bounty.amount or 0)} on each entry"
    if bounty.cash_share < 1:
        share = percent_text(bounty.cash_share)
        words += f", progressive: a knockout pays {share} in cash, and the rest goes on the winner's head"
    else:
        words += ", paid in full for a knockout"
    if any(variant.splits_with_low for variant in settings.variant):
        words += "; the high hand takes it all" if bounty.high_hand_only else "; the high and the low hand split it"
    return words


def _guarantee_in_words(settings: Settings, event: TournamentSettings) -> str:
    if not event.guarantee:
        return "None"
    parts = [settings.currency.format(event.guarantee)]
    if event.bounty:
        parts.append("bounties included" if event.bounty.counts_toward_guarantee else "not counting bounties")
    return ", ".join(parts + ["after the staff fee"] * bool(event.staff_share))


def _late_registration_in_words(event: TournamentSettings) -> str:
    assert event.late_registration is not None
    late = f"{event.late_entrants:,} of the {event.field_size:,} entrants"
    return f"To the end of level {event.late_registration.until_level}, used by {late}, each with a full stack"


def _add_on_in_words(settings: Settings, add_on: AddOn) -> str:
    offer = f"{counted(add_on.chips or 0, 'chip')} for {add_on_cost_in_words(settings, add_on)}"
    eligible = f"those with at most {counted(add_on.max_stack, 'chip')}" if add_on.max_stack else "those still playing"
    return f"{offer}; sold after level {add_on.after_level}, and taken by {percent_text(add_on.chance)} of {eligible}"


def _re_entry_in_words(event: TournamentSettings) -> str:
    if not (rule := event.re_entry):
        return "None"
    takers = f"taken by {percent_text(rule.chance)} of those who bust"
    return f"Up to {counted(rule.most, 'time')}, to the end of level {rule.until_level}, {takers}"
