use glam::DVec3;
use sinew_model::Arena;
use sinew_model::arena::{COURSES, Gate, Terrain};
use sinew_physics::InstructionSet;
use sinew_race::{Class, ENGINE, FRAME_SECONDS, Race, Replay, Rules, State, cup};

use crate::{arena, race, starters};

pub fn centre(replay: &Replay, frame: usize, racer: usize) -> DVec3 {
    replay.entrants[racer].body.pose(replay.film.racer(frame, racer).coordinates).centre_of_mass()
}

/// When the hash changes, old replays no longer verify: raise `ENGINE`, and put both new numbers here.
#[test]
fn a_race_among_props_has_the_same_bits_with_any_instructions() {
    let rules = Rules { seed: 3, has_lanes: false, seconds: 9.0 };
    for instructions in InstructionSet::available() {
        let race = Race::new(arena("crates"), starters("hound raptor beetle crab"), rules, instructions);
        let film = race.unwrap().finish().film;
        let last = film.frames() - 1;
        let moved = film.props(0, 0).zip(film.props(last, 0)).filter(|(a, b)| a.0.distance(b.0) > 0.5).count();
        let state =
            format!("{:?}", (film.props(last, 0).collect::<Vec<_>>(), [0, 1, 2, 3].map(|it| film.racer(last, it))));
        assert!(moved >= 2);
        assert_eq!((ENGINE, crc32fast::hash(state.as_bytes())), (2, 529_883_249), "with {instructions}");
    }
}

#[test]
fn the_seed_draws_the_starting_places() {
    let leftmost = |seed| {
        let replay = race("hound worm crab", arena("sprint"), |rules| (rules.seed, rules.seconds) = (seed, 0.1));
        (0..3).min_by(|&a, &b| centre(&replay, 0, a).z.total_cmp(&centre(&replay, 0, b).z)).unwrap()
    };
    assert_eq!((0..12).map(leftmost).collect::<std::collections::BTreeSet<_>>().len(), 3);
}

#[test]
fn a_finish_is_timed_when_the_centre_of_mass_is_on_the_line() {
    let replay = race("hound beetle seal", arena("sprint"), |_| {});
    assert!(replay.results.is_sorted_by_key(|placing| placing.time));
    for placing in &replay.results {
        let place = placing.time / FRAME_SECONDS;
        let [before, after] = [0, 1].map(|later| centre(&replay, place as usize + later, placing.entrant));
        // A tick's travel is 2 to 3 cm.
        assert!(placing.finished && (before.lerp(after, place.fract()).x - 30.0).abs() < 0.003, "{placing:?}");
    }
}

#[test]
fn racers_hinder_each_other_in_a_narrow_gate_but_not_in_lanes() {
    let funnel = Arena { gates: vec![Gate { at: (9.0, 0.0), width: 2.0 }], finish: Some(14.0), ..arena("crates") };
    let time = |names, has_lanes| race(names, funnel.clone(), |rules| rules.has_lanes = has_lanes).time_of(0).unwrap();
    assert_eq!(time("beetle", true), time("beetle hound hound", true));
    let bare = Arena { props: Vec::new(), ..funnel.clone() };
    let nearest = |has_lanes| {
        let replay = race("beetle beetle beetle", bare.clone(), |rules| rules.has_lanes = has_lanes);
        let is_racing = |&frame: &usize| (0..2).all(|racer| replay.film.racer(frame, racer).state == State::Racing);
        let gaps = (0..replay.film.frames())
            .filter(is_racing)
            .map(|it| centre(&replay, it, 0).distance(centre(&replay, it, 1)));
        gaps.fold(f64::MAX, f64::min)
    };
    assert!(nearest(true) == 0.0 && (0.15..1.0).contains(&nearest(false)), "{}", nearest(false));
}

#[test]
fn one_that_cannot_go_on_is_set_on_its_feet_at_the_last_gate_and_the_race_still_ends() {
    let wall = Terrain::Box { from: DVec3::new(13.0, 0.0, -50.0), to: DVec3::new(14.0, 3.0, 50.0) };
    let replay = race("hound", Arena { terrain: vec![wall], ..arena("sprint") }, |_| {});
    let (placing, state) = (replay.results[0], |frame| replay.film.racer(frame, 0).state);
    assert!(
        !placing.finished && placing.time == 90.0 && placing.resets > 5 && (12.0..13.0).contains(&placing.distance)
    );

    let down = (0..).find(|&frame| state(frame) != State::Racing).unwrap();
    let up = (down..).find(|&frame| state(frame) == State::Racing).unwrap();
    let standing = replay.entrants[0].body.rest_pose().centre_of_mass().y;
    assert_eq!((up - down) as f64 * FRAME_SECONDS, 2.0);
    assert!(centre(&replay, up, 0).with_z(0.0).abs_diff_eq(DVec3::new(10.0, standing, 0.0), 0.03));
}

#[test]
fn every_course_has_three_medals_in_every_class_and_each_rival_is_light_enough() {
    for class in Class::ALL {
        assert!(starters(&cup::rivals(class).join(" ")).iter().all(|rival| rival.class() <= class));
        for course in COURSES {
            let times = cup::medal_times(class, &arena(course), InstructionSet::fastest());
            assert_eq!(times.len(), 3, "{class:?} on {course}: {times:?}");
            let medals =
                [times[0].1, times[1].1 - 1e-6, times[2].1, times[2].1 + 1e-6].map(|it| cup::medal(&times, it));
            assert_eq!(medals, [Some(0), Some(1), Some(2), None]);
        }
    }
}
