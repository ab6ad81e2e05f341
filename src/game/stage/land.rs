//! The sky, the chequered ground, and the arena's terrain.

use bevy::asset::RenderAssetUsages;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use sinew_model::arena::Terrain;

use super::HAZE;
use crate::game::scene::Scene;

const ZENITH: Color = Color::srgb(0.36, 0.63, 0.93);
const GRASS: [Color; 2] = [Color::srgb(0.56, 0.74, 0.47), Color::srgb(0.52, 0.70, 0.44)];
const STONE: [Color; 2] = [Color::srgb(0.85, 0.76, 0.6), Color::srgb(0.81, 0.72, 0.56)];
const WALL: Color = Color::srgb(0.72, 0.6, 0.46);
/// From the middle of the ground to its edge, in squares.
const SQUARES: i32 = 48;

#[derive(Component)]
pub enum Backdrop {
    Sky,
    Ground,
}

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut dome = Sphere::new(1.0).mesh().uv(12, 48).rotated_by(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    let points =
        dome.attribute(Mesh::ATTRIBUTE_POSITION).and_then(VertexAttributeValues::as_float3).unwrap_or_default();
    let colours: Vec<_> = points
        .iter()
        .map(|point| HAZE.mix(&ZENITH, (9.0 * point[1]).clamp(0.0, 1.0)).to_linear().to_f32_array())
        .collect();
    dome.insert_attribute(Mesh::ATTRIBUTE_COLOR, colours);
    let air = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    commands.spawn((
        Backdrop::Sky,
        Mesh3d(meshes.add(dome)),
        MeshMaterial3d(materials.add(air)),
        NotShadowCaster,
        NotShadowReceiver,
    ));

    let squares = (-SQUARES..SQUARES).flat_map(|x| (-SQUARES..SQUARES).map(move |z| (x, z)));
    let quads = squares.map(|(x, z)| {
        let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(dx, dz)| Vec3::new((x + dx) as f32, 0.0, (z + dz) as f32));
        (corners, GRASS[(x + z).rem_euclid(2) as usize])
    });
    commands.spawn((
        Backdrop::Ground,
        Mesh3d(meshes.add(faceted(quads))),
        MeshMaterial3d(materials.add(matt())),
        NotShadowCaster,
    ));
}

/// Both stay with the camera. The ground moves by whole pairs of squares, so it seems to lie still.
pub fn follow(scene: Res<Scene>, backdrops: Query<(&Backdrop, &mut Transform)>) {
    let square = (0.6 * scene.size.max(scene.view.distance / 3.2)).log2().round().exp2();
    for (backdrop, mut transform) in backdrops {
        *transform = match backdrop {
            Backdrop::Sky => {
                Transform::from_translation(scene.view.eye()).with_scale(Vec3::splat(100.0 * scene.view.distance))
            }
            Backdrop::Ground => {
                Transform::from_translation((scene.view.focus.with_y(0.0) / (2.0 * square)).round() * 2.0 * square)
                    .with_scale(Vec3::splat(square))
            }
        };
    }
}

pub fn build_terrain(
    mut commands: Commands,
    scene: Res<Scene>,
    mut built: Local<(Vec<Terrain>, Option<Entity>)>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    if built.0 == scene.terrain {
        return;
    }
    built.1.take().into_iter().for_each(|old| commands.entity(old).despawn());
    built.0.clone_from(&scene.terrain);
    if !scene.terrain.is_empty() {
        let mesh = faceted(scene.terrain.iter().flat_map(faces));
        built.1 = Some(commands.spawn((Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(matt())))).id());
    }
}

fn matt() -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, cull_mode: None, double_sided: true, ..default() }
}

/// Tops are in stripes a metre long, and risers are darker, so that speed and steps can be seen.
fn faces(piece: &Terrain) -> Vec<([Vec3; 4], Color)> {
    let striped =
        |quad: [Vec3; 4]| (quad, STONE[(quad[0].x.midpoint(quad[2].x).floor() as i32).rem_euclid(2) as usize]);
    if let Terrain::Heights { from, spacing, rows } = piece {
        let point = |i: usize, k: usize| {
            glam::dvec3(from.0 + spacing.0 * i as f64, rows[i][k] + 1e-3, from.1 + spacing.1 * k as f64).as_vec3()
        };
        let (last_row, last_column) = (rows.len() - 1, rows[0].len() - 1);
        let cells = (0..last_row).flat_map(|i| (0..last_column).map(move |k| (i, k)));
        let tops = cells.map(|(i, k)| striped([point(i, k), point(i, k + 1), point(i + 1, k + 1), point(i + 1, k)]));
        let flanks = (0..last_row).flat_map(|i| [0, last_column].map(|k| wall(point(i, k), point(i + 1, k), 0.0)));
        return tops.chain(flanks).collect();
    }
    let Some((corners, base)) = piece.solid() else { return Vec::new() };
    let [a, b] = corners.map(|corner| corner.as_vec3());
    let (a, b) = if a.x < b.x { (a, b) } else { (b, a) };
    let top = [a, a.with_z(b.z), b, b.with_z(a.z)];
    let edge = |x: i32| a.lerp(b, ((x as f32 - a.x) / (b.x - a.x)).clamp(0.0, 1.0));
    let stripes = (a.x.floor() as i32..b.x.ceil() as i32).map(|x| {
        let (near, far) = (edge(x), edge(x + 1));
        striped([near.with_z(a.z), near.with_z(b.z), far.with_z(b.z), far.with_z(a.z)])
    });
    (0..4).map(|i| wall(top[i], top[(i + 1) % 4], base as f32)).chain(stripes).collect()
}

fn wall(from: Vec3, to: Vec3, base: f32) -> ([Vec3; 4], Color) {
    ([from, from.with_y(base), to.with_y(base), to], WALL)
}

fn faceted(quads: impl Iterator<Item = ([Vec3; 4], Color)>) -> Mesh {
    let corners = quads
        .flat_map(|(quad, colour)| [0, 1, 2, 0, 2, 3].map(|corner| (quad[corner], colour.to_linear().to_f32_array())));
    let (points, colours): (Vec<_>, Vec<_>) = corners.unzip();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_computed_flat_normals()
}
