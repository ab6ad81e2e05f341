//! Pictures of the game's scene, with no window.

use std::path::Path;
use std::sync::{Arc, mpsc};

use anyhow::Context;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use image::RgbaImage;
use sinew_env::{Brain, Scenario, Trajectory};
use sinew_model::{Arena, BodySource, file, require};
use sinew_physics::InstructionSet;
use sinew_race::Replay;

use super::exhibit::Exhibit;
use super::figure::{Figure, Stance};
use super::races::{Broadcast, Camera};
use super::runners::Runners;
use super::scene::Scene;
use super::view::View;
use super::{quiet_log, stage, start, track};

/// Frames for new meshes and materials to reach the GPU, and the most to wait for a picture.
const WARM_UP: usize = 4;
const PATIENCE: usize = 200;

pub enum Subject {
    Body(Figure),
    Brain(Figure, Box<Runners>),
    Episode(Box<Exhibit>),
    Arena(Arena),
    Replay(Broadcast, Camera),
}

impl Subject {
    /// If it `is_moving`, a built-in name means its brain. In a replay the camera may `follow` an entrant, numbered from 1.
    pub fn open(
        path: &Path,
        is_moving: bool,
        follow: Option<usize>,
        instructions: InstructionSet,
    ) -> sinew_model::Result<Self> {
        Ok(if file::is_named(path, ".replay") {
            let replay = Replay::open(path)?;
            let count = replay.entrants.len();
            require!(follow.is_none_or(|number| (1..=count).contains(&number)), "--follow must be from 1 to {count}");
            Self::Replay(Broadcast::new(Arc::new(replay)), follow.map_or(Camera::Overview, |it| Camera::Follow(it - 1)))
        } else if Brain::is_named(path) || (is_moving && Brain::is_built_in(path)) {
            let brain = Brain::open(path)?;
            let runners = Runners::scored(&brain.environment(instructions), &brain.controller);
            Self::Brain(Figure::new(&brain.scenario.source, brain.scenario.body), Box::new(runners))
        } else if file::is_named(path, ".episode") {
            Self::Episode(Box::new(Exhibit::new(String::new(), Trajectory::open(path)?)))
        } else if Arena::is_named(path) {
            Self::Arena(Arena::open(path)?)
        } else {
            let (source, body) = BodySource::open(path)?;
            Self::Body(Figure::new(&source, Arc::new(body)))
        })
    }

    /// A brain runs its task, and an episode or a replay plays, until `time`. Anything else is still, and the camera goes round it in 4 s.
    fn stage(&mut self, scene: &mut Scene, time: f64) {
        let turn = time as f32 * std::f32::consts::FRAC_PI_2;
        match self {
            Self::Body(figure) => {
                figure.draw(scene, &Stance::at_rest(&figure.body));
                let [low, high] = figure.body.rest_pose().bounds();
                let view = View::of(low.midpoint(high).as_vec3(), 0.75 * figure.size);
                (scene.view, scene.size) = (View { yaw: view.yaw + turn, ..view }, figure.size);
            }
            Self::Brain(figure, runners) => {
                runners.advance(time - runners.clock(), |_| {});
                let scenario = &runners.episodes().environment().scenario;
                figure.draw(scene, &runners.stance(0));
                track::draw(scene, &scenario.arena, runners.episodes().props(0));
                follow(scene, scenario, runners.centre(0), figure.size);
            }
            Self::Episode(exhibit) => {
                exhibit.draw_arena(scene, time);
                exhibit.draw(scene, time, glam::Vec3::ZERO);
                follow(scene, &exhibit.trajectory.scenario, exhibit.moment(time).body.centre_of_mass, exhibit.extent);
            }
            Self::Arena(arena) => {
                let view = track::overview(arena);
                (scene.view, scene.size) = (View { yaw: view.yaw + turn, distance: 0.8 * view.distance, ..view }, 2.0);
                track::draw_at_rest(scene, arena);
            }
            Self::Replay(show, camera) => {
                let star = if let Camera::Follow(racer) = *camera { racer } else { show.replay.results[0].entrant };
                let sightings = show.draw(scene, time, star);
                let view = show.view(*camera, &sightings);
                (scene.view, scene.size) = (View { distance: 0.75 * view.distance, ..view }, show.figures[star].size);
            }
        }
    }
}

/// Points the camera at a body's centre, but at its height at rest, so that the picture does not bob.
fn follow(scene: &mut Scene, Scenario { body, task, arena, .. }: &Scenario, centre: glam::Vec3, size: f32) {
    let height = arena.ground_under(centre.as_dvec3()) + body.rest_pose().centre_of_mass().y;
    (scene.view, scene.size) = (View::of(centre.with_y(height as f32), 0.85 * task.room() * size), size);
}

/// A picture of `size` pixels at each of the rising `times`.
pub fn pictures(mut subject: Subject, times: &[f64], [width, height]: [u32; 2]) -> anyhow::Result<Vec<RgbaImage>> {
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(quiet_log())
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();
    let mut app = start(plugins, "a graphics driver")?;
    app.add_plugins(stage::plugin).finish();
    app.cleanup();
    app.update();
    let world = app.world_mut();
    let target = world.resource_mut::<Assets<Image>>().add(Image::new_target_texture(
        width,
        height,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world)?;
    world.entity_mut(camera).insert(RenderTarget::Image(target.clone().into()));

    let mut picture = |(index, &time): (usize, &f64)| {
        let scene = app.world_mut().resource_mut::<Scene>().into_inner();
        scene.clear();
        subject.stage(scene, time);
        (0..if index == 0 { WARM_UP } else { 1 }).for_each(|_| app.update());
        let (sender, receiver) = mpsc::channel();
        app.world_mut()
            .spawn(Screenshot::image(target.clone()))
            .observe(move |shot: On<ScreenshotCaptured>| drop(sender.send(shot.image.data.clone())));
        let pixels = (0..PATIENCE).find_map(|_| (app.update(), receiver.try_recv().ok()).1).flatten();
        pixels
            .and_then(|pixels| RgbaImage::from_raw(width, height, pixels))
            .context("the graphics driver gave no picture")
    };
    times.iter().enumerate().map(&mut picture).collect()
}
