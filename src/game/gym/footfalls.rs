//! The footfall diagram: a row for each foot, dark while it is in the air.

use std::collections::VecDeque;

use bevy_egui::egui::{self, Align2, FontId, Rect, pos2, vec2};
use sinew_control::Plant;
use sinew_physics::{Readings, TICK};

use crate::game::theme;

const MOST_FEET: usize = 12;

pub struct Footfalls {
    /// The left side from front to back, and then the right.
    links: Vec<usize>,
    /// For each tick, a bit for each foot that is down.
    history: VecDeque<u16>,
    ticks: usize,
}

impl Footfalls {
    pub fn new(plant: &Plant) -> Self {
        let rest = plant.body().rest_pose();
        let middle = rest.centre_of_mass().z - 1e-3;
        let mut feet: Vec<_> =
            rest.low_spheres(0.03 * plant.scale.size).map(|(bone, at)| (plant.model.link_of(bone), at)).collect();
        feet.dedup_by_key(|foot| foot.0);
        feet.sort_by(|(_, a), (_, b)| (a.z > middle).cmp(&(b.z > middle)).then(b.x.total_cmp(&a.x)));
        let links = feet.into_iter().map(|(link, _)| link).take(MOST_FEET).collect();
        Self { links, history: VecDeque::new(), ticks: (8.0 * plant.scale.time / TICK) as usize }
    }

    pub fn note(&mut self, readings: &Readings) {
        let down = self
            .links
            .iter()
            .zip(0..)
            .map(|(&link, bit)| u16::from(readings.links[link].ground_force.y[0] > 0.0) << bit);
        self.history.push_front(down.sum());
        self.history.truncate(self.ticks);
    }

    pub fn show(&self, ui: &mut egui::Ui) {
        let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), 62.0), egui::Sense::hover());
        response.on_hover_text(
            "A row for each foot, lit while it is on the ground: the left side from front to back, then the right",
        );
        ui.painter().text(
            whole.left_center(),
            Align2::LEFT_CENTER,
            "Footfalls",
            FontId::proportional(14.5),
            theme::PAPER,
        );
        let chart = whole.with_min_x(whole.left() + 70.0);
        let (pitch, step) = (chart.height() / self.links.len() as f32, chart.width() / self.ticks as f32);
        let history: Vec<_> = self.history.iter().copied().collect();
        for row in 0..self.links.len() {
            let (top, mut right) = (chart.top() + pitch * row as f32, chart.right());
            let bar = |left: f32, right: f32| {
                Rect::from_min_max(pos2(left, top + 0.1 * pitch), pos2(right, top + 0.9 * pitch))
            };
            ui.painter().rect_filled(bar(chart.left(), right), 2.0, theme::SLATE);
            for spell in history.chunk_by(|a, b| (a ^ b) >> row & 1 == 0) {
                let left = right - step * spell.len() as f32;
                if spell[0] >> row & 1 == 1 {
                    ui.painter().rect_filled(bar(left, right), 2.0, theme::ACCENT);
                }
                right = left;
            }
        }
    }
}
