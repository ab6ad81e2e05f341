//! The rules of editing.

use glam::{DVec3, dvec3};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sinew_model::Creature;
use sinew_model::creature::{Joint, generate};
use sinew_model::workshop::{Draft, Edit, End, advice, blank};

fn edit(creature: &Creature, edit: Edit) -> Creature {
    creature.edited(&edit, true).unwrap().0
}

/// As seen from the side: the grab is on the near flank, and the drag is in the plane of the screen.
fn pull(creature: &Creature, parent: &str, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) -> Creature {
    let bone = creature.bone(parent).unwrap();
    edit(
        creature,
        creature
            .sprout(parent, dvec3(x, y, bone.from.z + bone.radius), dvec3(to_x - x, to_y - y, 0.0), Some(0.02))
            .unwrap(),
    )
}

fn dog() -> Creature {
    let fore = pull(&pull(&blank("Dog"), "trunk", [0.28, 0.5], [0.22, 0.26]), "bone 1", [0.22, 0.27], [0.3, -0.1]);
    pull(&pull(&fore, "trunk", [-0.28, 0.5], [-0.22, 0.26]), "bone 5", [-0.22, 0.27], [-0.3, 0.05])
}

fn texts(creature: &Creature) -> String {
    advice(&creature.body().unwrap()).into_iter().map(|advice| advice.text).collect()
}

#[test]
fn four_drags_make_a_quadruped_that_needs_no_advice() {
    let dog = dog();
    assert_eq!((dog.bones.len(), dog.muscles.len(), texts(&dog)), (9, 16, String::new()));
    assert_eq!(dog.bones.iter().filter(|bone| bone.to.y == bone.radius).count(), 4);
    assert!(dog.bones.iter().all(|bone| dog.twin_bone(&bone.name).is_some()));
}

#[test]
fn a_drag_outwards_from_the_end_of_the_trunk_makes_one_tail() {
    let tailed = pull(&blank("Dog"), "trunk", [-0.33, 0.5], [-0.7, 0.6]);
    assert_eq!((tailed.bones.len(), tailed.bones[1].from, tailed.bones[1].to.z), (2, dvec3(-0.3, 0.5, 0.0), 0.0));
}

#[test]
fn what_hangs_from_an_end_follows_it_on_both_sides() {
    let (dog, shift) = (dog(), dvec3(0.1, 0.05, 0.04));
    let moved = edit(&dog, Edit::MoveEnd { bone: "bone 1".into(), end: End::To, to: dog.bones[1].to + shift });
    for (shin, shift) in [("bone 3", shift), ("bone 4", shift.with_z(-0.04))] {
        assert!(moved.bone(shin).unwrap().to.abs_diff_eq(dog.bone(shin).unwrap().to + shift, 1e-12));
    }
}

#[test]
fn stock_muscles_grow_with_the_body_until_the_player_sets_them() {
    let set = edit(&dog(), Edit::SetStrength { muscle: "bone 1_flexor".into(), strength: 777.0 });
    let fat = edit(&set, Edit::SetRadius { bone: "trunk".into(), radius: 0.15 });
    let strength =
        |creature: &Creature, name: &str| creature.muscles.iter().find(|muscle| muscle.name == name).unwrap().strength;
    assert_eq!([strength(&fat, "bone 1_flexor"), strength(&fat, "bone 2_flexor")], [777.0; 2]);
    assert!(strength(&fat, "bone 5_flexor") > 1.5 * strength(&set, "bone 5_flexor"));
}

#[test]
fn advice_names_what_will_go_wrong() {
    let without = |muscle: &str, creature: &Creature| edit(creature, Edit::DeleteMuscle { muscle: muscle.into() });
    assert!(texts(&edit(&dog(), Edit::DeleteLimb { bone: "bone 1".into() })).contains("tip forward"));
    assert!(texts(&without("bone 1_flexor", &dog())).contains("bone 1 can be pulled only one way"));
    assert!(texts(&without("bone 3_extensor", &without("bone 3_flexor", &dog()))).contains("bone 4 has no muscle"));
    let lifted = Edit::MoveEnd { bone: "bone 3".into(), end: End::To, to: dog().bones[3].to + DVec3::Y * 0.08 };
    assert!(texts(&edit(&dog(), lifted)).contains("bone 3 does not reach the ground"));
    let mut feeble = dog();
    feeble.muscles.iter_mut().for_each(|muscle| muscle.strength = 10.0);
    assert!(texts(&feeble).contains("too weak to stand"));
}

