//! A body's task as a [`Batch`].

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use sinew_control::network::{Drive, Senses};
use sinew_control::{
    Conditions, Controller, Entry, Goal, Nerves, Network, Rhythm, Setting, Task, Trials, random_stream,
};
use sinew_model::reference::STANDING_ROWS;
use sinew_physics::{LANES, Lanes, TICK};

use super::batch::{Batch, Ending, Shape, Step};
use super::reward::{Term, reward};
use super::settings::{Settings, TrialSettings};
use crate::attempt::rough_conditions;
use crate::practice::Practice;

pub struct Bodies {
    rules: Rules,
    sets: Vec<Set>,
    shape: Shape,
    pub simulated_seconds: f64,
}

/// What all the sets share.
struct Rules {
    setting: Arc<Setting>,
    settings: TrialSettings,
    practice: Practice,
    drive: Drive,
    terms: Vec<Term>,
    /// The rhythm's turns in a step, and the ticks in a turn.
    turns: [u32; 2],
}

/// As many worlds as step together.
struct Set {
    trials: Trials,
    random: Pcg64Mcg,
    observations: Vec<f32>,
    /// The steps so far, and for each world the one at which its trial is cut short, if any.
    steps: usize,
    cuts: Vec<usize>,
    /// A gait that watches, and the actions that would have done as it did over the last step.
    tutor: Option<(Nerves, Vec<f32>)>,
}

/// From a list of lanes to a row for each world.
fn to_rows(lanes: &[Lanes], worlds: usize) -> Vec<f32> {
    (0..worlds).flat_map(|world| lanes.iter().map(move |value| value[world])).collect()
}

impl Rules {
    fn seconds(&self) -> f64 {
        let span =
            if matches!(self.setting.task, Task::Imitate | Task::Target) { f64::MAX } else { self.settings.span };
        (span * self.setting.scale.time).min(self.setting.seconds())
    }

    fn conditions(&self, random: &mut Pcg64Mcg) -> Conditions {
        let (hardship, place) =
            (self.settings.hardship * random.random::<f64>().sqrt(), self.practice.random_place(&self.setting, random));
        // Not in the last of the standing, which every trial that gets there practises anyway.
        let rows = self.setting.terms.reference.as_ref().filter(|_| random.random_bool(self.settings.starts_anywhere));
        let first_row = rows.map_or(0, |it| random.random_range(0..it.rows.len() - STANDING_ROWS / 2));
        let conditions = rough_conditions(&self.setting, self.seconds(), hardship, place, first_row, random);
        // A target that moves teaches turning, and setting off again.
        let is_moved = self.setting.task == Task::Target && random.random_bool(self.settings.turns);
        let moved = |random: &mut Pcg64Mcg| {
            let (share, way) =
                (random.random::<f32>().powi(2), Goal::Anywhere.field(random).target * random.random_range(0.3..1.0));
            (f64::from(share) * 7.0, conditions.field.target * share + way)
        };
        let moves = is_moved.then(|| moved(random)).into_iter().collect();
        let mut field = conditions.field;
        if self.setting.task == Task::Target && !is_moved {
            field.target *= match [self.settings.further, self.settings.nearer].map(|share| random.random_bool(share)) {
                [true, _] => 2.0,
                [_, true] => 0.3 * random.random::<f32>().powi(2),
                _ => 1.0,
            };
        }
        Conditions { field, skipped_bearings: random.random_range(0..4), moves, ..conditions }
    }
}

impl Bodies {
    /// The network's layers are not used: its actions come from [`step`](Batch::step).
    pub fn new(
        setting: &Arc<Setting>,
        rhythm: &Rhythm,
        network: &Network,
        settings: &Settings,
        worlds: usize,
        seed: u64,
    ) -> Self {
        let (drive, turns, practice) = (network.drive.clone(), [network.hold, rhythm.period], Practice::new(setting));
        let terms = Term::all(setting, &settings.rewards, network.senses == Senses::Environment && !network.sees_field);
        let rules =
            Rules { setting: setting.clone(), settings: settings.trials.clone(), practice, drive, terms, turns };
        let controller = &Controller::Network(rhythm.clone(), Network { layers: Vec::new(), ..network.clone() });
        let set = |first: usize| {
            let (mut random, count) = (random_stream(seed, first as u64), LANES.min(worlds - first));
            let starts: Vec<_> = (0..count).map(|_| rules.conditions(&mut random)).collect();
            let entries: Vec<_> = starts.iter().map(|conditions| Entry { controller, conditions }).collect();
            let trials = Trials::new(setting.clone(), &entries, rules.seconds());
            Set {
                observations: to_rows(&trials.observations(), count),
                trials,
                random,
                steps: 0,
                cuts: Vec::new(),
                tutor: None,
            }
        };
        let shape = Shape { worlds, observations: network.means.len(), actions: network.actions(setting.body()) };
        Self { sets: (0..worlds).step_by(LANES).map(set).collect(), rules, shape, simulated_seconds: 0.0 }
    }

    /// For a policy that seldom falls. Its worlds would keep in step, so that each batch held one moment of the task,
    /// and it would forget the rest. So each world's first trial is cut short at random.
    pub fn stagger(&mut self) {
        let steps = (self.rules.seconds() / TICK) as usize / (self.rules.turns[0] * self.rules.turns[1]) as usize;
        self.sets
            .iter_mut()
            .for_each(|set| set.cuts = (0..LANES).map(|_| set.random.random_range(0..=steps)).collect());
    }

