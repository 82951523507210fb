"""The decorators that compile a kernel: a function that Numba turns into machine code."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from types import FunctionType
from typing import Any, TypeVar, cast

from numba import from_dtype, types
from numba.core import compiler, compiler_machinery, ir, lowering, typed_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.sigutils import normalize_signature

from housesim.core.garbage import not_collecting
from housesim.core.kernel_cache import InnerKernelCache, KernelCache
from housesim.core.linking import EntryLibrary, InnerLibrary, field_function, field_symbol
from housesim.core.structs import layout
from housesim.core.work import announce_compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Unless it is told not to, Numba inlines a kernel everywhere if the first to call it was an inlined one.
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": False}


def jit(function: Function) -> Function:
    """Compile `function` on its first call, to run without the interpreter lock. No index may be negative."""
    return cast(Function, _EntryKernel(function, _OPTIONS))


def lean_jit(function: Function) -> Function:
    """Compile a kernel that allocates no array. It skips reference counting, which dominates small functions."""
    return cast(Function, _EntryKernel(function, _OPTIONS | {"_nrt": False}))


def inline_jit(function: Function) -> Function:
    """Compile a kernel that allocates no array into each caller. That speeds a hot path, and slows its compiling."""
    return cast(Function, _EntryKernel(function, _OPTIONS | {"_nrt": False, "forceinline": True}))


def with_constants(kernel: Function, constants: Mapping[type, Mapping[str, float]]) -> Function:
    """A copy of `kernel` that takes some fields of some Struct classes to be constants, in all that it calls.

    It loses the branches that they rule out. It must be given only records whose fields do have these values.
    """
    by_symbol = {
        field_symbol(from_dtype(layout(kind)), field): value
        for kind, values in constants.items()
        for field, value in values.items()
    }
    original = cast(_EntryKernel, kernel)
    source = original.py_func
    function = FunctionType(source.__code__, source.__globals__, None, source.__defaults__, source.__closure__)
    # The name keeps the copy apart from the original, in the cache and among the symbols of the machine code.
    function.__qualname__ += "_" + hashlib.sha256(repr(by_symbol).encode()).hexdigest()[:16]
    return cast(Function, _EntryKernel(function, original.targetoptions, by_symbol))


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes of a function, but with housesim's cache."""

    def compile(self, signature: Any) -> Any:
        argument_types, _ = normalize_signature(signature)
        # Numba's lock comes before the file's. In the other order, two threads could each wait for the other.
        with global_compiler_lock:
            if argument_types in self.overloads or self._cache.holds(argument_types):
                return super().compile(argument_types)
            announce_compiling()
            # Numba makes millions of objects that live on, and searching them for garbage only slows it.
            with self._cache.locked(argument_types), not_collecting():
                return super().compile(argument_types)


class _EntryKernel(_Kernel):
    """A kernel as Python calls it. Other kernels that name it get its inner form."""

    def __init__(
        self, function: Callable[..., Any], options: dict[str, Any], constants: Mapping[str, float] | None = None
    ) -> None:
        super().__init__(function, targetoptions=options, pipeline_class=partial(_EntryCompiler, constants or {}))
        self._cache = KernelCache(self)

    @cached_property
    def _inner(self) -> "_InnerKernel":
        return _InnerKernel(self.py_func, self.targetoptions)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._inner)


class _InnerKernel(_Kernel):
    """A kernel as other kernels call it. It has no machine code of its own, and is linked into each of them."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options | {"no_cpython_wrapper": True}, pipeline_class=_InnerCompiler)
        self._cache = InnerKernelCache(self)

    def get_call_template(self, argument_types: Any, keywords: Any) -> Any:
        # Left alone, Numba compiles a kernel again for each constant that another kernel passes it.
        return super().get_call_template(tuple(map(types.unliteral, argument_types)), keywords)

    def add_overload(self, compiled: Any) -> None:
        self.overloads[tuple(compiled.signature.args)] = compiled


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "housesim_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            if isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem":
                array, index, *value = signature.args
                if isinstance(array, types.Array) and isinstance(index, types.Integer):
                    del state.calltypes[node]
                    state.calltypes[node] = signature.replace(args=(array, types.uintp, *value))
        return True


class _FieldReads(lowering.Lower):  # type: ignore[misc]
    """Passes each number read from a record through a function, so that linking can put a constant in its place."""

    def lower_expr(self, result_type: Any, expression: Any) -> Any:
        value = super().lower_expr(result_type, expression)
        if expression.op == "getattr":
            owner = self.typeof(expression.value.name)
            if isinstance(owner, types.Record) and result_type in (types.boolean, types.int64, types.float64):
                read = field_function(self.module, field_symbol(owner, expression.attr), value.type)
                return self.builder.call(read, [value])
        return value


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "housesim_lowering"
    lowering_class = _FieldReads


class _KernelCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's compiler without support for negative indexes, which costs three instructions in each look-up."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, typed_passes.NopythonRewrites)
        passes.passes = [
            (_Lowering if each is typed_passes.NativeLowering else each, text) for each, text in passes.passes
        ]
        passes.finalize()
        return [passes]


class _EntryCompiler(_KernelCompiler):
    def __init__(self, constants: Mapping[str, float], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._constants = constants

    def compile_extra(self, function: Any) -> Any:
        self.state.library = EntryLibrary(self.state.targetctx.codegen(), function.__qualname__, self._constants)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _InnerCompiler(_KernelCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = InnerLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        compiled = super().compile_extra(function)
        # Callers look a function up by its entry point. One without machine code has none, so its description serves.
        self.state.targetctx.insert_user_function(compiled.fndesc, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=compiled.fndesc)
