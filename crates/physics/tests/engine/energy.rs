//! No body gains energy from nowhere, and the engine knows when one has.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sinew_model::arena::Terrain;
use sinew_model::creature::{Bone, Joint};
use sinew_model::{Body, BodySource, Creature, GRAVITY};
use sinew_physics::{Ground, InstructionSet, Model, Worlds, default_steps_per_tick};

use crate::{Rig, TX, TY, starter};

fn between(random: &mut Pcg64Mcg, low: f64, high: f64) -> f64 {
    low * (high / low).powf(random.random())
}

fn direction(random: &mut Pcg64Mcg) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.random_range(-1.0..1.0))).normalize()
}

fn add(bones: &mut Vec<Bone>, parent: Option<(usize, Joint)>, [from, to]: [DVec3; 2], radius: f64) -> usize {
    let (parent, joint) = parent.map(|(parent, joint)| (parent.to_string(), joint)).unzip();
    bones.push(Bone { name: bones.len().to_string(), parent, joint, from, to, radius, colour: None });
    bones.len() - 1
}

/// By its kind: a necklace that lies, one on hinges, one that stands on end, a tangle, or a tree.
fn chain(kind: u64, random: &mut Pcg64Mcg) -> Vec<Bone> {
    let (count, whole) = (between(random, 3.0, 100.0) as usize, between(random, 0.3, 8.0));
    let (radius, swing, twist) =
        (between(random, 0.001, 0.03 * whole), between(random, 5.0, 180.0), between(random, 2.0, 180.0));
    let mut bones: Vec<Bone> = Vec::new();
    for index in 0..count {
        let parent = index.checked_sub(1).map(|last| if kind == 4 { random.random_range(0..=last) } else { last });
        let from = parent.map_or(DVec3::ZERO, |parent| bones[parent].to);
        let along = match kind {
            0 | 1 => DVec3::NEG_X,
            2 => DVec3::Y,
            _ => direction(random) * 0.4 * (count as f64).sqrt(),
        };
        let joint = match kind {
            1 | 3 => Joint::Hinge { axis: direction(random), range: (-swing, swing) },
            _ => Joint::Ball { swing, twist },
        };
        add(&mut bones, parent.map(|parent| (parent, joint)), [from, from + along * whole / count as f64], radius);
    }
    bones
}

/// Two rims of rollers, each on several hinges in a row so that it can turn many times.
fn cart(random: &mut Pcg64Mcg) -> Vec<Bone> {
    let (length, radius) = (between(random, 0.3, 6.0), between(random, 0.001, 0.02));
    let (hinges, rollers, rim) =
        (random.random_range(1..5), random.random_range(4..24), length * between(random, 0.08, 0.4));
    let (mut bones, axles) = (Vec::new(), [-0.5, 0.5].map(|it| DVec3::X * it * length));
    add(&mut bones, None, axles, radius);
    for axle in axles {
        let (hinge, across) = (Joint::Hinge { axis: DVec3::Z, range: (-360.0, 360.0) }, |at, half| {
            [at - DVec3::Z * half, at + DVec3::Z * half]
        });
        let hub = (0..hinges).fold(0, |parent, _| add(&mut bones, Some((parent, hinge)), across(axle, 0.01), radius));
        for (sin, cos) in (0..rollers).map(|it| (TAU * f64::from(it) / f64::from(rollers) + 0.1).sin_cos()) {
            add(&mut bones, Some((hub, Joint::Fixed)), across(axle + dvec3(cos, sin, 0.0) * rim, 0.4 * rim), radius);
        }
    }
    bones
}

fn passive(seed: u64, bones: Vec<Bone>) -> Option<Body> {
    let name = format!("Seed {seed}");
    Creature { format: 1, name, bones, muscles: vec![], struts: vec![], ligaments: vec![] }.body().ok()
}

fn odd_body(seed: u64) -> Option<Body> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    passive(seed, if seed % 6 == 5 { cart(&mut random) } else { chain(seed % 6, &mut random) })
}

/// Of the centre of mass's height and speed alone, which can never be more than the whole.
fn plain_energy(worlds: &Worlds, world: usize) -> f64 {
    let readings = worlds.readings();
    f64::from(readings.centre_of_mass.y[world]) * GRAVITY
        + f64::from(readings.velocity.lane(world).length_squared()) / 2.0
}

