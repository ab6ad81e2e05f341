use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use sinew_model::{BodySource, GRAVITY};

use crate::{Rig, TX, TY, starter};

#[test]
fn a_pendulum_keeps_its_period_and_its_swing() {
    let (mass, arm, inertia, swing) = (2.0, 0.5, 0.1, 0.5_f64);
    let text = format!(
        r#"<OpenSimDocument Version="30000"><Model name="pendulum"><BodySet><objects><Body name="bob">
        <mass>{mass}</mass><mass_center>0 -{arm} 0</mass_center><inertia_zz>{inertia}</inertia_zz>
        <Joint><PinJoint name="pivot"><parent_body>ground</parent_body><location_in_parent>0 2 0</location_in_parent>
        <CoordinateSet><objects><Coordinate name="angle"/></objects></CoordinateSet></PinJoint></Joint>
        </Body></objects></BodySet></Model></OpenSimDocument>"#
    );
    let mut rig = Rig::new(BodySource::OpenSim(text).body().unwrap(), vec![], |frame| frame.coordinates[0] = swing);
    let small = TAU * ((inertia + mass * arm * arm) / (mass * GRAVITY * arm)).sqrt();
    let period = small * (1.0 + swing.powi(2) / 16.0 + 11.0 * swing.powi(4) / 3072.0);

    let angles: Vec<f64> = (0..2000).map(|_| (rig.coordinate(0).into(), rig.run(0.01)).0).collect();
    let downward = angles.array_windows().zip(0..).filter(|([a, b], _)| *a > 0.0 && *b <= 0.0);
    let crossings: Vec<f64> = downward.map(|([a, b], tick)| (f64::from(tick) + a / (a - b)) / 100.0).collect();
    let measured = (crossings[10] - crossings[0]) / 10.0;
    assert!((measured / period - 1.0).abs() < 1e-4, "{measured} against {period}");
    assert!((angles[1800..].iter().copied().fold(0.0, f64::max) - swing).abs() < 1e-3);
}

/// Each link's mass, centre, velocity, spin and angular momentum about its centre, over the next step.
fn parts(rig: &mut Rig) -> Vec<(f64, DVec3, DVec3, DVec3, DVec3)> {
    let inertias = |rig: &Rig| {
        let pose = rig.body.pose(rig.worlds.readings().frame(0).coordinates);
        rig.body
            .bones
            .iter()
            .zip(pose.world_from_bone)
            .map(|(bone, frame)| bone.inertia.transformed(frame))
            .collect::<Vec<_>>()
    };
    let before = inertias(rig);
    rig.worlds.advance(1);
    let model = rig.worlds.model();
    let part = |(bone, (now, before)): (usize, (sinew_model::Inertia, sinew_model::Inertia))| {
        let spin = rig.worlds.readings().links[model.link_of(bone)].spin.lane(0).as_dvec3();
        (
            now.mass,
            now.centre.midpoint(before.centre),
            (now.centre - before.centre) / model.dt(),
            spin,
            now.tensor * spin,
        )
    };
    inertias(rig).into_iter().zip(before).enumerate().map(part).collect()
}

#[test]
fn flailing_in_free_flight_keeps_momentum_and_angular_momentum_to_first_order() {
    for (name, steps, spin_tolerance) in [("hound", 4, 0.1), ("raptor", 3, 0.35), ("raptor", 100, 0.015)] {
        let mut body = starter(name);
        body.gravity = DVec3::ZERO;
        let mut rig = Rig::with_steps(steps, body, vec![], |frame| {
            frame.coordinates[TY] = 5.0;
            frame.speeds[..6].copy_from_slice(&[0.5, 1.0, -1.0, 2.0, 0.0, 0.5]);
        });
        let spin_momentum = |rig: &mut Rig| {
            let parts = parts(rig);
            let centre = parts.iter().map(|part| part.1 * part.0).sum::<DVec3>() / rig.body.mass();
            parts.iter().map(|&(mass, at, velocity, _, own)| (at - centre).cross(velocity) * mass + own).sum::<DVec3>()
        };
        let (angular, velocity) = (spin_momentum(&mut rig), rig.velocity());
        for beat in 0..10 {
            for (muscle, excitation) in rig.worlds.inputs.excitations.iter_mut().enumerate() {
                excitation[0] = if (muscle * 7 + beat * 3) % 5 < 2 { 0.5 } else { 0.0 };
            }
            rig.run(0.2);
        }
        rig.worlds.inputs.excitations.iter_mut().for_each(|excitation| excitation[0] = 0.0);
        rig.run(0.3);
        let (drift, spin_drift) =
            (rig.velocity().distance(velocity), spin_momentum(&mut rig).distance(angular) / angular.length());
        assert!(
            drift < 2e-4 && spin_drift < spin_tolerance,
            "{name}: {drift} m/s, and {spin_drift} of its angular momentum"
        );
    }
}

