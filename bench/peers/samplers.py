import pandas as pd
from imblearn import combine, over_sampling, under_sampling
from sklearn.neighbors import NearestNeighbors


def threaded(k):
    return NearestNeighbors(n_neighbors=k + 1, n_jobs=-1)


# These take no n_jobs, so threads reach them through their neighbor searches.
SEARCHES = {
    "ADASYN": {"n_neighbors": threaded(5)},
    "BorderlineSMOTE": {"k_neighbors": threaded(5), "m_neighbors": threaded(10)},
    "SVMSMOTE": {"k_neighbors": threaded(5), "m_neighbors": threaded(10)},
}


def resample(data, name, **options):
    """Any sampler by its class name, seeded and with all threads."""
    module = next(module for module in (over_sampling, under_sampling, combine) if hasattr(module, name))
    sampler = getattr(module, name)(**SEARCHES.get(name, {}), **options)
    shared = {"n_jobs": -1, "random_state": 1}
    sampler.set_params(**{key: value for key, value in shared.items() if key in sampler.get_params()})
    return lambda: sampler.fit_resample(data.x, data.y)


def smote_nc(data):
    """Blanks are read as one more category, as we search them."""
    table = pd.read_csv(data.file, keep_default_na=False)
    y = table.pop("label")
    categorical = list(table.select_dtypes(exclude="number").columns)
    return lambda: over_sampling.SMOTENC(categorical, k_neighbors=threaded(5), random_state=1).fit_resample(table, y)
