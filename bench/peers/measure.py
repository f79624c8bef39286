"""Times one peer in this process, and prints the measurement as JSON. bench/measure.ts is its twin.

A peer is a function of the input and its options, which does the untimed set-up and returns the call to time.
"""

import importlib
import json
import statistics
import sys
import time
import types
import warnings
from pathlib import Path

import numpy as np


def resident(field):
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((1024 * int(line.split()[1]) for line in lines if line.startswith(field)), 0)


def load(saved):
    if "x" not in saved:
        return types.SimpleNamespace(file=saved.get("file"))
    y = np.fromfile(saved["y"], np.int32)
    return types.SimpleNamespace(x=np.fromfile(saved["x"]).reshape(len(y), -1), y=y, file=saved.get("file"))


def repeat(call, seconds, count):
    times = []
    while len(times) < count or sum(times) < seconds:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return times


def find(call):
    module, name = call.split(".")
    return getattr(importlib.import_module(module), name)


def main():
    job = json.loads(sys.argv[1])
    peer = find(job["call"])
    idle = resident("VmRSS")
    call = peer(load(job["saved"]), **job.get("options", {}))

    first = repeat(call, 0, 1)
    peak = resident("VmHWM") - idle
    if first[0] > 4:
        times = first
    elif first[0] > 0.5:
        times = repeat(call, 0.6, 3)
    else:
        repeat(call, 0.2, 1)
        times = repeat(call, 0.6, 5)
    print(json.dumps({"seconds": statistics.median(times), **({"peakBytes": peak} if peak else {})}))


warnings.simplefilter("ignore")
if __name__ == "__main__":
    main()
