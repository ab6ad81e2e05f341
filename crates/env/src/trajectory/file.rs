//! The `.episode` file, [sealed](file::seal): a [`Header`] and then each [`Moment`], in postcard's wire format.
//!
//! It holds what happened, and not the actions that led to that, so it plays on any later engine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_control::Foot;
use sinew_model::file::{self, damaged};
use sinew_model::output::{Kind, Output};
use sinew_model::{Result, refuse, require};

use super::{Moment, Trajectory};
use crate::{Outcome, ScenarioText};

const SIGNATURE: &[u8] = b"SINEWEPI";
const FORMAT: u32 = 1;
const LIMIT_MB: u64 = 256;
/// Ten minutes, and the moment that they begin with.
const MAX_MOMENTS: usize = 60_001;
/// Bounds each list in the header, which is read before it can be checked.
const MAX_HEADER_BYTES: usize = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    scenario: ScenarioText,
    /// A [`Summary`].
    summary: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct Summary {
    feet: Vec<Foot>,
    term_names: Vec<String>,
    first_tick: u32,
    moments: usize,
    outcome: Outcome,
}

impl Trajectory {
    pub const MAX_SECONDS: f64 = (MAX_MOMENTS - 1) as f64 * sinew_physics::TICK;

    pub fn open(path: &Path) -> Result<Self> {
        file::read_bytes(path, LIMIT_MB, Self::from_bytes)
    }

    /// As an episode or a table, whichever the name ends in. Returns where the file that was there is kept, if it is.
    pub fn save(&self, path: &Path, inputs: &[PathBuf]) -> Result<Option<PathBuf>> {
        let (kind, mut bytes) = (path.extension().unwrap_or_default().to_ascii_lowercase(), Vec::new());
        let in_memory = "a table can always be written to memory";
        let kind = match kind.to_str() {
            Some("episode") => {
                bytes = self.to_bytes().map_err(|refusal| refusal.within(path.display()))?;
                Kind::EPISODE
            }
            Some("sto") => self.write_sto(&mut bytes).map(|()| Kind::SIMULATION).expect(in_memory),
            Some("csv") => self.write_csv(&mut bytes).map(|()| Kind::SPREADSHEET).expect(in_memory),
            _ => refuse!("{}: give a name that ends in .episode, .sto or .csv", path.display()),
        };
        let kept = Output::new(path, kind, inputs)?.make_room()?;
        file::save(path, |out| out.write_all(&bytes)).map(|()| kept)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let summary = Summary {
            feet: self.feet.clone(),
            term_names: self.term_names.clone(),
            first_tick: self.first_tick,
            moments: self.moments.len(),
            outcome: self.outcome.clone(),
        };
        let mut contents =
            file::to_postcard(&Header { scenario: self.scenario.to_text(), summary: &file::to_postcard(&summary) });
        self.moments.iter().for_each(|moment| contents.extend(file::to_postcard(moment)));
        let bytes = file::seal(SIGNATURE, FORMAT, &contents);
        require!(
            bytes.len() as u64 <= LIMIT_MB << 20,
            "would be over the limit of {LIMIT_MB} MB; make the episode shorter"
        );
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let contents = file::unseal(bytes, SIGNATURE, FORMAT, "saved episode")?;
        let (header, mut rest): (Header, _) = postcard::take_from_bytes(contents).map_err(damaged)?;
        require!(header.summary.len() <= MAX_HEADER_BYTES, "is damaged: its summary is too long");
        let Summary { feet, term_names, first_tick, moments: count, outcome } = file::from_postcard(header.summary)?;
        let scenario = Arc::new(header.scenario.parse()?);
        let bones = scenario.body.bones.len();
        file::require_names("foot", feet.iter().map(|foot| &foot.name))?;
        file::require_names("term", &term_names)?;
        require!(
            feet.iter()
                .all(|foot| (1..=bones).contains(&foot.bones.len()) && foot.bones.iter().all(|&bone| bone < bones)),
            "a foot lists a bone that its body lacks"
        );
        require!(
            count > 0 && count.saturating_add(first_tick as usize) <= MAX_MOMENTS,
            "must have 1 to {MAX_MOMENTS} moments"
        );

        let mut trajectory = Self { scenario, feet, term_names, first_tick, moments: Vec::new(), outcome };
        for number in 0..count {
            let moment;
            (moment, rest) = postcard::take_from_bytes(rest).map_err(damaged)?;
            require!(
                trajectory.fits(&moment),
                "moment {number} does not fit its body and arena, or holds a number that is not finite"
            );
            trajectory.moments.push(moment);
        }
        require!(rest.is_empty(), "is damaged: it has more moments than it says");
        Ok(trajectory)
    }

    fn fits(&self, Moment { body: state, ground, props, field, terms }: &Moment) -> bool {
        let is_sound =
            |values: &[f32], count: usize| values.len() == count && values.iter().all(|value| value.abs() < 1e12);
        let (coordinates, muscles) = (self.body().coordinates.len(), self.body().muscles.len());
        [&state.coordinates, &state.speeds].iter().all(|values| is_sound(values, coordinates))
            && [&state.activations, &state.fibre_lengths, &state.tensions, &state.excitations]
                .iter()
                .all(|values| is_sound(values, muscles))
            && is_sound(terms, self.term_names.len())
            && (ground.len(), props.len()) == (self.feet.len(), self.scenario.arena.props.len())
            && ground.iter().chain([&state.centre_of_mass]).all(|vector| is_sound(vector.as_ref(), 3))
            && props.iter().all(|(centre, attitude)| is_sound(centre.as_ref(), 3) && attitude.is_normalized())
            && field.is_none_or(|field| is_sound(&[field.origin.length(), field.target.length(), field.phase], 3))
    }
}
