"""Keeps compiled kernels on disk, one to a file. A cache that is damaged or cannot be written only costs time.

Numba's own cache runs whatever machine code it finds, so a damaged file can crash the process. Here each file starts
with a checksum.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
from numba.extending import _Intrinsic

from housesim.core.cache import cache_folder
from housesim.core.linking import InnerLibrary

# A process that is suspended while it compiles must not hold up the others for ever.
SECONDS_TO_WAIT = 300

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's files: one for each set of argument types. Numba calls `load_overload` and `save_overload`."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._file_names: dict[tuple[Any, ...], str] = {}

    @property
    def cache_path(self) -> Path | None:
        return cache_folder("kernels")

    def holds(self, argument_types: Sequence[Any]) -> bool:
        """Whether the kernel is already on disk for these argument types."""
        return self._read(argument_types) is not None

    def load_overload(self, argument_types: Sequence[Any], context: Any) -> Any:
        saved = self._read(argument_types)
        if saved is None:
            return None
        context.refresh()
        return self._rebuild(context, *pickle.loads(saved))

    def save_overload(self, argument_types: Sequence[Any], compiled: Any) -> None:
        path = self._path(argument_types)
        # Dynamic globals are addresses, which mean nothing in another process.
        if path is None or compiled.library.has_dynamic_globals:
            return
        saved = serialize.dumps(self._reduce(compiled))
        try:
            path.write_bytes(_checksum(path, saved) + saved)
        except OSError:
            with suppress(OSError):
                path.unlink()

    @contextmanager
    def locked(self, argument_types: Sequence[Any]) -> Iterator[None]:
        """Wait for any other process that is compiling this kernel, and make later ones wait."""
        from filelock import FileLock

        with ExitStack() as held:
            if path := self._path(argument_types):
                # Without the lock, the worst that happens is that two processes do the same work.
                with suppress(OSError, NotImplementedError):
                    held.enter_context(FileLock(path.with_suffix(".lock"), timeout=SECONDS_TO_WAIT))
            yield

    def _reduce(self, compiled: Any) -> Any:
        return compiled._reduce()

    def _rebuild(self, context: Any, *saved: Any) -> Any:
        return CompileResult._rebuild(context, *saved)

    def _read(self, argument_types: Sequence[Any]) -> bytes | None:
        if path := self._path(argument_types):
            with suppress(OSError):
                content = path.read_bytes()
                checksum, saved = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                return saved if checksum == _checksum(path, saved) else None
        return None

    def _path(self, argument_types: Sequence[Any]) -> Path | None:
        key = tuple(argument_types)
        if key not in self._file_names:
            # Windows allows no angle brackets in a file's name, and a lambda's name has them.
            self._file_names[key] = f"{self._kernel.__name__.strip('<>')}-{kernel_hash(self._kernel, key)[:24]}.kernel"
        folder = cache_folder("kernels")
        return folder / self._file_names[key] if folder else None


class InnerKernelCache(KernelCache):
    """The files of a kernel that other kernels call. They hold LLVM code, which a new caller links in."""

    def _reduce(self, compiled: Any) -> Any:
        description = compiled.fndesc
        description.typemap = description.calltypes = None
        name, _, bitcode = compiled.library.serialize_using_bitcode()
        return name, bitcode, description, compiled.signature

    def _rebuild(self, context: Any, *saved: Any) -> Any:
        name, bitcode, description, signature = saved
        library = InnerLibrary.from_bitcode(context.codegen(), name, bitcode)
        known = {"library": library, "fndesc": description, "entry_point": description, "signature": signature}
        return CompileResult(**dict.fromkeys(CompileResult._fields) | known)


def _checksum(path: Path, saved: bytes) -> bytes:
    """The checksum covers the file's name, so one kernel's code is never taken for another's."""
    return hashlib.sha256(path.name.encode() + saved).digest()


# Their version numbers stand for all that is in them.
_LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}


def kernel_hash(kernel: Any, argument_types: Sequence[Any]) -> str:
    """A hash of all that goes into `kernel` when this machine compiles it for these Numba types.

    Numba copies into a kernel each function and constant that it names, but notices a change only in the kernel's own
    file. So the names are followed here, into any module, and what they stand for is hashed. Nothing else is: a change
    to a comment, or to code that the kernel never reaches, leaves the hash alone.
    """
    described = (_compiler(), _Describer().describe(kernel), [_describe_type(each) for each in argument_types])
    return hashlib.sha256(repr(described).encode()).hexdigest()


def _compiler() -> object:
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    processor = cpu_target.target_context.codegen().magic_tuple()
    return versions, processor, numba.core.config.BOUNDSCHECK, _compiler_source()


@cache
def _compiler_source() -> str:
    return "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("jit.py", "linking.py"))


def _describe_type(kind: Any) -> object:
    """The name of a record's type spells out its layout, but that of a named tuple leaves out its fields."""
    members = [_describe_type(each) for each in kind] if isinstance(kind, numba.types.BaseTuple) else None
    python_class = getattr(kind, "instance_class", None)
    return str(kind), members, python_class and _describe_class(python_class)


def _describe_class(kind: Any) -> object:
    members = {name: each.value for name, each in kind.__members__.items()} if issubclass(kind, Enum) else None
    fields = getattr(kind, "_fields", None), getattr(kind, "_field_defaults", None)
    return kind.__module__, kind.__qualname__, members, fields


class _Describer:
    """Turns a value that a kernel names into plain data, whose `repr` is the same in every process."""

    def __init__(self) -> None:
        self._met: dict[FunctionType, int] = {}

    def describe(self, value: Any, names: Sequence[str] = ()) -> object:
        """Of a module, only the attributes among `names` are described."""
        match value:
            case Dispatcher():
                return value.targetoptions, self.describe(value.py_func)
            case _Intrinsic():
                return self.describe(value._defn)
            case FunctionType() if not _is_library(value.__module__):
                return self._function(value)
            case ModuleType() if not _is_library(value.__name__):
                return self._named(vars(value), names)
            case CodeType():
                arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
                return value.co_code, value.co_exceptiontable, value.co_names, arguments, self.describe(value.co_consts)
            case tuple():
                return _describe_class(type(value)), [self.describe(each, names) for each in value]
        return _describe_constant(value)

    def _function(self, function: FunctionType) -> object:
        if function in self._met:
            return self._met[function]
        self._met[function] = len(self._met)
        names = sorted(set(_names_in(function.__code__)))
        enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
        own = self.describe((function.__code__, function.__defaults__, enclosed), names)
        return function.__module__, function.__qualname__, own, self._named(function.__globals__, names)

    def _named(self, values: dict[str, Any], names: Sequence[str]) -> object:
        return {name: self.describe(values[name], names) for name in names if name in values}


def _describe_constant(value: Any) -> object:
    match value:
        case np.ndarray() | np.generic():
            return repr(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        case type():
            return _describe_class(value)
        case frozenset():
            return sorted(map(repr, value))
        case ModuleType():
            return value.__name__
        case FunctionType():
            return value.__module__, value.__qualname__
    return repr(value)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
