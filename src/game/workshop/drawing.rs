//! The creature in the Workshop, with its handles, its joint and its balance drawn over it.

use bevy_egui::egui::{self, Color32, Pos2, Shape, Stroke};
use glam::DVec3;
use sinew_model::workshop::footprint;

use super::Workshop;
use super::handles::{Fan, Handle};
use super::picking::Part;
use crate::game::figure::Stance;
use crate::game::scene::{Paint, Scene, mix};
use crate::game::theme;

impl Workshop {
    pub(super) fn draw(
        &mut self,
        painter: &egui::Painter,
        scene: &mut Scene,
        hovered: Option<&Part>,
        pointer: Option<Pos2>,
        seconds: f64,
    ) {
        let body = self.draft.body().clone();
        let twitching = self.twitch.as_mut().and_then(|twitch| twitch.advance(seconds, self.figure.size.into()));
        self.twitch = self.twitch.take().filter(|_| twitching.is_some());
        let mut stance = twitching.unwrap_or_else(|| Stance::at_rest(&body)).shifted(self.lift());

        let emphasis = |part: Part| {
            if self.selected.as_ref() == Some(&part) { 1.0 } else { 0.5 * f32::from(hovered == Some(&part)) }
        };
        self.figure.draw_bones(scene, &stance, |bone| {
            let emphasis = emphasis(Part::Bone(body.bones[bone].name.clone()));
            if emphasis == 1.0 {
                Paint::Glow(self.figure.colours[bone])
            } else {
                Paint::Solid(mix(self.figure.colours[bone], [255; 3], 0.5 * emphasis))
            }
        });
        self.figure.draw_eyes(scene, &stance);
        self.figure.draw_braces(scene, &stance);
        for (index, muscle) in body.muscles.iter().enumerate() {
            stance.activations[index] =
                stance.activations[index].max(0.8 * emphasis(Part::Muscle(muscle.name.clone())));
            self.figure.draw_muscle(scene, &stance, index);
        }
        (scene.view, scene.size) = (self.view, self.figure.size);

        self.draw_balance(painter);
        for bone in self
            .advice
            .iter()
            .take(super::ADVICE_SHOWN)
            .filter_map(|advice| self.creature().bone(advice.bone.as_ref()?))
        {
            self.screen(bone.to).into_iter().for_each(|at| {
                theme::tag(painter, at + egui::vec2(0.0, 30.0), format!("⚠ {}", bone.name), theme::ACCENT)
            });
        }
        if self.twitch.is_none() {
            self.draw_selection(painter);
        }
        if let Some((from, to)) = self.first_end.as_ref().and_then(|(_, at)| self.screen(*at)).zip(pointer) {
            painter.line_segment([from, to], (3.0, theme::ACCENT));
            painter.circle_filled(from, 5.0, theme::ACCENT);
        }
    }

    fn screen(&self, point: DVec3) -> Option<Pos2> {
        self.view.project(point.as_vec3())
    }

    fn line(&self, points: impl IntoIterator<Item = DVec3>) -> Vec<Pos2> {
        points.into_iter().filter_map(|point| self.screen(point)).collect()
    }

    /// A plumb line from the centre of mass, to the ground that the feet span.
    fn draw_balance(&self, painter: &egui::Painter) {
        let ([low, high], centre) = footprint(self.draft.body());
        let (centre, stroke) = (centre + self.lift().as_dvec3(), Stroke::new(1.5, Color32::from_white_alpha(200)));
        let corners = [low, low.with_x(high.x), high, low.with_z(high.z)].map(|corner| corner.with_y(0.0));
        painter.add(Shape::closed_line(self.line(corners), stroke));
        let plumb = self.line([centre, centre.with_y(0.0)]);
        painter.extend(Shape::dashed_line(&plumb, stroke, 5.0, 5.0));
        painter.extend(plumb.last().map(|&foot| Shape::circle_filled(foot, 3.5, stroke.color)));
    }

    fn draw_selection(&self, painter: &egui::Painter) {
        match &self.selected {
            Some(Part::Bone(name)) => {
                self.creature().bone(name).and_then(Fan::of).iter().for_each(|fan| self.draw_fan(painter, fan))
            }
            Some(Part::Brace(name)) => painter.extend(
                self.creature()
                    .braces()
                    .find(|brace| brace.name == *name)
                    .map(|brace| Shape::line(self.line([brace.from.1, brace.to.1]), (4.0, theme::ACCENT))),
            ),
            _ => {}
        }
        for (handle, place) in self.handles() {
            let fill =
                if matches!(handle, Handle::End(..) | Handle::MusclePoint(..)) { theme::PAPER } else { theme::ACCENT };
            if let Some(at) = self.screen(place) {
                painter.circle(at, 6.0, fill, (2.0, theme::INK));
            }
        }
    }

    fn draw_fan(&self, painter: &egui::Painter, fan: &Fan) {
        let rim: Vec<_> = (0..=24)
            .map(|step| fan.rim(fan.degrees[0] + (fan.degrees[1] - fan.degrees[0]) * f64::from(step) / 24.0))
            .collect();
        let mut wedge = egui::Mesh::default();
        let outline = self.line([fan.centre].into_iter().chain(rim));
        outline.iter().for_each(|&at| wedge.colored_vertex(at, theme::ACCENT.gamma_multiply(0.22)));
        (2..outline.len() as u32).for_each(|corner| wedge.add_triangle(0, corner - 1, corner));
        painter.add(wedge);
        painter.extend(
            outline
                .iter()
                .zip(outline.iter().cycle().skip(1))
                .map(|(&a, &b)| Shape::line_segment([a, b], (1.5, theme::ACCENT))),
        );
        painter.add(Shape::line(
            self.line([fan.centre - 0.4 * fan.axle(), fan.centre + fan.axle()]),
            (2.5, theme::ACCENT),
        ));
    }
}
