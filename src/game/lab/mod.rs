//! The Lab: human models walk and climb, with their muscles, forces and plots against the recording.

mod changes;
mod clinic;
mod exhibit;
mod imitated;
mod journey;
mod player;
mod plots;
mod recording;
mod shelf;

use std::path::Path;
use std::sync::Arc;

use bevy_egui::egui;
use glam::{Vec3, Vec3Swizzles};
use sinew_clinic::Therapist;
use sinew_control::{Brain, Task};
use sinew_learn::{Background, Lesson, Origin, Training};
use sinew_model::imu::Samples;
use sinew_model::motion::WHOLE;
use sinew_model::{Arena, Body, BodySource, Reference, Refusal, Result};

use super::library::make_folder_for;
use super::scene::Scene;
use super::shell::{Go, Shared};
use super::theme;
use super::view::View;
use clinic::Clinic;
use exhibit::{Exhibit, Meddling};
use imitated::Imitated;
use player::Player;
use plots::{COLOURS, Plots};
use recording::Recording;
use shelf::Label;

/// How far to the left of the first the second walker and the ghost are, in metres.
const BESIDE: f32 = 0.9;
/// The last pose stays on show for this long before the trial plays again, in seconds.
const AFTERGLOW: f64 = 0.8;

pub struct Lab {
    first: Exhibit,
    second: Option<Exhibit>,
    /// The latest lesson. It is the first's, unless its training has no champion yet.
    asked: Lesson,
    meddling: Meddling,
    /// The seconds into the trial that are on show.
    clock: f64,
    player: Player,
    view: View,
    plots: Plots,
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
    is_in_clinic: bool,
}

impl Lab {
    pub fn new(shared: &Shared) -> Self {
        let label = &shelf::labels(shared.library.folder())[0];
        let brain = label.open().expect("the built-in brains are tested");
        let first = exhibit(&label.name, brain, Meddling::default(), shared);
        Self {
            asked: first.lesson.clone(),
            first,
            second: None,
            meddling: Meddling::default(),
            clock: 0.0,
            player: Player::default(),
            view: view_for(Task::Walk),
            plots: Plots::default(),
            muscle: "soleus_r".into(),
            push_speed: 0.3,
            recording: None,
            training: None,
            champions_shown: 0,
            trouble: None,
            sensed: None,
            clinic: None,
            is_in_clinic: false,
        }
    }

    pub fn title(&self) -> String {
        let clinic = self.clinic.as_ref().filter(|_| self.is_in_clinic);
        clinic.map_or_else(|| format!("Lab: {}, {}", self.first.name, self.first.verdict()), Clinic::title)
    }

    pub fn open_therapist(&mut self, path: &Path, shared: &Shared) -> Result<()> {
        (self.clinic, self.is_in_clinic) = (Some(Clinic::new(Therapist::open(path)?, shared.coach.instructions)), true);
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
        self.is_in_clinic = false;
        shared.notices.say(format_args!("{} is learning to {}.", lesson.body.name, lesson.task));
        if let Some((path, between)) = self.recording.as_ref().map(|it| (it.path.clone(), it.between)) {
            return self.imitate(lesson, &path, between, shared);
        }
        self.train(lesson.clone(), &lesson.fastest_origin().0, shared);
        Ok(())
    }

    /// A motion, or a sensor's recording.
    pub fn open_table(&mut self, path: &Path, shared: &mut Shared) -> Result<()> {
        self.is_in_clinic = false;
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
        shared
            .notices
            .say(format_args!("Its footsteps fit {}. Learning to imitate it takes a few minutes.", lesson.arena.name));
        let between = lesson.terms.reference.as_ref().map_or(between, Reference::span);
        self.recording = Some(Imitated { path: path.into(), between, changes, shows_changes: true });
        self.train(lesson, &Origin::Nothing, shared);
        self.second = None;
        Ok(())
    }

