//! The Clinic: one simulated patient three times over, unaided, with a therapist, and with the model of one.

use std::sync::Arc;

use bevy_egui::egui::{self, Color32};
use glam::Vec3;
use sinew_clinic::{Assistance, Helper, INTERVAL, Patient, Relay, Session, Symmetry, Therapist, WINDOW};
use sinew_model::BodySource;
use sinew_model::human::{Base, Human};
use sinew_model::signal::mean;
use sinew_physics::InstructionSet;
use sinew_studies::{Chart, plots};

use super::plots::{COLOURS, draw};
use crate::game::figure::{Figure, Stance};
use crate::game::scene::{Paint, Rgb, Scene};
use crate::game::shared::Shared;
use crate::game::theme;
use crate::game::view::View;

const NAMES: [&str; 3] = ["Unaided", "With the therapist", "With the model"];
const BRACE: Rgb = [70, 84, 120];
const THERAPIST: Rgb = [60, 200, 110];
/// They stand this far apart along x, in metres, as if each were on a treadmill.
const APART: f32 = 1.25;
/// In seconds: when the walk starts again, what the traces show, and what symmetry is taken over.
const WALK: f64 = 60.0;
const TRACE: f64 = 3.0;
const JUDGED: f64 = 6.0;
/// A slow machine plays slowly, and does not fall further behind with every frame.
const LONGEST_FRAME: f64 = 0.1;

pub struct Clinic {
    therapist: Arc<Therapist>,
    patient: Patient,
    assistance: Assistance,
    sessions: [Session; 3],
    /// Of the model, on the walk with the therapist, in radians.
    errors: Vec<f64>,
    clock: f64,
    figure: Figure,
    view: View,
}

fn sessions(patient: Patient, therapist: &Arc<Therapist>, simd: InstructionSet) -> [Session; 3] {
    let helpers = [Helper::Nobody, Helper::Therapist, Helper::Model(Box::new(Relay::new(therapist.clone(), simd)))];
    helpers.map(|helper| Session::new(patient, helper, Assistance::default(), 0, simd))
}

impl Clinic {
    pub fn new(therapist: Therapist, simd: InstructionSet) -> Self {
        let (therapist, patient) = (Arc::new(therapist), Patient { is_left: false, severity: 0.7, speed: 1.1 });
        let sessions = sessions(patient, &therapist, simd);
        let body = sessions[0].worlds().next().expect("it has a patient").model().body.clone();
        let figure = Figure::new(&BodySource::Human(Human::new(Base::PlanarWalker)), body);
        let view = View { yaw: 0.25, distance: 8.0, ..View::of(Vec3::Y * 0.9, 1.0) };
        Self {
            therapist,
            patient,
            assistance: Assistance::default(),
            sessions,
            errors: Vec::new(),
            clock: 0.0,
            figure,
            view,
        }
    }

    pub fn title(&self) -> String {
        let each = self.symmetries().map(|it| it.map_or("?".into(), |it| format!("{:.0}", it.asymmetry)));
        format!("Clinic: asymmetry {} degrees", each.join(", "))
    }

    fn symmetries(&self) -> [Option<Symmetry>; 3] {
        self.sessions
            .each_ref()
            .map(|it| Symmetry::of(&it.moments[it.moments.len().saturating_sub((JUDGED / INTERVAL) as usize)..]))
    }

    pub fn controls(&mut self, ui: &mut egui::Ui, shared: &Shared) {
        let before = self.patient;
        theme::section(ui, "The patient");
        ui.horizontal(|ui| {
            [(true, "Left side"), (false, "Right side")]
                .map(|(it, name)| ui.selectable_value(&mut self.patient.is_left, it, name))
        });
        self.patient.severity = theme::costly_slider(ui, "Severity", 100.0 * before.severity, [0.0, 100.0], 5.0, "%")
            .map_or(before.severity, |it| it / 100.0)
            .clamp(0.0, 1.0);
        self.patient.speed = theme::costly_slider(ui, "Speed", before.speed, [0.95, 1.25], 0.05, " m/s")
            .unwrap_or(before.speed)
            .clamp(0.5, 2.0);
        theme::section(ui, "The exoskeleton, as it runs");
        let labels = [("Stiffness", " N·m/rad"), ("Range of motion", "°"), ("Lookahead", " ms")];
        for ((_, value, range), (name, unit)) in self.assistance.settings().into_iter().zip(labels) {
            ui.label(name);
            ui.spacing_mut().slider_width = 120.0;
            ui.add(egui::Slider::new(value, range).fixed_decimals(0).suffix(unit));
        }
        ui.add_space(6.0);
        if theme::main_button(ui, "Start again").clicked() || self.patient != before || self.clock > WALK {
            (self.sessions, self.clock) = (sessions(self.patient, &self.therapist, shared.coach.instructions), 0.0);
            self.errors.clear();
        }
        ui.weak(
            "Everyone here is simulated. Sinew is not a medical device. Drop a .therapist file to try your own model.",
        );
    }

