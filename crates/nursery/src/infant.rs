//! The paper's learner: a memory of spikes and tensions, a model for each rising pair of levels, and practice.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_model::random_stream;
use sinew_model::signal::mean;

use crate::hmm::Hmm;
use crate::{Levels, Muscle};

/// The chance of a spike in each stage of babbling, and the steps in a stage.
pub const BABBLING: [f64; 3] = [0.2, 0.8, 0.9];
pub const STAGE_STEPS: usize = 50;
/// A test asks for each of these tensions.
const ASKED: [f64; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/// How many of a task's latest stretches it learns from.
const RECALL: usize = 12;
/// A stay at one level of more than this many steps is no longer part of a rise.
const LONGEST_WAIT: usize = 8;

/// From rest: the spikes, and the tension that was felt before the first and after each.
#[derive(Clone)]
struct Episode {
    spikes: Vec<bool>,
    felt: Vec<f64>,
}

#[derive(Clone)]
struct Skill {
    model: Hmm,
    /// The levels that it passes through in a typical stretch.
    way: Vec<usize>,
    stretches: usize,
}

#[derive(Clone)]
pub struct Infant {
    /// The babbling, and then each try.
    memory: Vec<Episode>,
    /// The deviation of what is felt from the real tension.
    noise: f64,
    random: Pcg64Mcg,
    /// The most passes of Baum-Welch. With many, the two states drift from spike and none to high and low.
    pub passes: usize,
    pub levels: Levels,
    skills: BTreeMap<[usize; 2], Skill>,
}

/// One reach for a tension.
#[derive(Debug, Clone, Default)]
pub struct Try {
    pub spikes: Vec<bool>,
    /// For each spike, the tension that it meant to feel, and the real one.
    pub wanted: Vec<f64>,
    pub tensions: Vec<f64>,
    /// The pair of levels that memory had no model for. It then does nothing, and does not guess.
    pub unknown: Option<[usize; 2]>,
}

impl Try {
    pub fn reached(&self) -> f64 {
        self.tensions.last().copied().unwrap_or(0.0)
    }
}

impl Infant {
    pub fn new(levels: usize, noise: f64, seed: u64) -> Self {
        let memory = vec![Episode { spikes: Vec::new(), felt: vec![0.0] }];
        Self {
            memory,
            noise,
            random: random_stream(seed, 0),
            passes: 1,
            levels: Levels(vec![0.0; levels]),
            skills: BTreeMap::new(),
        }
    }

    pub fn babbled(&self) -> &[bool] {
        &self.memory[0].spikes
    }

    pub fn tries(&self) -> usize {
        self.memory.len() - 1
    }

    /// For each task that it has a model of, the stretches of memory that show it.
    pub fn tasks(&self) -> impl Iterator<Item = ([usize; 2], usize)> + '_ {
        self.skills.iter().map(|(&task, skill)| (task, skill.stretches))
    }

    fn feel(&mut self, tension: f64) -> f64 {
        tension + self.noise * self.random.sample::<f64, _>(rand_distr::StandardNormal)
    }

    /// Goes on babbling for so many steps. The last stage has no end.
    pub fn babble(&mut self, muscle: &dyn Muscle, steps: usize) {
        let before = self.babbled().len();
        for step in before..before + steps {
            let spike = self.random.random_bool(BABBLING[(step / STAGE_STEPS).min(BABBLING.len() - 1)]);
            self.memory[0].spikes.push(spike);
        }
        for tension in muscle.tensions(self.babbled()).split_off(before) {
            let felt = self.feel(tension);
            self.memory[0].felt.push(felt);
        }
        self.perceive(self.levels.0.len());
    }

    /// Sorts all that it remembers into this many levels, and learns every task afresh.
    pub fn perceive(&mut self, count: usize) {
        self.levels = Levels::of(&self.memory.iter().flat_map(|it| it.felt.clone()).collect::<Vec<_>>(), count);
        let felt: Vec<Vec<_>> =
            self.memory.iter().map(|it| it.felt.iter().map(|&it| self.levels.nearest(it)).collect()).collect();
        let pairs = (0..count).flat_map(|to| (0..to).map(move |from| [from, to]));
        let skill = |task: [usize; 2]| {
            let each = self.memory.iter().zip(&felt).flat_map(|(episode, felt)| {
                rises(felt, task).into_iter().map(|[start, end]| (&episode.spikes[start..end], &felt[start + 1..=end]))
            });
            Some((task, Skill::new(count, self.passes, &each.collect::<Vec<_>>())?))
        };
        self.skills = pairs.filter_map(skill).collect();
    }

    /// From rest.
    pub fn reach(&self, muscle: &dyn Muscle, tension: f64) -> Try {
        let task = [0.0, tension].map(|it| self.levels.nearest(it));
        let Some(Skill { model, way, .. }) = self.skills.get(&task) else {
            return Try { unknown: (task[0] < task[1]).then_some(task), ..Try::default() };
        };
        let (spikes, wanted) = (model.viterbi(way), way.iter().map(|&level| self.levels.0[level]).collect());
        Try { tensions: muscle.tensions(&spikes), spikes, wanted, unknown: None }
    }

    /// Adds spikes from rest to memory, with what they felt like.
    pub fn remember(&mut self, muscle: &dyn Muscle, spikes: Vec<bool>) {
        let felt = [0.0].into_iter().chain(muscle.tensions(&spikes).into_iter().map(|it| self.feel(it))).collect();
        self.memory.push(Episode { spikes, felt });
        self.perceive(self.levels.0.len());
    }

    /// Reaches for a random tension, and babbles on from there. Without that, a try that fell short would teach nothing.
    pub fn practise(&mut self, muscle: &dyn Muscle) {
        let tension = self.random.random();
        let mut spikes = self.reach(muscle, tension).spikes;
        spikes.extend((0..LONGEST_WAIT).map(|_| self.random.random_bool(BABBLING[BABBLING.len() - 1])));
        self.remember(muscle, spikes);
    }

    /// The mean squared error of reaching from rest for each of a range of tensions; the same for as many random
    /// spikes; and the share of the tensions that it had no model for. It learns nothing from this.
    pub fn test(&self, muscle: &dyn Muscle) -> [f64; 3] {
        let mut random = self.random.clone();
        let each = ASKED.map(|asked| {
            let done = self.reach(muscle, asked);
            let spikes: Vec<bool> = done.spikes.iter().map(|_| random.random()).collect();
            let random = muscle.tensions(&spikes).last().copied().unwrap_or(0.0);
            [(done.reached() - asked).powi(2), (random - asked).powi(2), done.unknown.is_some().into()]
        });
        [0, 1, 2].map(|figure| mean(each.map(|it| it[figure])))
    }
}

