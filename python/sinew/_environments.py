"""Each task as a Gymnasium environment, for one world and for many."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._body import Body, Floats
from ._native import LARGEST_OBSERVATION, SinewError, outcomes

Info = dict[str, Any]
Flags = NDArray[np.bool_]


class _Environment(Body):
    np_random: np.random.Generator

    def __init__(self, task: str, options: dict[str, object], worlds: tuple[int, ...], render_mode: str | None) -> None:
        if render_mode is not None:
            raise TypeError("Sinew has no render_mode: call `save_episode`, and open that file with `sinew`")
        super().__init__(task, options, worlds)
        self._count = worlds[0] if worlds else 1
        self._is_seeded = False

    def _spaces(self) -> tuple[Any, Any]:
        """Of one world."""
        observations = Box(-LARGEST_OBSERVATION, LARGEST_OBSERVATION, (len(self.observation_names),))
        return observations, Box(-1.0 if self._simulator.has_brain else 0.0, 1.0, (len(self.action_names),))

    def _reset(self, seed: int | Sequence[int | None] | None, options: Info | None) -> Floats:
        options = dict(options or {})
        is_due = self._each("reset_mask", options.pop("reset_mask", True))
        starts = self._each("start", options.pop("start", None))
        if options:
            raise SinewError(f"reset has no option {', '.join(options)}; it has start and reset_mask")
        if seed is None and not self._is_seeded:
            seed = int(self.np_random.integers(2**62))
        seeds = range(seed, seed + self._count) if isinstance(seed, int) else self._each("seed", seed)
        observations = self._simulator.reset(is_due, list(seeds), starts)
        self._is_seeded = True
        return observations

    def _each(self, name: str, given: object) -> list[Any]:
        values = np.asarray(given)
        if values.shape not in ((), (self._count,)):
            raise SinewError(f"{name} has the shape {values.shape}; give one value, or one for each world")
        return list(np.broadcast_to(values, self._count).tolist())

    def _step(self, actions: ArrayLike, resets: bool) -> tuple[Floats, Floats, Flags, Flags, bool]:
        values, shape = np.asarray(actions, dtype=np.float32), (*self._worlds, len(self.action_names))
        if values.shape != shape:
            raise SinewError(f"the action has the shape {values.shape}, and this environment takes {shape}")
        return self._simulator.step(values.reshape(self._count, -1), resets)

    def set_state(self, state: bytes) -> None:
        super().set_state(state)
        self._is_seeded = True

    _remake: Callable[[], "_Environment"]

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is made afresh from the same files, and then given this one's state."""
        attributes = {name: value for name, value in vars(self).items() if name != "_simulator"}
        return self._remake, (), (attributes, self.get_state())

    def __setstate__(self, saved: tuple[Info, bytes]) -> None:
        attributes, state = saved
        self.set_state(state)
        vars(self).update(attributes)


class Env(_Environment, gymnasium.Env[Floats, Floats]):
    """One world. `gymnasium.make("sinew/Run-v0", body="hound")` makes one, and docs/python.md lists the keywords."""

    def __init__(self, task: str = "run", render_mode: str | None = None, **options: object) -> None:
        super().__init__(task, {**options, "num_envs": 1}, (), render_mode)
        self.observation_space, self.action_space = self._spaces()
        self._remake = partial(Env, task, None, **options)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        gymnasium.Env.reset(self, seed=seed)
        return self._reset(seed, options)[0], {}

    def step(self, action: ArrayLike) -> tuple[Floats, SupportsFloat, bool, bool, Info]:
        observations, rewards, terminated, truncated, has_ended = self._step(action, resets=False)
        ended = outcomes(self._simulator) if has_ended else {}
        info = {key: values.item() for key, values in ended.items() if not key.startswith("_")}
        return observations[0], rewards.item(), terminated.item(), truncated.item(), info


class VectorEnv(_Environment, gymnasium.vector.VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many worlds, on all cores. `gymnasium.make_vec("sinew/Run-v0", num_envs=256)` makes one."""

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
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._remake = partial(VectorEnv, task, num_envs, autoreset_mode, None, **options)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """With one seed, world `i` has that plus `i`."""
        gymnasium.vector.VectorEnv.reset(self, seed=seed if isinstance(seed, int) else None)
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
