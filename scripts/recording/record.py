"""Asks the real programs, and writes their answers to tests/recorded."""

import argparse
from pathlib import Path

import languages
import schedulers

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tools", type=Path, help="where the programs are installed")
parser.add_argument("names", nargs="*", help="the recordings to make; all by default")
parser.add_argument("--seed", type=int, default=1, help="generates other cases")
options = parser.parse_args()

folder = Path(__file__).parents[2] / "tests/recorded"
recordings = {**schedulers.recordings(options.tools, options.seed), **languages.recordings(options.seed)}
for name, record in recordings.items():
    if not options.names or Path(name).stem in options.names:
        (folder / name).write_text(record())
        print(f"recorded {name}")