    fn advance(&mut self, seconds: f64, simd: InstructionSet) {
        self.clock += seconds.min(LONGEST_FRAME);
        for session in &mut self.sessions {
            session.assistance = self.assistance;
            session.advance_to(self.clock);
        }
        let with_therapist = Some(&self.sessions[1]).filter(|it| !it.has_fallen());
        if let Some([window @ .., next]) = with_therapist.and_then(|it| it.moments.last_chunk::<{ WINDOW + 1 }>()) {
            let predicted = self.therapist.predict(&window.map(|it| it.patient), 1, simd);
            self.errors
                .extend(predicted.iter().zip(next.helper.iter().flatten()).take(4).map(|(a, b)| f64::from(a - b)));
        }
    }

    fn plots(&self, ui: &mut egui::Ui) {
        let height = (ui.available_height() - 190.0) / 2.0 - 24.0;
        let series = NAMES
            .iter()
            .zip(&self.sessions)
            .map(|(name, it)| (name.to_string(), vec![plots::weak_knee(it, self.patient, TRACE)]));
        ui.label("The weak knee, in degrees");
        draw(ui, &Chart { axes: ["Seconds".into(), "Knee".into()], series: series.collect() }, 3, height, None);
        ui.label("The model's errors against the therapist, in radians");
        draw(ui, &plots::histogram(self.errors.iter().copied()), 1, height, None);
        theme::section(ui, "Step symmetry");
        egui::Grid::new("symmetry").spacing([10.0, 2.0]).show(ui, |ui| {
            _ = ["", "Left, m", "Right, m", "Differ", "m/s"].map(|title| ui.weak(title));
            ui.end_row();
            for ((name, colour), symmetry) in NAMES.into_iter().zip(COLOURS).zip(self.symmetries()) {
                ui.colored_label(colour, name);
                let cells = symmetry.map(|it| {
                    let [left, right, speed] = [it.steps[0], it.steps[1], it.speed].map(|it| format!("{it:.2}"));
                    [left, right, format!("{:.1}°", it.asymmetry), speed]
                });
                _ = cells.unwrap_or(["…"; 4].map(String::from)).map(|cell| ui.label(cell));
                ui.end_row();
            }
        });
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &Shared) {
        self.advance(shared.seconds, shared.coach.instructions);
        theme::side(egui::Panel::right("clinic"), 380.0).show(ui, |ui| self.plots(ui));
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
        self.view.steer(ui, &area, 2.0, true);
        // The camera goes at their mean speed, so that their feet keep to the ground as nearly as all three can.
        let speeds = self.sessions.iter().filter(|it| !it.has_fallen()).flat_map(|it| it.moments.last());
        let speed = Some(mean(speeds.map(|it| it.speed.into()))).filter(|speed| speed.is_finite());
        self.view.focus.x += (speed.unwrap_or(0.0) * shared.seconds.min(LONGEST_FRAME)) as f32;
        let middle = self.view.focus.x;
        for (place, session) in self.sessions.iter().enumerate() {
            let x = middle + APART * (place as f32 - 1.0);
            for (who, worlds) in session.worlds().enumerate() {
                let shift = Vec3::new(x - worlds.readings().centre_of_mass.x[0], 0.0, -0.7 * who as f32);
                self.draw_walker(scene, &Stance::of(worlds, 0).shifted(shift), who == 0);
            }
            let (name, colour): (_, Color32) =
                (format!("{}{}", NAMES[place], if session.has_fallen() { ": fell" } else { "" }), COLOURS[place]);
            self.view
                .project(Vec3::new(x, 1.95, 0.0))
                .into_iter()
                .for_each(|at| theme::tag(ui.painter(), at, &name, colour));
        }
        (scene.view, scene.size) = (self.view, self.figure.size);
    }

    fn draw_walker(&self, scene: &mut Scene, stance: &Stance, is_patient: bool) {
        if !is_patient {
            return self.figure.draw_bones(scene, stance, |_| Paint::Ghost(THERAPIST));
        }
        self.figure.draw(scene, stance);
        for (side, out) in [("r", 0.1), ("l", -0.1)] {
            let bones = ["femur", "tibia", "talus"]
                .map(|it| self.figure.body.bones.iter().position(|bone| bone.name == format!("{it}_{side}")));
            let joints: Vec<_> = bones
                .into_iter()
                .flatten()
                .map(|bone| Vec3::from(stance.bones[bone].translation) + Vec3::Z * out)
                .collect();
            for &[above, below] in joints.array_windows() {
                scene.capsule([above, below], 0.011, Paint::Solid(BRACE));
                scene.spindle([-0.02, 0.02].map(|it| above + Vec3::Z * it), 0.05, Paint::Solid(BRACE));
            }
        }
    }
}
