//! The vector environment as Sinew's own learners meet it: through a network's reflexes, from rough starts, with a
//! shaped reward, and with each world reset as soon as its episode ends.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::controller::network::{Reflexes, Senses};
use sinew_control::{Network, Rhythm};
use sinew_env::shaping::Shaping;
use sinew_env::task::TaskSettings;
use sinew_env::{Buffers, Conditions, Environment, Outcome, Shard, Starts, VectorEnv};
use sinew_model::random_stream;
use sinew_physics::{LANES, TICK};

use super::expert::Labelled;
use super::mdp::{Mdp, Shape, Transitions};
use super::settings::Settings;
use crate::curriculum::Curriculum;
use crate::practice::rough_conditions;

pub struct TrainingEnv {
    env: VectorEnv<Labelled, RoughStarts>,
    observations: Vec<f32>,
    /// The steps so far, and for each world the one at which its episode is cut short, if any.
    steps: usize,
    cuts: Vec<usize>,
    pub simulated_seconds: f64,
}

struct RoughStarts {
    hardship: f64,
    settings: TaskSettings,
    curriculum: Curriculum,
    seconds: f64,
    random: Pcg64Mcg,
}

impl Starts for RoughStarts {
    fn next(&mut self, environment: &Environment, _: usize) -> Conditions {
        let (Self { hardship, settings, curriculum, seconds, random }, task) = (self, environment.task());
        let hardship = *hardship * random.random::<f64>().sqrt();
        let (place, first_tick) =
            (curriculum.random_place(environment, random), task.draw_first_tick(settings, random));
        let mut conditions = rough_conditions(environment, *seconds, hardship, place, first_tick, random);
        task.vary_practice(&mut conditions, settings, random);
        Conditions { variant: task.draw_variant(random), ..conditions }
    }
}

impl TrainingEnv {
    /// The network's layers are not used: its actions come from [`step`](Mdp::step).
    pub fn new(
        environment: &Arc<Environment>,
        rhythm: &Rhythm,
        network: &Network,
        settings: &Settings,
        worlds: usize,
        seed: u64,
    ) -> Self {
        let (task, plant) = (environment.task(), &environment.plant);
        let span = if task.hints(environment.arena()).is_whole { f64::MAX } else { settings.trials.span };
        let seconds = (span * plant.scale.time).min(environment.scenario.seconds());
        let shard = |first: usize| {
            let (count, random) = (LANES.min(worlds - first), random_stream(seed, first as u64));
            let starts = RoughStarts {
                hardship: settings.trials.hardship,
                settings: settings.tasks.clone(),
                curriculum: Curriculum::new(environment),
                seconds,
                random,
            };
            let interface = Labelled::new(Reflexes::new(plant, &vec![rhythm; count], network));
            Shard::new(environment.clone(), Box::new(interface), starts, count, seconds)
        };
        let is_blind = network.senses == Senses::Environment && !network.sees_field;
        let shaping = Shaping {
            settings: settings.trials.clone(),
            tasks: settings.tasks.clone(),
            terms: task.shaped_terms(&settings.tasks, is_blind),
        };
        let mut env = VectorEnv::new((0..worlds).step_by(LANES).map(shard).collect(), Some(shaping));
        let mut observations = vec![0.0; worlds * env.shape().observations];
        env.observe(&mut observations);
        Self { env, observations, steps: 0, cuts: Vec::new(), simulated_seconds: 0.0 }
    }

    pub fn shape(&self) -> Shape {
        self.env.shape()
    }

    /// The names of the terms whose sum is the reward, if it is told apart.
    pub fn term_names(&self) -> Vec<String> {
        self.env.shaping().iter().flat_map(|shaping| &shaping.terms).map(|term| term.name.clone()).collect()
    }

    /// For a policy that seldom falls. Its worlds would keep in step, so that each batch held one moment of the task,
    /// and it would forget the rest. So each world's first episode is cut short at random.
    pub fn stagger(&mut self) {
        let hold = self.env.hold() as usize;
        for RoughStarts { seconds, random, .. } in self.env.shards.iter_mut().map(|shard| &mut shard.starts) {
            let steps = (*seconds / TICK) as usize / hold;
            self.cuts.extend((0..LANES).map(|_| random.random_range(0..=steps)));
        }
    }

    pub fn watched_by(mut self, gait: &Rhythm) -> Self {
        for Shard { episodes, interface, .. } in &mut self.env.shards {
            interface.engage(&episodes.environment().plant, gait, episodes.count());
        }
        self
    }

    /// What the watching gait would have had them do in the last step. It may lie beyond -1 and 1.
    pub fn labels(&self) -> Vec<f32> {
        self.env
            .worlds()
            .flat_map(|(shard, world)| shard.interface.labels().iter().map(move |lanes| lanes[world]))
            .collect()
    }

    pub fn note_test(&mut self, outcomes: &[Outcome]) {
        self.env.shards.iter_mut().for_each(|shard| shard.starts.curriculum.note_test(outcomes));
    }
}

impl Mdp for TrainingEnv {
    fn observations(&self) -> Vec<f32> {
        self.observations.clone()
    }

    fn step(&mut self, actions: &[f32]) -> Transitions {
        let Shape { worlds, terms, .. } = self.env.shape();
        let (mut rewards, mut terms) = (vec![0.0; worlds], vec![0.0; worlds * terms]);
        let (mut terminated, mut truncated) = (vec![false; worlds], vec![false; worlds]);
        let out = Buffers {
            observations: &mut self.observations,
            rewards: &mut rewards,
            terms: &mut terms,
            terminated: &mut terminated,
            truncated: &mut truncated,
        };
        self.env.step(actions, out);
        self.steps += 1;
        self.simulated_seconds += worlds as f64 * f64::from(self.env.hold()) * TICK;
        for ((truncated, &terminated), &cut) in truncated.iter_mut().zip(&terminated).zip(&self.cuts) {
            *truncated |= cut == self.steps && !terminated;
        }

        let step = Transitions { rewards, terms, terminated, truncated, reached: self.observations.clone() };
        self.env.reset(&Vec::from_iter((0..worlds).map(|world| step.is_last(world))), &mut self.observations);
        step
    }
}
