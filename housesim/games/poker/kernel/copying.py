"""Copies one record over another inside a kernel."""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _typed_copy(_context: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, records: Any) -> Any:
        cgutils.raw_memmove(builder, records[1], records[0], context.get_constant(types.intp, source.size), 1)
        return context.get_dummy_value()

    return (types.none(source, target), generate) if isinstance(source, types.Record) and source == target else None


copy_record = cast(Callable[[Any, Any], None], intrinsic(_typed_copy))
"""`copy_record(source, target)`. An assignment does the same byte by byte, which takes seconds to compile."""
