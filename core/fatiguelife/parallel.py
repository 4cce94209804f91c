"""Running independent tasks on all cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TypeVar

from threadpoolctl import threadpool_limits

from fatiguelife.errors import Cancelled
from fatiguelife.progress import Progress

T = TypeVar("T")
CORES = os.cpu_count() or 1
_thread = threading.local()


def run_all(
    tasks: Sequence[Callable[[Progress], T]], progress: Progress, costs: Sequence[float] | None = None
) -> list[T]:
    """Each task's result, in order. The first failure stops the others and is raised.

    BLAS is held to one thread, which is faster here and keeps results independent of the core count.
    A task that calls this again runs its own tasks in turn, since the cores are already taken.
    """
    parts = progress.split(costs or [1.0] * len(tasks))
    failed = threading.Event()

    def run(task: Callable[[Progress], T], part: Progress) -> T:
        def report(done: float, doing: str) -> None:
            if failed.is_set():
                raise Cancelled
            part(done, doing)

        _thread.is_worker = True
        report(0.0, "")
        result = task(replace(part, on_progress=report))
        part.on_progress(1.0, "")
        return result

    if getattr(_thread, "is_worker", False):
        return [run(task, part) for task, part in zip(tasks, parts, strict=True)]
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(CORES) as pool:
        futures = [pool.submit(run, task, part) for task, part in zip(tasks, parts, strict=True)]
        try:
            finished, _ = wait(futures, return_when=FIRST_EXCEPTION)
        finally:
            failed.set()
        for future in sorted(finished, key=futures.index):
            future.result()
        return [future.result() for future in futures]
