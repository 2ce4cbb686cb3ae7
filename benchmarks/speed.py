"""Prints every speed figure as a ratio from one run, and exits 1 if a target is missed. See docs/speed.md."""

import argparse
import sys
import tempfile
from pathlib import Path

from audits import audit, generate, scale
from bench import PEER, Bench, install_peer
from extremes import extremes
from hooks import hooks
from snapshot import snapshot

ON_GENERATED_TURNS = {"hooks": hooks, "extremes": extremes, "snapshot": snapshot}
ON_A_FOLDER = {"audit": audit, "scale": scale}
GROUPS = [*ON_GENERATED_TURNS, *ON_A_FOLDER]


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, help="Claude Code transcripts to audit, as .jsonl (default: generated ones)")
    add("--only", action="append", choices=GROUPS, help="measure just this group; may be repeated")
    add("--runs", type=int, default=25, help="of each hook; the fastest counts")
    add("--peer", type=Path, metavar="VENV", help=f"a virtual environment with {PEER} (default: a temporary one)")
    options = parser.parse_args()
    if options.folder and not any(path.stat().st_size for path in options.folder.rglob("*.jsonl")):
        parser.error(f"{options.folder} holds no .jsonl transcripts; unpack any that are compressed")
    if options.peer and not (options.peer / "bin/proof-of-done").exists():
        parser.error(f"{options.peer} is no virtual environment with {PEER}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def figures(options, root):
    groups = options.only or GROUPS
    bench = Bench(root, options.runs, options.peer.resolve() if options.peer else install_peer(root / "peer"))
    for name, measure in ON_GENERATED_TURNS.items():
        if name in groups:
            yield from measure(bench)
    if on_folder := [measure for name, measure in ON_A_FOLDER.items() if name in groups]:
        folder = options.folder.resolve() if options.folder else generate(root / "generated")
        for measure in on_folder:
            yield from measure(bench, folder)


def main():
    options, missed = read_options(), False
    with tempfile.TemporaryDirectory() as root:
        for figure in figures(options, Path(root).resolve()):
            print(figure, flush=True)
            missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
