//! The measures of a human's gait that are taken from whole trajectories.

use glam::{DQuat, DVec3, Vec2, Vec3Swizzles};
use sinew_model::imu::Stride;

use super::STOPPING;
use super::sway::angles_on_course;
use crate::Trajectory;

/// Those by which an imitation is judged.
pub const JUDGED_JOINTS: [&str; 4] = ["knee_angle_l", "knee_angle_r", "ankle_angle_l", "ankle_angle_r"];
/// A stride that begins in so many ticks is still setting off.
const FIRST_TICKS: usize = 100;

/// A bone's mean stride over all these, without the first of each or those in which it stops.
pub fn mean_stride(trajectories: &[Trajectory], bone: usize) -> Option<Stride> {
    let (mut strides, mut angles) = (Vec::new(), Vec::<DVec3>::new());
    for trajectory in trajectories {
        let (pelvis, field) = (trajectory.frames(0), trajectory.moments[0].field);
        let is_under_way = |&tick: &usize| {
            field.is_none_or(|field| pelvis[tick].translation.as_vec3().xz().distance(field.target) > STOPPING)
        };
        let strikes = trajectory.strikes(0).into_iter().skip_while(|&tick| tick < FIRST_TICKS).take_while(is_under_way);
        strides.extend(strikes.map(|tick| angles.len() + tick).collect::<Vec<_>>().array_windows::<2>());
        let course = field.map_or(Vec2::X, |field| field.course());
        angles.extend(
            trajectory.frames(bone).iter().map(|frame| angles_on_course(DQuat::from_mat3(&frame.matrix3), course)),
        );
    }
    Stride::of(&strides, &angles)
}
