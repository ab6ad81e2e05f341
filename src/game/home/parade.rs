//! The chosen creature runs, and others from the library overtake it or fall behind. All are simulated.

use std::sync::Arc;

use bevy_egui::egui;
use glam::Vec3;
use sinew_control::Controller;
use sinew_env::Environment;
use sinew_library::{Id, Item};
use sinew_model::Arena;

use crate::game::figure::{Figure, Stance};
use crate::game::runners::Runners;
use crate::game::scene::Scene;
use crate::game::shared::Shared;
use crate::game::view::View;

/// Where the others run, to the right of the chosen one and ahead of it at first, in its sizes.
const LANES: [(f32, f32); 5] = [(-1.3, -1.3), (-2.7, 1.0), (-4.2, -2.6), (-5.8, -0.6), (-7.6, -3.2)];
/// One that is this many sizes from the camera comes round again from the other side.
const OUT_OF_SIGHT: f32 = 8.0;
const SECONDS: f64 = 60.0;

struct Marcher {
    figure: Figure,
    environment: Arc<Environment>,
    controller: Controller,
    score: f64,
    runners: Runners,
    /// Where its own origin is in the parade.
    shift: Vec3,
}

pub struct Parade {
    /// It stands still if it has no brain for flat ground and the body that it has now.
    figure: Figure,
    chosen: Option<Marcher>,
    others: Vec<Marcher>,
    view: View,
}

impl Marcher {
    fn new(item: &Item, shared: &Shared) -> Option<Self> {
        let brain =
            shared.coach.best(&shared.library, &item.slot()).ok()?.filter(|brain| {
                brain.scenario.source.moves_like(&item.source) && brain.scenario.arena == Arena::flat()
            })?;
        let environment = brain.environment(shared.coach.instructions);
        let (controller, figure) = (brain.controller.clone(), Figure::new(&item.source, item.body.clone()));
        Some(Self {
            runners: Runners::from_rest(&environment, &controller, SECONDS),
            figure,
            environment,
            controller,
            score: brain.training.score,
            shift: Vec3::ZERO,
        })
    }

    /// Returns where it is.
    fn march(&mut self, scene: &mut Scene, seconds: f64) -> Vec3 {
        if self.runners.is_over() {
            self.shift.x += self.runners.centre(0).x;
            self.runners = Runners::from_rest(&self.environment, &self.controller, SECONDS);
        }
        self.runners.advance(seconds, |_| {});
        self.figure.draw(scene, &self.runners.stance(0).shifted(self.shift));
        self.runners.centre(0) + self.shift
    }
}

impl Parade {
    pub fn new(shared: &Shared, chosen: &Id) -> Self {
        let item = shared.library.item(chosen);
        let figure = Figure::new(&item.source, item.body.clone());
        let is_fit_company = |other: &&Item| {
            other.id != *chosen && !other.is_deleted && (0.4..2.2).contains(&(other.body.size() / item.body.size()))
        };
        let company =
            shared.library.items.iter().filter(is_fit_company).filter_map(|other| Marcher::new(other, shared));
        let others = LANES
            .iter()
            .zip(company)
            .map(|(&(z, x), other)| Marcher { shift: Vec3::new(x, 0.0, z) * figure.size, ..other })
            .collect();
        let view = View::of(
            item.body.rest_pose().centre_of_mass().as_vec3() + Vec3::Y * 0.15 * figure.size,
            1.6 * figure.size,
        );
        Self { chosen: Marcher::new(item, shared), others, view, figure }
    }

    pub fn score(&self) -> Option<f64> {
        self.chosen.as_ref().map(|chosen| chosen.score)
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, seconds: f64) {
        let size = self.figure.size;
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
        self.view.steer(ui, &area, size, true);
        match &mut self.chosen {
            Some(chosen) => self.view.follow(chosen.march(scene, seconds).with_y(self.view.focus.y), seconds),
            None => self.figure.draw(scene, &Stance::at_rest(&self.figure.body)),
        }
        for other in &mut self.others {
            let ahead = other.march(scene, seconds).x - self.view.focus.x;
            if ahead.abs() > OUT_OF_SIGHT * size {
                other.shift.x -= 1.95 * ahead;
            }
        }
        (scene.view, scene.size) = (self.view, size);
    }
}
