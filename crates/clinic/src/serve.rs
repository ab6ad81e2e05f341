//! The closed loop as lines of JSON, so that a robot's own process can drive it.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};

use serde::Deserialize;
use serde_json::{Value, json};
use sinew_model::{Refusal, Result, require};

use crate::{Assistance, Relay};

const LONGEST_LINE: u64 = 4096;

#[derive(Deserialize)]
struct Reading {
    time: f64,
    angles: [f32; 4],
    speeds: [f32; 4],
}

/// Answers every line with one line, until the input ends.
pub fn serve(mut relay: Relay, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let (mut assistance, mut line) = (Assistance::default(), Vec::new());
    while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        let answer = if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(Refusal(format!("the line is over {LONGEST_LINE} bytes")))
        } else {
            answer(&mut relay, &mut assistance, &line)
        };
        let answer = answer
            .unwrap_or_else(|refusal| json!({"error": refusal.0, "ready": false, "torques": [0.0, 0.0, 0.0, 0.0]}));
        writeln!(output, "{answer}").and_then(|()| output.flush())?;
        line.clear();
    }
    Ok(())
}

fn answer(relay: &mut Relay, assistance: &mut Assistance, line: &[u8]) -> Result<Value> {
    let unreadable = |error: serde_json::Error| Refusal(format!("the line is no sample or setting: {error}"));
    let fields: BTreeMap<String, Value> = serde_json::from_slice(line).map_err(unreadable)?;
    let is_sample = fields.is_empty() || ["time", "angles", "speeds"].iter().any(|&key| fields.contains_key(key));
    let mut changed = *assistance;
    for (key, value) in fields {
        let Some((_, setting, range)) = changed.settings().into_iter().find(|(name, ..)| *name == key) else {
            require!(is_sample, "{key:?} is no setting; give stiffness, lookahead_ms or range_deg");
            continue;
        };
        *setting = value.as_f64().unwrap_or(f64::NAN) as f32;
        require!(range.contains(setting), "{key} must be a number from {} to {}", range.start(), range.end());
    }
    *assistance = changed;
    if !is_sample {
        return Ok(json!(changed));
    }
    let Reading { time, angles, speeds } = serde_json::from_slice(line).map_err(unreadable)?;
    let sample = std::array::from_fn(|it| [angles, speeds][it / 4][it % 4]);
    let Some(wanted) = relay.take(time, sample, assistance)? else { return Ok(json!({"ready": false})) };
    let torques = assistance.torques(&wanted, &sample);
    Ok(json!({"ready": true, "angles": wanted[..4], "speeds": wanted[4..], "torques": torques}))
}
