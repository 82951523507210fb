"""The answer to `replay`: one deal of a run, seat by seat."""

from housesim.banked.dealer import SimulatedTable
from housesim.banked.pages.settle import hand_facts, settlement
from housesim.banked.table import HouseTable
from housesim.document.model import Answer, Document, Section
from housesim.engine.chunks import CHUNK_HANDS
from housesim.sections.heading import identity_data


def replay_answer(table: HouseTable, seed: int, hand: int) -> Answer:
    chunk, place = divmod(hand - 1, CHUNK_HANDS)
    dealer = SimulatedTable(table).open_chunk(seed, chunk)
    dealer.skip(place)
    dealt, seats, sections = dealer.deal(1), [], []
    for seat in table.seats:
        given = dealt.settled_from_cards(table, seat, 0)
        data, blocks = settlement(table, given, seat=seat + 1)
        seats.append({"seat": seat + 1, **hand_facts(table.rules, given.deal, given.action), **data})
        sections.append(Section(f"Seat {seat + 1}", blocks))
    document = Document("Replay", table.settings.name, f"Hand {hand:,} of seed {seed}", sections)
    return Answer({**identity_data(table.settings), "hand": str(hand), "seed": seed, "seats": seats}, document)
