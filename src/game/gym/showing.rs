//! One champion's run, with ghosts of the latest trials behind it. Until the player steers or shoves, it is the run that was scored.

use std::sync::Arc;

use bevy_egui::egui::{self, Key};
use glam::Vec3;
use sinew_env::{Rollout, Trial};
use sinew_learn::Crowned;

use super::footfalls::Footfalls;
use crate::game::figure::Figure;
use crate::game::runners::Runners;
use crate::game::scene::{Paint, Scene};
use crate::game::view::View;
use crate::game::{theme, track};

/// Ghosts with more bones than this, all told, are left out.
const GHOST_BONES: usize = 500;
/// Radians that the keys turn the course by, in one of the body's units of time.
const TURN_RATE: f32 = 0.35;
/// A pull of one body size gives this share of the weight, up to twice that.
const PULL: f32 = 0.6;

pub struct Showing {
    pub crowned: Arc<Crowned>,
    pub footfalls: Footfalls,
    figure: Figure,
    champion: Runners,
    ghosts: Option<Runners>,
    start: Vec3,
    is_played_with: bool,
    is_held: bool,
    /// The course that the player has set.
    bearing: Option<f32>,
}

impl Showing {
    pub fn new(crowned: Arc<Crowned>, drawn: &Figure) -> Self {
        let environment = &crowned.champion.environment;
        let champion = Runners::scored(environment, &crowned.champion.controller);
        let figure = Figure { body: environment.body().clone(), ..drawn.clone() };
        Self {
            footfalls: Footfalls::new(&environment.plant),
            start: champion.centre(0),
            figure,
            champion,
            ghosts: None,
            is_played_with: false,
            is_held: false,
            bearing: None,
            crowned,
        }
    }

    /// They set off with the champion, or as soon after as there are any.
    pub fn offer_population(&mut self, trials: &[Trial]) {
        if self.ghosts.is_none() && !trials.is_empty() {
            let (environment, count) = (&self.crowned.champion.environment, GHOST_BONES / self.figure.body.bones.len());
            let rollout = Rollout::of_trials(
                environment.clone(),
                &trials[..count.clamp(1, trials.len())],
                environment.scenario.seconds(),
            );
            self.ghosts = Some(Runners::new(rollout));
        }
    }

    pub fn seconds(&self) -> f64 {
        self.champion.clock()
    }

    pub fn is_over(&self) -> bool {
        self.champion.is_over()
    }

