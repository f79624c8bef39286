#!/bin/sh
# Resamples a real table on a local Spark cluster of two executors, and compares the joined parts with the result in
# memory. It needs Java 17 and pyspark on the PATH: micromamba create -n spark -c conda-forge pyspark openjdk=17
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cli="$root/dist/cli/main.js"
set -- "$root/node_modules/vega-datasets/data/birdstrikes.csv" --label 'Effect Amount of damage' \
  --ignore 'Flight Date' --seed 7 --provenance

SPARK_HOME=$(python -c 'import pyspark; print(pyspark.__path__[0])')
# Without these, a local cluster looks for a source build of Spark, and listens on the machine's public address.
export SPARK_HOME SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
spark-submit --master 'local-cluster[2,1,1024]' --conf spark.ui.enabled=false --conf spark.log.level=WARN \
  --conf spark.scheduler.minRegisteredResourcesRatio=1 --conf spark.cores.max=2 \
  "$root/examples/spark/resample.py" --shards 4 --folder "$work/parts" --command "node '$cli'" -- "$@"

node "$cli" resample "$@" --in-memory --out "$work/whole.csv"
awk 'FNR > 1 || NR == 1' "$work"/parts/part-*.csv | cmp - "$work/whole.csv"
echo 'The joined parts equal the result in memory, byte for byte.'
