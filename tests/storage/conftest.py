from dataclasses import replace

import numpy as np
import pytest

import simulated
from fatiguelife.dataset import Loading, Variable
from fatiguelife.learners.registry import LEARNERS
from fatiguelife.model.training import train

QUICK = {"network": {"hidden": (6, 3), "multiple": 5, "epochs": 20}, "bayesian-network": {"neurons": 2}}


def mixed_tests():
    """Simulated lives with a category, blanks, groups, run-outs, a constant, and awkward names."""
    rng, count = np.random.default_rng(0), 48
    stress, age = rng.choice([0.6, 0.7, 0.8, 0.9], count), rng.uniform(7, 90, count)
    mix, labs = rng.integers(3, size=count), np.arange(count) % 6
    life = simulated.true_log_life(stress) + np.log(age) / 2 + 0.4 * mix + rng.normal(0, 0.2, count)
    x = np.column_stack([age, stress, mix, age + rng.normal(0, 3, count), np.full(count, 5.0)])
    x[3, 0] = np.nan
    inputs = (
        Variable("=1+1", "days"),
        Variable("应力"),
        Variable("<b>x</b>", categories=("=A1", 'C*"40"', "C80")),
        Variable("'''\"\"\"\\\nraise SystemExit"),
        Variable("<r>f</r>", "Hz"),
    )
    tests = simulated.dataset(
        x, np.minimum(life, 8.8), runout=life > 8.8, is_life=True, loading=Loading(1, True)
    )
    return replace(tests, inputs=inputs, group=Variable("Lab", categories=tuple("ABCDEF")), groups=labs)


def strengths():
    """A simulated power law, which is no life, with a step for the trees to find."""
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 9, (160, 2))
    return simulated.dataset(x, x[:, 0] ** 1.5 * (1 + (x[:, 1] > 5)) * rng.lognormal(0, 0.05, 160))


@pytest.fixture(scope="session")
def trained():
    """Models by (table, method), each trained when first asked for."""
    tables, models = (
        {"lives": mixed_tests(), "strengths": strengths(), "one input": simulated.fatigue_tests()},
        {},
    )

    def model(table, method):
        if (table, method) not in models:
            models[table, method] = train(tables[table], method=method, folds=2, **QUICK.get(method, {}))
        return models[table, method]

    return model


CHOICES = [
    *(("lives", name) for name in LEARNERS),
    ("strengths", "auto"),
    ("strengths", "linear"),
    ("one input", "auto"),
]


@pytest.fixture(params=CHOICES, ids=" ".join)
def model(request, trained):
    return trained(*request.param)


@pytest.fixture
def x(model):
    """Cases: some tests, mixtures of tests, cases beyond them on either side, and blanks."""
    dataset, rng = model.dataset, np.random.default_rng(2)
    x = np.column_stack([rng.choice(column, 12) for column in dataset.x.T])
    x[:2] = dataset.x[:2]
    numeric = [at for at, each in enumerate(dataset.inputs) if not each.categories]
    x[-5:, numeric] *= np.array([0.3, 0.8, 0.97, 1.04, 1.1])[:, None]
    if dataset.loading:
        x[-2:, dataset.loading.stress] = 0.93, 0.99
    x[2, [at for at, each in enumerate(dataset.inputs) if each.name in ("=1+1", "<b>x</b>", "x1")]] = np.nan
    return x


@pytest.fixture
def groups(model, x):
    return np.resize([-1, 2] if model.dataset.group else [-1], len(x))
