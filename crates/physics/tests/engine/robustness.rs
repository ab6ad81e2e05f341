use std::sync::Arc;

use sinew_model::creature::generate;
use sinew_model::{Arena, Body, BodySource};
use sinew_physics::{Anatomy, BodyState, Ground, InstructionSet, LANES, Lanes, Model, Worlds, default_steps_per_tick};

use crate::{Rig, TY, creature, starter};

fn thrash(worlds: &mut Worlds, beats: usize) {
    for beat in 0..beats {
        for (muscle, excitation) in worlds.inputs.excitations.iter_mut().enumerate() {
            *excitation = Lanes(std::array::from_fn(|world| f32::from((muscle * 5 + beat * 3 + world) % 7 < 3)));
        }
        worlds.advance(10 * worlds.model().steps_per_tick);
    }
}

fn worlds(body: Body, arena: &str, instructions: InstructionSet) -> Worlds {
    let steps = default_steps_per_tick(&body);
    Worlds::new(
        Model::new(Arc::new(body), steps),
        Ground::new(&Arena::built_in(arena).unwrap().terrain),
        instructions,
        LANES,
    )
}

fn assert_calm(worlds: &Worlds) {
    let (body, readings) = (&worlds.model().body, worlds.readings());
    for world in 0..LANES {
        let speed = readings.velocity.lane(world).length();
        assert!(f64::from(speed) < 10.0 * body.size().sqrt(), "{}: {speed} m/s", body.name);
    }
}

#[test]
fn generated_creatures_survive_thrashing_and_keep_to_their_joints_ranges() {
    for seed in 0..42 {
        let mut worlds = worlds(generate(seed).body().unwrap(), "flat", InstructionSet::fastest());
        thrash(&mut worlds, 20);
        assert_calm(&worlds);
        for (coordinate, angles) in worlds.model().body.coordinates.iter().zip(&worlds.readings().coordinates).skip(6) {
            assert!(
                angles.0.iter().all(|angle| f64::from(angle.abs()) < coordinate.range[1] + 0.25),
                "seed {seed}, {}",
                coordinate.name
            );
        }
    }
}

#[test]
fn absurd_proportions_stay_finite() {
    for (radius, length, strength) in [(0.001, 0.01, 1e5), (0.002, 4.0, 50.0), (2.0, 0.0, 1e7), (0.001, 0.0, 1.0)] {
        let body = creature(&format!(
            r#"bones: [(name: "a", from: (0, 0, 0), to: (3, 0, 0), radius: 0.3),
            (name: "b", parent: "a", joint: Ball(swing: 170, twist: 180), from: (3, -0.3, 0), to: (3, {}, 0), radius: {radius})],
            muscles: [(name: "m", strength: {strength}, path: [("a", (2.5, 0, 0.1)), ("b", (3, -0.5, 0))]),
            (name: "n", strength: {strength}, path: [("a", (3.4, 0, 0)), ("b", (3, -0.5, 0))])]"#,
            -0.3 - length
        ));
        let mut worlds = worlds(body, "flat", InstructionSet::fastest());
        thrash(&mut worlds, 40);
        assert_calm(&worlds);
    }
}

#[test]
fn a_buried_body_rises_gently_to_the_surface() {
    let mut rig = Rig::new(starter("raptor"), vec![], |frame| frame.coordinates[TY] -= 2.0);
    for _ in 0..100 {
        rig.run(0.1);
        assert!(rig.velocity().length() < 4.0);
    }
    assert!((0.0..1.0).contains(&rig.centre().y));
}

#[test]
fn excitations_out_of_range_act_as_the_nearest_within_it() {
    let after = |levels: [f32; 4]| {
        let mut rig = Rig::new(starter("hound"), vec![], |_| {});
        rig.worlds.inputs.excitations.iter_mut().zip(levels).for_each(|(excitation, level)| excitation[0] = level);
        rig.run(0.5);
        rig.worlds.readings().frame(0)
    };
    assert_eq!(after([1e9, -5.0, f32::INFINITY, f32::NAN]), after([1.0, 0.0, 1.0, 0.0]));
}

#[test]
fn a_failed_world_disturbs_no_other_and_can_be_placed_again() {
    let [mut sound, mut spoilt] = [(); 2].map(|()| worlds(starter("hound"), "lab-stairs", InstructionSet::fastest()));
    let mut frame = sound.model().body.rest_frame();
    frame.speeds[7] = f64::NAN;
    spoilt.place(3, &frame);
    thrash(&mut sound, 5);
    thrash(&mut spoilt, 5);
    assert!(spoilt.readings().has_failed(3));
    assert!(
        (0..LANES)
            .filter(|&world| world != 3)
            .all(|world| sound.readings().frame(world) == spoilt.readings().frame(world))
    );

    spoilt.place(3, &sound.model().body.rest_frame());
    thrash(&mut spoilt, 5);
    assert_eq!(spoilt.readings().frame(3), sound.readings().frame(3));
}