#[test]
fn long_light_thin_and_many_jointed_bodies_with_no_muscles_gain_no_energy() {
    let bodies: Vec<_> = (0..72).filter_map(odd_body).map(Arc::new).collect();
    assert!(bodies.len() > 60);
    for (seed, body) in (0..).zip(bodies) {
        let (mut random, size) = (Pcg64Mcg::seed_from_u64(seed), body.size());
        let model = Model::new(body.clone(), default_steps_per_tick(&body));
        let mut worlds = Worlds::new(model.clone(), Ground::level(), InstructionSet::fastest(), 8);
        for world in 0..8 {
            let mut frame = body.rest_frame();
            frame.coordinates[6..].fill_with(|| random.random_range(-0.03..0.03));
            let drop = if world < 6 { 0.0 } else { 0.5 * size };
            frame.coordinates[TY] += drop - body.pose(frame.coordinates.clone()).lowest().unwrap();
            worlds.place(world, &frame);
        }
        worlds.advance(0);
        let before: Vec<_> = (0..8).map(|world| plain_energy(&worlds, world)).collect();
        for _ in 0..(200.0 * size.sqrt()) as u32 {
            worlds.advance(model.steps_per_tick);
            for (world, before) in before.iter().enumerate() {
                let gain = (plain_energy(&worlds, world) - before) / (GRAVITY * size);
                assert!(gain < 0.05 && !worlds.readings().has_blown_up(world), "{}, world {world}: {gain}", body.name);
            }
        }
    }
}

#[test]
fn a_world_has_blown_up_when_its_energy_outruns_the_work_on_it() {
    let pendulum = include_str!("../data/quirks/empty_function.osim");
    let spring = |stiffness: f64| {
        let mut body = BodySource::OpenSim(pendulum.into()).body().unwrap();
        body.springs.push(sinew_model::body::Spring { coordinate: 0, stiffness, rest: 1.0, damping: 0.0 });
        let mut rig = Rig::new(body, vec![], |_| {});
        rig.run(0.5);
        (rig.worlds.readings().has_failed(0), rig.worlds.readings().has_blown_up(0))
    };
    assert_eq!([spring(5.0), spring(-5.0)], [(false, false), (false, true)]);

    // What a push gives is accounted for.
    let mut rig = Rig::new(starter("hound"), vec![], |_| {});
    rig.worlds.inputs.torques[TY][0] = 5000.0;
    rig.run(1.0);
    assert!(rig.velocity().y > 100.0 && !rig.worlds.readings().has_blown_up(0));
}

#[test]
fn what_spins_fast_in_the_air_or_rolls_down_a_hill_does_not_wobble_itself_faster() {
    let hill = vec![Terrain::Slope { from: dvec3(-60.0, 20.0, -30.0), to: dvec3(1.0, 0.0, 30.0) }];
    for (seed, radius) in (0..).zip([0.001, 0.002, 0.004, 0.01, 0.05, 0.3].repeat(4)) {
        for count in [1, 4] {
            let mut bones = Vec::new();
            for index in 0..count {
                let hinge = Joint::Hinge { axis: DVec3::AXES[index % 2], range: (-5.0, 5.0) };
                let ends = [index, index + 1].map(|it| DVec3::Z * it as f64 / count as f64);
                add(&mut bones, index.checked_sub(1).map(|parent| (parent, hinge)), ends, radius);
            }
            let (log, wobble) = (passive(seed, bones).unwrap(), direction(&mut Pcg64Mcg::seed_from_u64(seed)));
            for (x, y, spin) in [(0.0, 500.0, -100.0), (-59.0, 19.7 + radius, 0.0)] {
                let mut rig = Rig::new(log.clone(), hill.clone(), |frame| {
                    (frame.coordinates[TX], frame.coordinates[TY]) = (x, y);
                    frame.speeds[..3].copy_from_slice(&(wobble + DVec3::Z * spin).to_array());
                });
                for _ in 0..500 {
                    rig.run(0.01);
                    let surplus = rig.worlds.readings().surplus[0];
                    assert!(surplus < 0.25, "{count} bones of radius {radius} from {y} m: {surplus}");
                }
            }
        }
    }
}
