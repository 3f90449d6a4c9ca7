"""Records what other schedulers make of generated cron schedules."""

import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import asdict
from functools import partial, reduce
from pathlib import Path
from typing import Callable, Optional

from cron_cases import Case, cases

HERE = Path(__file__).parent
COUNT = 3000
MOST_RUNS = 300

# Unix times, or None for a schedule that is refused.
Runs = Optional[list[int]]
Program = Callable[[list[Case]], list[Runs]]


def ask(command: list[str], environment: dict[str, str], asked: list[Case]) -> list[Runs]:
    lines = "".join(json.dumps({**asdict(case), "most": MOST_RUNS}) + "\n" for case in asked)
    output = subprocess.check_output(command, input=lines, text=True, env={**os.environ, **environment})
    return [json.loads(line) for line in output.splitlines()[-len(asked) :]]


def airflow(tools: Path, release: int, croniter: str, asked: list[Case]) -> list[Runs]:
    with tempfile.TemporaryDirectory() as home:
        environment = {"AIRFLOW_HOME": home, "PYTHONPATH": str(tools / f"croniter-{croniter}")}
        return ask([str(tools / f"airflow{release}/bin/python"), str(HERE / "ask_airflow.py")], environment, asked)


def airflow_rows(tools: Path, script: str, releases: list[int]) -> str:
    with tempfile.TemporaryDirectory() as home:
        commands = [[tools / f"airflow{release}/bin/python", HERE / script] for release in releases]
        environment = {**os.environ, "AIRFLOW_HOME": home}
        output = "".join(subprocess.check_output(command, text=True, env=environment) for command in commands)
    return "".join(line + "\n" for line in output.splitlines() if line.startswith("{"))


def github(tools: Path, asked: list[Case]) -> list[Runs]:
    """The editor's parser only says whether a schedule is valid."""
    module = tools / "workflow-parser/node_modules/@actions/workflow-parser/dist/model/converter/cron.js"
    script = f"""const {{ isValidCron }} = await import({json.dumps(str(module))});
        for await (const line of (await import("readline")).createInterface(process.stdin))
            console.log(isValidCron(JSON.parse(line).schedule) ? "[]" : "null");"""
    return ask(["node", "--input-type=module", "--eval", script], {}, asked)


def in_empty_system(script: str, environment: dict[str, str], text: str) -> str:
    """Runs a script with empty folders over all that cron reads, so that no job of this machine is seen."""
    folders = "mount -t tmpfs none /run; mount -t tmpfs none /var/spool; mount -t tmpfs none /etc"
    users = "echo root:x:0:0::/:/bin/sh >/etc/passwd; printf 'root:x:0:\\ncrontab:x:0:\\n' >/etc/group"
    command = ["unshare", "--mount", "--map-root-user", "sh", "-ec", f"{folders}; {users}; {script}"]
    return subprocess.check_output(command, input=text, text=True, env={**os.environ, **environment})


def debian_cron(tools: Path, asked: list[Case]) -> list[Runs]:
    root = tools / "debian"
    check = f"""while IFS= read -r line; do
        if printf '%s\\n' "$line" | {root}/usr/bin/crontab -n - >/dev/null 2>&1; then echo yes; else echo no; fi
    done"""
    verdicts = in_empty_system(check, {}, "".join(f"{case.schedule} job\n" for case in asked)).split()
    answers: list[Runs] = [None] * len(asked)
    together: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    for index, case in enumerate(asked):
        if verdicts[index] == "yes":
            together[case.zone, case.after, case.until].append(index)

    run = f"{root}/usr/bin/crontab - 2>/dev/null; LD_PRELOAD={tools}/fast_clock.so {root}/usr/sbin/cron -f"
    for (zone, after, until), indexes in together.items():
        clock = {"TZ": zone, "CLOCK_FROM": str(after * 60 + 1), "CLOCK_UNTIL": str(until * 60 + 59)}
        log = in_empty_system(run, clock, "".join(f"{asked[index].schedule} job-{index}\n" for index in indexes))
        runs: dict[int, set[int]] = defaultdict(set)
        for time, job in re.findall(r"^(\d+) .*job-(\d+)", log, re.MULTILINE):
            runs[int(job)].add(int(time) // 60 * 60)
        for index in indexes:
            answers[index] = sorted(runs[index])[:MOST_RUNS]
    return answers


def cron_files(tools: Path) -> str:
    """Whether Debian's cron runs the command `/bin/job` of a file in cron.d."""
    entry = "* * * * * root /bin/job"
    texts = [f"{entry}\n", entry, f"{entry}\r\n", f"{entry}\n# end", f"# top\n\n{entry}\n", "* * * * * /bin/job\n"]
    files = [("job", text) for text in texts] + [(name, texts[0]) for name in ["job.cron", "my_job-2", "job.v2"]]
    clock = {"TZ": "UTC", "CLOCK_FROM": "1800000001", "CLOCK_UNTIL": "1800000179"}
    rows = []
    for name, text in files:
        run = f"mkdir /etc/cron.d; cat >/etc/cron.d/{name}; LD_PRELOAD={tools}/fast_clock.so {tools}/debian/usr/sbin/cron -f"
        log = in_empty_system(run, clock, text)
        rows.append({"name": name, "text": text, "runs": "(/bin/job)" in log})
    return "".join(json.dumps(row) + "\n" for row in rows)


def digest(case: Case, runs: Runs) -> str:
    """The number of runs, the seconds to the first, and a checksum of them all."""
    if runs is None:
        return "refused"
    waits = [run - case.after * 60 for run in runs]
    checksum = reduce(lambda total, wait: (total * 31 + wait) % 1_000_003, waits, 0)
    return f"{len(waits)}:{waits[0]}:{checksum}" if waits else "0"


def table(asked: list[Case], programs: dict[str, Program]) -> str:
    rows = [["schedule", "zone", "after", "until", *programs]]
    for case, *answers in zip(asked, *(program(asked) for program in programs.values())):
        question = [json.dumps(case.schedule), case.zone, str(case.after), str(case.until)]
        rows.append(question + [digest(case, runs) for runs in answers])
    return "".join("\t".join(row) + "\n" for row in rows)


def recordings(tools: Path, seed: int) -> dict[str, Callable[[], str]]:
    releases = [(2, "2.0.7"), (2, "6.0.0"), (3, "6.0.0"), (3, "8.0.1")]
    services: dict[str, dict[str, Program]] = {
        "composer": {f"Airflow {a}, croniter {c}": partial(airflow, tools, a, c) for a, c in releases},
        "kubernetes": {"robfig/cron 3": partial(ask, [str(tools / "ask_robfig")], {})},
        "github-actions": {"@actions/workflow-parser": partial(github, tools)},
        "crontab": {"Debian's cron": partial(debian_cron, tools)},
    }
    tables = {f"{name}.tsv": partial(table, cases(seed, COUNT), programs) for name, programs in services.items()}
    return {
        **tables,
        "airflow-dates.jsonl": partial(airflow_rows, tools, "ask_airflow_dates.py", [2, 3]),
        "airflow-starts.jsonl": partial(airflow_rows, tools, "ask_airflow_starts.py", [2]),
        "cron-files.jsonl": partial(cron_files, tools),
    }
