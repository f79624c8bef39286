"""The peer of each learner, with that library's defaults."""

from imblearn.ensemble import (
    BalancedBaggingClassifier,
    BalancedRandomForestClassifier,
    EasyEnsembleClassifier,
    RUSBoostClassifier,
)
from lightgbm import LGBMClassifier
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

MODELS = {
    "tree": lambda: DecisionTreeClassifier(random_state=1),
    "forest": lambda: RandomForestClassifier(n_jobs=-1, random_state=1),
    "adaboost": lambda: AdaBoostClassifier(random_state=1),
    "lightgbm": lambda: LGBMClassifier(n_jobs=-1, random_state=1, verbose=-1),
    "xgboost": lambda: XGBClassifier(
        n_estimators=100, learning_rate=0.1, grow_policy="lossguide", max_leaves=31, max_depth=0, n_jobs=-1
    ),
    "easy_ensemble": lambda: EasyEnsembleClassifier(replacement=True, n_jobs=-1, random_state=1),
    "balanced_forest": lambda: BalancedRandomForestClassifier(n_jobs=-1, random_state=1),
    "balanced_bagging": lambda: BalancedBaggingClassifier(n_jobs=-1, random_state=1),
    "rusboost": lambda: RUSBoostClassifier(random_state=1),
    "svc": lambda: SVC(class_weight="balanced", cache_size=1000),
    "logistic": lambda: LogisticRegression(max_iter=1000),
}


def fit(data, model, **options):
    return lambda: MODELS[model]().set_params(**options).fit(data.x, data.y)


def score(data, model, **options):
    fitted = fit(data, model, **options)()
    return lambda: fitted.predict_proba(data.x)
