"""A column of numbers that is read a block at a time."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_GROWTH = 4


class GrowingArray:
    """One array with room to spare, since the memory of many small ones is never given back once they are joined."""

    def __init__(self, dtype: DTypeLike = np.uint8) -> None:
        self._room = np.empty(0, dtype)
        self._size = 0

    def add(self, block: NDArray[Any]) -> None:
        """The type widens to hold `block`."""
        end, dtype = self._size + len(block), np.result_type(self._room, block)
        if end > len(self._room) or dtype != self._room.dtype:
            # Room costs no memory until it is written to.
            room = np.empty(end * _GROWTH, dtype)
            room[: self._size] = self.values
            self._room = room
        self._room[self._size : end] = block
        self._size = end

    @property
    def values(self) -> NDArray[Any]:
        return self._room[: self._size]
