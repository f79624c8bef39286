"""The first column of x holds the scores, or the predictions, and the second the weights."""

import numpy as np
from imblearn.tensorflow import balanced_batch_generator
from sklearn import metrics
from sklearn.calibration import _sigmoid_calibration
from sklearn.isotonic import IsotonicRegression
from sklearn.utils.class_weight import compute_sample_weight


def column(data, index):
    return np.ascontiguousarray(data.x[:, index])


def on_scores(data, name, weighted=False):
    scores, weights = column(data, 0), column(data, 1) if weighted else None
    return lambda: getattr(metrics, name)(data.y, scores, sample_weight=weights)


def on_labels(data, name, **options):
    predicted = column(data, 0).astype(np.int32)
    return lambda: getattr(metrics, name)(data.y, predicted, **options)


def best_f1(data):
    scores = column(data, 0)

    def call():
        precision, recall, thresholds = metrics.precision_recall_curve(data.y, scores)
        return thresholds[np.nanargmax((precision * recall / (precision + recall))[:-1])]

    return call


def platt(data):
    """The routine that CalibratedClassifierCV calls, without the estimator around it."""
    scores = column(data, 0)
    return lambda: _sigmoid_calibration(scores, data.y)


def isotonic(data):
    scores = column(data, 0)
    return lambda: IsotonicRegression().fit(scores, data.y)


def sample_weights(data):
    return lambda: compute_sample_weight("balanced", data.y)


def undersampled_epoch(data):
    rows = np.arange(len(data.y), dtype=np.int32)[:, None]

    def call():
        batches, steps = balanced_batch_generator(rows, data.y, batch_size=256, random_state=1)
        for _ in range(steps):
            next(batches)

    return call
