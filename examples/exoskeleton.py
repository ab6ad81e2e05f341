"""A hip exoskeleton on the built-in walker. It helps the muscles that swing each leg, by another gain in each world.

usage: python exoskeleton.py
"""

import numpy as np

import sinew

# Newton metres at the hip, for each newton in the tendon of its flexor.
GAINS = np.array([0.0, 0.004, 0.008, 0.016], dtype=np.float32)


def main() -> None:
    # Actions of zero leave the walking to the brain.
    env = sinew.VectorEnv("walk", num_envs=len(GAINS), brain="human", autoreset_mode="Disabled")
    env.reset(seed=[0] * len(GAINS))
    actions = np.zeros((len(GAINS), len(env.action_names)))
    effort, is_on = np.zeros(len(GAINS)), np.ones(len(GAINS), dtype=np.bool_)
    while is_on.any():
        for side in "rl":
            env.set_torque(f"hip_flexion_{side}", GAINS * env.muscle_forces(f"iliopsoas_{side}"))
        _, _, terminated, truncated, info = env.step(actions)
        effort += is_on * (env.activations() ** 2).sum(axis=1) * env.dt
        is_on = ~(terminated | truncated)
    for gain, metres, seconds, total in zip(GAINS, info["distance"], info["seconds"], effort, strict=True):
        print(
            f"A gain of {gain:.3f}: {metres:.1f} m in {seconds:.1f} s, with an effort of {total / metres:.3f} a metre"
        )


if __name__ == "__main__":
    main()
