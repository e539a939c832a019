"""Puts a run of the benchmark into the tables of README.md and docs/performance.md, and copies its chart.

A table's row names its job in the column "job". Only the columns of figures are rewritten, so the words, the goals and
the choice of table stay as they were written. Rows that the run lacks keep their figures.
"""

import argparse
import json
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
WIDEST_FIRST = ["avx512", "avx2", "sse2", "neon", "wasm", "scalar"]

Ratios = dict[str, list[float]]  # By back end, one for each map.


def figure(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def figures_of(ratios: Ratios, goal: str) -> dict[str, str]:
    """By the heads of their columns."""
    default = ratios[min(ratios, key=WIDEST_FIRST.index)]
    mean = geometric_mean(default)
    return {
        "ratio": f"**{figure(mean)}**" if goal and mean < float(goal) else figure(mean),
        "worst map": figure(min(default)),
        "AVX2": figure(geometric_mean(ratios["avx2"])) if "avx2" in ratios else "",
        "times faster": f"{mean:.{1 if mean < 10 else 0}f}",
    }


def rewrite(page: Path, run: dict[str, Ratios]) -> set[str]:
    """Returns the jobs that the page has rows for."""
    lines = page.read_text(encoding="utf-8").split("\n")
    listed: set[str] = set()
    heads: list[str] = []
    for number, line in enumerate(lines):
        cells = [cell.strip() for cell in line.split("|")[1:-1]] if line.startswith("|") else []
        heads = heads if heads and cells else cells
        row = dict(zip(heads, cells))
        if not row.get("job", "").startswith("`") or not {"ratio", "times faster"} & row.keys():
            continue
        if len(cells) != len(heads):
            sys.exit(f"{page}:{number + 1}: the row has {len(cells)} cells, and its table {len(heads)} columns")
        job = row["job"].strip("`")
        listed.add(job)
        if job in run:
            row |= figures_of(run[job], row.get("goal", ""))
            lines[number] = "| " + " | ".join(row[head] for head in heads) + " |"
    page.write_text("\n".join(lines), encoding="utf-8")
    return listed


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev publish", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build/bench", help="with ratios.json")
    folder: Path = parser.parse_args().folder
    if not (folder / "ratios.json").is_file():
        parser.error(f"there is no ratios.json in {folder}: run ./dev bench first")
    run: dict[str, Ratios] = defaultdict(lambda: defaultdict(list))
    peers: dict[str, str] = {}
    for result in json.loads((folder / "ratios.json").read_text(encoding="utf-8")):
        run[result["job"]][result["backend"]].append(result["ratio"])
        peers[result["job"]] = result["peer"]

    rewrite(ROOT / "README.md", run)
    listed = rewrite(ROOT / "docs/performance.md", run)
    print(f"Wrote the figures of {len(listed & run.keys())} jobs.")
    if missed := listed - run.keys():
        print("The chart stays as it was, as do these rows, which the run lacks:", ", ".join(sorted(missed)))
    else:
        shutil.copyfile(folder / "ratios.svg", ROOT / "docs/images/ratios.svg")
    if unlisted := run.keys() - listed:
        print("Add these rows to docs/performance.md, and publish again:")
        for job in sorted(unlisted):
            print(f"| `{job}` |  | {peers[job]} |  |  |  |  |")
    return 1 if unlisted else 0


if __name__ == "__main__":
    sys.exit(main())
