//! A sensor's file that was dropped on the Lab: its traces, the walk that was found, and what is still to be said of it.

use std::path::{Path, PathBuf};

use bevy_egui::egui;
use egui_plot::{Legend, Line, Plot, Span};
use glam::DVec3;
use sinew_env::human::Sensor;
use sinew_model::Result;
use sinew_model::imu::{AXES, FORWARD_AXES, RATES, Samples, Stride, Wearer};

use super::plots::COLOURS;
use crate::game::theme;

/// A trace is drawn with at most this many points.
const POINTS: usize = 3000;

pub struct Recording {
    path: PathBuf,
    rate: Option<f64>,
    forward: Option<DVec3>,
    /// What the box for the rate holds.
    typed_rate: f64,
    read: Result<Read>,
    pub is_open: bool,
}

struct Read {
    wearer: Wearer,
    stride: Result<Stride>,
    /// What was mended in reading it.
    notes: Vec<String>,
}

impl Recording {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            rate: None,
            forward: None,
            typed_rate: 100.0,
            read: read(path, None, None),
            is_open: true,
        }
    }

    /// Returns the sensor when the player asks to train with it.
    pub fn show(&mut self, context: &egui::Context) -> Option<Sensor> {
        let (name, mut is_open) = (self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(), true);
        let window = egui::Window::new(name).open(&mut is_open).collapsible(false).resizable(false);
        let sensor = window
            .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
            .show(context, |ui| self.contents(ui))
            .and_then(|it| it.inner?);
        self.is_open = is_open && sensor.is_none();
        sensor
    }

    fn contents(&mut self, ui: &mut egui::Ui) -> Option<Sensor> {
        ui.set_width(700.0);
        let before = (self.rate, self.forward);
        ui.horizontal(|ui| {
            ui.label("Rate");
            ui.add(egui::DragValue::new(&mut self.typed_rate).range(RATES).suffix(" Hz"));
            if ui.button("Use this rate").clicked() {
                self.rate = Some(self.typed_rate);
            }
            ui.label("   Forward is");
            ui.selectable_value(&mut self.forward, None, "found");
            _ = FORWARD_AXES.map(|(name, axis)| ui.selectable_value(&mut self.forward, Some(axis), name));
        });
        if before != (self.rate, self.forward) {
            self.read = read(&self.path, self.rate, self.forward);
        }
        let stride = self.read.as_ref().and_then(|Read { wearer, stride, notes }| {
            traces(ui, wearer);
            notes.iter().for_each(|note| _ = ui.label(format!("{note}.")));
            stride.as_ref()
        });
        let stride = stride.map_err(|refusal| {
            let words = refusal.0.replace("with --rate", "above").replace("with --forward", "above");
            ui.colored_label(theme::ACCENT, format!("⚠ {words}"))
        });
        let sensor = Sensor { bone: "pelvis".into(), is_simulated: false, stride: stride.ok()?.clone() };
        theme::main_button(ui, "Learn to walk like this").clicked().then_some(sensor)
    }
}

fn read(path: &Path, rate: Option<f64>, forward: Option<DVec3>) -> Result<Read> {
    let samples = Samples::open(path, rate)?;
    let wearer = Wearer::new(&samples, forward)?;
    Ok(Read { stride: wearer.stride(), wearer, notes: samples.notes })
}

fn traces(ui: &mut egui::Ui, wearer: &Wearer) {
    ui.weak("The wearer's pelvis in degrees, over the seconds. Walking is shaded.");
    Plot::new("traces").height(300.0).legend(Legend::default()).show(ui, |plot| {
        wearer
            .walks
            .iter()
            .for_each(|&[start, end]| plot.span(Span::new("", start..=end).fill(theme::MUTED.gamma_multiply(0.15))));
        for (axis, name) in AXES.into_iter().enumerate() {
            let points = wearer.times.iter().zip(&wearer.angles).step_by(wearer.times.len().div_ceil(POINTS));
            plot.line(
                Line::new(name, Vec::from_iter(points.map(|(&time, it)| [time, it[axis].to_degrees()])))
                    .color(COLOURS[axis])
                    .width(1.6),
            );
        }
    });
}
