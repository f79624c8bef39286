"""Runs the shards of `counterweight resample` as the tasks of a Spark job.

    spark-submit --master MASTER resample.py --shards 8 --folder /mnt/lake/balanced -- /mnt/lake/payments --label fraud --seed 1

Whatever follows `--` goes to `counterweight resample`. Every executor needs the command, and must see the input and the
folder under the same paths. A shard is renamed into place when it is complete and is the same whenever it is made, so
Spark may retry a task, or run it twice at once.
"""

import argparse
import json
import shlex
import subprocess
from pathlib import Path

from pyspark.sql import SparkSession

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--shards", type=int, required=True)
parser.add_argument("--folder", type=Path, required=True, help="a new or empty folder for the part files")
parser.add_argument("--ending", default="csv", help="the part files' format: csv, csv.gz, parquet, …")
parser.add_argument("--command", default="counterweight", help="how an executor starts counterweight")
parser.add_argument("resample", nargs="+", help="the input, by its absolute path, and the flags, which must include --seed")
options = parser.parse_args()

folder = options.folder.resolve()
folder.mkdir(parents=True, exist_ok=True)
if any(folder.iterdir()):
    parser.error(f"{folder} is not empty, and parts of two results must not mix")


def run_shard(shard):
    part = folder / f"part-{shard:05}.{options.ending}"
    flags = ["--shard", f"{shard}/{options.shards}", "--out", str(part), "--json"]
    command = [*shlex.split(options.command), "resample", *options.resample, *flags]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)["rows"]


with SparkSession.builder.appName("counterweight resample").getOrCreate() as spark:
    rows = spark.sparkContext.parallelize(range(1, options.shards + 1), options.shards).map(run_shard).sum()
(folder / "_SUCCESS").touch()
print(f"Wrote {rows:,} rows to {options.shards} parts in {folder}.")
