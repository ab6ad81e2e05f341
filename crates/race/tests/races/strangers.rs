//! Files that are forged, damaged or made to do harm.

use rand::RngExt;
use sinew_env::Brain;
use sinew_model::random_stream;
use sinew_model::{Arena, file};
use sinew_physics::InstructionSet;
use sinew_race::{Entrant, Race, Replay, Rules};

use crate::{arena, race, starters};

const SIGNATURE: &[u8] = b"SINEWRPL";

fn short_race() -> Replay {
    race("hound worm", arena("crates"), |rules| rules.seconds = 3.0)
}

/// Changes what a replay unpacks to, and gives it a sound checksum again.
fn repacked(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut plain = zstd::decode_all(file::unseal(bytes, SIGNATURE, 1, "replay").unwrap()).unwrap();
    change(&mut plain);
    file::seal(SIGNATURE, 1, &zstd::encode_all(&plain[..], 1).unwrap())
}

fn verdict(bytes: &[u8]) -> String {
    let checked = Replay::from_bytes(bytes).and_then(|replay| replay.verify(InstructionSet::fastest()));
    checked.map_or_else(|refusal| refusal.0, |()| "verified".into())
}

#[test]
fn a_forged_replay_fails_even_with_a_sound_checksum() {
    let honest = short_race();
    let forged = |forge: fn(&mut Replay)| {
        let mut replay = honest.clone();
        forge(&mut replay);
        verdict(&replay.to_bytes().unwrap())
    };
    assert_eq!(forged(|_| {}), "verified");
    assert!(forged(|replay| replay.results.reverse()).contains("results do not follow"));
    assert!(forged(|replay| replay.results[0].distance += 1e-9).contains("results do not follow"));
    assert!(forged(|replay| replay.rules.seed += 1).contains("poses at 0.00 s"));
    assert!(forged(|replay| replay.arena.props.iter_mut().for_each(|prop| prop.size = 0.2)).contains("poses"));
    assert!(forged(|replay| replay.rules.seconds = 4.0).contains("poses at 3.02 s"));
    let with_another_brain = forged(|replay| {
        let brain = Brain::open_for("hound".as_ref(), &arena("stairs")).unwrap();
        replay.entrants[0] = Entrant::new(&brain);
    });
    assert!(with_another_brain.contains("poses"));
    let one_count_off = repacked(&honest.to_bytes().unwrap(), |plain| *plain.last_mut().unwrap() ^= 2);
    assert!(verdict(&one_count_off).contains("poses at 3.00 s"));
}

#[test]
fn one_from_another_engine_still_plays_and_says_that_it_cannot_be_checked() {
    let replay = Replay { engine: 77, ..short_race() };
    // A newer version may well have kinds of brain that this one does not know.
    let bytes = repacked(&replay.to_bytes().unwrap(), |plain| {
        let at = plain.windows(6).position(|word| word == b"Rhythm").unwrap();
        plain[at..at + 6].copy_from_slice(b"Future");
    });
    assert_eq!(Replay::from_bytes(&bytes).unwrap().film, replay.film);
    assert!(verdict(&bytes).contains("cannot be checked"));
}

#[test]
fn a_cut_flipped_padded_or_over_compressed_replay_is_refused() {
    let (bytes, mut random) = (short_race().to_bytes().unwrap(), random_stream(1, 0));
    for _ in 0..200 {
        assert!(Replay::from_bytes(&bytes[..random.random_range(0..bytes.len())]).is_err());
        let mut flipped = bytes.clone();
        flipped[random.random_range(0..bytes.len())] ^= 1 << random.random_range(0..8);
        assert!(Replay::from_bytes(&flipped).is_err());
    }
    assert!(verdict(&[&bytes[..], b"more"].concat()).contains("checksum"));
    assert!(verdict(&repacked(&bytes, |plain| plain.resize(80 << 20, 0))).contains("limit of 64 MB"));
    assert!(verdict(&file::seal(SIGNATURE, 2, &[])).contains("newer Sinew"));
}

