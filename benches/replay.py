"""Replays a built-in gait's excitations in OpenSim itself, over windows of 0.3 s, and compares the joint angles.

usage: replay.py SINEW BRAIN MODEL.osim        (pip install opensim mujoco numpy)

The motion is read by OpenSim's own reader, so this also shows that what Sinew writes opens there.
"""

import sys
import tempfile

import numpy as np
import opensim
from peers import WINDOW_ROWS, Replayer
from speed import run


def main(sinew: str, brain: str, osim: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(sinew, "evaluate", "--json", brain, "--starts=1", "--motions", folder)
        table = opensim.TimeSeriesTable(f"{folder}/00.sto")
    replayer = Replayer(osim)
    listed = replayer.model.getStateVariableNames()
    names = [listed.get(index) for index in range(listed.getSize())]
    muscles = [f"{muscle.getName()}/excitation" for muscle in replayer.model.getMuscles()]
    states, controls = (np.array([table.getDependentColumn(it).to_numpy() for it in of]).T for of in (names, muscles))
    is_angle = [name.endswith("/value") and name.split("/")[-2][-3:] not in ("_tx", "_ty", "_tz") for name in names]
    moving = np.array(is_angle) & (np.ptp(states, axis=0) > 1e-6)

    errors = []
    for start in range(0, len(states) - WINDOW_ROWS, WINDOW_ROWS):
        theirs = [
            replayer.model.getStateVariableValues(state).to_numpy()
            for state in replayer.window(states[start], controls[start : start + WINDOW_ROWS])
        ]
        gaps = np.degrees(np.array(theirs) - states[start + 1 : start + 1 + WINDOW_ROWS])[:, moving]
        errors.append(np.sqrt(np.mean(gaps**2)))
    rms = np.sqrt(np.mean(np.square(errors)))
    print(f"{rms:.2f} degrees RMS over {len(errors)} windows, and {max(errors):.2f} in the worst")


if __name__ == "__main__":
    main(*sys.argv[1:4])
