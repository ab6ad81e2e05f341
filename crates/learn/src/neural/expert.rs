//! A gait that watches a network at work, and says what it would have done.

use sinew_control::controller::network::{Drive, Reflexes};
use sinew_control::controller::rhythm::{self, PatternGenerator};
use sinew_control::{Control, Interface, Plant, Rhythm, Situation, Snapshot};
use sinew_model::{Result, file};
use sinew_physics::Lanes;

pub struct Labelled {
    reflexes: Reflexes,
    expert: Option<PatternGenerator>,
    /// The mean of the actions that would have done as the expert did, since the last command.
    labels: Vec<Lanes>,
}

impl Labelled {
    /// With no expert yet.
    pub fn new(reflexes: Reflexes) -> Self {
        Self { labels: vec![Lanes::ZERO; reflexes.action_count()], reflexes, expert: None }
    }

    pub fn engage(&mut self, plant: &Plant, gait: &Rhythm, worlds: usize) {
        self.expert = Some(rhythm::start(plant, &vec![gait; worlds]));
    }

    pub fn labels(&self) -> &[Lanes] {
        &self.labels
    }
}

impl Control for Labelled {
    fn period(&self) -> u32 {
        self.reflexes.period()
    }

    fn restart(&mut self, world: usize) {
        self.reflexes.restart(world);
        self.expert.iter_mut().for_each(|expert| expert.restart(world));
    }

    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]) {
        if let Some(expert) = &mut self.expert {
            expert.act(situation, excitations);
            let wanted: Vec<_> = match self.reflexes.drive() {
                Drive::Postures(reaches) => {
                    expert.reflexes.iter().zip(reaches).map(|(reflex, &reach)| reflex.target / reach).collect()
                }
                _ => excitations.iter().map(|excitation| excitation.clamp(0.0, 1.0) * 2.0 - 1.0).collect(),
            };
            let turns = (self.reflexes.hold() / self.reflexes.period()) as f32;
            self.labels.iter_mut().zip(wanted).for_each(|(sum, action)| *sum += action.clamp(-100.0, 100.0) / turns);
        }
        self.reflexes.act(situation, excitations);
    }
}

impl Interface for Labelled {
    fn hold(&self) -> u32 {
        self.reflexes.hold()
    }

    fn action_count(&self) -> usize {
        self.reflexes.action_count()
    }

    fn observe(&self, situation: &Situation, seen: &mut Vec<Lanes>) {
        self.reflexes.observe(situation, seen);
    }

    fn command(&mut self, situation: &Situation, actions: &[Lanes]) {
        self.labels.fill(Lanes::ZERO);
        self.reflexes.command(situation, actions);
    }
}

impl Snapshot for Labelled {
    fn save(&self) -> Vec<u8> {
        file::to_postcard(&(self.reflexes.save(), &self.expert))
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let reflexes: &[u8];
        (reflexes, self.expert) = file::from_postcard(bytes)?;
        self.reflexes.restore(reflexes)
    }
}
