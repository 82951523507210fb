"""A tournament's structure in words."""

from fractions import Fraction

from housesim.core.numbers import percent_text
from housesim.core.words import counted, listed
from housesim.games.poker.charges import entry_in_words
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.entrants import styles_in_field
from housesim.games.poker.tournament.settings import LevelSettings, TournamentSettings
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
        "Guarantee": money(event.guarantee) if event.guarantee else "None",
        "Re-entry": _re_entry_in_words(event),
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


def _re_entry_in_words(event: TournamentSettings) -> str:
    if not (rule := event.re_entry):
        return "None"
    takers = f"taken by {percent_text(rule.chance)} of those who bust"
    return f"Up to {counted(rule.most, 'time')}, to the end of level {rule.until_level}, {takers}"
