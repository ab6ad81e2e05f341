//! Keeps a pool of entities in step with the scene's parts.

use std::collections::HashMap;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use crate::game::scene::{Form, Paint, Scene};

#[derive(Default)]
pub struct Pool {
    entities: Vec<(Entity, Form, Paint)>,
    meshes: HashMap<Form, Handle<Mesh>>,
    materials: HashMap<Paint, Handle<StandardMaterial>>,
}

pub fn show(
    mut commands: Commands,
    scene: Res<Scene>,
    mut pool: Local<Pool>,
    mut transforms: Query<&mut Transform, With<Mesh3d>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    let pool = &mut *pool;
    for (entity, ..) in pool.entities.drain(scene.parts.len().min(pool.entities.len())..) {
        commands.entity(entity).despawn();
    }
    for (index, part) in scene.parts.iter().enumerate() {
        let transform = Transform { translation: part.centre, rotation: part.rotation, scale: part.scale };
        let known = pool.entities.get(index).copied();
        if let Some((entity, ..)) = known.filter(|&(_, form, paint)| (form, paint) == (part.form, part.paint)) {
            transforms.get_mut(entity).into_iter().for_each(|mut old| *old = transform);
            continue;
        }
        let mesh = pool.meshes.entry(part.form).or_insert_with(|| meshes.add(mesh(part.form))).clone();
        let material = pool.materials.entry(part.paint).or_insert_with(|| materials.add(material(part.paint))).clone();
        let id = known.map_or_else(|| commands.spawn_empty().id(), |(entity, ..)| entity);
        let mut entity = commands.entity(id);
        entity.insert((Mesh3d(mesh), MeshMaterial3d(material), transform));
        if matches!(part.paint, Paint::Ghost(_)) {
            entity.insert(NotShadowCaster);
        } else {
            entity.remove::<NotShadowCaster>();
        }
        match known {
            Some(_) => pool.entities[index] = (id, part.form, part.paint),
            None => pool.entities.push((id, part.form, part.paint)),
        }
    }
}

fn mesh(form: Form) -> Mesh {
    match form {
        Form::Sphere => Sphere::new(1.0).mesh().uv(16, 10),
        Form::Cube => Cuboid::from_length(1.0).into(),
        Form::Capsule(grade) => Capsule3d::new(1.0, Form::shaft(grade)).mesh().longitudes(20).latitudes(10).build(),
    }
}

fn material(paint: Paint) -> StandardMaterial {
    let (Paint::Solid([r, g, b]) | Paint::Glow([r, g, b]) | Paint::Ghost([r, g, b])) = paint;
    let base_color = Color::srgb_u8(r, g, b);
    let solid = StandardMaterial { base_color, perceptual_roughness: 0.55, reflectance: 0.3, ..default() };
    match paint {
        Paint::Solid(_) => solid,
        Paint::Glow(_) => StandardMaterial { emissive: base_color.to_linear() * 0.5, ..solid },
        Paint::Ghost(_) => {
            StandardMaterial { base_color: base_color.with_alpha(0.3), alpha_mode: AlphaMode::Blend, ..solid }
        }
    }
}
