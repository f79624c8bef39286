"""Each row's k nearest among the others. A peer that returns the row itself is asked for one more."""

import faiss
import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors


def scikit_learn(data, k):
    return lambda: NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(data.x).kneighbors()


def scipy_tree(data, k):
    return lambda: cKDTree(data.x).query(data.x, k + 1, workers=-1)


def faiss_flat(data, k):
    x = data.x.astype(np.float32)

    def call():
        index = faiss.IndexFlatL2(x.shape[1])
        index.add(x)
        return index.search(x, k + 1)

    return call


def faiss_loaded(data, k, queries):
    """The table is normalized and indexed before the clock starts, as ours is loaded before it."""
    x = data.x.astype(np.float32)
    faiss.normalize_L2(x)
    index = faiss.IndexFlatIP(x.shape[1])
    index.add(x)
    return lambda: index.search(x[:queries], k + 1)
