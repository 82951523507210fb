"""The result of `replay` for a tournament: one hand, and who went out on it."""

from dataclasses import replace

from housesim.document.model import Block, CommandResult, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.settings import TournamentSettings
from housesim.games.poker.tournament.simulator import ReplayedTournamentHand, TournamentHand
from housesim.views.poker.replay import hand_view
from housesim.views.tournament.rules import level_in_words

_COLUMNS = (
    Column("seat", "Seat", Kind.COUNT),
    Column("player", "Entrant", Kind.COUNT),
    Column("bought", "Before the hand"),
    Column("result", "After the hand"),
    Column("place", "Place", Kind.COUNT),
    Column("prize", "Prize", Kind.MONEY),
    Column("bounty", "Bounty on their head", Kind.MONEY),
    Column("bounty_won", "Bounties won", Kind.MONEY),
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
    entrants = _entrant_table(settings, simulator.event, played)
    sections = [replace(each, blocks=list(map(_without_rake, each.blocks))) for each in answer.document.sections]
    document = replace(answer.document, sections=[*sections, Section("", [entrants])])
    data = {"hand": f"{event}:{hand}", "event": event, "level": played.level + 1, "table": played.table + 1}
    return CommandResult(answer.data | data | {"entrants": entrants.records()}, document)


def _without_rake(block: Block) -> Block:
    """A tournament's pots are not raked. The column is left off the page, and kept for programs that read it."""
    if isinstance(block, Table) and block.name == "pots":
        return replace(block, summary=block.without("deducted"))
    return block


def _entrant_table(settings: Settings, event: TournamentSettings, played: TournamentHand) -> Table:
    rows = [_row(settings, played, player) for player in range(len(played.entrants))]
    note = "The bounty on each head is as the hand began. Bounties won are those paid in cash." if event.bounty else ""
    note += " The winner of the event also collects their own bounty." * bool(event.bounty and 1 in played.places)
    unused = [] if event.late_registration or event.add_on else ["bought"]
    unused += [] if event.bounty else ["bounty", "bounty_won"]
    return Table("entrants", "Entrants", _COLUMNS, rows, note=note).without(*unused)


def _row(settings: Settings, played: TournamentHand, player: int) -> tuple[Cell, ...]:
    place, has_chips = played.places[player], played.hand.finishing_stacks[player] > 0
    result = ("wins" if has_chips else "is out") if place else "re-enters" if played.re_entries[player] else "plays on"
    prize = settings.currency.decimal(played.prizes[player]) if place else None
    bought = ["registers late"] * played.late_entries[player] + ["adds on"] * played.add_ons[player]
    bounties = map(settings.currency.decimal, (played.bounties[player], played.bounties_won[player]))
    seat, entrant = played.hand.seats[player] + 1, played.entrants[player] + 1
    return seat, entrant, " and ".join(bought) or None, result, place or None, prize, *bounties
