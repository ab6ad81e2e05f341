//! "Synthetic Therapist Exoskeleton with LSTM", on simulated pairs: prediction, speed, and the closed loop.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::json;
use sinew_clinic::{
    Assistance, Helper, LOOKAHEADS, Linear, Pair, Patient, Relay, Schedule, Session, Symmetry, Therapist, Windows,
};
use sinew_model::Result;
use sinew_model::signal::mean;

use crate::report::{Block, Findings, spread};
use crate::{Chart, Plan, Study, plots};

pub const STUDY: Study = Study { name: "therapist", title: "A synthetic therapist", seeds: 3, run };

const PAIRS: u64 = 9;
/// Each of these is for a quick study and for a whole one. The last is of wall time for a training.
const NEW_PATIENTS: [u64; 2] = [4, 12];
const PAIR_SECONDS: [f64; 2] = [24.0, 60.0];
const SECONDS: [[f64; 2]; 2] = [[15.0, 600.0], [55.0, 540.0]];
/// A walk in closed loop lasts this long, and is judged after this many samples.
const WALK: (f64, usize) = (12.0, 700);
const HELPERS: [(&str, &str); 3] =
    [("Unaided", "unaided"), ("With the therapist", "therapist"), ("With the model", "model")];
const ERRORS: [(&str, &str, usize); 3] = [
    ("The test part", "test", 1),
    ("The test part, 75 ms ahead", "test_75_ms", LOOKAHEADS),
    ("A pair left out", "left_out", 1),
];
const PREDICTORS: [(&str, &str); 4] = [
    ("The source's settings", "paper"),
    ("Our settings", "ours"),
    ("A linear model", "linear"),
    ("Copying the patient", "copy"),
];

type Figures = BTreeMap<String, f64>;

fn run(plan: &Plan) -> Result<Findings> {
    let (runs, mut charts): (Vec<_>, Vec<_>) =
        plan.seeds().into_iter().map(|seed| one_seed(plan, seed)).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let figure = |decimals, name: String| spread(decimals, &runs.iter().map(|run| run[&name]).collect::<Vec<_>>());
    let errors = ERRORS.map(|(title, part, _)| {
        [title.into(), "Under 0.1".into()]
            .into_iter()
            .chain(PREDICTORS.map(|(_, it)| figure(3, format!("{it}_{part}_rmse"))))
            .collect()
    });
    let walks = HELPERS.map(|(title, it)| {
        vec![
            title.into(),
            figure(1, format!("{it}_asymmetry")),
            figure(3, format!("{it}_step_difference")),
            figure(2, format!("{it}_speed")),
            figure(0, format!("{it}_falls")),
        ]
    });
    let mut blocks = vec![
        Block::Heading("The source".into()),
        Block::Text("Eight LSTMs read the last 50 samples of a patient's hips and knees, and predict a therapist's. An exoskeleton pulls the patient toward the prediction. The source had nine real pairs, whose recordings are not public.".into()),
        Block::Text("All of ours are simulated, and far more alike than people are, so these errors say little of a real clinic. Sinew is not a medical device.".into()),
        Block::Heading("Prediction".into()),
        Block::table(
            &format!(
                "RMSE over the four angles, in radians, after learning from {PAIRS} simulated pairs. Each network had {} updates with the source's settings, of the {} that its 150 epochs take, and {} with ours.",
                figure(0, "paper_updates".into()),
                figure(0, "paper_whole_updates".into()),
                figure(0, "ours_updates".into())
            ),
            &[&["", "Published"][..], &PREDICTORS.map(|it| it.0)].concat(),
            errors.into_iter(),
        ),
        Block::Text(format!(
            "One sample through all eight networks takes {} ms on one core, and {} ms at the 99th percentile. The source's takes under 3 ms on average.",
            figure(2, "mean_ms".into()),
            figure(2, "p99_ms".into())
        )),
        Block::Heading("In closed loop".into()),
        Block::table(
            &format!("Means over {} patients who were left out of training, each walking for {} s. Asymmetry is the RMS difference of the two legs' mean strides at hip and knee, in those who took whole strides before any fall.", NEW_PATIENTS[usize::from(!plan.is_quick)], WALK.0),
            &["", "Asymmetry, degrees", "Difference of the steps, m", "Speed, m/s", "Falls"],
            walks.into_iter(),
        ),
    ];
    blocks.extend(
        charts
            .swap_remove(0)
            .map(|chart| Block::Figure { caption: "The first seed, on those who were left out.".into(), chart }),
    );
    blocks.extend([
        Block::Heading("Where this departs from the source".into()),
        Block::Text("The walkers move in a plane and to one beat. They hold no rails, and nothing acts on them but the ground and the exoskeleton. Each network has a last layer for every lookahead, so that a change of lookahead needs no retraining and wastes no sample. Our settings use a far higher rate and a smaller batch.".into()),
    ]);
    Ok(Findings { blocks, results: json!({"data_is_simulated": true, "runs": runs}) })
}

