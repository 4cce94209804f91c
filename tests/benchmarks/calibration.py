"""Whether the ranges hold: by simulation, and on the asphalt table with each study held out."""

from pathlib import Path

import numpy as np
from scipy.stats import norm

import fatiguelife
from fatiguelife.learners.registry import LEARNERS
from simulated import fatigue_tests, true_log_life

ASPHALT = Path(__file__).parents[3] / "shared" / "data" / "fatigue" / "asphalt_four_studies.csv"
STRESSES = np.array([[0.6], [0.675], [0.75], [0.825], [0.9]])
TRUTH = true_log_life(STRESSES[:, 0])


def with_runouts(method, runs, rows=60, scatter=0.5):
    """Tests stopped at the life that 30 % of them pass."""
    errors, scatters = [], []
    for seed in range(runs):
        model = fatiguelife.train(fatigue_tests(rows, seed, scatter, stop=5.56), method=method)
        low, median, high = model.quantiles(STRESSES, (0.05, 0.5, 0.95)).T
        errors.append(median - TRUTH)
        scatters.append((high - low) / (2 * norm.ppf(0.95)) / scatter)
    return np.abs(np.mean(errors, 0)).max(), np.mean(scatters)


def growing_scatter(stress):
    return np.interp(stress, [0.6, 0.9], [0.6, 0.2])


def below_p05(method, runs, rows):
    """The true share of lives below p05 at each stress, where scatter trebles toward the lowest."""
    models = (
        fatiguelife.train(fatigue_tests(rows, seed, growing_scatter), method=method) for seed in range(runs)
    )
    bounds = np.array([model.quantiles(STRESSES, [0.05])[:, 0] for model in models])
    return norm.cdf(bounds, TRUTH, growing_scatter(STRESSES[:, 0])).mean(0)


def each_study_held_out():
    tests, below, inside = fatiguelife.read(ASPHALT), [], []
    for study in np.unique(tests.groups):
        new = tests.take(tests.groups == study)
        low, high = fatiguelife.train(tests.take(tests.groups != study)).quantiles(new.x, (0.05, 0.95)).T
        below.append(new.y < low)
        inside.append((low <= new.y) & (new.y <= high))
    return np.concatenate(below).mean(), [each.mean() for each in below], np.concatenate(inside).mean()


def measure():
    for method in LEARNERS:
        bias, scatter = with_runouts(method, 30)
        ours = f"largest bias {bias:.2f} in log10 N; scatter {scatter:.2f} of the truth"
        yield f"Simulated, 60 rows, 30% run-outs, 30 tables: {method}", ours, "", "scatter 0.90 to 1.10"
    shares = below_p05("auto", 40, 30)
    ours = f"{shares.mean():.1%}; {shares[:2].mean():.1%} at the two lowest stresses"
    yield "Simulated, 30 rows, scatter trebling, 40 tables: lives below p05", ours, "", "≤ 8%"
    below, by_study, inside = each_study_held_out()
    ours = f"{below:.1%} ({', '.join(f'{each:.0%}' for each in by_study)}); {inside:.0%} within the range"
    yield "Asphalt, each study held out: lives below p05", ours, "", ""
