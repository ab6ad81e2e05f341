//! How an arena looks: its terrain, its lines and gates, and its props.

use glam::{Quat, Vec3};
use sinew_model::Arena;
use sinew_model::arena::PropShape;

use super::scene::{Paint, Rgb, Scene};
use super::view::View;

const WHITE: Rgb = [250; 3];
const BLACK: Rgb = [30, 36, 54];
const WOOD: [Rgb; 2] = [[214, 160, 92], [150, 100, 56]];
/// Gates take these in turn, as in skiing.
const FLAGS: [Rgb; 2] = [[228, 70, 70], [60, 120, 230]];
const HALF_WIDTH: f32 = 7.0;
const POST: f32 = 1.5;

/// From beside the start, with all of the course in sight.
pub fn overview(arena: &Arena) -> View {
    let (x, z) = arena.start;
    let length = arena.finish.map_or(10.0, |finish| finish - x) as f32;
    let middle = Vec3::new(x as f32 + 0.38 * length, 0.0, z as f32);
    View { yaw: -1.0, pitch: 0.5, ..View::of(middle, 0.46 * length.max(20.0)) }
}

/// With each prop where it starts.
pub fn draw_at_rest(scene: &mut Scene, arena: &Arena) {
    draw(scene, arena, arena.prop_centres().into_iter().map(|centre| (centre.as_vec3(), Quat::IDENTITY)));
}

pub fn draw(scene: &mut Scene, arena: &Arena, props: impl Iterator<Item = (Vec3, Quat)>) {
    scene.terrain.clone_from(&arena.terrain);
    let ground = |x: f32, z: f32| Vec3::new(x, arena.ground_at((x.into(), z.into())) as f32, z);
    let paint = |scene: &mut Scene, x, z, [length, width]: [f32; 2], colour| {
        scene.block(ground(x, z), Quat::IDENTITY, Vec3::new(length, 0.008, width), Paint::Solid(colour));
    };
    let post = |scene: &mut Scene, x, z, outward: f32, colour| {
        let foot = ground(x, z);
        scene.capsule([foot, foot + Vec3::Y * POST], 0.03, Paint::Solid(WHITE));
        let flag = foot + Vec3::new(0.0, POST - 0.2, 0.25 * outward);
        scene.block(flag, Quat::IDENTITY, Vec3::new(0.03, 0.36, 0.46), Paint::Glow(colour));
    };
    for (gate, colour) in arena.gates.iter().zip(FLAGS.into_iter().cycle()) {
        let (x, z, width) = (gate.at.0 as f32, gate.at.1 as f32, gate.width as f32);
        paint(scene, x, z, [0.12, width], colour);
        [-1.0, 1.0].into_iter().for_each(|side| post(scene, x, z + side * width / 2.0, side, colour));
    }
    if let Some(finish) = arena.finish {
        let (x, z) = (finish as f32, arena.start.1 as f32);
        paint(scene, arena.start.0 as f32, z, [0.12, 2.0 * HALF_WIDTH], WHITE);
        for (row, column) in (0..2).flat_map(|row| (0..28).map(move |column| (row, column))) {
            let [ahead, across] = [row, column].map(|place| 0.5 * place as f32 + 0.25);
            paint(scene, x + ahead, z - HALF_WIDTH + across, [0.5; 2], [WHITE, BLACK][(row + column) % 2]);
        }
        [-1.0, 1.0].into_iter().for_each(|side| post(scene, x, z + side * HALF_WIDTH, side, [255, 186, 64]));
    }
    for (prop, (centre, attitude)) in arena.props.iter().zip(props) {
        let size = prop.size as f32;
        match prop.shape {
            // Boards, with a batten round them each way.
            PropShape::Crate => {
                scene.block(centre, attitude, Vec3::splat(0.96 * size), Paint::Solid(WOOD[0]));
                for axis in [Vec3::X, Vec3::Z] {
                    scene.block(centre, attitude, (1.0 - 0.82 * axis) * size, Paint::Solid(WOOD[1]));
                }
            }
            // Two colours, so that it is seen to roll.
            PropShape::Ball => {
                for (side, colour) in [(-1.0, WHITE), (1.0, FLAGS[0])] {
                    let poles = [-0.49, 0.49].map(|end| centre + attitude * Vec3::X * (end + 0.01 * side) * size);
                    scene.spindle(poles, 0.49 * size, Paint::Solid(colour));
                }
            }
        }
    }
}
