//! Fits a recording to a body and its ground, and keeps account of what that changes.

use std::io::{self, Write};
use std::path::Path;

use super::fitter::Fitter;
use super::mending::MENDINGS;
use super::{INTERVAL, Reference, Rows, STANDING_ROWS, resampled, rounded};
use crate::human::Legs;
use crate::motion::{Motion, Wanted, listed};
use crate::signal::mean;
use crate::sto::{Origin, StoWriter};
use crate::{Arena, Body, Result, require};

/// Beyond a constant offset, no joint's curve may be changed by more degrees than this, as a root mean square.
const MOST_RESHAPING: f64 = 10.0;

pub struct Fit {
    pub reference: Reference,
    /// A sentence for each.
    pub changes: Vec<String>,
    /// For each angle that the recording has: its name, and the root mean square of its change in degrees. That is after
    /// the recording's signs and heading have been made the body's.
    pub rms_changes: Vec<(String, f64)>,
}

/// Of one coordinate, as root mean squares in degrees or centimetres.
#[derive(Clone, Copy)]
struct Change {
    whole: f64,
    /// Beyond a constant offset.
    reshaping: f64,
}

impl Fit {
    /// Of the part of a recording that lies `between` two times.
    pub fn open(path: &Path, between: [f64; 2], body: &Body, arena: &Arena) -> Result<Self> {
        let (legs, motion) = (Legs::of(body)?, Motion::open(body, path, Wanted::Poses(between))?);
        Self::new(&motion, between, body, &legs, arena).map_err(|refusal| refusal.within(path.display()))
    }

    /// `legs` are the body's.
    pub fn new(motion: &Motion, between: [f64; 2], body: &Body, legs: &Legs, arena: &Arena) -> Result<Self> {
        let ((first_time, mut whole), mut changes) = (resampled(motion, between, body, legs)?, motion.notes.clone());
        let is_resting =
            |&index: &usize| body.is_free(index) && !motion.has(index) && ![legs.tx, legs.ty].contains(&index);
        let resting: Vec<_> =
            (0..body.coordinates.len()).filter(is_resting).map(|it| &*body.coordinates[it].name).collect();
        changes.extend((!resting.is_empty()).then(|| format!("Found no column for {}", listed(&resting))));

        // A body that is held in a plane still has the pelvis's other coordinates, and they tell the recording's heading.
        let mut unlocked = body.clone();
        unlocked.coordinates.iter_mut().filter(|it| it.bone == 0).for_each(|it| it.locked = false);
        let unlocked_legs = Legs::of(&unlocked)?;
        let fitter = Fitter::new(&unlocked, &unlocked_legs, arena);
        changes.extend(
            [fitter.stand(&mut whole)?, fitter.travel(&mut whole), fitter.turn(&mut whole)].into_iter().flatten(),
        );

        let mut rows: Rows = whole.iter().map(|row| body.pose(row.clone()).coordinates).collect();
        let held = Change::each(body, &whole, &rows);
        changes.extend(sentence("Held what this body cannot move", body, &held));
        let fitter = Fitter::new(body, legs, arena);
        changes.extend(fitter.place(&mut rows)?);

        let (recorded, mut stages) = (rows.clone(), Vec::new());
        for mending in &MENDINGS {
            let before = rows.clone();
            (mending.apply)(&fitter, &mut rows);
            stages.push(Change::each(body, &before, &rows));
            changes.extend(sentence(mending.deed, body, &stages[stages.len() - 1]));
        }
        for (index, Change { reshaping, .. }) in Change::each(body, &recorded, &rows).into_iter().enumerate() {
            let worst =
                stages.iter().zip(&MENDINGS).max_by(|a, b| a.0[index].reshaping.total_cmp(&b.0[index].reshaping));
            require!(
                reshaping <= MOST_RESHAPING || !body.coordinates[index].is_angle,
                "fitting it would reshape {} by {reshaping:.1} degrees RMS, and the limit is {MOST_RESHAPING}: {}",
                body.coordinates[index].name,
                worst.map_or("", |(_, mending)| mending.cause)
            );
        }
        let each = body.coordinates.iter().zip(Change::each(body, &whole, &rows)).enumerate();
        let angles = each.filter(|(index, (coordinate, _))| coordinate.is_angle && motion.has(*index));
        let rms_changes = angles.map(|(_, (coordinate, change))| (coordinate.name.clone(), change.whole)).collect();

        fitter.settle(&mut rows);
        changes.push(format!("Added {} s of standing at the end", STANDING_ROWS as f64 * INTERVAL));
        let reference = Reference { first_time, rows: rounded(rows), recorded: rounded(recorded) };
        reference.check(body).map(|()| Self { reference, changes, rms_changes })
    }

    /// The reference, with its standing, on the recording's clock.
    pub fn write_sto(&self, body: &Body, out: &mut dyn Write) -> io::Result<()> {
        let titles: Vec<_> =
            (0..body.coordinates.len()).map(|it| format!("{}/value", body.coordinate_path(it))).collect();
        let Reference { first_time, rows, .. } = &self.reference;
        let mut table = StoWriter::new(out, Origin::Fitted, rows.len(), &titles)?;
        (0..).zip(rows).try_for_each(|(index, row)| table.row(first_time + f64::from(index) * INTERVAL, row.clone()))
    }
}

impl Change {
    fn each(body: &Body, before: &Rows, after: &Rows) -> Vec<Self> {
        let of = |(index, coordinate): (usize, &crate::body::Coordinate)| {
            let unit = if coordinate.is_angle { 1_f64.to_degrees() } else { 100.0 };
            let changes = || before.iter().zip(after).map(|(before, after)| (after[index] - before[index]) * unit);
            let about = |offset: f64| mean(changes().map(|change| (change - offset).powi(2))).sqrt();
            Self { whole: about(0.0), reshaping: about(mean(changes())) }
        };
        body.coordinates.iter().enumerate().map(of).collect()
    }
}

/// Names the coordinates that changed enough to be seen, the most changed first.
fn sentence(deed: &str, body: &Body, changes: &[Change]) -> Option<String> {
    let mut changed: Vec<_> = body.coordinates.iter().zip(changes).filter(|(_, change)| change.whole >= 0.25).collect();
    changed.sort_by(|a, b| b.1.whole.total_cmp(&a.1.whole));
    let each = changed
        .iter()
        .map(|(it, change)| format!("{} {:.1}{}", it.name, change.whole, if it.is_angle { "°" } else { " cm" }));
    (!changed.is_empty()).then(|| format!("{deed}, which changed {} RMS", each.collect::<Vec<_>>().join(", ")))
}
