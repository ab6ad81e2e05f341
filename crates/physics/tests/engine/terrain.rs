use glam::{Vec3, dvec3};
use sinew_model::arena::Terrain;
use sinew_model::{Body, GRAVITY};

use crate::{RZ, Rig, TX, TY, creature};

/// A flat cross that can neither roll nor tip. Creatures have a friction of 1.
fn block() -> Body {
    creature(
        r#"bones: [(name: "a", from: (-0.4, 0, 0), to: (0.4, 0, 0), radius: 0.03),
        (name: "b", parent: "a", joint: Fixed, from: (0, 0, -0.4), to: (0, 0, 0.4), radius: 0.03)]"#,
    )
}

fn rod() -> Body {
    creature(r#"bones: [(name: "rod", from: (0, 0, 0), to: (1, 0, 0), radius: 0.05)]"#)
}

/// The same incline through the origin's vertical at a height of 20 tan(angle), as a slope and as a height field.
fn inclines(angle: f64) -> [Terrain; 2] {
    let top = 40.0 * angle.tan();
    let rows = (0..=8).map(|row| vec![top * f64::from(row) / 8.0; 3]).collect();
    [
        Terrain::Slope { from: dvec3(-20.0, 0.0, -5.0), to: dvec3(20.0, top, 5.0) },
        Terrain::Heights { from: (-20.0, -5.0), spacing: (5.0, 5.0), rows },
    ]
}

fn block_on(incline: Terrain, angle: f64) -> Rig {
    Rig::new(block(), vec![incline], |frame| {
        (frame.coordinates[RZ], frame.coordinates[TX], frame.coordinates[TY]) =
            (angle, 0.0, 20.0 * angle.tan() + 0.03 / angle.cos());
    })
}

#[test]
fn a_block_holds_on_a_slope_below_its_friction_angle_without_creeping() {
    for incline in inclines(42_f64.to_radians()) {
        let mut rig = block_on(incline, 42_f64.to_radians());
        rig.run(3.0);
        let settled = rig.centre();
        rig.run(10.0);
        assert!(rig.centre().distance(settled) < 1e-3, "it crept {} m", rig.centre().distance(settled));
    }
}

#[test]
fn a_block_slides_on_a_steeper_slope_with_the_acceleration_that_friction_leaves() {
    for angle in [48_f64, 60.0].map(f64::to_radians) {
        for incline in inclines(angle) {
            let mut rig = block_on(incline, angle);
            rig.run(1.0);
            let before = rig.velocity().length();
            rig.run(1.0);
            let (measured, expected) =
                (f64::from(rig.velocity().length() - before), GRAVITY * (angle.sin() - angle.cos()));
            assert!((measured / expected - 1.0).abs() < 0.03, "{measured} against {expected}");
        }
    }
}

#[test]
fn a_capsule_rests_across_an_edge() {
    let step =
        |from_x: f64, to_x: f64| vec![Terrain::Box { from: dvec3(from_x, 0.0, -1.0), to: dvec3(to_x, 0.2, 1.0) }];
    // Leaning from the ground on the edge, overhanging it, and balanced on a beam that neither end is over.
    for (terrain, angle, height) in
        [(step(0.6, 2.0), 0.33, 0.05), (step(-1.0, 0.7), 0.0, 0.25), (step(0.4, 0.6), 0.0, 0.25)]
    {
        let mut rig =
            Rig::new(rod(), terrain, |frame| (frame.coordinates[RZ], frame.coordinates[TY]) = (angle, height));
        let start = rig.centre();
        rig.run(3.0);
        assert!(
            rig.centre().distance(start) < 0.015 && rig.velocity().length() < 1e-3,
            "from {start} to {}",
            rig.centre()
        );
    }
}

#[test]
fn a_capsule_that_overhangs_by_more_than_half_tips_off() {
    let ledge = Terrain::Box { from: dvec3(-1.0, 0.0, -1.0), to: dvec3(0.4, 2.0, 1.0) };
    let mut rig = Rig::new(rod(), vec![ledge], |frame| frame.coordinates[TY] = 2.05);
    rig.run(4.0);
    assert!(rig.centre().y < 0.6);
}

#[test]
fn a_toe_that_hits_a_riser_stops() {
    let step = Terrain::Box { from: dvec3(1.3, 0.0, -1.0), to: dvec3(2.0, 0.2, 1.0) };
    let mut rig = Rig::new(rod(), vec![step], |frame| frame.speeds[TX] = 4.0);
    rig.run(1.5);
    let tip = rig.worlds.world_from_bone(0, 0).transform_point3(Vec3::X);
    assert!((1.1..1.255).contains(&tip.x) && tip.y < 0.06, "the tip is at {tip}");
}

#[test]
fn a_rod_rests_on_the_outermost_of_thirty_slats() {
    let slat = |index: u32| {
        let (x, top) = (0.05 + 0.03 * f64::from(index), if index.is_multiple_of(29) { 0.2 } else { 0.19 });
        Terrain::Box { from: dvec3(x, 0.0, -1.0), to: dvec3(x + 0.02, top, 1.0) }
    };
    let mut rig = Rig::new(rod(), (0..30).map(slat).collect(), |frame| frame.coordinates[TY] += 0.2);
    rig.run(1.0);
    assert!((rig.centre().y - 0.25).abs() < 0.005 && rig.velocity().length() < 0.01, "{}", rig.centre());
}

#[test]
fn ground_that_is_covered_twice_presses_once() {
    let patch =
        |height: f64| Terrain::Heights { from: (-5.0, -5.0), spacing: (10.0, 10.0), rows: vec![vec![height; 2]; 2] };
    let slab = |top: f64| Terrain::Box { from: dvec3(-5.0, -1.0, -5.0), to: dvec3(5.0, top, 5.0) };
    // How far it sinks, and how far it slides.
    let landing = |terrain: Vec<Terrain>, height: f64| {
        let mut rig = Rig::new(block(), terrain, |frame| {
            frame.coordinates[TY] += height;
            frame.speeds[TX] = 3.0;
        });
        rig.run(2.0);
        rig.centre() - Vec3::Y * height as f32
    };
    let bare = landing(vec![], 0.0);
    for (terrain, height) in [
        (vec![patch(0.0)], 0.0),
        (vec![slab(0.0), patch(0.0)], 0.0),
        (vec![slab(0.5), slab(0.5), slab(0.5)], 0.5),
        (vec![slab(0.5), patch(0.5), patch(0.5)], 0.5),
    ] {
        let end = landing(terrain, height);
        assert!(
            bare.y < 0.0299 && (end.y - bare.y).abs() < 2e-5 && (end.x - bare.x).abs() < 0.005,
            "{end} against {bare}"
        );
    }
}

#[test]
fn nothing_passes_through_a_thin_wall_or_is_thrown_over_it() {
    let heights = |rows: &[f64]| Terrain::Heights {
        from: (5.0, -9.0),
        spacing: (0.002, 18.0),
        rows: rows.iter().map(|&it| vec![it; 2]).collect(),
    };
    let (from, to) = (dvec3(5.0, 0.0, -9.0), dvec3(5.002, 4.0, 9.0));
    let post = Terrain::Box { from: from.with_z(-0.1), to: to.with_z(0.1) };
    let wire = |ends: &str| creature(&format!(r#"bones: [(name: "wire", {ends}, radius: 0.002)]"#));
    let (spear, bar) = ("from: (0, 0, 0), to: (2, 0, 0)", "from: (2, 0, -1), to: (2, 0, 1)");
    let walls =
        [Terrain::Box { from, to }, Terrain::Slope { from, to }, heights(&[0.0, 4.0, 0.0]), heights(&[4.0, 4.0])];
    for (wall, ends) in walls.iter().flat_map(|wall| [(wall, spear), (wall, bar)]).chain([(&post, bar)]) {
        for speed in [6.0, 15.0] {
            let mut rig = Rig::new(wire(ends), vec![wall.clone()], |frame| {
                (frame.coordinates[TY], frame.speeds[TX]) = (1.5, speed)
            });
            let highest = (0..200).map(|_| (rig.run(0.01), rig.centre().y).1).fold(0.0, f32::max);
            assert!(
                rig.centre().x < 5.0 && highest < 2.0,
                "{ends} at {speed} m/s, {wall:?}: {}, {highest}",
                rig.centre()
            );
        }
    }
}
