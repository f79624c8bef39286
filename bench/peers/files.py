"""pandas and imbalanced-learn on a file of the same rows that bench/survey/commands.ts writes."""

import tempfile

import pandas as pd
from imblearn.over_sampling import SMOTE
from samplers import threaded

FOLDER = tempfile.TemporaryDirectory()
WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True, double_precision=15),
}
READERS = {"csv": pd.read_csv, "jsonl": lambda path: pd.read_json(path, lines=True)}


def saved(data, format):
    path = f"{FOLDER.name}/in.{format}"
    WRITERS[format](pd.DataFrame(data.x.round(4)).add_prefix("c").assign(label=data.y), path)
    return path


def read(data, format):
    path = saved(data, format)
    return lambda: READERS[format](path)


def write(data, format):
    table = pd.read_csv(saved(data, "csv"))
    return lambda: WRITERS[format](table, f"{FOLDER.name}/out.{format}")


def resample(data, format):
    path = saved(data, format)

    def run():
        x = READERS[format](path)
        x, y = SMOTE(k_neighbors=threaded(5), random_state=1).fit_resample(x, x.pop("label"))
        WRITERS[format](x.assign(label=y), f"{FOLDER.name}/out.{format}")

    return run
