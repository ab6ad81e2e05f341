//! Bodies against each other and against props.

use glam::{DVec3, Vec3};
use sinew_model::arena::{Prop, PropShape, Terrain};
use sinew_model::{Arena, Body};
use sinew_physics::{Crowd, PropScene};

use crate::{Rig, TX, TY, starter};

/// With its root at an x and y, and moving along x.
fn thrown(body: Body, terrain: Vec<Terrain>, [x, y]: [f64; 2], speed: f64) -> Rig {
    Rig::new(body, terrain, |frame| {
        frame.coordinates[TX] += x;
        frame.coordinates[TY] += y;
        frame.speeds[TX] = speed;
    })
}

fn crowd(rigs: &[Rig], props: Vec<Prop>) -> [Crowd; 1] {
    let mut crowd = Crowd::new(&PropScene::new(&Arena { props, ..Arena::flat() }));
    rigs.iter().enumerate().for_each(|(set, rig)| crowd.admit(rig.worlds.model(), set, 0));
    [crowd]
}

fn tick(crowds: &mut [Crowd], rigs: &mut [Rig]) {
    Crowd::tick(crowds, &mut rigs.iter_mut().map(|rig| &mut rig.worlds).collect::<Vec<_>>());
}

fn momentum(rigs: &[Rig]) -> Vec3 {
    rigs.iter().map(|rig| rig.velocity() * rig.body.mass() as f32).sum()
}

/// Each pair has two different steps, and the second of each is raised so that their trunks meet.
#[test]
fn two_that_collide_in_flight_keep_their_momentum_and_neither_passes_through() {
    for (first, second, lift) in [("hound", "worm", 0.45), ("raptor", "chick", 0.3), ("giraffe", "beetle", 0.6)] {
        for speed in [1.0, 4.0, 8.0] {
            let mut rigs = [
                thrown(starter(first), vec![], [-1.2, 20.0], speed),
                thrown(starter(second), vec![], [1.6, 20.0 + lift], -speed),
            ];
            let (mut crowds, before) = (crowd(&rigs, vec![]), momentum(&rigs));
            let scale: f32 = rigs.iter().map(|rig| (rig.body.mass() * speed) as f32).sum();
            let (mut least_closing, ticks) = (f32::MAX, (160.0 / speed) as usize + 10);
            for _ in 0..ticks {
                tick(&mut crowds, &mut rigs);
                least_closing = least_closing.min((rigs[0].velocity() - rigs[1].velocity()).x);
            }
            let drift = (momentum(&rigs) - before).with_y(0.0).length() / scale;
            assert!(drift < 1e-3, "{first} and {second} at {speed} m/s: {drift}");
            assert!(least_closing < speed as f32, "{first} and {second} at {speed} m/s lost under half of it");
        }
    }
}

#[test]
fn equal_bodies_that_meet_head_on_stay_on_their_own_sides() {
    for (name, speed) in [("hound", 3.0), ("hound", 10.0), ("beetle", 10.0), ("worm", 10.0)] {
        let mut rigs = [-1.0, 1.0].map(|side| thrown(starter(name), vec![], [side, 5.0], -side * speed));
        let mut crowds = crowd(&rigs, vec![]);
        for _ in 0..35 {
            tick(&mut crowds, &mut rigs);
            assert!(rigs[0].centre().x < rigs[1].centre().x, "{name} at {speed} m/s");
        }
    }
}

#[test]
fn a_thin_wall_stops_a_body_at_twice_racing_speed() {
    for name in ["hound", "beetle", "worm", "chick"] {
        let wall = Terrain::Box { from: DVec3::new(1.5, 0.0, -5.0), to: DVec3::new(1.6, 5.0, 5.0) };
        let mut rig = thrown(starter(name), vec![wall], [0.0, 0.2], 8.0);
        for _ in 0..100 {
            rig.run(0.01);
            assert!(rig.centre().x < 1.5, "{name}");
        }
    }
}

#[test]
fn a_ball_takes_the_momentum_that_a_body_loses_and_the_rest_lie_still() {
    let ball = Prop { shape: PropShape::Ball, at: (2.0, 0.0), size: 2.0, mass: 20.0 };
    let mut rigs = [thrown(starter("hound"), vec![], [0.0, 0.6], 6.0)];
    let (mut crowds, before) = (crowd(&rigs, vec![ball, Prop { at: (2.0, 5.0), ..ball }]), momentum(&rigs));
    let places = |crowds: &[Crowd]| crowds[0].props().map(|(centre, _)| centre).collect::<Vec<_>>();
    (0..16).for_each(|_| tick(&mut crowds, &mut rigs));
    let earlier = places(&crowds);
    tick(&mut crowds, &mut rigs);
    let (gained, lost) = (20.0 * (places(&crowds)[0] - earlier[0]).x / 0.01, (before - momentum(&rigs)).x);
    // The floor's friction takes a little.
    assert!(lost > 40.0 && (0.85 * lost..1.02 * lost).contains(&gained), "{gained} of {lost}");
    assert!(places(&crowds)[1].abs_diff_eq(Vec3::new(2.0, 1.0, 5.0), 1e-3));
}

#[test]
fn a_crate_falls_when_the_one_under_it_is_knocked_away() {
    let tower = [0.4, 0.3].map(|size| Prop { shape: PropShape::Crate, at: (1.0, 0.0), size, mass: 0.5 });
    let mut rigs = [thrown(starter("worm"), vec![], [0.0, 0.1], 6.0)];
    let mut crowds = crowd(&rigs, tower.into());
    (0..400).for_each(|_| tick(&mut crowds, &mut rigs));
    let [lower, upper] = crowds[0].props().map(|(centre, _)| centre).collect::<Vec<_>>()[..] else { panic!() };
    assert!(lower.x > 2.0 && (0.14..0.4).contains(&upper.y), "{lower} {upper}");
}
