"""The one decorator that compiles a kernel, and the cache that keeps it compiled."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

from housesim.core.compiler import KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_CORE_FOLDER = Path(__file__).parent


def jit(function: Function) -> Function:
    """Compile `function` on its first call, to run without the interpreter lock. No index may be negative."""
    return _compiled(function)


def lean_jit(function: Function) -> Function:
    """As `jit`, for a function that makes no array. It counts no references, which dominate small functions."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=_is_private(function))


def inline_jit(function: Function) -> Function:
    """As `lean_jit`, but copied into each caller. That speeds a hot path, and slows its compiling."""
    return _compiled(function, _nrt=False, forceinline=True, no_cpython_wrapper=_is_private(function))


def _is_private(function: Callable[..., Any]) -> bool:
    """Such a kernel is compiled only into its callers, which is much quicker. Python cannot call it."""
    return function.__name__.startswith("_")


def _compiled(function: Function, **extra: bool) -> Function:
    folder = cache_folder(Path(inspect.getfile(function)).parent)
    # Numba reads this setting as it decorates. Putting it back leaves the caller's own kernels alone.
    settings: Any = numba.config
    callers_folder = settings.CACHE_DIR
    settings.CACHE_DIR = str(folder or "")
    try:
        options = {
            "nogil": True,
            "error_model": "numpy",
            "no_cfunc_wrapper": True,
            "pipeline_class": KernelCompiler,
            **extra,
        }
        kernel = numba.njit(cache=folder is not None and not extra.get("no_cpython_wrapper"), **options)(function)
    finally:
        settings.CACHE_DIR = callers_folder
    # Left alone, Numba compiles a kernel again for each constant that another kernel passes it.
    template_for = kernel.get_call_template
    kernel.get_call_template = lambda types, keywords: template_for(tuple(map(numba.types.unliteral, types)), keywords)
    return cast(Function, kernel)


@cache
def cache_folder(package: Path) -> Path | None:
    """Where the kernels of `package` are kept, or None if that cannot be written.

    Numba notices a change only in a kernel's own file, so the folder is named after every source
    that a kernel can draw on: its own package and `core`.
    """
    digest = hashlib.sha256()
    for source in [*sorted(_CORE_FOLDER.glob("*.py")), *sorted(package.rglob("*.py"))]:
        digest.update(source.read_bytes())
    root = os.environ.get("HOUSESIM_CACHE") or user_cache_path("housesim", appauthor=False)
    folder = Path(root, digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@contextmanager
def on_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if a kernel has to be compiled, and not if all come from the cache."""

    class Listener(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _event: object) -> None:
            if not self.announced:
                self.announced = True
                announce()

        def on_end(self, _event: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
