//! A vector environment, as Python holds it. A single environment is one of these with one world.

use std::path::PathBuf;
use std::sync::OnceLock;

use clap::{CommandFactory, FromArgMatches};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, dtype};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;
use sinew_control::Plant;
use sinew_env::{Buffers, Episodes, NextStart, VectorEnv};
use sinew_model::Refusal;
use sinew_physics::TICK;

use crate::commands::log;
use crate::definition::Definition;
use crate::error::refused;
use crate::keywords;
use crate::options::Options;
use crate::readings::Part;
use crate::threads::Threads;

static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

type Observations<'py> = Bound<'py, PyArray2<f32>>;
type Flags<'py> = Bound<'py, PyArray1<bool>>;
/// What Gymnasium's `step` returns, but with whether any episode has ended in place of the `info`.
type Stepped<'py> = (Observations<'py>, Bound<'py, PyArray1<f32>>, Flags<'py>, Flags<'py>, bool);

/// The Python half checks the shape of every array that it is given.
#[pyclass(module = "sinew._native")]
pub struct Simulator {
    pub env: VectorEnv,
    pub definition: Definition,
    /// The files that it was made from, which no output may replace.
    pub inputs: Vec<PathBuf>,
    recorded: usize,
    threads: Threads,
    fingerprint: OnceLock<u32>,
}

/// A simulator, as `pickle` and `copy` keep it.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Pickled {
    definition: Vec<u8>,
    state: Vec<u8>,
    inputs: Vec<PathBuf>,
    recorded: usize,
    threads: Option<u16>,
}

#[pyfunction]
pub fn unpickle(py: Python, pickled: Pickled) -> PyResult<Simulator> {
    let Pickled { definition, state, inputs, recorded, threads } = pickled;
    let build = || Simulator::build(Definition::from_bytes(&definition)?, inputs, recorded, threads);
    let mut simulator = py.detach(|| Threads::new(threads).run(build))?.map_err(refused)?;
    simulator.set_state(py, &state).map(|()| simulator)
}

#[pymethods]
impl Simulator {
    #[new]
    fn new(py: Python, task: PathBuf, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let options = Options::from_arg_matches(&keywords::parse(Options::command(), None, vec![task], keywords)?)
            .map_err(refused)?;
        let build = || {
            let (definition, inputs) = options.define()?;
            anyhow::Ok((Self::build(definition, inputs.files, options.record, options.threads)?, inputs.notes))
        };
        let (simulator, notes) = py.detach(|| Threads::new(options.threads).run(build))?.map_err(refused)?;
        notes.iter().try_for_each(|note| log(py, "warning", note))?;
        Ok(simulator)
    }

    fn __reduce__<'py>(&mut self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Pickled,))> {
        let pickled = Pickled {
            definition: self.definition.to_bytes(),
            state: self.get_state(py),
            inputs: self.inputs.clone(),
            recorded: self.recorded,
            threads: self.threads.count,
        };
        Ok((py.import("sinew._native")?.getattr("unpickle")?, (pickled,)))
    }

    #[getter]
    pub fn dt(&self) -> f64 {
        f64::from(self.env.hold()) * TICK
    }

    #[getter]
    fn has_brain(&self) -> bool {
        self.definition.underneath.is_some()
    }

    #[getter]
    fn mass(&self) -> f64 {
        self.plant().body().mass()
    }

    /// Of the `observations`, the `actions`, or any [`Part`].
    fn names(&self, of: &str) -> PyResult<Vec<String>> {
        let (spaces, plant) = (&self.definition.spaces, self.plant());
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
        self.env.change_worlds(|number, shard, world| {
            let next = &mut shard.starts.worlds[world];
            if let Some(seed) = seeds[number].filter(|_| is_due[number]) {
                *next = NextStart::of(seed);
            }
            if let Some(start) = starts[number].filter(|_| is_due[number]) {
                next.number = start;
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
    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray1<f32>, resets: bool) -> PyResult<Stepped<'py>> {
        // A copy, which no other thread of Python's can change during the step.
        let (actions, worlds) = (actions.to_vec()?, self.env.shape().worlds);
        self.require_finite(&actions).map_err(refused)?;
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
        let fingerprint = self.fingerprint();
        py.detach(|| self.env.save(fingerprint))
    }

    fn set_state(&mut self, py: Python, state: &[u8]) -> PyResult<()> {
        let fingerprint = self.fingerprint();
        py.detach(|| self.env.restore(fingerprint, state)).map_err(|refusal| refused(refusal.within("the state")))
    }

    fn save_episode(&self, py: Python, path: PathBuf, number: usize) -> PyResult<()> {
        let (shard, world) =
            self.env.worlds().nth(number).ok_or_else(|| refused(format!("there is no world {number}")))?;
        let not_recorded =
            || refused(format!("world {number} is not recorded; make the environment with record={}", number + 1));
        let trajectory = shard.trajectory(world).ok_or_else(not_recorded)?;
        let kept = py.detach(|| trajectory.save(&path, &self.inputs)).map_err(refused)?;
        tell_kept(py, &path, kept)
    }
}

impl Simulator {
    fn build(
        definition: Definition,
        inputs: Vec<PathBuf>,
        recorded: usize,
        threads: Option<u16>,
    ) -> anyhow::Result<Self> {
        let mut env = definition.build()?;
        env.record(recorded);
        Ok(Self { env, definition, inputs, recorded, threads: Threads::new(threads), fingerprint: OnceLock::new() })
    }

    pub fn first(&self) -> &Episodes {
        &self.env.shards[0].episodes
    }

    pub fn plant(&self) -> &Plant {
        &self.first().environment().plant
    }

    /// The same for two that can take each other's states.
    fn fingerprint(&self) -> u32 {
        *self.fingerprint.get_or_init(|| crc32fast::hash(&self.definition.to_bytes()))
    }

    fn require_finite(&self, actions: &[f32]) -> Result<(), Refusal> {
        let Some(place) = actions.iter().position(|action| !action.is_finite()) else { return Ok(()) };
        let names = self.definition.spaces.actions.of(self.plant())?;
        let ((name, _), world) = (&names[place % names.len()], place / names.len());
        Err(Refusal(format!(
            "the action for {name} in world {world} is {}; every action must be finite",
            actions[place]
        )))
    }

    /// Lets other threads of Python's run while `work` writes the observations.
    fn observed<'py>(
        &mut self,
        py: Python<'py>,
        work: impl FnOnce(&mut VectorEnv, &mut [f32]) + Send,
    ) -> PyResult<Observations<'py>> {
        let Self { env, threads, .. } = self;
        let shape = env.shape();
        // Clearing a large array here, before the threads begin, would be a tenth of a step.
        let empty = EMPTY.import(py, "numpy", "empty")?;
        let array: Observations = empty.call1(((shape.worlds, shape.observations), dtype::<f32>(py)))?.cast_into()?;
        let mut borrowed = array.readwrite();
        let observations = borrowed.as_slice_mut()?;
        if env.shards.len() > 1 {
            env.pool = Some(threads.pool()?.clone());
        }
        py.detach(|| work(env, observations));
        Ok(array)
    }
}

pub fn tell_kept(py: Python, path: &std::path::Path, kept: Option<PathBuf>) -> PyResult<()> {
    let tell = |kept: PathBuf| {
        log(py, "warning", &format!("{}: What was there is kept as {}", path.display(), kept.display()))
    };
    kept.map_or(Ok(()), tell)
}
