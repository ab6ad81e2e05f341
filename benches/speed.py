"""Times Sinew beside OpenSim and MuJoCo in one run, then on two threads, on terrain, on long chains, and in the game.

usage: speed.py SINEW MODEL.osim TRIAL_DIR        (pip install opensim mujoco numpy)
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ARENAS = ("flat", "stairs", "hills")


def run(*command: str | Path) -> dict[str, Any]:
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    report: dict[str, Any] = json.loads(output.splitlines()[-1])
    return report


def chain(bones: int) -> str:
    """A worm of 5 m with a pair of muscles at each joint, lying on the ground."""
    pitch, radius = 5 / bones, 0.02
    hinge = "joint: Hinge(axis: (0, 0, 1), range: (-30, 30))"
    rings, muscles = [], []
    for i in range(bones):
        joint = f'parent: "b{i - 1}", {hinge},' if i else ""
        rings.append(
            f'(name: "b{i}", {joint} from: ({i * pitch}, 0, 0), to: ({(i + 1) * pitch}, 0, 0), radius: {radius})'
        )
        for y in (-radius, radius) if i else ():
            path = f'[("b{i - 1}", ({i * pitch - radius}, {y}, 0)), ("b{i}", ({i * pitch + radius}, {y}, 0))]'
            muscles.append(f'(name: "m{i} {y}", strength: 20, path: {path})')
    return f'Creature(format: 1, name: "Chain", bones: [{",".join(rings)}], muscles: [{",".join(muscles)}])'


def main(sinew: str, model: str, trial: Path) -> None:
    peers = run(sys.executable, Path(__file__).with_name("peers.py"), model, trial)
    print(f"Simulated seconds per CPU second: OpenSim {peers['opensim']:.2f}, MuJoCo {peers['mujoco']:.0f}")
    walker = (sinew, "bench", model, "--json", "--controls", trial / "controls.sto", "--initial", trial / "states.sto")
    one, two = (run(*walker, "--threads", threads) for threads in "12")
    for report in [one] + ([run(*walker, "--threads", "1", "--simd", "avx2")] if one["simd"] == "avx512" else []):
        speed = report["simulated_seconds"] / report["cpu_seconds"]
        print(f"Sinew with {report['simd']}: {speed:.0f}, which is {speed / peers['mujoco']:.1f} times MuJoCo")
    alone = run(*walker, "--threads", "1", "--worlds", "1")
    speed = alone["simulated_seconds"] / alone["cpu_seconds"]
    print(f"One world alone: {speed:.0f}, which is {speed / peers['mujoco']:.1f} times MuJoCo")
    gain = (two["simulated_seconds"] / two["wall_seconds"]) / (one["simulated_seconds"] / one["wall_seconds"])
    print(f"Two threads: {gain:.2f} times one")

    for body in ("hound", "beetle", "human"):
        reports = [run(sinew, "bench", body, "--json", "--threads=1", "--arena", it) for it in ARENAS]
        flat, stairs, hills = (it["simulated_seconds"] / it["cpu_seconds"] for it in reports)
        print(f"{body}: {flat:.0f} on flat ground, {stairs / flat:.0%} of that on stairs, {hills / flat:.0%} on hills")

    with tempfile.TemporaryDirectory() as folder:
        for bones in (10, 30, 100):
            path = Path(folder) / "chain.creature.ron"
            path.write_text(chain(bones))
            report = run(sinew, "bench", path, "--json", "--threads", "1")
            cost = report["cpu_seconds"] / (report["simulated_seconds"] / report["dt"]) / bones
            print(f"{bones} bones: {cost * 1e9:.1f} ns for a step of one bone in one world")
        for name, body in (("the hound", "hound"), ("100 bones", str(path))):
            print(f"The game's frames with {name}: {run(sinew, 'pace', body, '--json')}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
