//! The plots of a walk to a target: the path, the reward's terms, and the pelvis against the sensor.

use bevy_egui::egui;
use sinew_studies::{Chart, plots};

use super::plots::{draw, export};
use crate::game::exhibit::Exhibit;
use crate::game::shared::Shared;

fn titled(ui: &mut egui::Ui, title: &str, chart: &Chart, shared: &mut Shared) {
    ui.horizontal(|ui| {
        ui.label(title);
        export(ui, chart, shared);
    });
}

/// Returns the seconds that the pointer has scrubbed to.
pub fn way(
    ui: &mut egui::Ui,
    exhibits: &[&Exhibit],
    term: &mut String,
    seconds: f64,
    shared: &mut Shared,
) -> Option<f64> {
    let height = ui.available_height() / 2.0 - 41.0;
    let path =
        plots::paths(&exhibits.iter().map(|it| (&*it.name, std::slice::from_ref(&it.trajectory))).collect::<Vec<_>>());
    titled(ui, "The path from above, in metres", &path, shared);
    draw(ui, &path, exhibits.len(), height, None);

    let reward = plots::reward(term, &exhibits.iter().map(|it| (&*it.name, &it.trajectory)).collect::<Vec<_>>());
    ui.horizontal(|ui| {
        ui.label("Reward for");
        egui::ComboBox::from_id_salt("term").width(150.0).height(400.0).selected_text(&*term).show_ui(ui, |ui| {
            for name in &exhibits[0].trajectory.term_names {
                ui.selectable_value(term, name.clone(), name);
            }
        });
        export(ui, &reward, shared);
    });
    draw(ui, &reward, exhibits.len(), height, Some(seconds))
}

pub fn sway(ui: &mut egui::Ui, exhibits: &[&Exhibit], shared: &mut Shared) {
    let height = ui.available_height() / 3.0 - 41.0;
    let mut sensors = exhibits.iter().flat_map(|it| it.trajectory.scenario.task.sensors());
    let sensor = sensors.find(|it| it.bone == "pelvis").map(|it| &it.stride);
    let strides: Vec<_> = exhibits.iter().map(|it| (&*it.name, it.stride.as_ref())).collect();
    for (axis, name) in ["Roll", "Pitch", "Yaw"].into_iter().enumerate() {
        let chart = plots::sway(axis, &strides, sensor);
        titled(
            ui,
            &format!("{name} over a stride, degrees{}", sensor.map_or("", |_| " (sensor dashed)")),
            &chart,
            shared,
        );
        draw(ui, &chart, exhibits.len(), height, None);
    }
}
