//! Shows the [`Scene`] with Bevy: the camera, the sky and ground, and an entity for each part.

mod land;
mod parts;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::ClusterConfig;
use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod};
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

use super::scene::Scene;
use super::view::FIELD_OF_VIEW;
pub use parts::show as show_parts;

const HAZE: Color = Color::srgb(0.93, 0.93, 0.86);

pub fn plugin(app: &mut App) {
    app.init_resource::<Scene>()
        .insert_resource(ClearColor(HAZE))
        .insert_resource(GlobalAmbientLight { color: Color::srgb(0.85, 0.92, 1.0), brightness: 520.0, ..default() })
        .add_systems(Startup, (spawn, land::spawn))
        .add_systems(Update, (aim, land::follow, land::build_terrain, parts::show).in_set(Staging));
}

/// Reads the scene, so whatever writes it comes before.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Staging;

fn spawn(mut commands: Commands, adapter: Res<RenderAdapterInfo>, windows: Query<&Window>) {
    // With no GPU, every pixel takes time from the training.
    let is_frugal = format!("{:?}", adapter.device_type) == "Cpu" && !windows.is_empty();
    commands.insert_resource(DirectionalLightShadowMap { size: if is_frugal { 1024 } else { 2048 } });
    let quality = if is_frugal {
        (Msaa::Off, ShadowFilteringMethod::Hardware2x2)
    } else {
        (Msaa::Sample4, ShadowFilteringMethod::Gaussian)
    };
    commands.spawn((
        Camera3d::default(),
        quality,
        ClusterConfig::Single,
        Tonemapping::None,
        DistanceFog { color: HAZE, ..default() },
    ));
    let sun = DirectionalLight {
        color: Color::srgb(1.0, 0.96, 0.88),
        illuminance: 2300.0,
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((sun, Transform::from_xyz(0.5, 1.0, 0.6).looking_at(Vec3::ZERO, Vec3::Y)));
}

fn aim(
    scene: Res<Scene>,
    camera: Single<(&mut Transform, &mut Projection, &mut DistanceFog)>,
    sun: Single<(&mut DirectionalLight, &mut CascadeShadowConfig)>,
) {
    let ((mut transform, mut projection, mut fog), (mut light, mut shadows)) = (camera.into_inner(), sun.into_inner());
    let distance = scene.view.distance;
    *transform = Transform::from_translation(scene.view.eye()).with_rotation(scene.view.rotation());
    *projection =
        PerspectiveProjection { fov: FIELD_OF_VIEW, near: 0.02 * distance, far: 200.0 * distance, ..default() }.into();
    fog.falloff = FogFalloff::Linear { start: 1.6 * distance, end: 7.0 * distance };
    *shadows = CascadeShadowConfigBuilder {
        num_cascades: 1,
        minimum_distance: 0.3 * distance,
        maximum_distance: 2.6 * distance,
        ..default()
    }
    .build();
    light.shadow_depth_bias = 0.003 * distance;
}