    pub fn watched_by(mut self, gait: &Rhythm) -> Self {
        let nerves = || Nerves::new(&self.rules.setting, std::iter::repeat(gait));
        self.sets.iter_mut().for_each(|set| set.tutor = Some((nerves(), Vec::new())));
        self
    }

    /// What the watching gait would have had them do in the last step. It may lie beyond -1 and 1.
    pub fn advice(&self) -> Vec<f32> {
        self.sets.iter().flat_map(|set| &set.tutor).flat_map(|(_, advice)| advice).copied().collect()
    }

    pub fn practice(&mut self) -> &mut Practice {
        &mut self.rules.practice
    }
}

impl Batch for Bodies {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn terms(&self) -> Vec<String> {
        self.rules.terms.iter().map(|term| term.name.clone()).collect()
    }

    fn observations(&self) -> Vec<f32> {
        self.sets.iter().map(|set| &set.observations[..]).collect::<Vec<_>>().concat()
    }

    fn step(&mut self, actions: &[f32]) -> Step {
        let (rules, count) = (&self.rules, self.shape.actions);
        let sets = self.sets.par_iter_mut().zip(actions.par_chunks(LANES * count));
        let steps: Vec<_> = sets.map(|(set, actions)| set.step(rules, actions, count)).collect();
        self.simulated_seconds += self.shape.worlds as f64 * f64::from(rules.turns[0] * rules.turns[1]) * TICK;
        steps.into_iter().fold(Step::default(), |mut all, step| {
            all.rewards.extend(step.rewards);
            all.terms.extend(step.terms);
            all.endings.extend(step.endings);
            all.reached.extend(step.reached);
            all
        })
    }
}

impl Set {
    fn step(&mut self, rules: &Rules, actions: &[f32], count: usize) -> Step {
        let (worlds, mut lanes) = (actions.len() / count, vec![Lanes::ZERO; count]);
        actions.iter().enumerate().for_each(|(index, &action)| lanes[index % count][index / count] = action);
        let before: Vec<_> = (0..worlds).map(|world| *self.trials.tally(world)).collect();
        let sums: Vec<_> =
            (0..worlds).flat_map(|world| self.trials.journey(world)).map(|it| it.earned.clone()).collect();
        self.steps += 1;
        self.trials.command(&lanes);
        let mut advice = vec![Lanes::ZERO; count];
        for _ in 0..rules.turns[0] {
            self.consult(rules, &mut advice);
            (0..rules.turns[1]).for_each(|_| self.trials.tick());
        }
        self.tutor.iter_mut().for_each(|(_, last)| *last = to_rows(&advice, worlds));

        let (styles, seconds) = (self.trials.take_styles(), f64::from(rules.turns[0] * rules.turns[1]) * TICK);
        let mut terms = Vec::new();
        for (world, (sums, journey)) in sums.iter().zip((0..worlds).flat_map(|it| self.trials.journey(it))).enumerate()
        {
            let (sums, has_fallen) =
                ([&sums[..], &journey.earned], self.trials.outcomes()[world].is_some_and(|it| it.fell));
            terms.extend(
                rules
                    .terms
                    .iter()
                    .map(|it| it.reward(&rules.setting, &rules.settings, sums, styles[world], has_fallen, seconds)),
            );
        }
        let earned = |world: usize| match rules.terms.len() {
            0 => reward(&rules.setting, &rules.settings, &self.trials, world, &before[world], styles[world], seconds),
            count => terms[world * count..][..count].iter().sum(),
        };
        let endings = self.trials.outcomes().iter().enumerate().map(|(world, outcome)| match outcome {
            _ if f64::from(self.trials.tally(world).miss.place) > rules.settings.leash.powi(2) => Ending::Fall,
            None if self.cuts.get(world) == Some(&self.steps) => Ending::TimeLimit,
            None => Ending::None,
            Some(outcome) if outcome.fell => Ending::Fall,
            Some(_) => Ending::TimeLimit,
        });
        let reached = to_rows(&self.trials.observations(), worlds);
        let step = Step { rewards: (0..worlds).map(earned).collect(), terms, endings: endings.collect(), reached };

        let ended = (0..worlds).filter(|&world| step.endings[world] != Ending::None);
        let restarts: Vec<_> = ended.map(|world| (world, rules.conditions(&mut self.random))).collect();
        if restarts.is_empty() {
            self.observations.clone_from(&step.reached);
        } else {
            self.tutor.iter_mut().for_each(|(nerves, _)| restarts.iter().for_each(|(world, _)| nerves.restart(*world)));
            self.trials.restart(restarts);
            self.observations = to_rows(&self.trials.observations(), worlds);
        }
        step
    }

    /// Adds this turn's share of the tutor's advice.
    fn consult(&mut self, rules: &Rules, advice: &mut [Lanes]) {
        let Some((nerves, _)) = &mut self.tutor else { return };
        let mut excitations = vec![Lanes::ZERO; rules.setting.body().muscles.len()];
        nerves.act(&rules.setting, self.trials.worlds().readings(), self.trials.course(), &mut excitations);
        let actions: Vec<_> = match &rules.drive {
            Drive::Postures(reaches) => nerves.targets().zip(reaches).map(|(target, &reach)| target / reach).collect(),
            _ => excitations.iter().map(|it| it.clamp(0.0, 1.0) * 2.0 - 1.0).collect(),
        };
        advice
            .iter_mut()
            .zip(actions)
            .for_each(|(sum, action)| *sum += action.clamp(-100.0, 100.0) / rules.turns[0] as f32);
    }
}