fn one_seed(plan: &Plan, seed: u64) -> Result<(Figures, [Chart; 2])> {
    let (simd, whole, mut figures) = (plan.instructions, usize::from(!plan.is_quick), Figures::new());
    (plan.tell)(format!("Seed {seed}: simulating the pairs, and fitting the networks twice"));
    let pairs: Vec<_> =
        (0..=PAIRS).into_par_iter().map(|index| Pair::simulated(seed, index, PAIR_SECONDS[whole], simd)).collect();
    let (known, left_out) = pairs.split_at(PAIRS as usize);
    let ([training, validation, test], left_out) = (Windows::split(known)?, Windows::all(left_out));
    let source = Schedule::of_source(&training);
    let mut train = |name: &str, schedule: Schedule, seconds| {
        let schedule = Schedule { seconds: plan.seconds(seconds), ..schedule };
        let (therapist, updates) = Therapist::trained([&training, &validation], schedule, seed, simd, plan.should_stop);
        figures.insert(format!("{name}_updates"), updates as f64);
        let file = format!("{name}-{seed}.therapist");
        therapist.save(&plan.folder.join(&file))?;
        plan.note_saved(&file, format!("A therapist of seed {seed}, after {updates} updates"))
            .map(|()| Arc::new(therapist))
    };
    let (ours, paper) = (train("ours", Schedule::USUAL, SECONDS[1])?, train("paper", source, SECONDS[0])?);
    for ((_, part, lookahead), windows) in ERRORS.into_iter().zip([&test, &test, &left_out]) {
        let (linear, rmse) = (Linear::fitted(&training, lookahead), |model: &Therapist| {
            windows.rmse(lookahead, |it| model.predict(it, lookahead, simd))
        });
        let errors = [
            rmse(&paper),
            rmse(&ours),
            windows.rmse(lookahead, |it| linear.predict(it)),
            windows.copy_patient_rmse(lookahead),
        ];
        figures.extend(PREDICTORS.map(|(_, it)| format!("{it}_{part}_rmse")).into_iter().zip(errors));
    }
    let [mean_ms, p99_ms] = Relay::new(ours.clone(), simd).latency(3000);
    figures.extend(
        [("mean_ms", mean_ms), ("p99_ms", p99_ms), ("paper_whole_updates", source.updates as f64)]
            .map(|(name, it)| (name.into(), it)),
    );

    let mut knees = Vec::new();
    for (place, (title, name)) in HELPERS.into_iter().enumerate() {
        let walk = |index: u64| {
            let helper = [Helper::Nobody, Helper::Therapist, Helper::Model(Box::new(Relay::new(ours.clone(), simd)))]
                .into_iter()
                .nth(place)?;
            let mut session = Session::new(Patient::drawn(seed, index), helper, Assistance::default(), index, simd);
            session.advance_to(WALK.0);
            Some(session)
        };
        let sessions: Vec<_> = (PAIRS..PAIRS + NEW_PATIENTS[whole]).into_par_iter().filter_map(walk).collect();
        let each: Vec<_> = sessions.iter().filter_map(|it| Symmetry::of(it.moments.get(WALK.1..)?)).collect();
        figures.insert(format!("{name}_asymmetry"), mean(each.iter().map(|it| it.asymmetry)));
        figures
            .insert(format!("{name}_step_difference"), mean(each.iter().map(|it| (it.steps[0] - it.steps[1]).abs())));
        figures.insert(format!("{name}_speed"), mean(each.iter().map(|it| it.speed)));
        figures.insert(format!("{name}_falls"), sessions.iter().filter(|it| it.has_fallen()).count() as f64);
        knees.push((title.into(), vec![plots::weak_knee(&sessions[0], Patient::drawn(seed, PAIRS), 3.0)]));
    }
    let histogram = plots::histogram(left_out.errors(1, |it| ours.predict(it, 1, simd)).into_iter());
    Ok((figures, [histogram, Chart { axes: ["Seconds".into(), "The weak knee, degrees".into()], series: knees }]))
}