#[test]
fn a_mutated_replay_that_opens_can_be_read_to_its_last_frame() {
    let bytes = race("worm", arena("crates"), |rules| rules.seconds = 0.2).to_bytes().unwrap();
    let (mut random, mut opened) = (random_stream(2, 0), 0);
    for _ in 0..1000 {
        let mutant = repacked(&bytes, |plain| {
            // The numbers that say how long things are lie near the two ends.
            let (reach, length) = (1 << random.random_range(4..16), plain.len());
            let offset = random.random_range(0..length.min(reach));
            plain[if random.random() { offset } else { length - 1 - offset }] = random.random();
        });
        let Ok(replay) = Replay::from_bytes(&mutant) else { continue };
        for placing in &replay.results {
            let (racer, last) = (placing.entrant, replay.film.frames() - 1);
            assert_eq!(replay.film.racer(last, racer).coordinates.len(), replay.entrants[racer].body.coordinates.len());
            assert_eq!(replay.film.props(last, racer).count(), replay.arena.props.len());
        }
        opened += 1;
    }
    assert!((100..900).contains(&opened), "{opened}");
}

/// Each has one number replaced by an extreme one, or a stretch cut out.
fn mutants(text: &str, count: usize) -> impl Iterator<Item = String> {
    const EXTREMES: [&str; 9] = ["0", "-1", "0.001", "4.9", "999", "1e30", "NaN", "inf", "4294967296"];
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '-';
    let starts: Vec<_> =
        text.match_indices([' ', '(']).map(|(at, _)| at + 1).filter(|&at| text[at..].starts_with(is_numeric)).collect();
    let mut random = random_stream(3, 0);
    (0..count).map(move |_| {
        let start = starts[random.random_range(0..starts.len())];
        let (end, middle) = match EXTREMES.get(random.random_range(0..EXTREMES.len() + 2)) {
            Some(number) => (start + text[start..].find(|c| !is_numeric(c)).unwrap(), *number),
            None => (text.len().min(start + random.random_range(1..200)), ""),
        };
        [&text[..start], middle, &text[end..]].concat()
    })
}

fn races_to_a_replay_that_opens(arena: Arena, entrants: Vec<Entrant>) {
    let rules = Rules { seed: 0, has_lanes: false, seconds: 0.6 };
    let replay = Race::new(arena, entrants, rules, InstructionSet::fastest()).unwrap().finish();
    assert_eq!(Replay::from_bytes(&replay.to_bytes().unwrap()).unwrap().results, replay.results);
}

#[test]
fn a_mutated_arena_is_refused_or_can_be_raced_in() {
    let text = "Arena(format: 1, name: \"All\", start: (0, 0), finish: 9, gates: [(at: (1, 0), width: 2)],
        terrain: [Box(from: (0.5, 0, -2), to: (2, 0.05, 2)), Slope(from: (2, 0, -2), to: (3, 0.3, 2)),
            Heights(from: (-1, -1), spacing: (1, 2), rows: [[0, 0], [0.02, 0.01], [0, 0]])],
        props: [(shape: Crate, at: (0.9, 0), size: 0.4, mass: 1), (shape: Ball, at: (0.9, 0), size: 0.3, mass: 1)])";
    let accepted: Vec<_> = mutants(text, 400).filter_map(|text| Arena::parse(&text).ok()).collect();
    assert!((50..350).contains(&accepted.len()), "{}", accepted.len());
    accepted.into_iter().for_each(|arena| races_to_a_replay_that_opens(arena, starters("hound")));
}

#[test]
fn a_mutated_brain_is_refused_or_can_race() {
    let text = Brain::open("hound".as_ref()).unwrap().to_text();
    let accepted: Vec<_> = mutants(&text, 400).filter_map(|text| Brain::parse(&text).ok()).collect();
    assert!((50..350).contains(&accepted.len()), "{}", accepted.len());
    for brain in accepted {
        races_to_a_replay_that_opens(arena("crates"), vec![Entrant::new(&brain); 2]);
    }
}
