import pytest
from threadpoolctl import threadpool_info

from fatiguelife import FatigueLifeError, Progress
from fatiguelife.parallel import run_all
from fatiguelife.progress import SILENT


def test_results_keep_their_order_and_progress_reaches_one():
    shares = []
    tasks = [lambda part, n=n: sum(run_all([lambda _: n] * 2, part)) for n in range(5)]
    assert run_all(tasks, Progress(lambda done, _: shares.append(done))) == [0, 2, 4, 6, 8]
    assert max(shares) == pytest.approx(1)


def test_the_first_failure_stops_the_other_tasks():
    def fail(_):
        raise FatigueLifeError("the cause")

    def endless(part):
        while True:
            part.check()

    with pytest.raises(FatigueLifeError, match="the cause"):
        run_all([fail, endless, endless], SILENT)


def test_blas_runs_on_one_thread_in_a_task():
    (pools,) = run_all([lambda _: threadpool_info()], SILENT)
    assert {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"} == {1}
