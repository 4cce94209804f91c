"""The multiple study on a simulated 28×6 table, with our network and with scikit-learn's in float32.

Both sides run the same study: the same folds, synthetic rows, layers, batches and epochs, on all cores.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from timing import best_of

import fatiguelife
from fatiguelife.learners.network import Network
from simulated import dataset

EPOCHS = 20
OURS = Network(epochs=EPOCHS, annealing=False)


class SinglePrecision(MLPRegressor):
    def fit(self, x, y):
        self.batch_size = min(OURS.batch_size, len(y))
        return super().fit(x.astype(np.float32), y.astype(np.float32))

    def predict(self, x):
        return super().predict(x.astype(np.float32))


def measure():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(28, 6))
    tests = dataset(x, 7 - 4 * x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(0, 0.2, 28), is_life=True)
    peer = SinglePrecision(
        hidden_layer_sizes=OURS.hidden,
        activation=OURS.activation,
        learning_rate_init=OURS.learning_rate,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,  # never stop early
    )
    errors = {}

    def run(method):
        errors[method] = min(fatiguelife.study("multiple", tests, method, rounds=1).tables[0]["RMSE"])

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        ours, theirs = (best_of(lambda method=method: run(method), 2) for method in (OURS, peer))
    return [
        (
            "Multiple study, 28×6",
            f"{ours:.2f} s ({theirs / ours:.1f}×)",
            f"scikit-learn {theirs:.2f} s",
            "3×",
        ),
        ("Its lowest held-out RMSE", f"{errors[OURS]:.3f}", f"scikit-learn {errors[peer]:.3f}", "alike"),
    ]
