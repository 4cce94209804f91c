import gc
import threading
import time

import pytest
from PySide6.QtCore import QObject

from fatiguelife.errors import Cancelled, FatigueLifeError
from fatiguelife_app.gui.jobs import Job, JobRunner


@pytest.fixture
def runner(qapp):
    owner = QObject()
    runner = JobRunner(owner)
    yield runner
    runner.shut_down()


def endless(progress):
    while True:
        progress(0.5, "half way")
        time.sleep(0.001)


def start(runner, title, work, **more):
    outcomes = []
    runner.start(Job(title, work, outcomes.append, lambda message: outcomes.append(f"! {message}"), **more))
    return outcomes


def test_work_runs_on_a_thread_and_its_result_arrives_in_the_window(runner, qtbot):
    threads = []
    runner.start(
        Job(
            "a",
            lambda _: threading.get_ident(),
            lambda it: threads.extend([it, threading.get_ident()]),
            print,
        )
    )
    qtbot.waitUntil(lambda: runner.idle)
    assert threads[0] != threads[1] == threading.get_ident()


def test_progress_is_reported_and_cancel_applies_nothing(runner, qtbot):
    outcomes = start(runner, "long", endless)
    qtbot.waitUntil(lambda: runner.find("long").doing == "half way")
    with qtbot.waitSignal(runner.ticked):
        assert runner.find("long").done == 0.5
    with qtbot.waitSignal(runner.cancelled) as cancelled:
        runner.cancel()
    assert (cancelled.args, outcomes, runner.idle) == (["long"], [], True)


def test_a_cancelled_job_may_hand_over_its_finished_parts(runner, qtbot):
    def study(progress):
        with pytest.raises(Cancelled):
            endless(progress)
        return "two of five"

    outcomes = start(runner, "study", study)
    runner.cancel()
    qtbot.waitUntil(lambda: outcomes == ["two of five"])


def test_a_redraw_neither_waits_for_training_nor_is_cancelled_with_it(runner, qtbot):
    start(runner, "long", endless)
    first = start(runner, "curve", lambda _: 1, quiet=True)
    qtbot.waitUntil(lambda: first == [1])
    gate = threading.Event()
    second = start(runner, "curve", lambda progress: (gate.wait(), progress.check(), 2)[-1], quiet=True)
    assert [job.title for job in runner.shown] == ["long"]
    runner.cancel()
    gate.set()
    qtbot.waitUntil(lambda: runner.idle)
    assert second == [2]


def test_only_the_latest_job_with_a_title_is_applied(runner, qtbot):
    outcomes = [start(runner, "curve", lambda _, value=value: value, quiet=True) for value in range(20)]
    qtbot.waitUntil(lambda: runner.idle)
    assert outcomes == [*[[]] * 19, [19]]


@pytest.mark.parametrize("end", [JobRunner.abandon, JobRunner.shut_down])
def test_a_finished_result_is_dropped_once_abandoned(runner, qtbot, end):
    finished = threading.Event()
    outcomes = start(runner, "quick", lambda _: finished.set() or "old")
    start(runner, "long", endless)
    waiting = start(runner, "long", lambda _: "never")
    finished.wait()
    end(runner)
    qtbot.waitUntil(lambda: runner.idle)
    qtbot.wait(10)
    assert outcomes == waiting == runner.shown == []


def test_a_users_error_is_a_message_and_any_other_is_raised_in_the_window(runner, qtbot):
    def refuse(_):
        raise FatigueLifeError("B7 is not a number.")

    refused = start(runner, "a", refuse)
    with qtbot.captureExceptions() as raised:
        broken = start(runner, "b", lambda _: 1 / 0)
        qtbot.waitUntil(lambda: runner.idle)
    assert (refused, broken) == (["! B7 is not a number."], [])
    assert [kind for kind, *_ in raised] == [ZeroDivisionError]


def test_garbage_is_collected_in_the_windows_thread_alone(runner, qtbot):
    collected_on = set()

    class Cycle:
        def __init__(self):
            self.itself = self

        def __del__(self):
            collected_on.add(threading.get_ident())

    def litter(progress):
        for _ in range(5000):
            Cycle()
        endless(progress)

    start(runner, "litter", litter)
    qtbot.waitUntil(lambda: bool(collected_on))
    runner.shut_down()
    assert collected_on == {threading.get_ident()}
    assert gc.isenabled()
