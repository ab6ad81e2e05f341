//! Times the game's own work for a frame, with no window and no renderer.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_egui::egui;
use sinew_library::Library;
use sinew_model::{BodySource, creature};
use sinew_physics::InstructionSet;

use super::navigation::Go;
use super::scene::Scene;
use super::shell::Shell;
use super::{stage, theme};

const FRAME: f64 = 1.0 / 60.0;
const FRAMES: usize = 300;

/// The milliseconds until Home is ready, with a library of so many generated creatures.
pub fn opening_time(creatures: u64, instructions: InstructionSet) -> anyhow::Result<f64> {
    let folder = tempfile::tempdir()?;
    for seed in 0..creatures {
        let text = BodySource::Creature(creature::generate(seed)).to_text();
        std::fs::write(folder.path().join(format!("{seed}.creature.ron")), text)?;
    }
    let began = Instant::now();
    let _shell = Shell::new(folder.path().into(), instructions, 0);
    Ok(began.elapsed().as_secs_f64() * 1e3)
}

/// For the Gym, a drag in the Workshop, and Home, all while `body` trains: each frame's milliseconds, in order.
pub fn frame_times(body: &Path, instructions: InstructionSet) -> anyhow::Result<Vec<(&'static str, Vec<f64>)>> {
    let folder = tempfile::tempdir()?;
    let mut library = Library::open(folder.path().into()).0;
    let (source, body) = BodySource::open(body)?;
    let slot = library.adopt(source, body.into(), None);
    library.save()?;
    let (mut shell, context) = (Shell::new(folder.path().into(), instructions, 0), egui::Context::default());
    theme::apply(&context);
    let mut app = App::new();
    app.init_resource::<Scene>()
        .init_resource::<Assets<Mesh>>()
        .init_resource::<Assets<StandardMaterial>>()
        .add_systems(Update, stage::show_parts);

    let screens = [("gym", Go::Train(slot.clone())), ("workshop", Go::Edit(slot.id)), ("home", Go::Home)];
    let mut time_screen = |(name, go)| {
        shell.go(go);
        let mut grab = egui::Pos2::ZERO;
        let mut times: Vec<f64> = (0..FRAMES)
            .map(|frame| {
                let scene = app.world_mut().resource_mut::<Scene>().into_inner();
                if frame == 2 {
                    grab = scene.parts.first().and_then(|part| scene.view.project(part.centre)).unwrap_or_default();
                }
                let mut events =
                    vec![egui::Event::PointerMoved(grab + egui::vec2(0.1, 0.4) * frame.saturating_sub(3) as f32)];
                if name == "workshop" && (frame == 3 || frame + 1 == FRAMES) {
                    events.push(egui::Event::PointerButton {
                        pos: grab,
                        button: egui::PointerButton::Primary,
                        pressed: frame == 3,
                        modifiers: default(),
                    });
                }
                let began = Instant::now();
                let input = egui::RawInput { screen_rect: Some(scene.view.window), events, ..default() };
                let mut output = context.run_ui(input, |ui| shell.frame(ui, scene, FRAME));
                output.textures_delta.clear();
                context.tessellate(output.shapes, output.pixels_per_point);
                app.update();
                let spent = began.elapsed();
                std::thread::sleep(Duration::from_secs_f64(FRAME).saturating_sub(spent));
                spent.as_secs_f64() * 1e3
            })
            .collect();
        times.sort_by(f64::total_cmp);
        (name, times)
    };
    Ok(screens.map(&mut time_screen).into())
}
