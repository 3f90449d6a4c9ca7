#!/usr/bin/env python3
"""Fills a folder with the string literals of the project's tests and rules, one file each."""

import re
import sys
from pathlib import Path

LITERAL = re.compile(r'r#"(.*?)"#|"((?:[^"\\]|\\.)*)"', re.DOTALL)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


def literals(source: str) -> list[str]:
    return [
        raw or re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), quoted, flags=re.DOTALL)
        for raw, quoted in LITERAL.findall(source)
    ]


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True)
    sources = [*Path("crates").rglob("*.rs"), *Path("tests").rglob("*.rs")]
    texts = {text for source in sources for text in literals(source.read_text())}
    texts |= {part.strip() for text in texts if " => " in text for part in re.split(" => |\n", text)}
    for index, text in enumerate(sorted(texts)):
        (corpus / str(index)).write_text(text)


main()