/// Each stretch from the middle of a stay at one level, or from rest, to the middle of the next stay at a higher one.
/// The moments of leaving and arriving would only be the levels' edges.
fn rises(felt: &[usize], [from, to]: [usize; 2]) -> Vec<[usize; 2]> {
    let (mut stretches, mut start, mut time) = (Vec::new(), None, 0);
    for stay in felt.chunk_by(|a, b| a == b) {
        let half = (stay.len().min(LONGEST_WAIT) - 1) / 2;
        if stay[0] <= from {
            start = (stay[0] == from)
                .then(|| if time == 0 && stay.len() <= LONGEST_WAIT { 0 } else { time + stay.len() - 1 - half });
        } else if stay[0] >= to {
            stretches.extend(start.take().filter(|_| stay[0] == to).map(|start| [start, time + half]));
        }
        time += stay.len();
    }
    stretches
}

impl Skill {
    fn new(levels: usize, passes: usize, all: &[(&[bool], &[usize])]) -> Option<Self> {
        let mut stretches = all[all.len().saturating_sub(RECALL)..].to_vec();
        stretches.sort_by_key(|(spikes, _)| spikes.len());
        let way = stretches.get(stretches.len().saturating_sub(1) / 2)?.1.to_vec();
        let (mut model, sequences) =
            (Hmm::counted(levels, stretches.iter().copied()), || stretches.iter().map(|it| it.1));
        let likelihood = |model: &Hmm| sequences().map(|felt| model.log_likelihood(felt)).sum::<f64>();
        for _ in 0..passes {
            let next = model.improved(sequences());
            if likelihood(&next) < likelihood(&std::mem::replace(&mut model, next.clone())) + 0.01 {
                break;
            }
        }
        Some(Self { model, way, stretches: all.len() })
    }
}

#[cfg(test)]
mod tests {
    use sinew_model::BodySource;
    use sinew_physics::InstructionSet;

    use super::*;
    use crate::{Cradle, Twitch};

    #[test]
    fn a_task_that_memory_never_saw_has_no_model_and_is_not_guessed() {
        let (muscle, infant) = (Twitch::new(Twitch::WIDTH), Infant::new(4, 0.0, 0));
        let done = infant.reach(&muscle, 0.9);
        assert!(done.spikes.is_empty() && done.unknown == Some([0, 3]));
    }

    #[test]
    fn reaching_improves_with_levels_and_practice_and_beats_random_spikes() {
        let cradle = Cradle::new(&BodySource::open("hound".as_ref()).unwrap().1, 0, InstructionSet::fastest()).unwrap();
        for muscle in [&Twitch::new(Twitch::WIDTH) as &dyn Muscle, &cradle] {
            let errors = |levels, tries| {
                let each = Vec::from_iter((0..8).map(|seed| {
                    let mut infant = Infant::new(levels, 0.0, seed);
                    infant.babble(muscle, 3 * STAGE_STEPS);
                    (0..tries).for_each(|_| infant.practise(muscle));
                    infant.test(muscle)
                }));
                [0, 1].map(|figure| mean(each.iter().map(|it| it[figure])))
            };
            let ([two, _], [four, _], [eight, random], [unpractised, _]) =
                (errors(2, 40), errors(4, 40), errors(8, 40), errors(8, 0));
            assert!(
                two > four && four > eight && eight < unpractised && eight < random / 2.0,
                "{two} {four} {eight} {unpractised} {random}"
            );
        }
    }
}
