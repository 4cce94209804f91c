from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr
from sklearn import metrics

from fatiguelife import FatigueLifeError, Scheme
from fatiguelife.dataset import Variable
from fatiguelife.validation.scores import score
from simulated import dataset, fatigue_tests

KINDS = Scheme.declared()["validation"].choices


@given(st.sampled_from(KINDS), st.integers(6, 40), st.booleans(), st.integers(0, 99))
def test_neither_copies_nor_groups_straddle_a_split(kind, count, grouped, seed):
    rng = np.random.default_rng(seed)
    rows = np.append(np.arange(count), rng.integers(count, size=8))
    tests = fatigue_tests(count).take(rows)
    if grouped or kind == "by-group":
        groups = np.append(np.arange(count) % 4, rng.integers(4, size=8))
        tests = replace(tests, group=Variable("study", categories=tuple("abcd")), groups=groups)
    for split in Scheme(kind).splits(tests, seed):
        assert len(split.test)
        assert not set(rows[split.train]) & set(rows[split.test])
        if tests.groups is not None:
            assert not set(tests.groups[split.train]) & set(tests.groups[split.test])


@pytest.mark.parametrize(
    ("kind", "splits", "times"), [("k-fold", 5, 1), ("repeated-k-fold", 15, 3), ("leave-one-out", 23, 1)]
)
def test_every_row_is_held_out_equally_often(kind, splits, times):
    found = Scheme(kind).splits(fatigue_tests(23), 0)
    assert len({tuple(split.test) for split in found}) == splits
    assert (np.bincount(np.concatenate([split.test for split in found])) == times).all()


def test_single_splits_take_their_shares_in_their_own_pattern():
    tests = fatigue_tests(100)
    for kind in ("random", "striped", "blocked"):
        validation, test = Scheme(kind, split=(81, 14, 5)).splits(tests, 0)
        assert (len(test.train), len(validation.test), len(test.test)) == (81, 14, 5)
    assert test.test.tolist() == [95, 96, 97, 98, 99]
    (striped,) = Scheme("striped", split=(70, 30)).splits(tests, 0)
    assert np.diff(striped.test).max() <= 5


def test_a_scheme_that_cannot_work_says_why():
    with pytest.raises(FatigueLifeError, match="group column"):
        Scheme("by-group").splits(fatigue_tests(), 0)
    with pytest.raises(FatigueLifeError, match="held-out shares"):
        Scheme(split=(100, 0))


def test_scores_agree_with_scikit_learn_and_leave_runouts_out():
    tests = fatigue_tests(50, stop=6.2)
    predicted = tests.y + np.random.default_rng(0).normal(0.1, 0.3, 50)
    scores, y, p = score(tests, predicted), tests.y[~tests.runout], predicted[~tests.runout]
    assert scores.r2 == pytest.approx(metrics.r2_score(y, p))
    assert scores.r == pytest.approx(pearsonr(y, p)[0])
    assert scores.rmse == pytest.approx(metrics.root_mean_squared_error(y, p))
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(y, p))
    assert scores.mape == pytest.approx(100 * metrics.mean_absolute_percentage_error(y, p))
    assert scores.within_2 == np.mean(np.abs(p - y) <= np.log10(2))
    assert scores.runouts_expected_to_survive == np.mean(predicted[tests.runout] >= 6.2)


def test_a_factor_of_two_on_a_strength_is_in_its_own_unit():
    scores = score(dataset([1, 2, 3, 4], [10, 10, 10, 0]), np.array([19.0, 21, 101, 5]))
    assert (scores.within_2, scores.within_10) == pytest.approx((1 / 3, 2 / 3))
