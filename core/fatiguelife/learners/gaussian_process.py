"""Gaussian-process regression: a linear trend plus a Matérn kernel with one length for each input."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fatiguelife.arrays import Floats
from fatiguelife.distances import squared_distances
from fatiguelife.learners.fitted import Blend, Dense, KernelSum, matern
from fatiguelife.learners.learner import Fitted, Learner, Sample
from fatiguelife.learners.logarithms import LOGARITHMS_HELP, by_evidence, views
from fatiguelife.progress import Progress
from fatiguelife.settings import setting


@dataclass(frozen=True)
class GaussianProcess(Learner):
    name: ClassVar[str] = "gaussian-process"
    label: ClassVar[str] = "Gaussian process"

    logarithms: bool = setting(True, "Logarithms", LOGARITHMS_HELP)

    def fit(self, sample: Sample, seed: int, progress: Progress) -> Fitted:
        sample = sample.at_most(1000, seed)
        fits, evidences = [], []
        for view in views(sample, self.logarithms):
            x, y = view.sample.x, view.sample.y
            rates = np.full(x.shape[1], 0.5 / np.sqrt(x.shape[1]))
            covariance = (
                matern(np.sqrt(squared_distances(x * rates, x * rates)), False)
                + 0.1 * x @ x.T
                + 0.1 * np.eye(len(y))
            )
            weights: Floats = np.linalg.solve(covariance, y)
            trend = Dense((np.append(0.1 * x.T @ weights, 0)[None],))
            fits.append(view.restore(Blend((KernelSum(x * rates, rates, weights, False), trend), np.ones(2))))
            evidences.append(view.log_slope - 0.5 * (y @ weights + np.linalg.slogdet(covariance)[1]))
        return by_evidence(fits, np.array(evidences))
