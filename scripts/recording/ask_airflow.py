"""Reads cases as JSON lines, and prints the runs of Airflow's timetable for each, or null if it refuses."""

from __future__ import annotations

import json
import sys

import pendulum
from airflow.timetables.base import DataInterval, TimeRestriction
from airflow.timetables.trigger import CronTriggerTimetable


def runs(schedule: str, zone: str, after: int, until: int, most: int) -> list[int] | None:
    found: list[int] = []
    last = pendulum.from_timestamp(after * 60)
    restriction = TimeRestriction(earliest=None, latest=None, catchup=True)
    try:
        timetable = CronTriggerTimetable(schedule, timezone=zone)
        timetable.validate()
        while len(found) < most:
            info = timetable.next_dagrun_info(
                last_automated_data_interval=DataInterval.exact(last), restriction=restriction
            )
            last = info.run_after
            if last.int_timestamp > until * 60:
                break
            found.append(last.int_timestamp)
    # Whatever goes wrong here goes wrong in the scheduler too.
    except Exception:  # noqa: BLE001
        return None
    return found


for line in sys.stdin:
    print(json.dumps(runs(**json.loads(line))))
