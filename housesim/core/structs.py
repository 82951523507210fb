"""State that kernels share, declared as a class and stored as one NumPy record.

A kernel gets a record as a bare pointer, with named fields and nothing to count references to.
"""

from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray


class Struct:
    """The base of a kernel's state, whose subclasses only declare fields.

    A field is an `int`, a `bool`, a `float`, a Struct, or `Annotated[list[...], *shape]` of those. An array of
    smaller numbers is `Annotated[NDArray[Any], dtype, *shape]`.
    """


Kind = TypeVar("Kind", bound=Struct)


@cache
def layout(kind: type) -> np.dtype[Any]:
    """The NumPy dtype that stores a Struct class."""
    fields = get_type_hints(kind, include_extras=True)
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"{kind.__name__}: NumPy's own attributes would hide {hidden}")
    return np.dtype((np.record, np.dtype([(name, *_storage(hint)) for name, hint in fields.items()], align=True)))


def new(kind: type[Kind], **values: object) -> Kind:
    """A record that is zero but for `values`. A list fills the start of its field."""
    record = new_array(kind, 1)[0]
    for name, value in values.items():
        if isinstance(value, list | tuple):
            record[name][: len(value)] = value
        else:
            record[name] = value
    return cast(Kind, record)


def new_array(kind: type, length: int) -> NDArray[Any]:
    """An array of zeroed records of a Struct class."""
    return np.zeros(length, layout(kind))


def views_of(records: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Each field of an array's only record, as an array of at least one dimension that shares its memory.

    Reading and writing these is far faster than reading and writing the record's attributes.
    """
    return {name: field[0] if (field := records[name]).ndim > 1 else field for name in records.dtype.names or ()}


def as_record_array(record: Struct) -> NDArray[Any]:
    """The one-element array that holds a record made by `new`."""
    array: NDArray[Any] = cast(Any, record).base
    return array


def snapshot(record: Struct) -> bytes:
    """A copy of a record's bytes, for `restore`."""
    return cast(np.record, record).tobytes()


def restore(record: Struct, saved: bytes) -> None:
    """Put a record back as `snapshot` saved it. It must have come from `new`, which leaves it alone in its array."""
    as_record_array(record).view(np.uint8)[:] = np.frombuffer(saved, np.uint8)


def _storage(hint: Any) -> tuple[Any, tuple[int, ...]]:
    shape: list[Any] = []
    if get_origin(hint) is Annotated:
        hint, *shape = get_args(hint)
    if shape and isinstance(shape[0], type):
        return shape[0], tuple(shape[1:])
    while get_origin(hint) is list:
        (hint,) = get_args(hint)
    scalars = {int: np.int64, bool: np.bool_, float: np.float64}
    return layout(hint) if issubclass(hint, Struct) else scalars[hint], tuple(shape)
