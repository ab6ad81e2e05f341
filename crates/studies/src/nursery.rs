//! "Modeling of Goal-oriented Human Motion Evolution using Hidden Markov Models", on its own muscle and on a real one.

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use sinew_model::signal::mean;
use sinew_model::{BodySource, Result};
use sinew_nursery::{Cradle, Infant, Muscle, STAGE_STEPS, Try, Twitch};

use crate::chart::Line;
use crate::report::{Block, Findings, spread};
use crate::{Chart, Plan, Study};

pub const STUDY: Study = Study { name: "nursery", title: "Learning by babbling", seeds: 30, run };

const LEVELS: [usize; 3] = [2, 4, 8];
/// The deviation of what is felt, as a share of the full tension.
const NOISE: f64 = 0.05;
/// Passes of Baum-Welch that are enough for it to converge.
const CONVERGED: usize = 20;
const TRIES: usize = 60;
const STAGES: [&str; 3] = ["100 steps", "150 steps", "150 steps and 60 tries"];

#[derive(Serialize)]
struct Errors {
    muscle: &'static str,
    noise: f64,
    baum_welch_passes: usize,
    /// For each of the levels and then each of the stages, as means over the seeds: the squared error, that of as many
    /// random spikes, and the share of reaches that had no model.
    errors: [[[f64; 3]; 3]; 3],
    /// For each of the levels, each seed's own.
    each_seed: [Vec<[[f64; 3]; 3]>; 3],
}

/// As it is at each of the [`STAGES`].
fn grown(muscle: &dyn Muscle, levels: usize, noise: f64, passes: usize, seed: u64) -> [Infant; 3] {
    let mut infant = Infant::new(levels, noise, seed);
    infant.passes = passes;
    [(2, 0), (1, 0), (0, TRIES)].map(|(stages, tries)| {
        infant.babble(muscle, stages * STAGE_STEPS);
        (0..tries).for_each(|_| infant.practise(muscle));
        infant.clone()
    })
}

fn line(values: impl IntoIterator<Item = f64>) -> Vec<Line> {
    vec![(1..).map(f64::from).zip(values).collect()]
}

fn run(plan: &Plan) -> Result<Findings> {
    let (twitch, cradle) =
        (Twitch::new(Twitch::WIDTH), Cradle::new(&BodySource::open("hound".as_ref())?.1, 0, plan.instructions)?);
    let muscles: [(_, &(dyn Muscle + Sync)); 2] =
        [("The paper's muscle", &twitch), ("The Hound's first muscle", &cradle)];
    let mut all = Vec::new();
    for ((name, muscle), noise, passes) in
        muscles.into_iter().flat_map(|it| [(it, 0.0, 1), (it, NOISE, 1), (it, 0.0, CONVERGED)])
    {
        let each_seed: [Vec<_>; 3] = LEVELS.map(|levels| {
            let tested = |seed| grown(muscle, levels, noise, passes, seed).map(|it| it.test(muscle));
            plan.seeds().into_par_iter().map(tested).collect()
        });
        let errors = each_seed
            .each_ref()
            .map(|each| [0, 1, 2].map(|stage| [0, 1, 2].map(|it| mean(each.iter().map(|seed| seed[stage][it])))));
        all.push(Errors { muscle: name, noise, baum_welch_passes: passes, errors, each_seed });
    }

    let mut blocks = vec![
        Block::Heading("The source".into()),
        Block::Text("One muscle gets random spikes. k-means turns its tension into 2, 4 and then 8 perceived levels. Each rising pair of levels is a task with a hidden Markov model, and Viterbi turns a wanted tension into spikes. The paper finds that the error falls with more levels and more experience, and gives no values.".into()),
        Block::Heading("Its figures, redrawn".into()),
    ];
    blocks.extend(figures(&twitch, plan.seed));
    all.iter().for_each(|errors| blocks.extend(section(errors)));
    blocks.extend([
        Block::Heading("Where this departs from the source".into()),
        Block::Text("The paper gives no width for its twitch: ours peaks 5 steps after its spike. Baum-Welch starts from the remembered spikes, and takes one pass unless a heading says otherwise: with more, its two states drift from spike and none to high and low. Practice reaches from rest, and babbles on for 8 steps. The wanted sequence is the remembered stretch of median length, and a task learns from its latest 12. Error is measured on the real tension, for nine tensions from 0.1 to 0.9 of the full one, so that levels can be compared. With no model for a task, the muscle does nothing, and that counts.".into()),
    ]);
    Ok(Findings { blocks, results: json!({"levels": LEVELS, "stages": STAGES, "muscles": all}) })
}

