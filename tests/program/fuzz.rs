//! Mutated files are refused or used, and never panic. `SINEW_FUZZ_SECONDS` runs each reader for that long.

use std::panic::catch_unwind;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::RngExt;
use rand::seq::IndexedRandom;
use sinew_clinic::{Pair, Relay, Therapist, Windows, serve};
use sinew_env::task::target::Target;
use sinew_env::{Brain, Rollout, Trajectory};
use sinew_learn::Settings;
use sinew_model::imu::{Samples, Wearer};
use sinew_model::motion::{Controls, Motion, WHOLE, Wanted};
use sinew_model::reference::Fit;
use sinew_model::{Arena, BodyFormat, BodySource, Result, Table, file, random_stream};
use sinew_physics::{Ground, InstructionSet, Model, Worlds};

use crate::Folder;
use crate::formats::FORMATS;

const MUTANTS: u64 = 150;
const WORDS: [&str; 18] = [
    "0",
    "-1",
    "1",
    "1e-300",
    "1e300",
    "-1e30",
    "NaN",
    "inf",
    "",
    "4294967296",
    "0.000001",
    "99999",
    "é",
    ",",
    "\n",
    "\"",
    "(",
    "time",
];

/// Swaps words for awkward ones, and drops, repeats or cuts off stretches.
fn mutant(text: &str, seed: u64) -> String {
    let mut random = random_stream(seed, 0);
    let mut parts: Vec<_> =
        text.split_inclusive(|it: char| !(it.is_alphanumeric() || "._-".contains(it))).map(String::from).collect();
    for _ in 0..random.random_range(1..4) {
        // The head of a file says most.
        let at = (random.random::<f64>().powi(random.random_range(1..4)) * parts.len() as f64) as usize;
        let end = parts.len().min(at + random.random_range(1..40));
        match random.random_range(0..10) {
            _ if parts.is_empty() => {}
            0 => drop(parts.drain(at..end)),
            1 => drop(parts.splice(at..at, parts[at..end].to_vec())),
            2 => parts.truncate(at),
            _ => {
                let word = parts[at..]
                    .iter()
                    .take(40)
                    .position(|it| it.starts_with(|it: char| it.is_ascii_digit()))
                    .map_or(at, |it| at + it);
                parts[word] =
                    format!("{}{}", WORDS.choose(&mut random).unwrap(), parts[word].chars().last().unwrap_or(' '));
            }
        }
    }
    parts.concat()
}

