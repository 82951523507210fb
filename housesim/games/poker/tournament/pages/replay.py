"""The answer to `replay`: one hand of a tournament, and who went out on it."""

from dataclasses import replace

from housesim.contract import Players
from housesim.core.errors import InputError
from housesim.core.words import counted
from housesim.document.model import Answer, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.locating import event_of_hand
from housesim.games.poker.pages.replay import hand_answer
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.hall import EventHand, Hall
from housesim.games.poker.tournament.wording import level_in_words

_COLUMNS = (
    Column("seat", "Seat", Kind.COUNT),
    Column("player", "Entrant", Kind.COUNT),
    Column("result", "After the hand"),
    Column("place", "Place", Kind.COUNT),
    Column("prize", "Prize", Kind.MONEY),
)


def replay_answer(settings: Settings, players: Players, event: int | None, hand: int) -> Answer:
    """Without an `event`, `hand` counts through the whole run. Both are numbered from 1."""
    hall = Hall(settings, players)
    event, hand = (
        (event, hand) if event else event_of_hand(hall, settings.simulation.seed, settings.run_length, hand, "hand")
    )
    played = _dealt_again(hall, event, hand)
    stakes = hall.schedule.levels[played.level].stakes
    styles = [hall.groups[hall.entrants[entrant].style].name for entrant in played.entrants]
    which = (
        f"Hand {hand:,} of event {event:,} of seed {settings.simulation.seed} · table {played.table + 1:,} · "
        f"level {played.level + 1}: {level_in_words(stakes)}"
    )
    answer = hand_answer(settings.at_level(stakes), played.hand, styles, which)
    entrants = Table("entrants", "Entrants", _COLUMNS, [_row(settings, played, each) for each in range(len(styles))])
    document = replace(answer.document, sections=[*answer.document.sections, Section("", [entrants])])
    data = {"hand": f"{event}:{hand}", "event": event, "level": played.level + 1, "table": played.table + 1}
    return Answer(answer.data | data | {"entrants": entrants.records()}, document)


def _dealt_again(hall: Hall, event: int, hand: int) -> EventHand:
    chunk, earlier = divmod(event - 1, hall.chunk_size)
    events = hall.open_chunk(hall.settings.simulation.seed, chunk)
    events.skip(earlier)
    for hands in events.stretches(1, first_recorded=hand):
        if found := [each for each in hands if each.hand.number == hand]:
            return found[0]
    raise InputError(f"hand: event {event:,} had only {counted(events.hands_in_each[0], 'hand')}; name one of them")


def _row(settings: Settings, played: EventHand, player: int) -> tuple[Cell, ...]:
    place, has_chips = played.places[player], played.hand.finishing_stacks[player] > 0
    result = ("wins" if has_chips else "is out") if place else "re-enters" if played.re_entries[player] else "plays on"
    prize = settings.currency.decimal(played.prizes[player]) if place else None
    return played.hand.seats[player] + 1, played.entrants[player] + 1, result, place or None, prize
