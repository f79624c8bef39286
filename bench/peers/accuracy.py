"""Writes a peer's cross-validated probabilities for bench/accuracy.ts, which chooses the folds and scores them."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from learning import MODELS
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

TAKE_MISSING = {"tree", "forest"}


def fit(name, x, y, categorical):
    """LightGBM reads categories and missing cells itself. The others get the preparation that their docs advise."""
    if name == "lightgbm":
        return MODELS[name]().fit(x, y, categorical_feature=categorical)
    numeric = "passthrough" if name in TAKE_MISSING else make_pipeline(SimpleImputer(), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(make_column_transformer((one_hot, categorical), remainder=numeric), MODELS[name]()).fit(x, y)


def scores(model, x):
    """SVC has probabilities only after five more fits. Its margins rank the rows of two classes just as they would."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(x)
    margins = model.decision_function(x)
    return margins if margins.ndim == 2 else np.column_stack([-margins, margins])


warnings.simplefilter("ignore")
name, output = sys.argv[1:]
job = json.load(sys.stdin)
x, y, folds = np.array(job["x"], float), np.array(job["y"]), np.array(job["folds"])
probabilities = np.zeros((len(y), y.max() + 1))
for fold in np.unique(folds):
    test = folds == fold
    try:
        model = fit(name, x[~test], y[~test], job["categorical"])
        probabilities[np.ix_(test, model.classes_)] = scores(model, x[test])
    except ValueError as error:
        print(f"{name} failed: {error}", file=sys.stderr)
        probabilities[test] = np.nan
Path(output).write_bytes(probabilities.tobytes())