fn random_edit(creature: &Creature, random: &mut Pcg64Mcg) -> Edit {
    let size = creature.size();
    let mut anchor = || {
        let bone = creature.bones.choose(random).unwrap();
        // Now and then, something that no mouse would give.
        let reach = *[0.3 * size, 0.3 * size, 0.3 * size, 0.3 * size, 0.0, 1e3, f64::NAN].choose(random).unwrap();
        (bone.name.clone(), bone.to + DVec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0))) * reach)
    };
    let ends = [anchor(), anchor()];
    let ((bone, at), shift) = (ends[0].clone(), ends[1].1 - ends[0].1);
    let muscle = creature.muscles.choose(random).map_or("none".into(), |muscle| muscle.name.clone());
    match random.random_range(0..17) {
        0 => Edit::Rename(["Rex", "", "a/b", "犬"].choose(random).unwrap().to_string()),
        1 | 2 => creature.sprout(&bone, at, shift, Some(0.02)).unwrap(),
        3 => Edit::MoveEnd { bone, end: if random.random() { End::From } else { End::To }, to: at },
        4 => Edit::SetRadius { bone, radius: shift.x },
        5 => Edit::SetColour { bone, colour: random.random() },
        6 => Edit::SetJoint { bone, joint: Joint::Hinge { axis: shift, range: (-30.0, 100.0 * at.x) } },
        7 => Edit::SetJoint {
            bone,
            joint: if random.random() { Joint::Fixed } else { Joint::Ball { swing: 40.0, twist: 0.0 } },
        },
        8 => Edit::RenewMuscles { bone },
        9 => Edit::Duplicate { bone, shift },
        10 => Edit::DeleteLimb { bone },
        11 => Edit::AddMuscle { ends },
        12 => Edit::SetPath { muscle, path: ends.into() },
        13 => Edit::SetStrength { muscle, strength: 1000.0 * shift.y },
        14 => Edit::DeleteMuscle { muscle },
        15 => Edit::AddBrace { ends, is_elastic: random.random() },
        _ => Edit::DeleteBrace { brace: creature.braces().next().map_or("none".into(), |brace| brace.name.clone()) },
    }
}

#[test]
fn any_sequence_of_edits_leaves_a_valid_body_and_undoes_exactly() {
    let mut changes = 0;
    for seed in 0..60 {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut draft = Draft::new(if seed % 2 == 0 { blank("Test") } else { generate(seed) }).unwrap();
        let mut seen = vec![draft.creature().clone()];
        for gesture in 0..80 {
            let is_mirrored = random.random_bool(0.8);
            // A drag: several edits in one gesture, of which only the last that is accepted counts.
            for _ in 0..random.random_range(1..3) {
                let (edit, before) = (random_edit(draft.before(gesture), &mut random), draft.creature().clone());
                if draft.apply(&edit, is_mirrored, gesture).is_err() {
                    assert_eq!(draft.creature(), &before, "seed {seed}: {edit:?}");
                }
            }
            let reread = Creature::parse(&draft.creature().to_text()).unwrap();
            assert!(reread == *draft.creature() && reread.body().unwrap().mass().is_finite(), "seed {seed}");
            advice(draft.body());
            if !std::ptr::eq(draft.before(gesture), draft.creature()) {
                seen.push(reread);
            }
        }
        for version in seen.iter().rev() {
            assert_eq!(draft.creature(), version, "seed {seed}");
            draft.undo();
        }
        for version in &seen {
            assert_eq!(draft.creature(), version, "seed {seed}");
            draft.redo();
        }
        changes += seen.len();
    }
    assert!(changes > 2000, "only {changes} edits were accepted");
}