    fn put_on_show(&mut self, label: &Label, is_second: bool, shared: &Shared) -> Result<()> {
        if !is_second {
            (self.meddling, self.clock, self.recording, self.training) = (Meddling::default(), 0.0, None, None);
        }
        let shown = exhibit(&label.name, label.open()?, self.meddling, shared);
        if is_second {
            self.second = Some(shown);
        } else {
            self.plots.suit(&shown);
            (self.view, self.player.is_paused) = (view_for(shown.lesson.task), false);
            self.second.take_if(|second| second.lesson.task != shown.lesson.task);
            if !shown.lesson.terms.sensors.is_empty() {
                self.put_on_show(&Label::unconstrained(), true, shared)?;
            }
            (self.asked, self.first, self.is_in_clinic) = (shown.lesson.clone(), shown, false);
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
        self.second.iter_mut().for_each(|second| second.lesson.arena.clone_from(&self.first.lesson.arena));
        for it in [&mut self.first].into_iter().chain(&mut self.second) {
            *it = Exhibit::new(
                it.name.clone(),
                it.brain.clone(),
                it.lesson.clone(),
                self.meddling,
                shared.coach.instructions,
            );
        }
    }

    /// What was on show stays beside it, to be compared.
    fn train(&mut self, lesson: Lesson, origin: &Origin, shared: &mut Shared) {
        let (path, simd) = (shelf::new_path(shared.library.folder(), lesson.task), shared.coach.instructions);
        let keep = move |training: &Training| make_folder_for(&path).and_then(|()| training.brain().save(&path));
        let Exhibit { brain, lesson: before, .. } = &self.first;
        self.second = Some(Exhibit::new("Before".into(), brain.clone(), before.clone(), self.meddling, simd));
        (self.asked, self.champions_shown) = (lesson.clone(), 0);
        self.training = Some(Background::start(lesson, origin.clone(), shared.coach.next_seed(), simd, keep));
    }

    fn follow_sensor(&mut self, context: &egui::Context, shared: &mut Shared) {
        if let Some(sensor) = self.sensed.as_mut().and_then(|recording| recording.show(context)) {
            let lesson = self.asked.wearing(sensor);
            (self.meddling, self.recording) = (Meddling::default(), None);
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
        let is_due = self.champions_shown == 0 || self.clock == 0.0 || self.player.is_paused;
        if let Some(best) = progress.champions.get(self.champions_shown..).and_then(<[_]>::last).filter(|_| is_due) {
            let brain = (best.brain.clone(), best.champion.setting.body().clone());
            self.first = exhibit(&format!("After {:.0} s", best.seconds), brain, self.meddling, shared);
            if self.champions_shown == 0 {
                self.plots.suit(&self.first);
                self.view = view_for(self.first.lesson.task);
            }
            self.champions_shown = progress.champions.len();
        }
    }

    fn left_panel(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Go> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_in_clinic, false, "Walkers");
            ui.selectable_value(&mut self.is_in_clinic, true, "Clinic")
                .on_hover_text("A patient, an exoskeleton and a synthetic therapist");
        });
        if !self.is_in_clinic {
            return self.changes(ui, shared);
        }
        self.clinic
            .get_or_insert_with(|| Clinic::new(Therapist::built_in(), shared.coach.instructions))
            .controls(ui, shared);
        None
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Go> {
        self.follow_training(shared);
        let left = theme::side(egui::Panel::left("changes"), 256.0);
        let go =
            left.show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.left_panel(ui, shared)).inner).inner;
        if let Some(clinic) = self.clinic.as_mut().filter(|_| self.is_in_clinic) {
            clinic.show(ui, scene, shared);
            return go;
        }
        self.follow_sensor(ui.ctx(), shared);
        let exhibits: Vec<_> = [&self.first].into_iter().chain(&self.second).collect();
        let right = theme::side(egui::Panel::right("plots"), 380.0);
        let scrubbed = right.show(ui, |ui| self.plots.show(ui, &exhibits, self.clock, shared)).inner;

        let seconds = exhibits.iter().map(|it| it.seconds()).fold(0.0, f64::max);
        egui::Panel::bottom("player").frame(theme::panel()).show(ui, |ui| {
            self.player.show(ui, &mut self.clock, seconds, |ui| player::exports(ui, &self.first, shared));
        });
        let played = self.player.advance(self.clock, shared.seconds, seconds + AFTERGLOW);
        self.clock = scrubbed.map_or(played, |it| it.clamp(0.0, seconds));

        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click_and_drag());
        self.view.steer(ui, &area, 2.0, true);
        scene.terrain.clone_from(&self.first.lesson.arena.terrain);
        self.first.draw_ghost(scene, self.clock, Vec3::NEG_Z * BESIDE * exhibits.len() as f32);
        for (place, exhibit) in exhibits.iter().enumerate() {
            let pelvis = exhibit.draw(scene, self.clock, Vec3::NEG_Z * BESIDE * place as f32);
            exhibit.draw_target(scene, self.clock, pelvis, Vec3::NEG_Z * BESIDE * place as f32, place == 0);
            if place == 0 {
                let height = exhibit.lesson.arena.ground_under(pelvis.as_dvec3()) as f32 + 0.9;
                self.view.follow(
                    Vec3::new(pelvis.x, pelvis.y.min(height + 0.1).max(height - 0.3), pelvis.z - 0.3),
                    shared.seconds,
                );
            }
            let at = area.rect.center_top() + egui::vec2(0.0, 24.0 + 30.0 * place as f32);
            theme::tag(ui.painter(), at, format!("{}: {}", exhibit.name, exhibit.verdict()), COLOURS[place]);
        }
        (scene.view, scene.size) = (self.view, self.first.figure.size);
        if self.first.lesson.task == Task::Target {
            theme::hint(ui, area.rect, "Click the ground to move the target.", &mut shared.settings.shows_hints);
            let clicked = area.interact_pointer_pos().filter(|_| area.clicked());
            if let Some(at) = clicked.and_then(|at| self.view.ray(at).meets_plane(Vec3::ZERO, Vec3::Y)) {
                // With too little of the trial left to get there, it starts again.
                self.clock = if self.clock < 4.0 { self.clock } else { 0.0 };
                self.meddling.target = Some((self.clock, at.xz().clamp_length_max(20.0)));
                self.simulate_again(shared);
            }
        }
        go
    }
}

/// A climb is seen from the side, where the steps show, and a target from above and behind.
fn view_for(task: Task) -> View {
    let (yaw, pitch, distance) = match task {
        Task::Imitate => (-0.45, 0.2, 5.4),
        Task::Target => (-0.7, 0.33, 7.0),
        _ => (0.6, 0.17, 5.0),
    };
    View { yaw, pitch, distance, ..View::of(Vec3::Y, 1.0) }
}

/// In the lesson that it learned.
fn exhibit(name: &str, brain: (Brain, Arc<Body>), meddling: Meddling, shared: &Shared) -> Exhibit {
    let lesson = Lesson::of(&brain.0, brain.1.clone());
    Exhibit::new(name.into(), brain, lesson, meddling, shared.coach.instructions)
}

/// Whether a brain is shown here, and not in the Gym.
pub fn is_for_lab(brain: &Brain, body: &Body) -> bool {
    matches!(brain.task, Task::Walk | Task::Imitate | Task::Target) && sinew_model::human::Legs::of(body).is_ok()
}
