from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.neighbors import NearestNeighbors


def smote(data, all_threads):
    """SMOTE takes no n_jobs, so threads reach it through the neighbor search. On small input they only cost time."""
    neighbors = NearestNeighbors(n_neighbors=6, n_jobs=-1) if all_threads else 5
    return lambda: SMOTE(k_neighbors=neighbors, random_state=1).fit_resample(data.x, data.y)


def random_over(data):
    return lambda: RandomOverSampler(random_state=1).fit_resample(data.x, data.y)


def random_under(data):
    return lambda: RandomUnderSampler(random_state=1).fit_resample(data.x, data.y)
