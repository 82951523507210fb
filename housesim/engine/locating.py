"""Finds a hand in a run of events, whose lengths only playing them can tell."""

from collections.abc import Sequence
from typing import Protocol

from housesim.core.errors import InputError
from housesim.core.words import counted
from housesim.engine.chunks import ChunkRunner, chunks_of


class EventRunner(ChunkRunner, Protocol):
    @property
    def hands_in_each(self) -> Sequence[int]:
        """Of the events last played or skipped."""


class EventGame(Protocol):
    @property
    def chunk_size(self) -> int: ...

    def open_chunk(self, seed: int, chunk: int) -> EventRunner: ...


def event_of_hand(game: EventGame, seed: int, events: int, hand: int, noun: str) -> tuple[int, int]:
    """The event, and the hand's number in it. All are numbered from 1. `noun` is the game's word for a hand."""
    before = 0
    for chunk in chunks_of(events, game.chunk_size):
        sitting = game.open_chunk(seed, chunk.index)
        sitting.skip(chunk.stop - chunk.start)
        for event, hands in enumerate(sitting.hands_in_each, chunk.start + 1):
            if hand <= before + hands:
                return event, hand - before
            before += hands
    raise InputError(f"hand: the run had only {counted(before, noun)}; name one of them")
