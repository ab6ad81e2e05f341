"""Trains each body for five seconds, and tries it from 32 starts that training never saw.

usage: learning.py SINEW BODY...        A number stands for the generated creature of that seed.
"""

import resource
import statistics
import sys
import tempfile
from pathlib import Path

from speed import run


def main(sinew: str, bodies: list[str], folder: Path) -> None:
    brain, speeds = folder / "a.brain", []
    print("| Body | Size, m | Median distance, m | Speed / sqrt(g size) | Up, of 32 | Kept at half the step |")
    for name in bodies:
        body = name
        if name.isdigit():
            body = str(folder / "a.creature.ron")
            run(sinew, "generate", "--json", "--seed", name, "--out", body)
        about = run(sinew, "inspect", "--json", body)
        run(sinew, "train", "--json", body, "--seconds", "5", "--out", brain)
        usual = run(sinew, "evaluate", "--json", brain, "--seed", "1")
        half = run(sinew, "evaluate", "--json", brain, "--seed", "1", "--dt", str(about["dt"] / 2))
        metres, up = usual["median_distance"], sum(not start["fell"] for start in usual["starts"])
        speeds.append(metres / 10 / (9.80665 * about["size"]) ** 0.5)
        kept = half["median_distance"] / metres
        print(
            f"| {about['name']} | {about['size']:.2f} | {metres:.1f} | {speeds[-1]:.2f} | {up} | {kept:.0%} |",
            flush=True,
        )
    print(f"Speed / sqrt(g size): median {statistics.median(speeds):.2f}, least {min(speeds):.2f}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], Path(scratch))
