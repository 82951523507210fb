"""Shows a command's progress: as bars on standard error, or by calling the user's function."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cache, partial

from rich.console import Console
from rich.progress import BarColumn, ProgressColumn, Task, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars
from rich.text import Text

from housesim.core.progress import Cancelled, Estimate, Progress, ProgressOption
from housesim.core.work import on_compiling, showing_progress

_SECONDS_BETWEEN_CALLS = 0.1
_COMPILING = "Compiling the kernel. This takes up to a minute, once."


class _CountColumn(ProgressColumn):
    """How many hands, or other units, a bar has come to. A solver's steps mean nothing to a user."""

    def __init__(self, unit: str) -> None:
        super().__init__()
        self._unit = unit

    def render(self, task: Task) -> Text:
        return Text("" if task.fields.get("is_in_steps") else f"{task.completed:,} {self._unit}")


@contextmanager
def solving_progress() -> Iterator[None]:
    """Show a bar, and any notice of compiling, while a solver works for a command that has no bars of its own."""
    display = ProgressDisplay(True, unit=None)

    @contextmanager
    def bar(label: str, size: int) -> Iterator[Callable[[int], None]]:
        with display, display.solving_bar(label, size) as advance:
            yield advance

    with showing_progress(bar):
        yield


def watching(progress: ProgressOption) -> AbstractContextManager[None]:
    """Show the solver's progress within a command that has no stages of its own."""
    return ProgressDisplay(progress, unit=None) if progress else nullcontext()


class _Stage:
    """Tells a user's function of one stage: at its start, at its end, and up to ten times a second between."""

    def __init__(
        self, tell: Callable[[Progress], object], start: Progress, estimates: Callable[[], Sequence[Estimate]]
    ) -> None:
        self._tell, self._start, self._estimates = tell, start, estimates
        self._done, self._due, self._lock = start.done, 0.0, threading.Lock()
        tell(start)

    def advance(self, steps: int) -> None:
        start = self._start
        with self._lock:
            self._done += steps
            if self._done >= start.total or time.monotonic() >= self._due:
                self._tell(Progress(start.label, self._done, start.total, start.unit, tuple(self._estimates())))
                self._due = time.monotonic() + _SECONDS_BETWEEN_CALLS


class ProgressDisplay:
    """A command's progress bars and notices, shown while it is entered as a context manager."""

    def __init__(self, progress: ProgressOption, unit: str | None = "hands") -> None:
        self._tell, self._unit = progress if callable(progress) else None, unit
        enabled = bool(progress) and not self._tell
        self._console = Console(stderr=True, quiet=not enabled)
        self._bars = Bars(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            *([_CountColumn(unit)] if unit else []),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not (enabled and (self._console.is_terminal or self._console.is_jupyter)),
        )
        self._open = ExitStack()
        self._announce_compiling = cache(self._say_compiling)

    def __enter__(self) -> None:
        self._open.enter_context(on_compiling(self._announce_compiling))
        self._open.enter_context(showing_progress(self.solving_bar))
        if not self._bars.disable:
            self._open.enter_context(self._bars)

    def __exit__(self, *_exception: object) -> None:
        self._open.close()

    @contextmanager
    def solving_bar(self, label: str, size: int) -> Iterator[Callable[[int], None]]:
        """Show a bar for a solver's steps, and give the function that moves it on."""
        if self._tell:
            yield _Stage(self._tell, Progress(label, 0, size), tuple).advance
            return
        task = self._bars.add_task(label, total=size, is_in_steps=True)
        try:
            yield partial(self._bars.advance, task)
        finally:
            self._bars.remove_task(task)

    def say(self, words: str) -> None:
        """Print a notice above the bars."""
        self._console.print(words, style="dim", markup=False, highlight=False, soft_wrap=True)

    def _say_compiling(self) -> None:
        self.say(_COMPILING)
        if self._tell:
            # The notice comes from inside Numba, perhaps for another thread's command. The next call can stop this one.
            with suppress(Cancelled):
                self._tell(Progress(_COMPILING, 0, 0))

    def task(
        self, label: str, size: int, done: int = 0, estimates: Callable[[], Sequence[Estimate]] = tuple
    ) -> Callable[[int], None]:
        """Start a bar, and give the function that moves it on. Only a user's function is given the `estimates`."""
        if self._tell:
            return _Stage(self._tell, Progress(label, done, size, self._unit), estimates).advance
        return partial(self._bars.advance, self._bars.add_task(label, total=size, completed=done))
