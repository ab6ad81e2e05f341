//! The Lab: human models walk and climb, with their muscles, forces and plots against the recording. It also plays
//! any body's saved episodes.

mod approach;
mod changes;
mod clinic;
mod imitated;
mod opened;
mod player;
mod plots;
mod recording;
mod stage;
mod subject;

use std::path::Path;
use std::sync::Arc;

use bevy_egui::egui;
use glam::{Vec3, Vec3Swizzles};
use sinew_clinic::Therapist;
use sinew_env::{Brain, Trajectory};
use sinew_learn::{Background, Lesson, Origin};
use sinew_library::shelf::{self, Label};
use sinew_model::imu::Samples;
use sinew_model::motion::WHOLE;
use sinew_model::{Arena, Body, BodySource, Refusal, Result};

use super::exhibit::Exhibit;
use super::navigation::Go;
use super::scene::Scene;
use super::shared::Shared;
use super::theme;
use clinic::Clinic;
use imitated::Imitated;
use opened::Opened;
use recording::Recording;
use stage::Stage;
use subject::{Perturbation, Subject};

#[derive(Clone, Copy, PartialEq)]
enum Room {
    Walkers,
    Clinic,
    Opened,
}

pub struct Lab {
    room: Room,
    first: Subject,
    second: Option<Subject>,
    /// The latest lesson. It is the first's, unless its training has no champion yet.
    asked: Lesson,
    perturbation: Perturbation,
    stage: Stage,
    /// The one whose strength the slider sets.
    muscle: String,
    push_speed: f64,
    /// The one that the first imitates.
    recording: Option<Imitated>,
    training: Option<Background>,
    /// How many of its champions have been shown.
    champions_shown: usize,
    /// What has been said about it, so that it is said once.
    trouble: Option<Refusal>,
    /// A sensor's, while it is looked at.
    sensed: Option<Recording>,
    clinic: Option<Clinic>,
    /// Once one has been opened, with a stage of their own.
    episodes: Option<(Opened, Stage)>,
}

impl Lab {
    pub fn new(shared: &Shared) -> Self {
        let label = &shelf::labels(shared.library.folder())[0];
        let brain = label.open().expect("the built-in brains are tested");
        let first = Subject::of(label.name.clone(), brain, Perturbation::default(), shared.coach.instructions);
        Self {
            room: Room::Walkers,
            asked: first.lesson.clone(),
            stage: Stage::new(&first.exhibit),
            first,
            second: None,
            perturbation: Perturbation::default(),
            muscle: "soleus_r".into(),
            push_speed: 0.3,
            recording: None,
            training: None,
            champions_shown: 0,
            trouble: None,
            sensed: None,
            clinic: None,
            episodes: None,
        }
    }

    pub fn title(&self) -> String {
        let exhibit = match (self.room, &self.clinic, &self.episodes) {
            (Room::Clinic, Some(clinic), _) => return clinic.title(),
            (Room::Opened, _, Some((episodes, _))) => &episodes.exhibits[0],
            _ => &self.first.exhibit,
        };
        format!("Lab: {}, {}", exhibit.name, exhibit.verdict())
    }

    /// `brain` is the one that it was run from, if that is known.
    pub fn open_episode(&mut self, path: &Path, trajectory: Trajectory, brain: Option<Brain>) {
        let exhibit = Exhibit::new(Label::of_file(path).name, trajectory);
        let (stage, mut episodes) =
            (Stage::new(&exhibit), self.episodes.take().map(|(before, _)| before).unwrap_or_default());
        episodes.add(exhibit, brain);
        (self.episodes, self.room) = (Some((episodes, stage)), Room::Opened);
    }

    pub fn open_therapist(&mut self, path: &Path, shared: &Shared) -> Result<()> {
        (self.clinic, self.room) = (Some(Clinic::new(Therapist::open(path)?, shared.coach.instructions)), Room::Clinic);
        Ok(())
    }

    pub fn is_training(&self) -> bool {
        self.training.as_ref().is_some_and(|training| !training.is_stopped())
    }

