"""The commands, on the program's own code.

A keyword is the option of that name: `tune_muscles=True` is `--tune-muscles`, and `from_="a.brain"` is `--from`.
Each returns what `--json` prints.
"""

import json
from collections.abc import Sequence
from os import PathLike
from typing import Any

from ._native import run_command

Path = str | PathLike[str]
Report = dict[str, Any]


def train(body: Path, *, out: Path, **options: object) -> Report:
    """Teaches a body a `task` for so many `seconds`, or so much `experience`, and saves its brain."""
    return _run("train", [body], out=out, **options)


def evaluate(brain: Path, **options: object) -> Report:
    """Runs a brain's task from several `starts`."""
    return _run("evaluate", [brain], **options)


def simulate(body: Path, *, to: float, out: Path, **options: object) -> Report:
    """Moves a body under a table of `controls` until the time `to`, and writes its motion."""
    return _run("simulate", [body], to=to, out=out, **options)


def race(*brains: Path | Sequence[Path], out: Path, **options: object) -> Report:
    """Races up to eight brains, given one by one or in a list, and saves the replay."""
    lists = [[given] if isinstance(given, str | PathLike) else given for given in brains]
    return _run("race", [brain for each in lists for brain in each], out=out, **options)


def verify(replay: Path, **options: object) -> Report:
    """Runs a replay's race again, and raises if anything comes out differently."""
    return _run("verify", [replay], **options)


def inspect(file: Path, **options: object) -> Report:
    """Describes any file of Sinew's, or a built-in name."""
    return _run("inspect", [file], **options)


def _run(command: str, arguments: list[Path], /, **options: object) -> Report:
    report: Report = json.loads(run_command(command, arguments, options))
    return report
