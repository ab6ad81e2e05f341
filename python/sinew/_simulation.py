"""What can be read from a body, and what can be put on it. Units are SI. x is forward, y up and z right."""

import operator
from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._commands import Path
from ._native import SinewError

Floats = NDArray[np.float32]
Names = str | Sequence[str] | None
ORIGIN = (0.0, 0.0, 0.0)


class Imu(NamedTuple):
    """In the sensor's own axes, which at rest are the world's."""

    acceleration: Floats
    """What an accelerometer measures: 9.8 m/s² upward at rest."""
    angular_velocity: Floats
    orientation: Floats
    """A quaternion x, y, z, w, which turns the sensor's axes into the world's."""


def whole_number(name: str, value: SupportsIndex) -> int:
    number = operator.index(value)
    if not 0 <= number < 2**63:
        raise SinewError(f"the {name} is {number}; give a whole number from 0 to 2**63")
    return number


class Simulation:
    """The part of an environment that is the same for one world and for many.

    A reading of coordinates, muscles, bones or feet takes one name, a list of names, or nothing for all. In a vector
    environment its first axis is the worlds. A load holds until it is set again, or its world is reset.
    """

    def __init__(self, task: str, options: dict[str, object], worlds: tuple[int, ...]) -> None:
        self._simulator = simulator = _native.Simulator(task, options)
        self._worlds = worlds
        self.dt: float = simulator.dt
        """The seconds in a step."""
        self.mass: float = simulator.mass
        self.observation_names = simulator.names("observations")
        self.action_names = simulator.names("actions")
        self.coordinate_names = simulator.names("coordinates")
        self.muscle_names = simulator.names("muscles")
        self.bone_names = simulator.names("bones")
        self.foot_names = simulator.names("feet")
        self.reward_term_names = simulator.names("reward_terms")

    def observe(self) -> Floats:
        """The observation of this moment, as after `set_state`."""
        return self._simulator.observe().reshape(*self._worlds, -1)

    def time(self) -> Floats:
        """Since the episode began."""
        return self._read("time", "")

    def coordinates(self, names: Names = None) -> Floats:
        return self._read("coordinates", names)

    def speeds(self, names: Names = None) -> Floats:
        """Of coordinates."""
        return self._read("speeds", names)

    def excitations(self, muscles: Names = None) -> Floats:
        """Over the last step, with those of a `brain`."""
        return self._read("excitations", muscles)

    def activations(self, muscles: Names = None) -> Floats:
        return self._read("activations", muscles)

    def muscle_forces(self, muscles: Names = None) -> Floats:
        """In their tendons."""
        return self._read("muscle_forces", muscles)

    def fibre_lengths(self, muscles: Names = None) -> Floats:
        return self._read("fibre_lengths", muscles)

    def ground_forces(self, feet: Names = None) -> Floats:
        """The ground's on each foot, as x, y and z, over the engine's last step."""
        return self._read("ground_forces", feet)

    def positions(self, bones: Names = None) -> Floats:
        """Of each bone's origin."""
        return self._read("positions", bones)

    def orientations(self, bones: Names = None) -> Floats:
        """Quaternions x, y, z, w, which turn each bone's axes into the world's."""
        return self._read("orientations", bones)

    def centre_of_mass(self) -> Floats:
        return self._read("centre_of_mass", "")

    def velocity(self) -> Floats:
        """Of the centre of mass."""
        return self._read("velocity", "")

    def reward_terms(self, names: Names = None) -> Floats:
        """The sum of each over the episode so far, if the task has any."""
        return self._read("reward_terms", names)

    def imu(self, bone: str, at: Sequence[float] = ORIGIN) -> Imu:
        """A sensor with no noise, at a point in the bone's frame."""
        values = _native.read_imu(self._simulator, bone, at).reshape(*self._worlds, -1)
        return Imu(values[..., :3], values[..., 3:6], values[..., 6:])

    def set_torque(self, coordinate: str, torque: ArrayLike) -> None:
        """As a motor on its joint would, on the bones at both sides. On a sliding coordinate it is a force."""
        _native.set_torque(self._simulator, coordinate, self._for_each_world("torque", torque, ()))

    def set_force(self, bone: str, force: ArrayLike, at: Sequence[float] = ORIGIN) -> None:
        """From outside the body: in the world's axes, at a point in the bone's frame."""
        _native.set_force(self._simulator, bone, self._for_each_world("force", force, (3,)), at)

    def set_moment(self, bone: str, moment: ArrayLike) -> None:
        """From outside the body, in the world's axes."""
        _native.set_moment(self._simulator, bone, self._for_each_world("moment", moment, (3,)))

    def get_state(self) -> bytes:
        """All that decides what happens from here on, later resets included."""
        return self._simulator.get_state()

    def set_state(self, state: bytes) -> None:
        """From this environment, or one that was made alike by the same version of Sinew."""
        self._simulator.set_state(state)

    def save_episode(self, path: Path, world: int = 0) -> None:
        """The episode so far, or just after a reset the one before: as .episode for `sinew`, or as .sto or .csv."""
        self._simulator.save_episode(path, whole_number("world", world))

    def _read(self, reading: str, names: Names) -> Floats:
        is_one = isinstance(names, str)
        values = _native.read(self._simulator, reading, [names] if isinstance(names, str) else names)
        _, count, width = values.shape
        return values.reshape(self._worlds + (count,) * (not is_one) + (width,) * (width > 1))

    def _for_each_world(self, kind: str, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
        values = np.asarray(given, dtype=np.float32)
        if values.shape not in (shape, self._worlds + shape):
            raise SinewError(f"the {kind} has the shape {values.shape}; give {self._worlds + shape}, for one name")
        return np.broadcast_to(values, self._worlds + shape).flatten()
