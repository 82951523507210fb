"""The answer to `replay`: one deal of a run, seat by seat."""

from housesim.banked.pages.settle import settlement
from housesim.banked.table import AnyTable
from housesim.document.model import Answer, Document, Section
from housesim.engine.chunks import CHUNK_HANDS
from housesim.sections.heading import identity_data


def replay_answer(table: AnyTable, seed: int, hand: int) -> Answer:
    chunk, place = divmod(hand - 1, CHUNK_HANDS)
    dealer = table.open_dealer(seed, chunk)
    for _ in table.deal_in_blocks(dealer, place):
        pass
    seats, sections = [], []
    for number, given in enumerate(table.given_hands(dealer.deal(1)), 1):
        data, blocks = settlement(table, given, seat=number)
        seats.append({"seat": number, **given.facts, **data})
        sections.append(Section(f"Seat {number}", blocks))
    document = Document("Replay", table.settings.name, f"Hand {hand:,} of seed {seed}", sections)
    return Answer({**identity_data(table.settings), "hand": str(hand), "seed": seed, "seats": seats}, document)
