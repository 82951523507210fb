"""Progress bars, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.text import Text

from housesim.core.work import on_compiling, showing_progress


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
    display = ProgressDisplay(enabled=True, unit=None)

    @contextmanager
    def bar(label: str, size: int) -> Iterator[Callable[[int], None]]:
        with display, display.solving_bar(label, size) as advance:
            yield advance

    with showing_progress(bar):
        yield


class ProgressDisplay:
    """A command's progress bars and notices, shown while it is entered as a context manager."""

    def __init__(self, enabled: bool, unit: str | None = "hands") -> None:
        self._console = Console(stderr=True, quiet=not enabled)
        self._bars = Progress(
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
        self._announce_compiling = cache(partial(self.say, "Compiling the kernel. This takes up to a minute, once."))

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
        task = self._bars.add_task(label, total=size, is_in_steps=True)
        try:
            yield partial(self._bars.advance, task)
        finally:
            self._bars.remove_task(task)

    def say(self, words: str) -> None:
        """Print a notice above the bars."""
        self._console.print(words, style="dim", markup=False, highlight=False, soft_wrap=True)

    def task(self, label: str, size: int, done: int = 0) -> Callable[[int], None]:
        """Start a bar, and give the function that moves it on."""
        return partial(self._bars.advance, self._bars.add_task(label, total=size, completed=done))
