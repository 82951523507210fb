"""Bit operations for kernels, which keep a set of cards, ranks or players as the bits of an integer."""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.extending import intrinsic

from housesim.core.jit import inline_jit


def _instruction(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int], int]:
    def typed(_context: Any, _bits: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context.get_constant(types.boolean, False))

        return types.int64(types.int64), generate

    return cast(Callable[[int], int], intrinsic(typed))


count = _instruction(lambda builder, bits, _: builder.ctpop(bits))
lowest = _instruction(lambda builder, bits, zero_is_undefined: builder.cttz(bits, zero_is_undefined))
_leading_zeros = _instruction(lambda builder, bits, zero_is_undefined: builder.ctlz(bits, zero_is_undefined))


@inline_jit
def highest(bits: int) -> int:
    """The position of the highest set bit; -1 if there is none."""
    return 63 - _leading_zeros(bits)


@inline_jit
def keep_highest(bits: int, most: int) -> int:
    """Clear all but the `most` highest bits."""
    # Two steps are nearly always enough, and these need no branch.
    extra = count(bits) - most
    bits &= bits - (extra > 0)
    bits &= bits - (extra > 1)
    while extra > 2:
        bits, extra = bits & bits - 1, extra - 1
    return bits


@inline_jit
def keep_lowest(bits: int, most: int) -> int:
    """Clear all but the `most` lowest bits."""
    bits ^= int(count(bits) > most) << (highest(bits) & 63)
    while count(bits) > most:
        bits ^= 1 << highest(bits)
    return bits


@inline_jit
def next_after(members: int, place: int) -> int:
    """The position of the first set bit after `place`, wrapping around to the lowest."""
    later = members >> (place + 1) << (place + 1)
    return lowest(later if later else members)


@inline_jit
def last_before(members: int, place: int) -> int:
    """The position of the last set bit before `place`, wrapping around to the highest."""
    earlier = members & ((1 << place) - 1)
    return highest(earlier if earlier else members)