#[track_caller]
fn fuzz(texts: &[String], read: impl Fn(&str) -> Result<()> + std::panic::RefUnwindSafe) {
    texts.iter().for_each(|text| read(text).unwrap());
    let seconds = std::env::var("SINEW_FUZZ_SECONDS").map_or(0, |it| it.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let seeds = (0..).take_while(|&seed| seed < MUTANTS || Instant::now() < end);
    let panics = |&seed: &u64| catch_unwind(|| read(&mutant(&texts[seed as usize % texts.len()], seed))).is_err();
    let panicked: Vec<_> = seeds.filter(panics).take(5).collect();
    assert!(panicked.is_empty(), "the mutants of seeds {panicked:?} panic");
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{FORMATS}/{name}")).unwrap()
}

fn simulate(text: &str, format: BodyFormat) -> Result<()> {
    let body = Arc::new(BodySource::parse(text, format)?.body()?);
    Worlds::new(Model::new(body, 10), Ground::level(), InstructionSet::fastest(), 1).advance(3);
    Ok(())
}

#[test]
fn creatures() {
    fuzz(&[sample("hopper.creature.ron"), sample("../../saves/raptor.creature.ron")], |text| {
        simulate(text, BodyFormat::Creature)
    });
}

#[test]
fn opensim_models() {
    fuzz(&[sample("../../crates/physics/tests/data/contraption.osim")], |text| simulate(text, BodyFormat::OpenSim));
}

#[test]
fn humans_and_settings() {
    fuzz(&[sample("patient.human.ron")], |text| simulate(text, BodyFormat::Human));
    let settings = Settings::for_task(&Target::KIND.usual()).to_text();
    let uncommented = settings.split_inclusive('\n').filter(|line| !line.contains("//")).collect();
    fuzz(&[uncommented], |text| Settings::default().changed_by(text).map(drop));
}

#[test]
fn brains() {
    fuzz(
        &["rhythm", "network", "walker", "climber", "wearer", "perceptron"]
            .map(|name| sample(&format!("{name}.brain"))),
        |text| {
            let brain = Brain::parse(text)?;
            let environment = brain.environment(InstructionSet::fastest());
            let conditions = environment.conditions(0, 1);
            Rollout::single(environment, &brain.controller, conditions, 0.1).run_to_end();
            Ok(())
        },
    );
}

/// Each byte is written as a number, for the mutations to work on, and each mutant is given its right checksum.
#[test]
fn episodes() {
    let (bytes, signature) = (std::fs::read(format!("{FORMATS}/stumble.episode")).unwrap(), b"SINEWEPI");
    let numbers: String =
        file::unseal(&bytes, signature, 1, "").unwrap().iter().map(|byte| format!("{byte} ")).collect();
    fuzz(&[numbers], |text| {
        let contents: Vec<u8> =
            text.split(' ').map_while(|word| (!word.is_empty()).then(|| word.parse().unwrap_or(255))).collect();
        let episode = Trajectory::from_bytes(&file::seal(signature, 1, &contents))?;
        _ = (episode.scenario.task.verdict(&episode), episode.samples(0), episode.steady_strikes(0));
        episode.write_csv(&mut std::io::sink()).and(episode.write_sto(&mut std::io::sink())).unwrap();
        Ok(())
    });
}

#[test]
fn motions() {
    let (folder, body) = (Folder::new(), BodySource::open("human-planar".as_ref()).unwrap().1);
    folder.json("evaluate human-planar --starts 1 --motions .");
    let (path, text) = (folder.path("a.sto"), std::fs::read_to_string(folder.path("00.sto")).unwrap());
    let coarse = text.lines().take(7).chain(text.lines().skip(7).step_by(5).take(25)).collect::<Vec<_>>().join("\n");
    fuzz(&[coarse], |text| {
        let table = Table::parse(text)?;
        _ = (Controls::new(&body, &table), Motion::new(&body, &table, Wanted::States)?);
        std::fs::write(&path, text).unwrap();
        Fit::open(&path, WHOLE, &body, &Arena::flat()).map(drop)
    });
}

#[test]
fn sensors() {
    let folder = Folder::new();
    folder.json("evaluate human-target --starts 1 --motions . --wear pelvis");
    let text =
        std::fs::read_to_string(folder.path("00.pelvis.csv")).unwrap().lines().take(450).collect::<Vec<_>>().join("\n");
    fuzz(&[text.replace("quat", "other"), text], |text| {
        Wearer::new(&Samples::parse(text, None)?, None)?.stride().map(drop)
    });
}

#[test]
fn therapy() {
    let (mut csv, simd, therapist) = (Vec::new(), InstructionSet::fastest(), Arc::new(Therapist::built_in()));
    Pair::simulated(0, 1, 3.0, simd).write_csv(&mut csv).unwrap();
    let coarse = String::from_utf8(csv).unwrap().lines().step_by(10).collect::<Vec<_>>().join("\n");
    fuzz(&[coarse], |text| Windows::split(&[Pair::of(&Table::parse(text)?)?]).map(drop));
    let line = |step| {
        format!(
            "{{\"time\": 0.{step}5, \"angles\": [0.1, -0.2, 0.3, -0.4], \"speeds\": [1, 2, 3, 4]}}\n{{\"lookahead_ms\": 30}}\n"
        )
    };
    fuzz(&[(0..9).map(line).collect()], |text| {
        serve(Relay::new(therapist.clone(), simd), text.as_bytes(), std::io::sink()).unwrap();
        Ok(())
    });
}
