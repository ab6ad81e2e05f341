//! The forces and torques that Python puts on a body. Each list has a row for each world.

use glam::Vec3;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::error::refused;
use crate::readings::Part;
use crate::simulator::Simulator;

#[pyfunction]
pub fn set_torque(simulator: &mut Simulator, coordinate: String, torques: PyReadonlyArray1<f32>) -> PyResult<()> {
    let (index, body) = (Part::Coordinates.find_one(simulator.first(), coordinate)?, simulator.plant().body());
    if body.coordinates[index].locked {
        return Err(refused(format!("{} is locked, so a torque on it would do nothing", body.coordinates[index].name)));
    }
    let torques = rows::<1>(&torques, "torque")?;
    simulator.env.change_worlds(|number, shard, world| {
        [shard.episodes.worlds_mut().inputs.torques[index][world]] = torques[number];
    });
    Ok(())
}

#[pyfunction]
pub fn set_force(simulator: &mut Simulator, bone: String, forces: PyReadonlyArray1<f32>, at: [f32; 3]) -> PyResult<()> {
    let (bone, forces, at) = (Part::Bones.find_one(simulator.first(), bone)?, rows(&forces, "force")?, point(at)?);
    simulator.env.change_worlds(|number, shard, world| {
        shard.episodes.loads_mut().set_force(world, bone, forces[number].into(), at);
    });
    Ok(())
}

#[pyfunction]
pub fn set_moment(simulator: &mut Simulator, bone: String, moments: PyReadonlyArray1<f32>) -> PyResult<()> {
    let (bone, moments) = (Part::Bones.find_one(simulator.first(), bone)?, rows(&moments, "moment")?);
    simulator.env.change_worlds(|number, shard, world| {
        shard.episodes.loads_mut().set_torque(world, bone, moments[number].into());
    });
    Ok(())
}

pub fn point(at: [f32; 3]) -> PyResult<Vec3> {
    Some(Vec3::from(at))
        .filter(|point| point.is_finite())
        .ok_or_else(|| refused(format!("the point {at:?} is not finite")))
}

fn rows<'a, const N: usize>(values: &'a PyReadonlyArray1<f32>, kind: &str) -> PyResult<&'a [[f32; N]]> {
    let (rows, _) = values.as_slice()?.as_chunks();
    match rows.iter().position(|row| row.iter().any(|number| !number.is_finite())) {
        Some(world) => Err(refused(format!("the {kind} in world {world} is {:?}; it must be finite", rows[world]))),
        None => Ok(rows),
    }
}
