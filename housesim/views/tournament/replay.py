"""The result of `replay` for a tournament: one hand, and who went out on it."""

from dataclasses import replace

from housesim.document.model import CommandResult, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.simulator import ReplayedTournamentHand, TournamentHand
from housesim.views.poker.replay import hand_view
from housesim.views.tournament.rules import level_in_words

_COLUMNS = (
    Column("seat", "Seat", Kind.COUNT),
    Column("player", "Entrant", Kind.COUNT),
    Column("result", "After the hand"),
    Column("place", "Place", Kind.COUNT),
    Column("prize", "Prize", Kind.MONEY),
)


def tournament_hand_view(replayed: ReplayedTournamentHand) -> CommandResult:
    """Shows one hand of a tournament, and who went out on it."""
    simulator, event, played = replayed
    settings, hand = simulator.settings, played.hand.number
    stakes = simulator.schedule.levels[played.level].stakes
    styles = [simulator.groups[simulator.entrants[entrant].style].name for entrant in played.entrants]
    which = (
        f"Hand {hand:,} of event {event:,} of seed {settings.simulation.seed} · table {played.table + 1:,} · "
        f"level {played.level + 1}: {level_in_words(stakes)}"
    )
    answer = hand_view(settings.at_level(stakes), played.hand, styles, which)
    entrants = Table("entrants", "Entrants", _COLUMNS, [_row(settings, played, each) for each in range(len(styles))])
    document = replace(answer.document, sections=[*answer.document.sections, Section("", [entrants])])
    data = {"hand": f"{event}:{hand}", "event": event, "level": played.level + 1, "table": played.table + 1}
    return CommandResult(answer.data | data | {"entrants": entrants.records()}, document)


def _row(settings: Settings, played: TournamentHand, player: int) -> tuple[Cell, ...]:
    place, has_chips = played.places[player], played.hand.finishing_stacks[player] > 0
    result = ("wins" if has_chips else "is out") if place else "re-enters" if played.re_entries[player] else "plays on"
    prize = settings.currency.decimal(played.prizes[player]) if place else None
    return played.hand.seats[player] + 1, played.entrants[player] + 1, result, place or None, prize
