//! Up to two episodes side by side, with their plots and the scrubber.

use bevy_egui::egui;
use glam::Vec3;
use sinew_env::Brain;

use super::player::{self, Player};
use super::plots::{COLOURS, Plots};
use crate::game::exhibit::Exhibit;
use crate::game::scene::Scene;
use crate::game::shared::Shared;
use crate::game::theme;
use crate::game::view::View;

/// How far to the left of the first the second body and the ghost are, over the first's extent.
const BESIDE: f32 = 0.5;
/// The last pose stays on show for this long before the episode plays again, in seconds.
const AFTERGLOW: f64 = 0.8;

pub struct Stage {
    /// The seconds into the episode that are on show.
    pub clock: f64,
    pub player: Player,
    pub view: View,
    plots: Plots,
}

impl Stage {
    pub fn new(exhibit: &Exhibit) -> Self {
        Self { clock: 0.0, player: Player::default(), view: view_of(exhibit), plots: Plots::new(exhibit) }
    }

    /// Turns the camera and the plots to what says most about an exhibit.
    pub fn suit(&mut self, exhibit: &Exhibit) {
        self.view = view_of(exhibit);
        self.plots.suit(exhibit);
    }

    /// `brain` is the first's, to be exported. Returns the area that the scene is in.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        scene: &mut Scene,
        exhibits: &[&Exhibit],
        brain: Option<&Brain>,
        shared: &mut Shared,
    ) -> egui::Response {
        let (first, right) = (exhibits[0], theme::side(egui::Panel::right("plots"), 380.0));
        let scrubbed = right.show(ui, |ui| self.plots.show(ui, exhibits, self.clock, shared)).inner;
        let seconds = exhibits.iter().map(|exhibit| exhibit.trajectory.seconds()).fold(0.0, f64::max);
        egui::Panel::bottom("player").frame(theme::panel()).show(ui, |ui| {
            self.player.show(ui, &mut self.clock, seconds, |ui| player::exports(ui, first, brain, shared));
        });
        let played = self.player.advance(self.clock, shared.seconds, seconds + AFTERGLOW);
        self.clock = scrubbed.map_or(played, |scrubbed| scrubbed.clamp(0.0, seconds));

        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click_and_drag());
        self.view.steer(ui, &area, 1.1 * first.extent, true);
        let [low, high] = first.figure.body.rest_pose().bounds();
        let beside = Vec3::NEG_Z * (BESIDE * first.extent).max(1.2 * (high.z - low.z) as f32);
        first.draw_arena(scene, self.clock);
        first.draw_ghost(scene, self.clock, beside * exhibits.len() as f32);
        for (place, exhibit) in exhibits.iter().enumerate() {
            let root = exhibit.draw(scene, self.clock, beside * place as f32);
            exhibit.draw_target(scene, self.clock, root, beside * place as f32, place == 0);
            if place == 0 {
                self.view.follow(focus_on(exhibit, root, self.clock) + beside / 3.0, shared.seconds);
            }
            let at = area.rect.center_top() + egui::vec2(0.0, 24.0 + 30.0 * place as f32);
            theme::tag(ui.painter(), at, format!("{}: {}", exhibit.name, exhibit.verdict()), COLOURS[place]);
        }
        (scene.view, scene.size) = (self.view, first.figure.size);
        area
    }
}

/// The middle of its body, but kept near its root's height at rest, so that the picture neither bobs nor dives.
fn focus_on(exhibit: &Exhibit, root: Vec3, seconds: f64) -> Vec3 {
    let (scenario, extent) = (&exhibit.trajectory.scenario, exhibit.extent);
    let height = (scenario.arena.ground_under(root.as_dvec3()) + scenario.body.rest_pose().joint_centre(0).y) as f32;
    exhibit.moment(seconds).body.centre_of_mass.with_y(root.y.min(height + 0.05 * extent).max(height - 0.2 * extent))
}

/// A climb is seen from the side, where the steps show, and a target from above and behind.
fn view_of(exhibit: &Exhibit) -> View {
    let guidance = exhibit.trajectory.scenario.task.guidance();
    let (yaw, pitch, distance) = match () {
        () if guidance.reference.is_some() => (-0.45, 0.2, 3.0),
        () if guidance.has_field => (-0.7, 0.33, 3.9),
        () => (0.6, 0.17, 2.8),
    };
    // The scene is narrow between the panels, so a long body needs more room than a tall one.
    let [low, high] = exhibit.figure.body.rest_pose().bounds();
    let distance = (distance * exhibit.extent).max(4.6 * (high - low).with_y(0.0).length() as f32);
    let focus = exhibit.trajectory.moments[0].body.centre_of_mass;
    View { yaw, pitch, distance, ..View::of(focus, 1.0) }
}