fn figures(muscle: &Twitch, seed: u64) -> Vec<Block> {
    let figure = |caption: &str, axes: [&str; 2], series| Block::Figure {
        caption: caption.into(),
        chart: Chart { axes: axes.map(String::from), series },
    };
    let infants = LEVELS.map(|levels| grown(muscle, levels, 0.0, 1, seed));
    let tensions = line(muscle.tensions(infants[0][1].babbled()));
    let mut blocks =
        vec![figure("Babbling, with the first seed.", ["Step", "Tension"], vec![("Tension".into(), tensions)])];
    for (levels, [infant, ..]) in LEVELS.into_iter().zip(&infants).take(2) {
        let Try { wanted, tensions, .. } = infant.reach(muscle, 1.0);
        let felt = tensions.iter().map(|&it| infant.levels.0[infant.levels.nearest(it)]);
        let series =
            vec![("Wanted".into(), line(wanted)), ("Perceived".into(), line(felt)), ("Reached".into(), line(tensions))];
        blocks.push(figure(
            &format!("Reaching for the highest of {levels} levels, after 100 steps."),
            ["Step", "Tension"],
            series,
        ));
    }
    let count =
        |infant: &Infant, task| infant.tasks().find(|it| it.0 == task).map_or("No model".into(), |it| it.1.to_string());
    let tasks = (0..4).flat_map(|from| (from + 1..4).map(move |to| [from, to]));
    let rows = tasks.map(|task| {
        [format!("{} to {}", task[0], task[1])].into_iter().chain(infants[1].iter().map(|it| count(it, task))).collect()
    });
    blocks.push(Block::table(
        "The sequences in memory for each task, with 4 levels and the first seed.",
        &[&["Task"][..], &STAGES].concat(),
        rows,
    ));
    blocks
}

fn section(Errors { muscle, noise, baum_welch_passes, errors, each_seed }: &Errors) -> [Block; 4] {
    let row = |at: usize| {
        let over_seeds =
            |stage: usize, it: usize| spread(3, &Vec::from_iter(each_seed[at].iter().map(|seed| seed[stage][it])));
        let own = [0, 1, 2].map(|stage| format!("{}; {:.0}%", over_seeds(stage, 0), 100.0 * errors[at][stage][2]));
        [LEVELS[at].to_string()].into_iter().chain(own).chain([over_seeds(2, 1)]).collect()
    };
    let by_levels = (0..3)
        .filter(|&stage| !errors.is_sorted_by(|a, b| a[stage][0] > b[stage][0]))
        .map(|it| format!("with levels after {}", STAGES[it]));
    let by_stages = (0..3)
        .filter(|&it| !errors[it].is_sorted_by(|a, b| a[0] > b[0]))
        .map(|it| format!("with experience at {} levels", LEVELS[it]));
    let by_chance = (0..3)
        .filter(|&it| errors[it][2][0] >= errors[it][2][1])
        .map(|it| format!("below that of random spikes at {} levels", LEVELS[it]));
    let failures: Vec<_> = by_levels.chain(by_stages).chain(by_chance).collect();
    let series = (0..3).map(|stage| {
        (
            STAGES[stage].into(),
            vec![LEVELS.iter().zip(errors).map(|(&levels, it)| (levels as f64, it[stage][0])).collect()],
        )
    });
    [
        Block::Heading(format!(
            "{muscle}, {}",
            match () {
                () if *baum_welch_passes > 1 => "with Baum-Welch run until it converges",
                () if *noise > 0.0 => "with noise in perception",
                () => "without noise",
            }
        )),
        Block::table(
            "Mean squared error, and then the share of reaches that had no model.",
            &[&["Levels"][..], &STAGES, &["Random spikes"]].concat(),
            (0..LEVELS.len()).map(row),
        ),
        Block::Text(match &failures[..] {
            [] => "The paper's trends hold throughout.".into(),
            _ => format!(
                "Against the paper's trends, the error does not fall at every step {}.",
                failures.join(", nor ")
            ),
        }),
        Block::Figure {
            caption: "The same errors.".into(),
            chart: Chart { axes: ["Levels".into(), "Mean squared error".into()], series: series.collect() },
        },
    ]
}
