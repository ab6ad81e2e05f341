//! Training on a thread of its own, watched and steered from another.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use sinew_env::{Brain, Trial};
use sinew_model::{Refusal, Result};
use sinew_physics::InstructionSet;

use crate::{Champion, Lesson, Origin, Training};

const SHOWN_TRIALS: usize = 12;
/// A save that failed is tried again this often.
const RETRY: Duration = Duration::from_secs(2);
const CHECKPOINT_SECONDS: f64 = 10.0;

pub struct Crowned {
    /// Of training, when it won.
    pub seconds: f64,
    pub champion: Champion,
    pub brain: Brain,
}

/// Cheap to copy.
#[derive(Clone, Default)]
pub struct Progress {
    pub champions: Vec<Arc<Crowned>>,
    /// Some of the latest trials.
    pub population: Arc<[Trial]>,
    /// Wall time, without pauses.
    pub seconds: f64,
    pub simulated_seconds: f64,
    pub has_diverged: bool,
    /// Why it could not start, or why the best brain is not saved.
    pub trouble: Option<Refusal>,
}

impl Progress {
    /// Once there is a champion, the only trouble left is in saving it.
    pub fn is_unsaved(&self) -> bool {
        self.trouble.is_some() && !self.champions.is_empty()
    }
}

#[derive(Default)]
struct Shared {
    progress: Mutex<Progress>,
    is_paused: AtomicBool,
    is_stopped: AtomicBool,
}

/// Stops when dropped.
pub struct Background {
    shared: Arc<Shared>,
    thread: JoinHandle<()>,
}

impl Shared {
    fn update<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        change(&mut self.progress.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Background {
    /// `keep` is called for each new champion, for one that is resumed, and now and then for a checkpoint.
    pub fn start(
        lesson: Lesson,
        origin: Origin,
        seed: u64,
        instructions: InstructionSet,
        keep: impl Fn(&Training) -> Result<()> + Send + 'static,
    ) -> Self {
        let shared = Arc::new(Shared::default());
        let theirs = shared.clone();
        let thread = std::thread::spawn(move || match Training::new(lesson, &origin, seed, instructions) {
            Ok(training) => train(training, &theirs, keep, matches!(origin, Origin::Resumed(..))),
            Err(refusal) => theirs.update(|progress| progress.trouble = Some(refusal)),
        });
        Self { shared, thread }
    }

    pub fn progress(&self) -> Progress {
        self.shared.update(|progress| progress.clone())
    }

    pub fn is_paused(&self) -> bool {
        self.shared.is_paused.load(Relaxed)
    }

    pub fn set_paused(&self, is_paused: bool) {
        self.shared.is_paused.store(is_paused, Relaxed);
        self.thread.thread().unpark();
    }

    pub fn is_stopped(&self) -> bool {
        self.shared.is_stopped.load(Relaxed) || self.thread.is_finished()
    }

    /// Its progress stays.
    pub fn stop(&self) {
        self.shared.is_stopped.store(true, Relaxed);
        self.thread.thread().unpark();
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop();
    }
}

fn train(mut training: Training, shared: &Shared, keep: impl Fn(&Training) -> Result<()>, is_resumed: bool) {
    let crown = |training: &Training, seconds| {
        shared.update(|progress| {
            progress.champions.push(Arc::new(Crowned {
                seconds,
                champion: training.champion().clone(),
                brain: training.brain(),
            }))
        })
    };
    crown(&training, 0.0);
    let (mut seconds, mut saved_at, mut save_at) = (0.0, 0.0, is_resumed.then(Instant::now));
    loop {
        if save_at.is_some_and(|due| Instant::now() >= due) {
            let trouble = keep(&training).err();
            save_at = trouble.as_ref().map(|_| Instant::now() + RETRY);
            shared.update(|progress| progress.trouble = trouble);
        }
        if shared.is_stopped.load(Relaxed) || training.has_diverged() {
            return shared.update(|progress| progress.has_diverged = training.has_diverged());
        }
        if shared.is_paused.load(Relaxed) {
            std::thread::park_timeout(RETRY);
            continue;
        }
        let began = Instant::now();
        let has_new_champion = training.round().is_some_and(|test| test.has_won);
        seconds += began.elapsed().as_secs_f64();
        let is_wanted = !shared.is_stopped.load(Relaxed);
        if has_new_champion && is_wanted {
            crown(&training, seconds);
        }
        if (has_new_champion || seconds > saved_at + CHECKPOINT_SECONDS) && is_wanted {
            (save_at, saved_at) = (Some(began), seconds);
        }
        let population = training.population().iter().take(SHOWN_TRIALS).cloned().collect();
        shared.update(|progress| {
            (progress.population, progress.seconds, progress.simulated_seconds) =
                (population, seconds, training.simulated_seconds())
        });
    }
}
