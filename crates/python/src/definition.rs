//! All that an environment is made from. It needs no file, so a copy can be made anywhere.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sinew_control::{Controller, Spaces};
use sinew_env::{Environment, Scenario, ScenarioText, VectorEnv};
use sinew_model::file;
use sinew_physics::{InstructionSet, Model, default_steps_per_tick};

pub struct Definition {
    /// One for each arena, all with the same body.
    pub scenarios: Vec<Scenario>,
    pub spaces: Spaces,
    pub underneath: Option<Controller>,
    pub worlds: usize,
    pub seconds: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Packed {
    /// Of Sinew and of its engine, since a state suits no other.
    versions: (String, u32),
    scenarios: Vec<ScenarioText>,
    spaces: Spaces,
    /// As it is in a brain.
    underneath: Option<String>,
    worlds: usize,
    seconds: Option<f64>,
}

impl Definition {
    pub fn build(&self) -> Result<VectorEnv> {
        let body = &self.scenarios[0].body;
        let (model, mut environments) = (Model::new(body.clone(), default_steps_per_tick(body)), Vec::new());
        for scenario in &self.scenarios {
            let usual = Environment::new(scenario.clone(), model.clone(), InstructionSet::fastest())
                .context(body.name.clone())?;
            environments.push(usual.with_seconds(self.seconds.unwrap_or(usual.seconds)));
        }
        Ok(VectorEnv::with_excitations(&environments, self.worlds, &self.spaces, self.underneath.as_ref())?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        file::to_postcard(&Packed {
            versions: (env!("CARGO_PKG_VERSION").into(), sinew_race::ENGINE),
            scenarios: self.scenarios.iter().map(Scenario::to_text).collect(),
            spaces: self.spaces.clone(),
            underneath: self.underneath.as_ref().map(|controller| file::to_ron("", controller, 0)),
            worlds: self.worlds,
            seconds: self.seconds,
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Packed { scenarios, spaces, underneath, worlds, seconds, .. } = file::from_postcard(bytes)?;
        let scenarios = scenarios.iter().map(ScenarioText::parse).collect::<Result<_, _>>()?;
        let underneath = underneath.as_deref().map(file::parse_ron).transpose()?;
        Ok(Self { scenarios, spaces, underneath, worlds, seconds })
    }
}
