"""Prints how many runs Airflow 2 makes of a DAG whose start moves with the clock, or lies in the past."""

import json

import airflow
import pendulum
from airflow.timetables.base import TimeRestriction

NOW = pendulum.datetime(2027, 1, 2, tz="UTC")


def count_runs(schedule: str, days_back: int, moves: bool, hours: int) -> int:
    """Asks once an hour, as a scheduler that reads the file again each time would."""
    timetable = airflow.DAG("dag", schedule=schedule, start_date=NOW).timetable
    last, count = None, 0
    for hour in range(hours + 1):
        now = NOW.add(hours=hour)
        limits = TimeRestriction((now if moves else NOW).subtract(days=days_back), None, catchup=True)
        while (
            run := timetable.next_dagrun_info(last_automated_data_interval=last, restriction=limits)
        ).run_after <= now:
            last, count = run.data_interval, count + (run.run_after > NOW or not moves)
    return count


for schedule in ["0 5 * * *", "0 5 * * 1-5", "0 5 * * 1,4", "0 5 * * 1", "0 */6 * * *"]:
    four_weeks = 28 * 24
    for days in [1, 2, 3, 4, 7]:
        loses = count_runs(schedule, days, True, four_weeks) < count_runs(schedule, 30, True, four_weeks)
        print(json.dumps({"schedule": schedule, "start": f"datetime.now() - timedelta(days={days})", "loses": loses}))
    queued = count_runs(schedule, 32, False, 0)
    print(json.dumps({"schedule": schedule, "start": "datetime(2026, 12, 1)", "queued": queued}))
