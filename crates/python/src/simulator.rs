//! A vector environment, as Python holds it. A single environment is one of these with one world.

use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, dtype};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;
use sinew_control::Plant;
use sinew_env::{Buffers, Episodes, Shape, VectorEnv};
use sinew_model::{Refusal, require};
use sinew_physics::TICK;

use crate::commands::log;
use crate::error::refused;
use crate::keywords;
use crate::readings::Part;
use crate::recipe::{Made, Recipe};
use crate::threads::Threads;

static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

type Observations<'py> = Bound<'py, PyArray2<f32>>;
type Flags<'py> = Bound<'py, PyArray1<bool>>;
/// With the rewards, which worlds are terminated and which truncated, and whether any is either.
type Stepped<'py> = (Observations<'py>, Bound<'py, PyArray1<f32>>, Flags<'py>, Flags<'py>, bool);

#[pyclass(module = "sinew._native")]
pub struct Simulator {
    pub made: Made,
    threads: Threads,
}

#[pymethods]
impl Simulator {
    #[new]
    fn new(py: Python, task: PathBuf, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let recipe = Recipe::from_arg_matches(&keywords::parse(Recipe::command(), None, vec![task], keywords)?)
            .map_err(refused)?;
        let count = recipe.threads;
        let made = py.detach(|| Threads::new(count).run(|| recipe.make()))?.map_err(refused)?;
        made.notes.iter().try_for_each(|note| log(py, "warning", note))?;
        Ok(Self { made, threads: Threads::new(count) })
    }

    #[getter]
    pub fn dt(&self) -> f64 {
        f64::from(self.made.env.hold()) * TICK
    }

    #[getter]
    fn has_brain(&self) -> bool {
        self.made.has_brain
    }

    #[getter]
    fn mass(&self) -> f64 {
        self.plant().body().mass()
    }

    /// Of the `observations`, the `actions`, or any [`Part`].
    fn names(&self, of: &str) -> PyResult<Vec<String>> {
        let (spaces, plant) = (&self.made.spaces, self.plant());
        match of {
            "observations" => spaces.observation_names(plant),
            "actions" => spaces.actions.of(plant).map(|actions| actions.into_iter().map(|(name, _)| name).collect()),
            _ => of.parse().map(|part: Part| part.names(self.first())),
        }
        .map_err(refused)
    }

    /// Begins an episode in each world that is due. A seed is followed from its start 1, unless a start is given.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        is_due: Vec<bool>,
        seeds: Vec<Option<u64>>,
        starts: Vec<Option<u64>>,
    ) -> PyResult<Observations<'py>> {
        let worlds = self.made.env.shape().worlds;
        if [is_due.len(), seeds.len(), starts.len()] != [worlds; 3] {
            return Err(refused(format!("a list of seeds, starts or worlds to reset must have {worlds} items")));
        }
        self.made.env.change_worlds(|number, shard, world| {
            let (seed, start) = &mut shard.starts.0[world];
            if is_due[number] {
                (*seed, *start) = seeds[number].map_or((*seed, *start), |seed| (seed, 1));
                *start = starts[number].unwrap_or(*start);
            }
        });
        self.observed(py, |env, observations| {
            env.observe(observations);
            env.reset(&is_due, observations);
        })
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Observations<'py>> {
        self.observed(py, VectorEnv::observe)
    }

    /// With `resets`, a world whose episode had ended begins its next one instead of taking its action.
    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray2<f32>, resets: bool) -> PyResult<Stepped<'py>> {
        let (actions, worlds) = (self.checked(&actions).map_err(refused)?, self.made.env.shape().worlds);
        let (mut rewards, mut terminated, mut truncated) =
            (vec![0.0; worlds], vec![false; worlds], vec![false; worlds]);
        let observations = self.observed(py, |env, observations| {
            let out = Buffers {
                observations,
                rewards: &mut rewards,
                terms: &mut [],
                terminated: &mut terminated,
                truncated: &mut truncated,
            };
            if resets { env.step_or_reset(&actions, out) } else { env.step(&actions, out) }
        })?;
        let has_any_ended = terminated.contains(&true) || truncated.contains(&true);
        let flags = |flags| PyArray1::from_vec(py, flags);
        Ok((observations, PyArray1::from_vec(py, rewards), flags(terminated), flags(truncated), has_any_ended))
    }

    fn get_state(&mut self, py: Python) -> Vec<u8> {
        py.detach(|| self.made.env.save(self.made.fingerprint))
    }

    fn set_state(&mut self, py: Python, state: &[u8]) -> PyResult<()> {
        py.detach(|| self.made.env.restore(self.made.fingerprint, state))
            .map_err(|refusal| refused(refusal.within("the state")))
    }

    fn save_episode(&self, py: Python, path: PathBuf, number: usize) -> PyResult<()> {
        let (shard, world) =
            self.made.env.worlds().nth(number).ok_or_else(|| refused(format!("there is no world {number}")))?;
        let not_recorded =
            || refused(format!("world {number} is not recorded; make the environment with record={}", number + 1));
        let trajectory = shard.trajectory(world).ok_or_else(not_recorded)?;
        let kept = py.detach(|| trajectory.save(&path, &self.made.inputs)).map_err(refused)?;
        tell_kept(py, &path, kept)
    }
}

impl Simulator {
    pub fn first(&self) -> &Episodes {
        &self.made.env.shards[0].episodes
    }

    pub fn plant(&self) -> &Plant {
        &self.first().environment().plant
    }

    /// A copy, which no other thread of Python's can change during the step.
    fn checked(&self, actions: &PyReadonlyArray2<f32>) -> Result<Vec<f32>, Refusal> {
        let (Shape { worlds, actions: width, .. }, actions) = (self.made.env.shape(), actions.as_array());
        require!(
            actions.dim() == (worlds, width),
            "the actions have the shape {:?}, and not {:?}",
            actions.dim(),
            (worlds, width)
        );
        let flat = actions.as_slice().map_or_else(|| actions.iter().copied().collect(), <[f32]>::to_vec);
        let Some(place) = flat.iter().position(|action| !action.is_finite()) else { return Ok(flat) };
        let (name, _) = &self.made.spaces.actions.of(self.plant())?[place % width];
        Err(Refusal(format!(
            "the action for {name} in world {} is {}; every action must be finite",
            place / width,
            flat[place]
        )))
    }

    /// Lets other threads of Python's run while `work` writes the observations.
    fn observed<'py>(
        &mut self,
        py: Python<'py>,
        work: impl FnOnce(&mut VectorEnv, &mut [f32]) + Send,
    ) -> PyResult<Observations<'py>> {
        let Self { made: Made { env, .. }, threads } = self;
        let shape = env.shape();
        // Clearing a large array here, before the threads begin, would be a tenth of a step.
        let empty = EMPTY.import(py, "numpy", "empty")?;
        let array: Observations = empty.call1(((shape.worlds, shape.observations), dtype::<f32>(py)))?.cast_into()?;
        let mut borrowed = array.readwrite();
        let observations = borrowed.as_slice_mut()?;
        py.detach(|| {
            if env.shards.len() > 1 {
                threads.run(|| work(env, observations))
            } else {
                work(env, observations);
                Ok(())
            }
        })?;
        Ok(array)
    }
}

pub fn tell_kept(py: Python, path: &std::path::Path, kept: Option<PathBuf>) -> PyResult<()> {
    let tell = |kept: PathBuf| {
        log(py, "warning", &format!("{}: What was there is kept as {}", path.display(), kept.display()))
    };
    kept.map_or(Ok(()), tell)
}