    pub fn open_brain(&mut self, path: &Path, shared: &Shared) -> Result<()> {
        self.put_on_show(&Label::of_file(path), false, shared)
    }

    /// It learns whatever is on show.
    pub fn open_model(&mut self, source: BodySource, body: Body, shared: &mut Shared) -> Result<()> {
        let lesson = self.asked.with_model(source, Arc::new(body))?;
        self.room = Room::Walkers;
        shared.notices.say(format_args!(
            "{} is learning to {}.",
            lesson.scenario.body.name,
            lesson.scenario.task.kind()
        ));
        if let Some((path, between)) = self.recording.as_ref().map(|it| (it.path.clone(), it.between)) {
            return self.imitate(lesson, &path, between, shared);
        }
        self.train(lesson.clone(), &lesson.fastest_origin().0, shared);
        Ok(())
    }

    /// A motion, or a sensor's recording.
    pub fn open_table(&mut self, path: &Path, shared: &mut Shared) -> Result<()> {
        self.room = Room::Walkers;
        if Samples::are_in(path) {
            self.sensed = Some(Recording::new(path));
            return Ok(());
        }
        self.imitate(self.asked.clone(), path, WHOLE, shared)
    }

    fn imitate(&mut self, lesson: Lesson, path: &Path, between: [f64; 2], shared: &mut Shared) -> Result<()> {
        let usual = ["flat", "lab-ramp", "lab-stairs"].map(Arena::built_in);
        let own = shared.library.arenas.items.iter().filter(|(id, _)| id.is_own()).map(|(_, arena)| arena);
        let (lesson, changes) =
            lesson.imitating(path, between, &usual.iter().flatten().chain(own).collect::<Vec<_>>())?;
        shared.notices.say(format_args!(
            "Its footsteps fit {}. Learning to imitate it takes a few minutes.",
            lesson.scenario.arena.name
        ));
        let between = lesson.scenario.guidance().reference.map_or(between, |reference| reference.span());
        self.recording = Some(Imitated { path: path.into(), between, changes, shows_changes: true });
        self.train(lesson, &Origin::Nothing, shared);
        self.second = None;
        Ok(())
    }

    fn put_on_show(&mut self, label: &Label, is_second: bool, shared: &Shared) -> Result<()> {
        if !is_second {
            self.perturbation = Perturbation::default();
            self.stage.clock = 0.0;
            (self.recording, self.training) = (None, None);
        }
        let shown = Subject::of(label.name.clone(), label.open()?, self.perturbation, shared.coach.instructions);
        if is_second {
            self.second = Some(shown);
        } else {
            let task = &shown.lesson.scenario.task;
            self.stage.suit(&shown.exhibit);
            self.stage.player.is_paused = false;
            self.second.take_if(|second| second.lesson.scenario.task.kind() != task.kind());
            if !task.sensors().is_empty() {
                self.put_on_show(&Label::unconstrained(), true, shared)?;
            }
            self.asked = shown.lesson.clone();
            self.first = shown;
            self.room = Room::Walkers;
        }
        self.simulate_again(shared);
        Ok(())
    }

    /// Shows the same brain in a changed lesson.
    fn try_lesson(&mut self, lesson: Lesson, shared: &Shared) {
        (self.asked, self.first.lesson, self.training) = (lesson.clone(), lesson, None);
        self.simulate_again(shared);
    }

    /// Both are on the first's ground.
    fn simulate_again(&mut self, shared: &Shared) {
        self.first.simulate_again(self.perturbation, shared.coach.instructions);
        if let Some(second) = &mut self.second {
            second.lesson.scenario.arena.clone_from(&self.first.lesson.scenario.arena);
            second.simulate_again(self.perturbation, shared.coach.instructions);
        }
    }

    /// What was on show stays beside it, to be compared.
    fn train(&mut self, lesson: Lesson, origin: &Origin, shared: &mut Shared) {
        let keep = shelf::keeper(shared.library.folder(), lesson.scenario.task.kind());
        self.second = Some(self.first.copy("Before"));
        self.asked = lesson.clone();
        self.champions_shown = 0;
        self.training =
            Some(Background::start(lesson, origin.clone(), shared.coach.next_seed(), shared.coach.instructions, keep));
    }

