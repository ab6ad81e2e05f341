//! The game: a window that shows a creature learning.

mod figure;
mod gym;
mod runners;
mod scene;
mod stage;
mod theme;
mod view;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use sinew_control::{Brain, Task};
use sinew_learn::{Background, Lesson, Origin};
use sinew_model::{Arena, BodySource, file};

use crate::commands::Options;
use scene::Scene;

#[derive(Resource)]
struct Game(gym::Gym);

pub fn open(file: Option<PathBuf>, options: &Options) -> anyhow::Result<()> {
    let path = file.unwrap_or("hound".into());
    let (lesson, origin) = if file::is_named(&path, ".brain") {
        let (brain, body) = Brain::open(&path)?;
        (
            Lesson { source: brain.body.clone(), body, task: brain.task, arena: brain.arena.clone() },
            Origin::Resumed(brain),
        )
    } else {
        let (source, body) = BodySource::open(&path)?;
        (Lesson { source, body: Arc::new(body), task: Task::Run, arena: Arena::flat() }, Origin::Nothing)
    };
    let figure = figure::Figure::new(&lesson.source, lesson.body.clone());
    let training = Background::start(lesson, origin, options.seed, options.instructions()?, |_| Ok(()));
    let window = Window { title: "Sinew".into(), resolution: (1280, 720).into(), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
            EguiPlugin::default(),
            stage::plugin,
        ))
        .insert_resource(Game(gym::Gym::new(training, figure)))
        .add_systems(EguiPrimaryContextPass, frame)
        .run();
    Ok(())
}

fn frame(mut contexts: EguiContexts, mut game: ResMut<Game>, mut scene: ResMut<Scene>, time: Res<Time>) -> Result {
    let context = contexts.ctx_mut()?;
    theme::apply(context);
    let mut ui = egui::Ui::new(
        context.clone(),
        "window".into(),
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect()),
    );
    scene.parts.clear();
    game.0.show(&mut ui, &mut scene, time.delta_secs_f64());
    Ok(())
}
