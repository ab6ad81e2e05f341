"""Times a 60 s race of the eight starters, on one core, and the opening of its replay.

usage: races.py SINEW

The finish is far away, so that all eight race for the whole minute.
"""

import sys
import tempfile
import time
from pathlib import Path

from speed import run

STARTERS = ["hound", "beetle", "worm", "raptor", "giraffe", "chick", "crab", "seal"]
# Two-high crates and narrow gates, which keep the field together, all the way.
PROPS = [f"(shape: Crate, at: ({x}, {z}), size: 0.4, mass: 1)" for x in range(6, 166, 20) for z in [-1, 0, 1, 2] * 2]
GATES = [f"(at: ({x}, 0), width: 3)" for x in range(10, 300, 10)]
STEPS = [
    f"Box(from: ({5 + 0.8 * n:.1f}, 0, -10), to: ({5.8 + 0.8 * n:.1f}, {0.06 * n + 0.06:.2f}, 10))" for n in range(250)
]
ARENAS = {
    "Open ground": "",
    "64 crates and narrow gates": f"props: [{', '.join(PROPS)}], gates: [{', '.join(GATES)}]",
    "250 steps": f"terrain: [{', '.join(STEPS)}]",
}


def main(sinew: str, folder: Path) -> None:
    arena, replay = folder / "a.arena.ron", folder / "a.replay"
    print("| Arena | Times real time | Replay, MB | Opens in, s |")
    for name, fields in ARENAS.items():
        arena.write_text(f'Arena(format: 1, name: "{name}", finish: 900, {fields})')
        race = run(sinew, "race", "--json", *STARTERS, "--arena", arena, "--seconds=60", "--threads=1", "--out", replay)
        began = time.perf_counter()
        run(sinew, "inspect", "--json", replay)
        opening = time.perf_counter() - began
        speed, megabytes = race["seconds"] / race["wall_seconds"], replay.stat().st_size / 1e6
        print(f"| {name} | {speed:.0f} | {megabytes:.2f} | {opening:.3f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
