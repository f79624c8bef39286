"""Times one peer briefly on several inputs, and prints a line of JSON for each that it handles within the limit."""

import json
import signal
import statistics
import sys

from measure import find, load, repeat

LIMIT_SECONDS = 2


def give_up(*_):
    raise TimeoutError


signal.signal(signal.SIGALRM, give_up)
job = json.loads(sys.argv[1])
peer = find(job["call"])
for entry in job["inputs"]:
    try:
        call = peer(load(entry["saved"]), **job.get("options", {}))
        signal.alarm(LIMIT_SECONDS)
        times = repeat(call, 0, 1)
        signal.alarm(0)
        if times[0] < 0.1:
            times = repeat(call, 0.02, 2)
        print(json.dumps({"key": entry["key"], "seconds": statistics.median_low(times)}), flush=True)
    except (TimeoutError, ValueError, RuntimeError):
        signal.alarm(0)
