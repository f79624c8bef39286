from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC


def fitting(data, learner):
    return lambda: make_pipeline(StandardScaler(), learner).fit(data.x, data.y)


def rbf(data):
    """Without probabilities, for which SVC would fit five more machines. Ours always gives them."""
    return fitting(data, SVC(class_weight="balanced"))


def rbf_scoring(data):
    model = rbf(data)()
    return lambda: model.decision_function(data.x)


def linear(data):
    return fitting(data, LinearSVC(class_weight="balanced"))


def logistic(data):
    return fitting(data, LogisticRegression())


def logistic_scoring(data):
    model = logistic(data)()
    return lambda: model.predict_proba(data.x)