    fn follow_sensor(&mut self, context: &egui::Context, shared: &mut Shared) {
        if let Some(sensor) = self.sensed.as_mut().and_then(|recording| recording.show(context)) {
            let lesson = self.asked.wearing(sensor);
            (self.perturbation, self.recording) = (Perturbation::default(), None);
            self.train(lesson.clone(), &lesson.fastest_origin().0, shared);
            let beside = self.put_on_show(&Label::unconstrained(), true, shared);
            shared.notices.report(beside);
        }
        self.sensed.take_if(|recording| !recording.is_open);
    }

    /// Puts the newest champion on show, between two plays.
    fn follow_training(&mut self, shared: &mut Shared) {
        let Some(progress) = self.training.as_ref().map(Background::progress) else { return };
        if progress.trouble != self.trouble {
            progress.trouble.iter().for_each(|trouble| shared.notices.warn(trouble));
            self.trouble = progress.trouble;
        }
        let is_due = self.champions_shown == 0 || self.stage.clock == 0.0 || self.stage.player.is_paused;
        if let Some(best) = progress.champions.get(self.champions_shown..).and_then(<[_]>::last).filter(|_| is_due) {
            let name = format!("After {:.0} s", best.seconds);
            self.first = Subject::of(name, best.brain.clone(), self.perturbation, shared.coach.instructions);
            if self.champions_shown == 0 {
                self.stage.suit(&self.first.exhibit);
            }
            self.champions_shown = progress.champions.len();
        }
    }

    fn left_panel(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Go> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.room, Room::Walkers, "Walkers");
            ui.selectable_value(&mut self.room, Room::Clinic, "Clinic")
                .on_hover_text("A patient, an exoskeleton and a synthetic therapist");
            if self.episodes.is_some() {
                ui.selectable_value(&mut self.room, Room::Opened, "Episode");
            }
        });
        match self.room {
            Room::Walkers => self.changes(ui, shared),
            Room::Opened => self.episodes.as_mut()?.0.panel(ui),
            Room::Clinic => {
                let built_in = || Clinic::new(Therapist::built_in(), shared.coach.instructions);
                self.clinic.get_or_insert_with(built_in).controls(ui, shared);
                None
            }
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Go> {
        self.follow_training(shared);
        let left = theme::side(egui::Panel::left("changes"), 256.0);
        let go =
            left.show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.left_panel(ui, shared)).inner).inner;
        match (self.room, &mut self.clinic, &mut self.episodes) {
            (Room::Clinic, Some(clinic), _) => clinic.show(ui, scene, shared),
            (Room::Opened, _, Some((Opened { exhibits, brain }, stage))) => {
                stage.show(ui, scene, &Vec::from_iter(&*exhibits), brain.as_ref(), shared);
            }
            _ => self.show_walkers(ui, scene, shared),
        }
        go
    }

    fn show_walkers(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) {
        self.follow_sensor(ui.ctx(), shared);
        let exhibits: Vec<_> = [&self.first].into_iter().chain(&self.second).map(|subject| &subject.exhibit).collect();
        let area = self.stage.show(ui, scene, &exhibits, Some(&self.first.brain), shared);
        if !self.first.lesson.scenario.guidance().has_field {
            return;
        }
        theme::hint(ui, area.rect, "Click the ground to move the target.", &mut shared.preferences.shows_hints);
        let clicked = area.interact_pointer_pos().filter(|_| area.clicked());
        if let Some(at) = clicked.and_then(|at| self.stage.view.ray(at).meets_plane(Vec3::ZERO, Vec3::Y)) {
            // With too little of the episode left to get there, it starts again.
            self.stage.clock = if self.stage.clock < 4.0 { self.stage.clock } else { 0.0 };
            self.perturbation.target = Some((self.stage.clock, at.xz().clamp_length_max(20.0)));
            self.simulate_again(shared);
        }
    }
}
