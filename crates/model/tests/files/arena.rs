use glam::DVec3;
use rand::{RngExt, SeedableRng};
use sinew_model::Arena;
use sinew_model::arena::{BUILT_IN, COURSES, Part, Relief, Stock};

#[test]
fn the_built_in_arenas_survive_their_own_format_and_have_the_stated_sizes() {
    for name in BUILT_IN {
        let arena = Arena::built_in(name).unwrap();
        assert_eq!(Arena::parse(&arena.to_text()), Ok(arena.clone()));
        assert!(!COURSES.contains(&name) || (20.0..=40.0).contains(&arena.finish.unwrap()));
    }
    let height = |name, x| Arena::built_in(name).unwrap().ground_at((x, 0.0));
    assert!(height("stairs", 22.0) >= 1.0 && height("stairs", 5.1) >= 0.06 && height("ramp", 20.0) >= 1.0);
    assert!(height("ramp", 7.0) - height("ramp", 6.0) >= 10_f64.to_radians().tan());
    assert_eq!([7.0, 10.0].map(|x| height("hills", x)), [0.4, 0.0]);
}

#[test]
fn gates_out_of_order_or_past_the_finish_are_refused_by_number() {
    let refusal = |fields: &str| Arena::parse(&format!("Arena(format: 1, name: \"A\", {fields})")).unwrap_err().0;
    assert!(refusal("finish: 9, gates: [(at: (5, 0), width: 2), (at: (4, 0), width: 2)]").contains("gate 2"));
    assert!(refusal("finish: 3, gates: [(at: (5, 0), width: 2)]").contains("beyond the start and every gate"));
    assert!(refusal("props: [(shape: Ball, at: (1, 0), size: 1, mass: 0)]").contains("prop 1"));
}

#[test]
fn steps_and_props_stack_on_what_is_there() {
    let mut arena = Arena::blank("A".into());
    for (stock, x) in [(Stock::Step, 2.0), (Stock::Step, 3.0), (Stock::Crate, 4.0), (Stock::Ball, 4.0)] {
        arena.add(stock, (x, 0.0));
    }
    let heights: Vec<_> = arena.prop_centres().iter().map(|centre| (centre.y * 100.0).round()).collect();
    assert_eq!(heights, [12.0 + 20.0, 12.0 + 40.0 + 25.0]);
}

#[test]
fn a_part_fits_the_box_that_it_is_given_and_a_relief_agrees_with_the_terrain() {
    let (mut arena, mut random) = (Arena::blank("A".into()), rand_pcg::Pcg64Mcg::seed_from_u64(1));
    let mut between = |low: f64, high: f64| random.random_range(low..high);
    for stock in [Stock::Step, Stock::Slope, Stock::Hill, Stock::Gate].into_iter().cycle().take(60) {
        let part = arena.add(stock, (between(1.0, 15.0), between(-3.0, 3.0)));
        let low = DVec3::new(between(1.0, 14.0), 0.0, between(-3.0, 0.0));
        let wanted = [low, low + DVec3::new(between(0.5, 5.0), between(0.1, 1.0), between(1.0, 5.0))];
        let part = arena.fit(part, wanted);
        let (_, fitted) = arena.parts().into_iter().find(|(known, _)| *known == part).unwrap();
        let care = if matches!(part, Part::Gate(_)) { DVec3::Z } else { DVec3::ONE };
        assert!((0..2).all(|corner| ((fitted[corner] - wanted[corner]) * care).length() < 1e-3), "{stock:?}");
        arena.check().unwrap();
    }
    let relief = Relief::new(&arena.terrain);
    for _ in 0..2000 {
        let point = DVec3::new(between(-5.0, 25.0), between(0.0, 2.0), between(-4.0, 4.0));
        assert_eq!(relief.ground_under(point), arena.ground_under(point));
    }
}
