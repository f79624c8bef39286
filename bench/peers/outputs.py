"""Metrics of what a model might say of a survey's sample. bench/survey/metrics.ts makes the same outputs."""

from functools import partial

import numpy as np
from scipy.special import expit
from scipy.stats import bootstrap
from sklearn import metrics
from sklearn.calibration import _SigmoidCalibration, calibration_curve
from sklearn.isotonic import IsotonicRegression

MACRO = ["precision_score", "recall_score", "f1_score", "jaccard_score"]

OTHERS = {
    **{name: partial(getattr(metrics, name), average="macro") for name in MACRO},
    "calibration_curve": partial(calibration_curve, n_bins=10),
    "platt": lambda y, scores: _SigmoidCalibration().fit(scores, y).predict(scores),
    "isotonic": lambda y, scores: IsotonicRegression().fit_transform(scores, y),
    "bootstrap": lambda y, scores: bootstrap(
        (y, scores), metrics.roc_auc_score, paired=True, vectorized=False, n_resamples=100, method="percentile"
    ),
}


def calling(names, y, output, **own):
    calls = [{**OTHERS, **own}.get(name) or getattr(metrics, name) for name in names]
    return lambda: [call(y, output) for call in calls]


def on_labels(data, names):
    return calling(names, data.y, np.where(data.x[:, 0] > 1, (data.y + 1) % (data.y.max() + 1), data.y))


def on_scores(data, names):
    return calling(names, data.y, expit(data.x[:, 0]))


def on_table(data, names):
    rows, columns = data.x.shape
    counts = np.bincount(data.y)
    odds = 1 + np.abs(data.x.take(np.arange(rows)[:, None] * columns + np.arange(len(counts)), mode="wrap"))
    costs = counts / counts[:, None] - np.eye(len(counts))
    return calling(
        names,
        data.y,
        odds / odds.sum(axis=1, keepdims=True),
        roc_auc_score=lambda y, table: metrics.roc_auc_score(np.eye(len(counts))[y], table),
        cheapest=lambda _, table: (table @ costs).argmin(axis=1),
    )
