"""Running independent tasks on all cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TypeVar

from fatiguelife.progress import Progress

T = TypeVar("T")
CORES = os.cpu_count() or 1
_thread = threading.local()
_pin_lock, _pin = threading.Lock(), ExitStack()
_pin_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Small matrices multiply faster on one thread, and results do not depend on the core count.

    The limit is the process's, so it is lifted only when the last job that asked for it ends.
    """
    import scipy.linalg  # noqa: F401 (it has a BLAS of its own, which must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    global _pin_holders
    with _pin_lock:
        if not _pin_holders:
            _pin.enter_context(threadpool_limits(1, "blas"))
        _pin_holders += 1
    try:
        yield
    finally:
        with _pin_lock:
            _pin_holders -= 1
            if not _pin_holders:
                _pin.close()


def run_all(
    tasks: Sequence[Callable[[Progress], T]],
    progress: Progress,
    costs: Sequence[float] | None = None,
    cores: int = CORES,
) -> list[T]:
    """Each task's result, in order. The first failure stops the others and is raised.

    A task that calls this again runs its own tasks in turn, since the cores are already taken.
    """
    parts = progress.split(costs or [1.0] * len(tasks))
    failed = threading.Event()

    def run(task: Callable[[Progress], T], part: Progress) -> T:
        _thread.is_worker = True
        part = replace(part, abandoned=(*part.abandoned, failed))
        part.check()
        result = task(part)
        part.on_progress(1.0, "")
        return result

    if getattr(_thread, "is_worker", False):
        return [run(task, part) for task, part in zip(tasks, parts, strict=True)]
    with one_blas_thread(), ThreadPoolExecutor(cores) as pool:
        futures = [pool.submit(run, task, part) for task, part in zip(tasks, parts, strict=True)]
        try:
            finished, _ = wait(futures, return_when=FIRST_EXCEPTION)
        finally:
            failed.set()
        for future in sorted(finished, key=futures.index):
            future.result()
        return [future.result() for future in futures]