    pub fn is_played_with(&self) -> bool {
        self.is_played_with
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    pub fn show(
        &mut self,
        ui: &egui::Ui,
        area: &egui::Response,
        scene: &mut Scene,
        view: &mut View,
        seconds: f64,
        shows_ghosts: bool,
    ) {
        let painter = ui.painter_at(area.rect);
        let pull = self.take_input(ui, area, view, seconds);
        self.is_played_with |= self.is_held || self.bearing.is_some();
        let (footfalls, bearing, is_played_with) = (&mut self.footfalls, self.bearing, self.is_played_with);
        self.champion.advance(seconds, |episodes| {
            footfalls.note(episodes.worlds().readings());
            if is_played_with {
                episodes.take_over(pull, bearing);
            }
        });
        let (centre, size, arena) = (self.champion.centre(0), self.figure.size, &self.crowned.brain.scenario.arena);
        self.figure.draw(scene, &self.champion.stance(0));
        view.follow(centre.with_y(arena.ground_under(centre.as_dvec3()) as f32 + self.start.y + 0.1 * size), seconds);
        track::draw(scene, arena, self.champion.episodes().props(0));

        if let Some(ghosts) = &mut self.ghosts {
            ghosts.advance(seconds, |_| {});
            let [low, high] = self.figure.body.rest_pose().bounds();
            let lane = (high.z - low.z) as f32 + 0.15 * size;
            for world in (0..ghosts.count()).filter(|_| shows_ghosts) {
                let stance = ghosts.stance(world).shifted(Vec3::NEG_Z * lane * (1.6 + world as f32));
                self.figure.draw_bones(scene, &stance, |_| Paint::Ghost([255; 3]));
            }
        }
        if self.is_steered() {
            self.draw_course(scene, centre);
        } else if !self.crowned.brain.scenario.is_course() {
            self.draw_marks(&painter, scene, view, centre);
        }
        if let Some((from, to)) = view.project(centre).zip(area.interact_pointer_pos()).filter(|_| self.is_held) {
            painter.arrow(from, to - from, (3.0, theme::ACCENT));
        }
        theme::tag(&painter, area.rect.center_top() + egui::vec2(0.0, 28.0), self.caption(centre), theme::PAPER);
    }

    /// Returns the force that the mouse pulls with.
    fn take_input(&mut self, ui: &egui::Ui, area: &egui::Response, view: &View, seconds: f64) -> Vec3 {
        let (scale, centre) = (self.crowned.champion.environment.plant.scale, self.champion.centre(0));
        let key = |keys: [Key; 2]| f32::from(ui.input(|input| keys.iter().any(|&key| input.key_down(key))));
        let turn = key([Key::ArrowRight, Key::D]) - key([Key::ArrowLeft, Key::A]);
        if turn != 0.0 && self.is_steered() {
            self.bearing = Some(self.champion.episodes().bearing(0) + turn * TURN_RATE * (seconds / scale.time) as f32);
        }
        let reach = |at| {
            view.ray(at).meets_plane(centre, view.rotation() * Vec3::Z).map(|point| (point - centre) / self.figure.size)
        };
        if area.drag_started_by(egui::PointerButton::Primary) {
            self.is_held = ui
                .input(|input| input.pointer.press_origin())
                .and_then(reach)
                .is_some_and(|offset| offset.length() < 0.5);
        }
        self.is_held &= area.dragged();
        let offset = area.interact_pointer_pos().and_then(reach).filter(|_| self.is_held).unwrap_or_default();
        offset.clamp_length_max(2.0) * PULL * scale.weight as f32
    }

    fn caption(&self, centre: Vec3) -> String {
        let scenario = &self.crowned.brain.scenario;
        let remark = match self.champion.episodes().outcome(0) {
            Some(outcome) if outcome.fell => "It fell",
            Some(outcome) if outcome.success && scenario.is_course() => "Finished",
            _ if self.is_played_with => "Free play, not scored",
            _ => "",
        };
        let parts = [format!("{:.1} s", self.seconds()), scenario.task.caption(centre - self.start), remark.into()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("   ")
    }

    /// Whether its task is one that the player's keys can steer.
    fn is_steered(&self) -> bool {
        self.crowned.brain.scenario.task.guidance().is_steered
    }

    /// A line across the track and a number, every few body lengths.
    fn draw_marks(&self, painter: &egui::Painter, scene: &mut Scene, view: &View, centre: Vec3) {
        let size = self.figure.size;
        let pitch = [0.2, 0.5, 1.0, 2.0, 5.0, 10.0].into_iter().find(|&pitch| pitch >= 1.3 * size).unwrap_or(20.0);
        let nearest = ((centre.x - self.start.x) / pitch).round() as i32;
        for metres in (nearest - 5..=nearest + 4).filter(|&mark| mark >= 0).map(|mark| mark as f32 * pitch) {
            let foot = Vec3::new(self.start.x + metres, 0.0, centre.z + 0.6 * size);
            scene.capsule([foot, foot + Vec3::NEG_Z * 12.0 * size], 0.008 * size, Paint::Solid([250; 3]));
            if let Some(at) = view.project(foot).filter(|at| at.y < painter.clip_rect().bottom() - 80.0) {
                theme::tag(
                    painter,
                    at + egui::vec2(0.0, 14.0),
                    format!("{} m", (metres * 10.0).round() / 10.0),
                    theme::PAPER,
                );
            }
        }
    }

    /// An arrow on the ground, the way that it is told to go.
    fn draw_course(&self, scene: &mut Scene, centre: Vec3) {
        let (size, bearing) = (self.figure.size, self.champion.episodes().bearing(0));
        let along = |turn: f32| Vec3::new((bearing + turn).cos(), 0.0, (bearing + turn).sin()) * size;
        let tip = centre.with_y(0.0) + 1.5 * along(0.0);
        for tail in [0.7 * along(0.0), 0.25 * along(0.6), 0.25 * along(-0.6)] {
            scene.capsule([tip - tail, tip], 0.025 * size, Paint::Glow([255, 186, 64]));
        }
    }
}
