"""Evaluates schedules with the parser that ships in Google's Cloud SDK.

Each input line is `schedule<TAB>zone<TAB>Unix time<TAB>count`. Each output line holds the next runs as Unix
times, or `refused`.
"""

import shutil
import sys
from datetime import datetime
from pathlib import Path

import pytz

sys.dont_write_bytecode = True
library = Path(shutil.which("gcloud") or sys.exit("gcloud must be on PATH")).resolve().parents[1] / "lib"
sys.path += [str(library), str(library / "third_party")]

from googlecloudsdk.appengine.googlecron import groc, groctimespecification

# The SDK ships the evaluator with time zones switched off.
groctimespecification.pytz = pytz
groctimespecification.NonExistentTimeError = pytz.NonExistentTimeError
groctimespecification.AmbiguousTimeError = pytz.AmbiguousTimeError

for line in sys.stdin:
    schedule, zone, after, count = line.rstrip("\n").split("\t")
    try:
        specification = groctimespecification.GrocTimeSpecification(schedule, zone)
    except (groc.GrocException, ValueError):
        print("refused")
    else:
        runs = specification.GetMatches(datetime.fromtimestamp(int(after), pytz.utc), int(count))
        print(*(int(run.timestamp()) for run in runs))