/// If the physics is changed on purpose, this changes too, and saved brains may score differently.
#[test]
fn every_instruction_set_gives_the_golden_bits() {
    let contraption = BodySource::OpenSim(include_str!("../data/contraption.osim").into()).body().unwrap();
    for instructions in InstructionSet::available() {
        let mut hash = 0_u64;
        for (body, arena) in
            [(starter("raptor"), "lab-ramp"), (generate(2).body().unwrap(), "hills"), (contraption.clone(), "flat")]
        {
            let mut worlds = worlds(body, arena, instructions);
            thrash(&mut worlds, 6);
            for value in worlds.readings().coordinates.iter().flat_map(|lanes| lanes.0) {
                assert!(value.is_finite());
                hash = (hash ^ u64::from((value + 0.0).to_bits())).wrapping_mul(0x0100_0000_01b3);
            }
        }
        assert_eq!(hash, 3_214_327_592_667_192_844, "with {instructions}");
    }
}

#[test]
fn stepping_allocates_nothing() {
    let contraption = BodySource::OpenSim(include_str!("../data/contraption.osim").into()).body().unwrap();
    for (body, arena) in [(starter("beetle"), "lab-stairs"), (contraption, "hills")] {
        let mut worlds = worlds(body, arena, InstructionSet::fastest());
        assert_eq!(allocation_counter::measure(|| thrash(&mut worlds, 5)).count_total, 0);
    }
}

#[test]
fn a_muscle_keeps_its_side_of_the_joint_through_any_range() {
    let body = Arc::new(creature(
        r#"bones: [(name: "a", from: (-0.3, 0, 0), to: (0, 0, 0), radius: 0.03),
        (name: "b", parent: "a", joint: Hinge(axis: (0, 0, 1), range: (-170, 170)), from: (0, 0, 0), to: (0.3, 0, 0), radius: 0.03)],
        muscles: [(name: "m", strength: 100, path: [("a", (-0.2, 0.04, 0)), ("b", (0.1, 0.04, 0.02))])]"#,
    ));
    let mut anatomy = Anatomy::new(body.clone(), InstructionSet::fastest());
    let mut at = |degrees: f64| {
        let mut coordinates = body.rest_coordinates();
        coordinates[6] = degrees.to_radians();
        anatomy.set_pose(coordinates);
        let (length, arms) = anatomy.muscle(0);
        (length, arms[6])
    };
    for degrees in (-170..170).map(f64::from) {
        let ((length, arm), (next_length, next_arm)) = (at(degrees), at(degrees + 1.0));
        assert!(arm > 0.019, "at {degrees}: {arm}");
        assert!(((length - next_length) / 1_f32.to_radians() - arm.midpoint(next_arm)).abs() < 5e-4, "at {degrees}");
    }
    // Where it clears the joint, it is the straight line.
    assert!((at(90.0).0 - glam::vec3(0.16, 0.06, 0.02).length()).abs() < 1e-6);
}

#[test]
fn a_saved_state_goes_on_with_the_same_bits_on_every_instruction_set() {
    let bodies = (0..7).map(|seed| generate(seed).body().unwrap()).chain([starter("human")]);
    for (body, arena) in bodies.zip(["lab-stairs", "lab-ramp", "flat"].into_iter().cycle()) {
        let mut original = worlds(body.clone(), arena, InstructionSet::fastest());
        thrash(&mut original, 5);
        let restored = InstructionSet::available().map(|instructions| {
            let mut copy = worlds(body.clone(), arena, instructions);
            copy.restore(original.save());
            copy
        });
        let mut restored: Vec<_> = restored.collect();
        for beats in [0, 4] {
            let mut rows = [&mut original].into_iter().chain(&mut restored).map(|worlds| {
                thrash(worlds, beats);
                let forces = worlds.readings().links.iter().map(|link| link.ground_force).collect::<Vec<_>>();
                (Vec::from_iter((0..LANES).map(|world| BodyState::of(worlds, world))), forces)
            });
            let expected = rows.next().unwrap();
            rows.for_each(|rows| assert_eq!(rows, expected, "{} on {arena}", body.name));
        }
    }
}
