//! A file of each saved format, as the first version with that format wrote it. These files never change, and every later version must open them whole.

use std::fs;

use sinew_clinic::Therapist;
use sinew_env::{Brain, Trajectory};
use sinew_model::{Arena, BodySource};
use sinew_physics::InstructionSet;
use sinew_race::Replay;

use crate::{Folder, number};

pub const FORMATS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats");

fn path(name: &str) -> std::path::PathBuf {
    std::path::Path::new(FORMATS).join(name)
}

#[test]
fn bodies_and_an_arena_open_whole() {
    let hopper = BodySource::open(&path("hopper.creature.ron")).unwrap().1;
    assert_eq!([hopper.bones.len(), hopper.muscles.len(), hopper.point_springs.len()], [2, 2, 1]);
    let patient = BodySource::open(&path("patient.human.ron")).unwrap().1;
    let soleus = patient.muscles.iter().find(|muscle| muscle.name == "soleus_r").unwrap();
    assert!(soleus.strength == 7925.0 * 1.5 * 0.5 && (patient.mass() - 79.16).abs() < 0.01);
    assert!(patient.springs[0].stiffness == 12.0 && patient.shapes[0].material.is_foundation);
    let Arena { terrain, props, gates, finish, .. } = Arena::open(&path("hump.arena.ron")).unwrap();
    assert_eq!((terrain.len(), props.len(), gates.len(), finish), (3, 2, 1, Some(12.0)));
}

#[test]
fn each_kind_of_brain_opens_and_is_written_back_with_nothing_lost() {
    for name in ["rhythm", "network", "walker", "climber", "wearer", "perceptron"] {
        let path = path(&format!("{name}.brain"));
        let squeezed = |text: String| text.split_whitespace().collect::<String>();
        assert!(
            squeezed(Brain::open(&path).unwrap().to_text()) == squeezed(fs::read_to_string(&path).unwrap()),
            "{name}"
        );
    }
}

#[test]
fn a_checkpoint_is_resumed_with_its_updates() {
    let folder = Folder::new();
    for name in ["network.brain", "network.brain.checkpoint", "hopper.creature.ron"] {
        fs::copy(path(name), folder.path(name)).unwrap();
    }
    let resumed = folder.json("train hopper.creature.ron --resume --experience 1 --out network.brain");
    assert!(number(&resumed["updates"]) > 100.0, "{resumed}");
}

#[test]
fn a_replay_plays_and_a_therapist_predicts() {
    let replay = Replay::open(&path("hump.replay")).unwrap();
    assert_eq!(
        (replay.names(), replay.film.seconds(), replay.results.len()),
        (vec!["Hopper".into(), "human-planar".into()], 1.0, 2)
    );
    assert!(replay.entrants.iter().all(|entrant| entrant.brain().is_ok()));
    // Its weights are 0, so each output is its mean of 0.1, and its deviation of 2 times its head's bias.
    let therapist = Therapist::open(&path("constant.therapist")).unwrap();
    assert_eq!(therapist.predict(&[[0.3; 8]; 50], 25, InstructionSet::fastest()), [0.1 + 2.0 * 0.25; 8]);
}

#[test]
fn an_episode_opens_whole() {
    let episode = Trajectory::open(&path("stumble.episode")).unwrap();
    assert_eq!((episode.moments.len(), episode.feet.len(), episode.term_names.len()), (11, 2, 7));
    assert!(episode.moments.iter().all(|moment| moment.field.is_some() && moment.props.len() == 2));
    assert!(episode.to_bytes().unwrap() == fs::read(path("stumble.episode")).unwrap());
}
