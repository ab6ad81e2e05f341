//! The game. The screens are plain functions from egui's input to a [`Scene`], and Bevy shows that scene.

mod dialogs;
mod exhibit;
mod figure;
mod frame_times;
mod gym;
mod home;
mod human;
mod input;
mod job;
mod lab;
mod navigation;
mod notices;
mod races;
pub mod render;
mod runners;
mod scene;
mod shared;
mod shell;
mod sounds;
mod stage;
mod theme;
mod track;
mod view;
mod workshop;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiContextSettings, EguiFullOutput, EguiInput, EguiPlugin, EguiPostUpdateSet};

pub use frame_times::{frame_times, opening_time};
use scene::Scene;
use shell::Shell;

pub fn open(file: Option<PathBuf>, saves: Option<PathBuf>, context: &sinew_commands::Context) -> anyhow::Result<()> {
    let data_folder = || Some(directories::ProjectDirs::from("", "", "Sinew")?.data_dir().to_owned());
    let folder =
        saves.or_else(data_folder).context("there is no data folder to keep creatures in; name one with --saves")?;

    let window = Window { title: "Sinew".into(), resolution: (1280, 720).into(), ..default() };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(quiet_log());
    let mut app = start(plugins, "a display and a graphics driver")?;
    let mut shell = Shell::new(folder, context.instructions, context.seed);
    file.iter().for_each(|file| shell.open(file));
    app.add_plugins((EguiPlugin::default(), stage::plugin))
        // Or else the renderer may hear of new letters in the font's texture a frame after the text that uses them.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(bevy::asset::AssetEventSystems))
        .insert_resource(shell)
        .add_systems(Update, (open_dropped_files, frame).chain().before(stage::Staging))
        .add_systems(Last, save.run_if(on_message::<AppExit>));
    anyhow::ensure!(app.run().is_success(), "the window closed on an error");
    Ok(())
}

fn quiet_log() -> bevy::log::LogPlugin {
    bevy::log::LogPlugin { level: bevy::log::Level::ERROR, ..default() }
}

/// Bevy panics if it finds no display or no GPU. That is no bug, so it becomes a message.
fn start(plugins: impl PluginGroup, needs: &str) -> anyhow::Result<App> {
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let mut app = App::new();
    let started = catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    std::panic::set_hook(usual_hook);
    started.map(|()| app).map_err(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or_default();
        let lack = if cause.contains("event loop") {
            "there is no display"
        } else {
            "there is no usable GPU or Vulkan driver"
        };
        anyhow!(
            "this needs {needs}, and {lack}.\nTraining and simulation need neither: `sinew --help` lists the commands."
        )
    })
}

/// egui is run here, and not late in the frame where its plugin would run it, so that what it draws over
/// the scene is of the same moment as the scene.
fn frame(
    egui: Single<(&mut EguiContext, &mut EguiContextSettings, &mut EguiInput, &mut EguiFullOutput)>,
    (mut shell, mut scene, time): (ResMut<Shell>, ResMut<Scene>, Res<Time>),
    mut window: Single<&mut Window>,
    mut keys: MessageReader<bevy::input::keyboard::KeyboardInput>,
    mut backlog: Local<input::Backlog>,
) {
    let (mut context, mut settings, mut input, mut output) = egui.into_inner();
    if !std::mem::replace(&mut settings.run_manually, true) {
        theme::apply(context.get_mut());
    }
    input::restore_modifiers(&mut input.events, &keys.read().collect::<Vec<_>>());
    backlog.pace(&mut input.events);
    // Taken first, so that it never names a screen that has yet to be laid out.
    let title = shell.title();
    output.0 = Some(context.get_mut().run_ui(input.take(), |ui| shell.frame(ui, &mut scene, time.delta_secs_f64())));
    if window.title != title {
        window.title = title;
    }
}

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut shell: ResMut<Shell>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            shell.open(path_buf);
        }
    }
}

fn save(mut shell: ResMut<Shell>) {
    shell.save();
}
