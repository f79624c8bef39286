import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, TunedThresholdClassifierCV, cross_validate, train_test_split
from sklearn.preprocessing import StandardScaler

SCORES = ["average_precision", "roc_auc", "f1", "precision", "recall", "balanced_accuracy", "matthews_corrcoef"]


def split(data):
    return lambda: train_test_split(data.x, data.y, stratify=data.y, random_state=1)


def split_groups(data):
    groups = np.arange(len(data.y)) // 4
    return lambda: [data.x[rows] for rows in next(StratifiedGroupKFold(4).split(data.x, data.y, groups))]


def plain_folds(data):
    steps = make_pipeline(StandardScaler(), LogisticRegression())
    scores = SCORES if data.y.max() == 1 else ["roc_auc_ovr", "f1_macro", "balanced_accuracy", "matthews_corrcoef"]
    return lambda: cross_validate(steps, data.x, data.y, scoring=scores)


def smote_folds(data, jobs):
    """Calibrated on held-out rows, as our pipeline is."""
    steps = make_pipeline(SMOTE(random_state=1), StandardScaler(), LogisticRegression())
    learner = CalibratedClassifierCV(steps, ensemble=False)
    return lambda: cross_validate(learner, data.x, data.y, scoring=SCORES, n_jobs=jobs)


def threshold(data, jobs):
    steps = make_pipeline(StandardScaler(), LogisticRegression())
    return lambda: TunedThresholdClassifierCV(steps, scoring="f1", n_jobs=jobs).fit(data.x, data.y)
