"""Records what Terraform, make and PowerShell make of generated sources."""

import base64
import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Callable, TypeVar

import script_cases
import terraform_cases

Case = TypeVar("Case")
Row = dict[str, object]

# Stands in for gcloud, and prints the description that it is given.
GCLOUD = """#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in
    --description=*) value=${1#*=} ;;
    --description) [ $# -gt 1 ] || exit; value=$2 ;;
  esac
  shift
done
printf 'description %s\\n' "$(printf %s "$value" | base64 -w0)"
"""


@contextmanager
def folder_with(files: dict[str, str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        yield Path(folder)


def run(command: list[str], folder: Path, environment: dict[str, str], text: str = "") -> str:
    """The output, or nothing if the program reports an error."""
    environment = {"PATH": f"{folder}:{os.environ['PATH']}", "HOME": str(folder), "LANG": "C.UTF-8", **environment}
    done = subprocess.run(command, cwd=folder, env=environment, input=text, text=True, capture_output=True, check=False)
    return "" if done.returncode or "Error" in done.stderr else done.stdout


def terraform(mock: str, case: terraform_cases.Case) -> Row:
    offline = {name: mock for name in ["GCE_METADATA_HOST", "GCE_METADATA_ROOT", "GCE_METADATA_IP", "https_proxy"]}
    question = f"base64encode(jsonencode({case.expression}))"
    with folder_with(case.files) as folder:
        output = run(["terraform", "console"], folder, {**offline, "CHECKPOINT_DISABLE": "1"}, question).strip()
    return {**asdict(case), "values": [base64.b64decode(output).decode()] if output.startswith('"') else []}


def descriptions(commands: list[list[str]], files: dict[str, str]) -> Row:
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    with folder_with({**files, "gcloud": GCLOUD}) as folder:
        (folder / "gcloud").chmod(0o755)
        lines = "".join(run(command, folder, quiet) for command in commands).splitlines()
    found = {base64.b64decode(line.partition(" ")[2]).decode() for line in lines if line.startswith("description ")}
    return {"files": files, "values": sorted(found)}


def json_lines(ask: Callable[[Case], Row], cases: Iterable[Case]) -> str:
    """A source that the program refuses has no value to compare, and is left out."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = [json.dumps(row) + "\n" for row in pool.map(ask, cases) if row["values"]]
    return "".join(dict.fromkeys(rows))


def record_terraform(seed: int) -> str:
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        return json_lines(partial(terraform, f"127.0.0.1:{mock.server_port}"), terraform_cases.cases(seed, 3500))


def recordings(seed: int) -> dict[str, Callable[[], str]]:
    generator = script_cases.Generator(seed)
    makefiles = [generator.makefile() for _ in range(1200)]
    scripts = [generator.powershell() for _ in range(900)]
    make = partial(descriptions, [["make", "--silent", target] for target in "ab"])
    pwsh = partial(descriptions, [["pwsh", "-NoProfile", "-NonInteractive", "-File", "deploy.ps1"]])
    return {
        "terraform.jsonl": partial(record_terraform, seed),
        "make.jsonl": partial(json_lines, make, makefiles),
        "powershell.jsonl": partial(json_lines, pwsh, scripts),
    }
