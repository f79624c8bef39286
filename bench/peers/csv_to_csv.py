"""SMOTE from one CSV file to another, as a whole process. It prints its peak memory in bytes."""

import resource
import sys

import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.neighbors import NearestNeighbors

x = pd.read_csv(sys.argv[1])
y = x.pop("label")
x, y = SMOTE(k_neighbors=NearestNeighbors(n_neighbors=6, n_jobs=-1), random_state=1).fit_resample(x, y)
x["label"] = y
x.to_csv(sys.argv[2], index=False)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
