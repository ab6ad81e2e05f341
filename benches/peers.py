#!/usr/bin/env python3
"""Times the peers on the 22-muscle walker: simulated seconds per CPU second, one core, as JSON.

usage: peers.py MODEL.osim TRIAL_DIR        (pip install opensim mujoco numpy)

OpenSim replays the trial's excitations at osim-rl's accuracy setting. MuJoCo gets the same bodies, muscle
paths and contact spheres at a 1 ms step, and easier work: rigid tendons, hinge knees, fixed path points.
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import mujoco
import mujoco.rollout
import numpy as np
import opensim

opensim.Logger.setLevelString("error")
opensim.Logger.removeFileSink()
WINDOW_ROWS = 30


def read(path: Path) -> tuple[list[str], np.ndarray]:
    lines = path.read_text().split("endheader\n")[1].splitlines()
    return lines[0].split("\t")[1:], np.array([line.split("\t")[1:] for line in lines[1:]], float)


class Replayer:
    """An OpenSim model whose excitations are set a row at a time."""

    def __init__(self, path: str) -> None:
        self.model = opensim.Model(path)
        self.model.initSystem()
        self.brain = opensim.PrescribedController()
        for muscle in self.model.getMuscles():
            self.brain.addActuator(muscle)
            self.brain.prescribeControlForActuator(muscle.getName(), opensim.Constant(0))
        self.model.addController(self.brain)
        self.model.finalizeConnections()
        self.state = self.model.initSystem()

    def window(self, start: np.ndarray, controls: np.ndarray) -> Iterator[object]:
        """The state after each row."""
        self.state.setTime(0)
        self.model.setStateVariableValues(self.state, opensim.Vector(start.tolist()))
        manager = opensim.Manager(self.model)
        manager.setIntegratorAccuracy(5e-5)
        manager.initialize(self.state)
        for i, row in enumerate(controls):
            for j, level in enumerate(row):
                opensim.Constant.safeDownCast(self.brain.get_ControlFunctions().get(j)).setValue(level)
            yield manager.integrate((i + 1) / 100)


def opensim_speed(path: str, states: np.ndarray, controls: np.ndarray) -> float:
    replayer = Replayer(path)
    starts, began = range(0, len(states) - WINDOW_ROWS, WINDOW_ROWS), time.process_time()
    rows = sum(1 for start in starts for _ in replayer.window(states[start], controls[start : start + WINDOW_ROWS]))
    return rows / 100 / (time.process_time() - began)


def as_mujoco(path: str) -> mujoco.MjModel:
    model = opensim.Model(path)
    state = model.initSystem()
    model.realizePosition(state)
    spec = mujoco.MjSpec()
    spec.option.timestep, spec.option.gravity = 0.001, [0, -9.80665, 0]
    spec.compiler.balanceinertia, spec.compiler.degree = True, False
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], quat=[1, -1, 0, 0], contype=0)
    bodies, origins = {"ground": spec.worldbody}, {"ground": np.zeros(3)}
    for joint in model.getJointSet():
        parent, child = (
            joint.getParentFrame().findBaseFrame().getName(),
            joint.getChildFrame().findBaseFrame().getName(),
        )
        source = model.getBodySet().get(child)
        origins[child] = source.getPositionInGround(state).to_numpy()
        body = bodies[child] = bodies[parent].add_body(
            pos=origins[child] - origins[parent],
            mass=source.getMass(),
            ipos=source.getMassCenter().to_numpy(),
            inertia=source.getInertia().getMoments().to_numpy(),
            explicitinertial=True,
        )
        if parent == "ground":
            body.add_freejoint()
            continue
        for i in range(joint.numCoordinates()):
            c = joint.get_coordinates(i)
            if not c.getLocked(state):
                body.add_joint(axis=np.eye(3)[(2, 0, 1)[i]], range=[c.getRangeMin(), c.getRangeMax()])
    for shape in model.getContactGeometrySet():
        if sphere := opensim.ContactSphere.safeDownCast(shape):
            body = bodies[sphere.getFrame().findBaseFrame().getName()]
            body.add_geom(size=[sphere.getRadius(), 0, 0], pos=sphere.get_location().to_numpy(), conaffinity=0)
    for muscle in model.getMuscles():
        tendon = spec.add_tendon(name=muscle.getName())
        for point in muscle.getGeometryPath().getPathPointSet():
            if point.isActive(state):
                body = bodies[point.getParentFrame().findBaseFrame().getName()]
                body.add_site(name=point.getName(), pos=point.getLocation(state).to_numpy())
                tendon.wrap_site(point.getName())
        force, length = muscle.getMaxIsometricForce(), muscle.getLength(state)
        curve = [0.75, 1.05, force, 200, 0.5, 1.6, 1.5, 1.3, 1.2, 0]
        spec.add_actuator(
            target=muscle.getName(),
            trntype=mujoco.mjtTrn.mjTRN_TENDON,
            lengthrange=[0.85 * length, 1.15 * length],
            dyntype=mujoco.mjtDyn.mjDYN_MUSCLE,
            gaintype=mujoco.mjtGain.mjGAIN_MUSCLE,
            biastype=mujoco.mjtBias.mjBIAS_MUSCLE,
            dynprm=[0.01, 0.04] + [0] * 8,
            gainprm=curve,
            biasprm=curve,
        )
    return spec.compile()


def mujoco_speed(path: str, controls: np.ndarray) -> float:
    model = as_mujoco(path)
    data = mujoco.MjData(model)
    full = mujoco.mjtState.mjSTATE_FULLPHYSICS
    standing = np.empty(mujoco.mj_stateSize(model, full))
    mujoco.mj_getState(model, data, standing, full)
    windows = np.array(
        [np.repeat(controls[i : i + WINDOW_ROWS], 10, axis=0) for i in range(len(controls) - WINDOW_ROWS)]
    )
    began = time.process_time()
    rollouts, _ = mujoco.rollout.rollout(model, data, standing, windows)
    spent = time.process_time() - began
    assert np.isfinite(rollouts).all()
    return len(windows) * WINDOW_ROWS / 100 / spent


if __name__ == "__main__":
    osim, trial = sys.argv[1], Path(sys.argv[2])
    trial_states, trial_controls = read(trial / "states.sto")[1], read(trial / "controls.sto")[1]
    print(
        json.dumps(
            {"opensim": opensim_speed(osim, trial_states, trial_controls), "mujoco": mujoco_speed(osim, trial_controls)}
        )
    )
