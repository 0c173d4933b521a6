"""Runs one piece of work at a time off the main thread, which alone touches the window."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

from qtpy.QtCore import QObject, QTimer

from climg._progress import Report

# Work that is outdated may still finish within this time, so that a moving slider shows results.
_GRACE_SECONDS = 0.5


class Cancelled(Exception):
    pass


class Task:
    """`finish` gets the result of `compute`, or its exception."""

    def __init__(self, compute: Callable[[Report], Any], finish: Callable[[Any], None]) -> None:
        self.finish = finish
        self.done = 0.0
        self.deadline = float("inf")
        self.result: Any = None
        self.thread = threading.Thread(target=self._run, args=[compute], name="climg", daemon=True)

    def _run(self, compute: Callable[[Report], Any]) -> None:
        try:
            self.result = compute(self._report)
        except Exception as error:
            self.result = error

    def _report(self, done: float) -> None:
        if time.monotonic() > self.deadline:
            raise Cancelled
        self.done = done


class Worker:
    """`show` gets the fraction done, and None once there is nothing to do."""

    def __init__(self, parent: QObject, show: Callable[[float | None], None]) -> None:
        self._show = show
        self._running: Task | None = None
        self._waiting: Task | None = None
        self._started = 0.0
        self._timer = QTimer(parent)
        self._timer.setInterval(15)
        self._timer.timeout.connect(self._poll)
        parent.destroyed.connect(lambda: self.cancel())

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def submit(self, task: Task) -> None:
        """It replaces any that is still waiting."""
        self._waiting = task
        if self._running is None:
            self._start_next()
        else:
            self._running.deadline = min(self._running.deadline, self._started + _GRACE_SECONDS)

    def cancel(self) -> None:
        self._waiting = None
        if self._running is not None:
            self._running.deadline = 0

    def _start_next(self) -> None:
        self._running, self._waiting = self._waiting, None
        if self._running is None:
            self._timer.stop()
            self._show(None)
        else:
            self._started = time.monotonic()
            self._running.thread.start()
            self._timer.start()
            self._show(0)

    def _poll(self) -> None:
        task = self._running
        if task is not None and task.thread.is_alive():
            self._show(task.done)
        elif task is not None:
            self._start_next()
            task.finish(task.result if task.deadline else Cancelled())
