"""Trains each body on each course, and counts its finishes from 32 starts that training never saw.

usage: courses.py SINEW BODY...        A number stands for the generated creature of that seed.

Each first gets 10 s on one core, with as many at once as there are cores. One that then finishes fewer than 24 times
is trained again from nothing for 60 s on all cores, and marked with a star.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from speed import run

COURSES = ["sprint", "ramp", "hills", "stairs", "crates", "slalom"]
ENOUGH = 24


def finishes(sinew: str, body: str, course: str, budget: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        brain = Path(folder) / "a.brain"
        run(sinew, "train", "--json", body, "--arena", course, *budget, "--out", brain)
        return sum(start["success"] for start in run(sinew, "evaluate", "--json", brain, "--seed", "1")["starts"])


def row(sinew: str, body: str) -> str:
    about = run(sinew, "inspect", "--json", body)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        brief = list(pool.map(lambda name: finishes(sinew, body, name, ["--seconds=10", "--threads=1"]), COURSES))
    cells = [
        str(count) if count >= ENOUGH else f"{finishes(sinew, body, course, ['--seconds=60'])}*"
        for course, count in zip(COURSES, brief, strict=True)
    ]
    return f"| {about['name']} | {about['size']:.2f} | {' | '.join(cells)} |"


def main(sinew: str, bodies: list[str], folder: Path) -> None:
    print(f"| Body | Size, m | {' | '.join(COURSES)} |")
    for name in bodies:
        body = name
        if name.isdigit():
            body = str(folder / "a.creature.ron")
            run(sinew, "generate", "--json", "--seed", name, "--out", body)
        print(row(sinew, body), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], Path(scratch))
