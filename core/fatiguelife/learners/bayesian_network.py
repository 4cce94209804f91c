"""Networks of one hidden layer under Bayesian regularisation: Levenberg-Marquardt with evidence updates."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from fatiguelife.arrays import Floats, Indices
from fatiguelife.errors import FatigueLifeError
from fatiguelife.learners.activations import ACTIVATIONS, HIDDEN, OUTPUT_HELP, OUTPUTS, output_scaling
from fatiguelife.learners.fitted import Blend, Dense
from fatiguelife.learners.learner import Fitted, Learner, Sample
from fatiguelife.learners.linear import most_linear_view
from fatiguelife.learners.logarithms import LOGARITHMS_HELP, views
from fatiguelife.progress import Progress
from fatiguelife.settings import setting

MOST_ROWS = 2000  # a step's cost grows with the rows times the square of the weights
SHOWN_PROBABILITIES = (0.1, 0.5, 0.9)
_MOST_JACOBIAN_VALUES = 50_000_000


@dataclass(frozen=True, eq=False)
class ByProbability(Blend):
    """Networks that took failure probability as an input: at 0.5, and at each of `SHOWN_PROBABILITIES`."""

    shown: tuple[Fitted, ...] = ()


@dataclass(frozen=True)
class BayesianNetwork(Learner):
    name: ClassVar[str] = "bayesian-network"
    label: ClassVar[str] = "Bayesian network"

    neurons: int = setting(
        0, "Hidden neurons", "With 0, the evidence chooses among √(inputs + 1) + 1 to 10.", low=0, high=100
    )
    activation: str = setting("tanh", "Activation", "The hidden neurons' function.", choices=HIDDEN)
    output: str = setting("linear", "Output", OUTPUT_HELP, choices=OUTPUTS)
    ensemble: int = setting(
        3, "Ensemble", "Networks to average, each from its own random start.", low=1, high=50
    )
    iterations: int = setting(
        60,
        "Iterations",
        "The most Levenberg-Marquardt steps; a settled fit stops sooner.",
        low=1,
        high=100_000,
    )
    logarithms: bool = setting(True, "Logarithms", LOGARITHMS_HELP)
    probability_input: bool = setting(
        False,
        "Failure probability as an input",
        "Add each training row's rank among its replicates, i/(n + 1). Predictions and scores are at 0.5.",
    )

    def notes(self, rows: int, inputs: int) -> tuple[str, ...]:
        return (f"The Bayesian network learns from {MOST_ROWS:,} rows drawn at random.",) * (rows > MOST_ROWS)

    def fit(self, sample: Sample, seed: int, progress: Progress) -> Fitted:
        sample = sample.at_most(MOST_ROWS, seed)
        view = most_linear_view(sample) if self.logarithms else views(sample, False)[0]
        x, y = view.sample.x, view.sample.y
        if self.probability_input:
            x = np.column_stack([x, _probability_scale(mean_ranks(x, y))])
        rng = np.random.default_rng(seed)
        neurons, searched = self.neurons, 0.0 if self.neurons else 0.75
        if not neurons:
            sizes = round(np.sqrt(x.shape[1] + 1)) + np.arange(1, 11)
            neurons = int(
                sizes[self._trained(x, y, sizes, rng, progress.part(0, searched)).log_evidence().argmax()]
            )
        stack = self._trained(x, y, np.full(self.ensemble, neurons), rng, progress.part(searched, 1))
        networks, shares = stack.networks(), np.full(self.ensemble, 1 / self.ensemble)
        note = (
            f"The Bayesian network has {neurons} hidden neurons; {stack.gamma.mean():.1f} of its "
            f"{stack.weights.shape[1]} weights are effective parameters."
        )
        if not self.probability_input:
            return Blend(tuple(map(view.restore, networks)), shares, (note,))

        def at(probability: float) -> tuple[Fitted, ...]:
            return tuple(
                view.restore(_with_last_input(each, _probability_scale(probability))) for each in networks
            )

        return ByProbability(
            at(0.5), shares, (note,), tuple(Blend(at(p), shares) for p in SHOWN_PROBABILITIES)
        )

    def _trained(
        self, x: Floats, y: Floats, sizes: Indices, rng: np.random.Generator, progress: Progress
    ) -> "Stack":
        if len(sizes) * sizes.max() * x.size > _MOST_JACOBIAN_VALUES:
            raise FatigueLifeError(
                f"The Bayesian network is limited to {_MOST_JACOBIAN_VALUES:,} networks × neurons × inputs × rows. "
                "Set fewer hidden neurons or a smaller ensemble."
            )
        stack = Stack(x, y, sizes, self.activation, self.output, rng)
        stack.train(self.iterations, progress)
        return stack


def mean_ranks(x: Floats, y: Floats) -> Floats:
    """i/(n + 1) for the i-th shortest of n lives under the same inputs."""
    _, level, counts = np.unique(x, axis=0, return_inverse=True, return_counts=True)
    ranks = np.empty(len(y))
    ranks[np.lexsort((y, level))] = np.arange(1, len(y) + 1)
    return (ranks - (counts.cumsum() - counts)[level]) / (counts[level] + 1)


def _probability_scale(probability: Floats | float) -> Floats:
    return (np.asarray(probability) - 0.5) * np.sqrt(12)


def _with_last_input(network: Dense, value: Floats) -> Dense:
    first, *others = network.layers
    first = np.column_stack([first[:, :-2], first[:, -1] + first[:, -2] * value])
    return replace(network, layers=(first, *others))


class Stack:
    """Networks trained side by side in one array. Smaller ones are padded with neurons that stay at zero.

    Each minimises βE_D + αE_W, with E_D = ½Σe² and E_W = ½Σw².
    """

    def __init__(
        self, x: Floats, y: Floats, sizes: Indices, activation: str, output: str, rng: np.random.Generator
    ) -> None:
        self._x = np.vstack([x.T, np.ones(len(x))])
        self._names, self._scaling = (activation, output), output_scaling(y, output)
        self._y = (y - self._scaling[1]) / self._scaling[0]
        self._live = np.arange(sizes.max()) < sizes[:, None]
        first = (
            rng.standard_normal((*self._live.shape, len(self._x)))
            * self._live[..., None]
            / np.sqrt(len(self._x))
        )
        second = 0.3 * rng.standard_normal(self._live.shape) * self._live
        self.weights = np.column_stack([first.reshape(len(sizes), -1), second, np.zeros(len(sizes))])
        self.alpha = np.ones(len(sizes))
        self.beta = np.full(len(sizes), 10 * self._scaling[0] ** 2)
        self.gamma = np.zeros(len(sizes))

    def train(self, iterations: int, progress: Progress) -> None:
        damping = np.full(len(self.weights), 0.005)
        settled = np.zeros(len(self.weights), int)
        for iteration in range(iterations):
            errors, jacobian = self.errors_and_jacobian()
            gram = _gram(jacobian)
            if iteration % 2 and iteration > 2:
                self._update_evidence(errors, gram)
            before = self._objective(errors, self.weights)
            waiting = settled < 3
            for _ in range(12):  # a bad step is tried again with ten times the damping
                trial = self.weights + self._step(errors, jacobian, gram, damping)
                gain = before - self._objective(self._forward(trial)[1] - self._y, trial)
                good = waiting & (gain > 0)
                self.weights[good] = trial[good]
                settled[good] = np.where(gain < 1e-4 * before, settled + 1, 0)[good]
                waiting &= ~good
                damping = np.where(good, damping * 0.1, np.where(waiting, damping * 10, damping))
                if not waiting.any():
                    break
            settled[damping > 1e10] = 3
            progress.on_loss(iteration, float(np.mean(errors**2)) * self._scaling[0] ** 2)
            progress(iteration / iterations)
            if (settled >= 3).all():
                break
        errors, jacobian = self.errors_and_jacobian()
        self._update_evidence(errors, _gram(jacobian))

    def errors_and_jacobian(self) -> tuple[Floats, Floats]:
        """Networks × rows, and networks × weights × rows."""
        hidden, output = self._forward(self.weights)
        slopes = ACTIVATIONS[self._names[0]].slope(hidden) * self._split(self.weights)[1][:, :-1, None]
        first = (slopes[:, :, None] * self._x).reshape(len(hidden), -1, len(self._y))
        jacobian = np.concatenate(
            [first, hidden * self._live[..., None], np.ones_like(output)[:, None]], axis=1
        )
        if self._names[1] != "linear":
            jacobian *= np.asarray(ACTIVATIONS[self._names[1]].slope(output))[:, None]
        return output - self._y, jacobian

    def log_evidence(self) -> Floats:
        errors, jacobian = self.errors_and_jacobian()
        curvature = np.linalg.slogdet(
            _ridged(_gram(jacobian), self.alpha / self.beta, 1 / (self.alpha / self.beta))
        )[1]
        return 0.5 * (len(self._y) * np.log(self.beta) - curvature) - self._objective(errors, self.weights)

    def networks(self) -> list[Dense]:
        firsts, seconds = self._split(self.weights)
        return [
            Dense((first[live], second[np.append(live, True)][None]), *self._names, *self._scaling)
            for first, second, live in zip(firsts, seconds, self._live, strict=True)
        ]

    def _split(self, weights: Floats) -> tuple[Floats, Floats]:
        last = self._live.shape[1] + 1
        return weights[:, :-last].reshape(*self._live.shape, -1), weights[:, -last:]

    def _forward(self, weights: Floats) -> tuple[Floats, Floats]:
        first, second = self._split(weights)
        hidden = first @ self._x
        ACTIVATIONS[self._names[0]].apply(hidden)
        output = (second[:, None, :-1] @ hidden)[:, 0] + second[:, -1:]
        ACTIVATIONS[self._names[1]].apply(output)
        return hidden, output

    def _objective(self, errors: Floats, weights: Floats) -> Floats:
        return 0.5 * (self.beta * np.vecdot(errors, errors) + self.alpha * np.vecdot(weights, weights))

    def _step(self, errors: Floats, jacobian: Floats, gram: Floats, damping: Floats) -> Floats:
        """Solve (βJᵀJ + (μ + α)I)Δw = −(βJᵀe + αw), in the rows' dimension where that is the smaller."""
        ridge = (damping + self.alpha) / self.beta
        slope = jacobian @ errors[..., None] + ((self.alpha / self.beta)[:, None] * self.weights)[..., None]
        if gram.shape[1] == jacobian.shape[1]:
            return -np.linalg.solve(_ridged(gram, ridge), slope)[..., 0]
        absorbed = jacobian @ np.linalg.solve(_ridged(gram, ridge), jacobian.mT @ slope)
        return (absorbed - slope)[..., 0] / ridge[:, None]

    def _update_evidence(self, errors: Floats, gram: Floats) -> None:
        """MacKay's updates. The small added terms keep α and β finite where a fit is exact or empty."""
        ridge = self.alpha / self.beta
        self.gamma = gram.shape[1] - ridge * np.trace(np.linalg.inv(_ridged(gram, ridge)), axis1=1, axis2=2)
        self.alpha = (self.gamma + 0.1) / (np.vecdot(self.weights, self.weights) + 0.01)
        floor = 1e-6 * len(self._y) / self._scaling[0] ** 2
        self.beta = np.maximum(len(self._y) - self.gamma, 0.5) / (np.vecdot(errors, errors) + floor)


def _gram(jacobian: Floats) -> Floats:
    """JᵀJ or JJᵀ, whichever is smaller; they share their non-zero eigenvalues."""
    return jacobian @ jacobian.mT if jacobian.shape[1] <= jacobian.shape[2] else jacobian.mT @ jacobian


def _ridged(gram: Floats, ridge: Floats, scale: Floats | None = None) -> Floats:
    ridged = gram.copy()
    ridged.reshape(len(gram), -1)[:, :: gram.shape[1] + 1] += ridge[:, None]
    return ridged if scale is None else ridged * scale[:, None, None]
