//! The Nursery: one muscle of the creature, held in a cradle, babbles and then reaches for the tensions that it is asked for.

use bevy_egui::egui::{self, RichText};
use egui_plot::{HLine, Line, LineStyle, Points};
use glam::Vec3;
use sinew_model::Result;
use sinew_nursery::{BABBLING, Cradle, Infant, Posture, STAGE_STEPS, Try};
use sinew_physics::InstructionSet;

use crate::game::figure::{Figure, Stance};
use crate::game::scene::{Paint, Scene};
use crate::game::shared::Shared;
use crate::game::theme;
use crate::game::view::View;

/// Steps that are shown in a second.
const PACE: f64 = 14.0;
const LEVELS: [usize; 3] = [2, 4, 8];
const CRADLE: [u8; 3] = [150, 110, 76];
const LEVEL_COLOUR: egui::Color32 = egui::Color32::from_rgb(130, 170, 255);

pub struct Nursery {
    muscle: usize,
    cradle: Cradle,
    infant: Infant,
    /// The spikes on show, what each did, and how many have been shown.
    spikes: Vec<bool>,
    postures: Vec<Posture>,
    shown: f64,
    asked: f64,
    /// The reach on show, and what was asked of it. `None` while it babbles.
    reach: Option<(Try, f64)>,
    view: View,
}

impl Nursery {
    pub fn new(figure: &Figure, muscle: usize, seed: u64, simd: InstructionSet) -> Result<Self> {
        let (cradle, path) =
            (Cradle::new(&figure.body, muscle, simd)?, figure.muscle_path(&Stance::at_rest(&figure.body), muscle));
        let (centre, place) =
            (figure.body.rest_pose().centre_of_mass().as_vec3(), path.iter().sum::<Vec3>() / path.len() as f32);
        let side = View::of(centre - Vec3::Y * 0.1 * figure.size, 1.05 * figure.size);
        let view = View { yaw: if place.z < centre.z { std::f32::consts::PI - side.yaw } else { side.yaw }, ..side };
        let infant = Infant::new(LEVELS[0], 0.0, seed);
        Ok(Self {
            muscle,
            cradle,
            infant,
            spikes: Vec::new(),
            postures: Vec::new(),
            shown: 0.0,
            asked: 0.6,
            reach: None,
            view,
        })
    }

    pub fn title(&self) -> String {
        format!("Nursery, {} levels, {} tries", self.infant.levels.0.len(), self.infant.tries())
    }

    fn is_babbling(&self) -> bool {
        self.reach.is_none() && self.shown < (BABBLING.len() * STAGE_STEPS) as f64
    }

    /// Its perception sharpens with each stage of babbling.
    fn babble_to(&mut self, step: f64) {
        self.shown = step;
        let steps = (step.ceil() as usize).min(BABBLING.len() * STAGE_STEPS);
        if self.reach.is_none() && steps > self.spikes.len() {
            self.infant.babble(&self.cradle, steps - self.spikes.len());
            self.infant.perceive(LEVELS[(steps - 1) / STAGE_STEPS]);
            self.spikes = self.infant.babbled().to_vec();
            self.postures = self.cradle.postures(&self.spikes);
        }
    }

    fn reach(&mut self) {
        let done = self.infant.reach(&self.cradle, self.asked);
        self.spikes = [&done.spikes[..], &[false; 25]].concat();
        self.infant.remember(&self.cradle, done.spikes.clone());
        (self.postures, self.shown, self.reach) = (self.cradle.postures(&self.spikes), 0.0, Some((done, self.asked)));
    }

    /// Returns the muscle that is chosen, or `None` to leave.
    fn panel(&mut self, ui: &mut egui::Ui, figure: &Figure) -> Option<usize> {
        let (muscles, mut muscle) = (&figure.body.muscles, self.muscle);
        ui.heading("Nursery");
        ui.weak("One muscle learns itself from random spikes, as an unborn child is thought to.");
        let choice = egui::ComboBox::from_id_salt("muscle").width(ui.available_width()).height(420.0).truncate();
        choice.selected_text(&muscles[muscle].name).show_ui(ui, |ui| {
            muscles.iter().enumerate().for_each(|(index, it)| _ = ui.selectable_value(&mut muscle, index, &it.name));
        });
        let (levels, known) = (self.infant.levels.0.len(), self.infant.tasks().count());
        ui.label(RichText::new(format!("Feels {levels} levels")).size(32.0).color(theme::ACCENT));
        ui.label(format!("Ways up that it knows: {known} of {}", levels * (levels - 1) / 2));
        if self.is_babbling() {
            ui.weak(format!("Babbling: step {} of {}", self.spikes.len(), BABBLING.len() * STAGE_STEPS));
            if theme::main_button(ui, "Skip ahead").clicked() {
                self.babble_to((BABBLING.len() * STAGE_STEPS) as f64);
            }
        } else {
            self.requests(ui);
        }
        ui.add_space(8.0);
        (!ui.button("Back to the Gym").clicked()).then_some(muscle)
    }