#[test]
fn a_thrown_body_follows_a_parabola() {
    let mut rig = Rig::new(starter("beetle"), vec![], |frame| {
        (frame.coordinates[TY], frame.speeds[TX], frame.speeds[TY]) = (3.0, 2.0, 4.0)
    });
    let start = rig.centre();
    rig.run(1.0);
    // Semi-implicit Euler leads by half a step of gravity.
    let fallen = (GRAVITY / 2.0 * (1.0 + rig.worlds.model().dt())) as f32;
    assert!((rig.centre() - start).distance(Vec3::new(2.0, 4.0 - fallen, 0.0)) < 1e-3);
}

#[test]
fn a_steady_turn_about_y_is_written_as_one_growing_angle() {
    let ball = crate::creature(r#"bones: [(name: "ball", from: (0, 0, 0), to: (0, 0, 0), radius: 0.2)]"#);
    let mut rig = Rig::new(ball, vec![], |frame| {
        (frame.coordinates[1], frame.speeds[1], frame.coordinates[TY]) = (2.0, 3.0, 100.0)
    });
    for tick in 0..300 {
        assert!(
            (rig.coordinate(1) - 2.0 - 0.03 * tick as f32).abs() < 1e-3 && rig.coordinate(0).abs() < 1e-3,
            "at tick {tick}"
        );
        rig.run(0.01);
    }
}

#[test]
fn a_push_accelerates_the_centre_of_mass_by_force_over_mass() {
    let mut rig = Rig::new(starter("hound"), vec![], |frame| frame.coordinates[TY] = 10.0);
    rig.worlds.inputs.pushes[1].set_lane(0, Vec3::Z * 60.0);
    rig.run(0.5);
    assert!((f64::from(rig.velocity().z) - 30.0 / rig.body.mass()).abs() < 5e-3);
}

#[test]
fn a_passive_fall_gains_no_energy_and_comes_to_rest_on_its_weight() {
    for seed in 0..14 {
        let mut creature = sinew_model::creature::generate(seed);
        creature.muscles.clear();
        let size = creature.size();
        let mut rig = Rig::new(creature.body().unwrap(), vec![], |frame| {
            frame.coordinates[..3].copy_from_slice(&[0.4, 0.2, -0.3]);
            frame.coordinates[TY] += size;
        });
        let weight = rig.body.mass() * GRAVITY;
        let energy = |rig: &mut Rig| {
            parts(rig)
                .iter()
                .map(|&(mass, at, velocity, spin, own)| {
                    mass * (GRAVITY * at.y + velocity.length_squared() / 2.0) + spin.dot(own) / 2.0
                })
                .sum::<f64>()
        };
        let mut least = energy(&mut rig);
        for sample in 0..200 {
            rig.run(0.05 * size.sqrt());
            let now = energy(&mut rig);
            assert!(now < least + 0.005 * weight * size, "{}: from {least} J to {now} J", creature.name);
            // The landing stores energy in the ground and the joints' stops, which is not counted and comes back.
            if sample >= 40 {
                least = least.min(now);
            }
        }
        let support: f32 = rig.worlds.readings().links.iter().map(|link| link.ground_force.y[0]).sum();
        assert!((f64::from(support) / weight - 1.0).abs() < 0.05, "{}: {support} N under {weight} N", creature.name);
    }
}

#[test]
fn the_grounds_reaction_accounts_for_the_momentum_of_a_body_that_kicks() {
    for name in ["hound", "beetle", "giraffe", "worm", "human"] {
        let mut rig = Rig::new(crate::starter(name), Vec::new(), |_| {});
        rig.worlds.measure_ground_reactions();
        let (mass, dt, gravity) = (rig.body.mass() as f32, rig.worlds.model().dt() as f32, rig.body.gravity.as_vec3());
        let (steps, mut gained) = ((1.0 / dt) as usize, glam::Vec3::ZERO);
        for step in 0..steps {
            for (muscle, excitation) in rig.worlds.inputs.excitations.iter_mut().enumerate() {
                excitation[0] = f32::from((8 * step / steps + muscle).is_multiple_of(3));
            }
            rig.worlds.advance(1);
            let force: glam::Vec3 = rig.worlds.readings().ground_reactions.iter().map(|force| force.lane(0)).sum();
            gained += (force / mass + gravity) * dt;
        }
        // The step itself is out by up to 0.4 m/s. The law's own force would be out by 3 m/s or more on a creature.
        assert!(gained.distance(rig.velocity()) < 0.5, "{name}: {gained} is not {}", rig.velocity());
    }
}
