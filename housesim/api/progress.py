"""Progress bars, on standard error."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from housesim.core.jit import on_compiling


class ProgressDisplay:
    """A command's progress bars and notices, shown while it is entered as a context manager."""

    def __init__(self, enabled: bool, unit: str | None = "hands") -> None:
        self._console = Console(stderr=True, quiet=not enabled)
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            *([TextColumn(f"{{task.completed:,}} {unit}")] if unit else []),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not (enabled and (self._console.is_terminal or self._console.is_jupyter)),
        )
        self._open = ExitStack()

    def __enter__(self) -> None:
        announce = partial(self.say, "Compiling the kernel. This takes up to a minute, once.")
        self._open.enter_context(on_compiling(announce))
        if not self._bars.disable:
            self._open.enter_context(self._bars)

    def __exit__(self, *_exception: object) -> None:
        self._open.close()

    def say(self, words: str) -> None:
        """Print a notice above the bars."""
        self._console.print(words, style="dim", markup=False, highlight=False, soft_wrap=True)

    def task(self, label: str, size: int, done: int = 0) -> Callable[[int], None]:
        """Start a bar, and give the function that moves it on."""
        return partial(self._bars.advance, self._bars.add_task(label, total=size, completed=done))
