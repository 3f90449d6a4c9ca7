"""Prints the first run of some DAGs, and the date that it carries."""

import json
from datetime import timedelta

import airflow
import pendulum
from airflow.timetables.base import TimeRestriction

START = pendulum.datetime(2027, 1, 2, tz="UTC")
SCHEDULES = [("0 9 * * *", "UTC"), ("0 6 * * 1", "Asia/Tokyo"), ("@monthly", "America/New_York")]

for schedule, zone in [*SCHEDULES, (timedelta(hours=30), "UTC")]:
    # Just after a whole minute, so that no run falls on the start itself.
    start = START.add(minutes=1).in_timezone(zone)
    timetable = airflow.DAG("dag", schedule=schedule, start_date=start, catchup=True).timetable
    if not hasattr(timetable, "next_dagrun_info"):
        from airflow.serialization.encoders import coerce_to_core_timetable

        timetable = coerce_to_core_timetable(timetable)
    restriction = TimeRestriction(earliest=start, latest=None, catchup=True)
    info = timetable.next_dagrun_info(last_automated_data_interval=None, restriction=restriction)
    row = {
        "release": airflow.__version__[0],
        "schedule": schedule if isinstance(schedule, str) else "timedelta(hours=30)",
        "zone": zone,
        "start": start.isoformat(),
        "first_run": info.run_after.in_timezone(zone).strftime("%Y-%m-%d %H:%M"),
        "ds": info.logical_date.in_timezone("UTC").strftime("%Y-%m-%d"),
    }
    print(json.dumps(row))