    fn requests(&mut self, ui: &mut egui::Ui) {
        let full = self.cradle.full_tension;
        ui.weak(format!("{} tries in its memory", self.infant.tries()));
        theme::section(ui, "Ask for a tension");
        ui.spacing_mut().slider_width = 200.0;
        let asking =
            egui::Slider::new(&mut self.asked, 0.0..=1.0).custom_formatter(|share, _| format!("{:.0} N", share * full));
        let asking =
            ui.add(asking.custom_parser(|text| Some(text.trim_end_matches([' ', 'N']).parse::<f64>().ok()? / full)));
        if theme::main_button(ui, "Reach for it").clicked() || asking.drag_stopped() {
            self.reach();
        }
        if ui.button("Practise 20 times").clicked() {
            (0..20).for_each(|_| self.infant.practise(&self.cradle));
            self.reach();
        }
        ui.label(match &self.reach {
            Some((Try { unknown: Some([from, to]), .. }, _)) => format!(
                "It has never gone from level {} to {}, so it does not guess. Practice may get it there.",
                from + 1,
                to + 1
            ),
            Some((done, asked)) => format!(
                "Asked for {:.0} N, it reached {:.0} N with {} spikes.",
                asked * full,
                done.reached() * full,
                done.spikes.iter().filter(|&&it| it).count()
            ),
            None => String::new(),
        });
    }

    fn plot(&self, ui: &mut egui::Ui) {
        let (full, shown) = (self.cradle.full_tension, (self.shown as usize).min(self.spikes.len()));
        let steps = self.reach.as_ref().map_or(BABBLING.len() * STAGE_STEPS, |_| self.spikes.len());
        ui.weak(format!(
            "Tension in newtons, over steps of {:.1} ms. Dots are spikes, and dashes the levels that it feels.",
            1e3 * self.cradle.seconds()
        ));
        let plot = theme::plot("tension", 170.0)
            .include_x(0.0)
            .include_x(steps as f64)
            .include_y(1.05 * full)
            .include_y(-0.1 * full);
        plot.show_grid(false).show(ui, |plot| {
            self.infant.levels.0.iter().for_each(|level| {
                plot.hline(HLine::new("", level * full).color(LEVEL_COLOUR).style(LineStyle::dashed_loose()))
            });
            self.reach.iter().for_each(|(_, asked)| {
                plot.hline(HLine::new("Asked", asked * full).color(egui::Color32::LIGHT_GREEN).width(2.0))
            });
            let tensions =
                (0..).zip(&self.postures[..shown]).map(|(step, it)| [f64::from(step + 1), it.tension * full]);
            plot.line(
                Line::new("Tension", Vec::from_iter([[0.0; 2]].into_iter().chain(tensions)))
                    .color(theme::ACCENT)
                    .width(2.2),
            );
            let spikes = (0..shown).filter(|&step| self.spikes[step]).map(|step| [step as f64 + 0.5, -0.06 * full]);
            plot.points(Points::new("Spikes", Vec::from_iter(spikes)).color(theme::PAPER).radius(2.2));
        });
    }

    /// Returns the muscle that is chosen, or `None` to leave.
    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, figure: &Figure, shared: &Shared) -> Option<usize> {
        self.babble_to(self.shown + PACE * shared.seconds);
        let panel = theme::side(egui::Panel::right("nursery"), 310.0);
        let chosen = panel.show(ui, |ui| self.panel(ui, figure)).inner;
        egui::Panel::bottom("tension").frame(theme::panel()).show(ui, |ui| self.plot(ui));
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
        self.view.steer(ui, &area, figure.size, true);

        let at = |step: usize| {
            let posture = self.postures.get(step.min(self.postures.len()).wrapping_sub(1));
            let mut stance = posture.map_or_else(
                || Stance::at_rest(&figure.body),
                |it| Stance::posed(&figure.body, it.coordinates.clone()),
            );
            stance.activations[self.muscle] = posture.map_or(0.0, |it| it.activation);
            stance.shifted(Vec3::Y * lift(figure))
        };
        let stance = at(self.shown as usize).towards(&at(self.shown as usize + 1), self.shown.fract() as f32);
        figure.draw_bones(scene, &stance, |bone| Paint::Solid(figure.colours[bone]));
        figure.draw_eyes(scene, &stance);
        figure.draw_muscle(scene, &stance, self.muscle);
        for end in figure
            .limbs
            .first()
            .into_iter()
            .flat_map(|&(bone, ends, _)| ends.map(|end| stance.bones[bone].transform_point3(end)))
        {
            scene.capsule([end, end.with_y(0.0)], 0.018 * figure.size, Paint::Solid(CRADLE));
        }
        (scene.view, scene.size) = (self.view, figure.size);
        chosen
    }

    pub fn muscle(&self) -> usize {
        self.muscle
    }
}

/// The cradle holds the body this far off the ground.
fn lift(figure: &Figure) -> f32 {
    0.12 * figure.size
}
