"""Each task as a Gymnasium environment, for one world and for many."""

import secrets
from collections.abc import Sequence
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._native import LARGEST_OBSERVATION, SinewError, outcomes
from ._simulation import Floats, Simulation, whole_number

Info = dict[str, Any]
Seeds = int | Sequence[int | None] | None
Flags = NDArray[np.bool_]


class _Environment(Simulation):
    def __init__(self, task: str, options: dict[str, object], worlds: tuple[int, ...], render_mode: str | None) -> None:
        if render_mode is not None:
            raise TypeError("Sinew has no render_mode: call `save_episode`, and open that file with `sinew`")
        super().__init__(task, options, worlds)
        self._count = worlds[0] if worlds else 1
        # As in Gymnasium, a world that is never given a seed differs from run to run.
        self._reset(secrets.randbits(62), None)

    def _spaces(self) -> tuple[Any, Any]:
        """Of one world."""
        observations = Box(-LARGEST_OBSERVATION, LARGEST_OBSERVATION, (len(self.observation_names),))
        return observations, Box(-1.0 if self._simulator.has_brain else 0.0, 1.0, (len(self.action_names),))

    def _reset(self, seed: Seeds, options: Info | None) -> Floats:
        options = dict(options or {})
        is_due = self._each("reset_mask", options.pop("reset_mask", True))
        starts = self._numbers("start", options.pop("start", None))
        if options:
            raise SinewError(f"reset has no option {', '.join(options)}; it has start and reset_mask")
        seeds = self._numbers("seed", seed)
        if np.ndim(np.asarray(seed)) == 0:
            seeds = [None if first is None else first + world for world, first in enumerate(seeds)]
        return self._simulator.reset([bool(flag) for flag in is_due], seeds, starts)

    def _each(self, name: str, given: object) -> list[Any]:
        values = np.asarray(given)
        if values.shape not in ((), (self._count,)):
            raise SinewError(f"{name} has the shape {values.shape}; give one value, or one for each world")
        return list(values.tolist()) if values.ndim else [values.item()] * self._count

    def _numbers(self, name: str, given: object) -> list[int | None]:
        return [None if value is None else whole_number(name, value) for value in self._each(name, given)]

    def _step(self, actions: ArrayLike, resets: bool) -> tuple[Floats, Floats, Flags, Flags, bool]:
        values, shape = np.asarray(actions, dtype=np.float32), (*self._worlds, len(self.action_names))
        if values.shape != shape:
            raise SinewError(f"the action has the shape {values.shape}, and this environment takes {shape}")
        return self._simulator.step(values.ravel(), resets)


class Env(_Environment, gymnasium.Env[Floats, Floats]):
    """One world. `gymnasium.make("sinew/Run-v0", body="hound")` makes one, and docs/python.md lists the keywords."""

    observation_space: "Box[Any]"
    action_space: "Box[Any]"

    def __init__(self, task: str = "run", render_mode: str | None = None, **options: object) -> None:
        if "num_envs" in options:
            raise TypeError("`num_envs` goes with `make_vec`, or with `sinew.VectorEnv`")
        super().__init__(task, options, (), render_mode)
        self.observation_space, self.action_space = self._spaces()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        gymnasium.Env.reset(self, seed=None if seed is None else whole_number("seed", seed))
        return self._reset(seed, options)[0], {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        observations, rewards, terminated, truncated, has_ended = self._step(action, resets=False)
        ended = outcomes(self._simulator) if has_ended else {}
        info = {key: values.item() for key, values in ended.items() if not key.startswith("_")}
        return observations[0], rewards.item(), terminated.item(), truncated.item(), info


class VectorEnv(_Environment, gymnasium.vector.VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many worlds, on all cores. `gymnasium.make_vec("sinew/Run-v0", num_envs=256)` makes one."""

    observation_space: "Box[Any]"
    action_space: "Box[Any]"
    single_observation_space: "Box[Any]"
    single_action_space: "Box[Any]"

    def __init__(
        self,
        task: str = "run",
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        super().__init__(task, {**options, "num_envs": num_envs}, (num_envs,), render_mode)
        self.num_envs = num_envs
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = cast("Box[Any]", batch_space(self.single_observation_space, num_envs))
        self.action_space = cast("Box[Any]", batch_space(self.single_action_space, num_envs))

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Floats, Info]:
        """With one seed, world `i` has that plus `i`."""
        if isinstance(seed, int | np.integer):
            gymnasium.vector.VectorEnv.reset(self, seed=whole_number("seed", seed))
        return self._reset(seed, options), {}

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Info]:
        resets = self.autoreset_mode is AutoresetMode.NEXT_STEP
        observations, rewards, terminated, truncated, has_any_ended = self._step(actions, resets)
        info: Info = outcomes(self._simulator) if has_any_ended else {}
        if has_any_ended and self.autoreset_mode is AutoresetMode.SAME_STEP:
            have_ended, final = terminated | truncated, np.full(self.num_envs, None)
            for world in np.flatnonzero(have_ended):
                final[world] = observations[world]
            info = {"final_obs": final, "_final_obs": have_ended, "final_info": info, "_final_info": have_ended}
            observations = self._reset(None, {"reset_mask": have_ended})
        return observations, rewards, terminated, truncated, info


def make(**options: Any) -> Env:  # noqa: ANN401
    """For Gymnasium. Given the class, it would warn each time that Stable-Baselines3 tries for a render mode."""
    return Env(**options)
