"""Asks OpenSim what the contraption does, and writes the tables that the tests compare with.

usage: python answers.py        (pip install opensim)
"""

from pathlib import Path

import opensim

HERE = Path(__file__).parent
CONTROLS = {"biceps": 0.6, "triceps": 0.3, "ram": 0.5, "tether": 0.4, "motor": -0.7}
SPEEDS = {"rx": 1.0, "ry": -2.0, "rz": 0.5, "tx": 0.8, "sx": -1.0, "sy": 2.0, "bend": 1.5}


def write(name: str, rows: list[dict[str, float]]) -> None:
    lines = ["Simulated by OpenSim", "inDegrees=no", "endheader", "\t".join(rows[0])]
    lines += ["\t".join(f"{value:.7g}" for value in row.values()) for row in rows]
    (HERE / name).write_text("\n".join(lines) + "\n")


def measure(model: opensim.Model, state: opensim.State) -> dict[str, float]:
    model.realizeDynamics(state)
    names = model.getStateVariableNames()
    row = {"time": state.getTime()}
    row |= {names.get(i): model.getStateVariableValue(state, names.get(i)) for i in range(names.getSize())}
    for body in model.getBodySet():
        row |= {f"{body.getName()}/{axis}": body.getPositionInGround(state)[i] for i, axis in enumerate("xyz")}
    for muscle in model.getMuscles():
        row[f"{muscle.getName()}/length"] = muscle.getLength(state)
        for name in ("sx", "bend", "stroke"):
            arm = muscle.computeMomentArm(state, model.getCoordinateSet().get(name))
            row[f"{muscle.getName()}/moment_arm/{name}"] = arm
    return row


def main() -> None:
    opensim.Logger.removeFileSink()
    model = opensim.Model(str(HERE / "contraption.osim"))
    controller = opensim.PrescribedController()
    for name, level in CONTROLS.items():
        controller.addActuator(model.getActuators().get(name))
        controller.prescribeControlForActuator(name, opensim.Constant(level))
    model.addController(controller)
    state = model.initSystem()
    for name, speed in SPEEDS.items():
        model.getCoordinateSet().get(name).setSpeedValue(state, speed)
    model.equilibrateMuscles(state)
    manager = opensim.Manager(model)
    manager.setIntegratorAccuracy(1e-8)
    manager.initialize(state)
    write("controls.sto", [{"time": 0.0} | CONTROLS])
    write("states.sto", [measure(model, state)] + [measure(model, manager.integrate(i / 20)) for i in range(1, 9)])


if __name__ == "__main__":
    main()
