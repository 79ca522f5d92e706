"""A progress bar on standard error. It shows only on a terminal, and leaves no trace."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


class ProgressBar:
    def __init__(self, doing: str, total: float) -> None:
        console = Console(stderr=True)
        self._progress = Progress(
            TextColumn(doing),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
            disable=not console.is_terminal,
        )
        self._task = self._progress.add_task(doing, total=total)

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._progress.disable:
            self._progress.stop()

    def show(self, done: float) -> None:
        self._progress.update(self._task, completed=done)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """So that a result can be printed where the bar was."""
        self.__exit__()
        yield
        self.__enter__()
