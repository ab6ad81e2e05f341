//! The `.replay` file: one zstd frame, [sealed](file::seal).
//!
//! The frame holds a [`Header`] and then the film, both in postcard's wire format. The film goes column by column,
//! each count as its difference from the one before, which is small and so takes a byte.

use std::io::Read;
use std::sync::Arc;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_model::file::damaged;
use sinew_model::{Arena, BodyFormat, BodySource, Refusal, Result, file, require};

use crate::{Entrant, FRAME_SECONDS, Film, MAX_ENTRANTS, Placing, Replay, Rules};

const SIGNATURE: &[u8] = b"SINEWRPL";
const FORMAT: u32 = 1;
/// For the file, and for what it unpacks to.
pub const LIMIT_MB: u64 = 64;
const LEVEL: i32 = 9;
/// The decoder refuses a frame that asks it to remember more than 2 to this power of bytes.
const MAX_WINDOW_LOG: u32 = 24;

/// The arena, bodies and brains are the text of their own files, and so open in every later version as those do.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    engine: u32,
    rules: Rules,
    arena: &'a str,
    #[serde(borrow)]
    entrants: ArrayVec<Papers<'a>, MAX_ENTRANTS>,
    results: ArrayVec<Placing, MAX_ENTRANTS>,
    frames: u32,
}

#[derive(Serialize, Deserialize)]
struct Papers<'a> {
    format: BodyFormat,
    body: &'a str,
    brain: &'a str,
    method: &'a str,
}

pub fn pack(Replay { engine, rules, arena, entrants, results, film }: &Replay) -> Result<Vec<u8>> {
    let (arena, bodies) =
        (arena.to_text(), entrants.iter().map(|entrant| entrant.source.to_text()).collect::<Vec<_>>());
    let papers = entrants.iter().zip(&bodies).map(|(Entrant { source, brain, method, .. }, body)| Papers {
        format: source.format(),
        body,
        brain,
        method,
    });
    let header = Header {
        engine: *engine,
        rules: *rules,
        arena: &arena,
        entrants: papers.collect(),
        results: results.iter().copied().collect(),
        frames: film.frames() as u32,
    };
    let mut plain = file::to_postcard(&header);
    for column in 0..film.width {
        let mut last = 0;
        for &count in film.counts[column..].iter().step_by(film.width) {
            let change = count.wrapping_sub(std::mem::replace(&mut last, count));
            plain = postcard::to_extend(&change, plain).expect("a vector has room");
        }
    }
    require!(
        plain.len() as u64 <= LIMIT_MB << 20,
        "would unpack to over {LIMIT_MB} MB; make the race shorter or smaller"
    );
    let frame =
        zstd::encode_all(&plain[..], LEVEL).map_err(|error| Refusal(format!("cannot be compressed: {error}")))?;
    Ok(file::seal(SIGNATURE, FORMAT, &frame))
}

pub fn unpack(bytes: &[u8]) -> Result<Replay> {
    let plain = decompress(file::unseal(bytes, SIGNATURE, FORMAT, "replay")?)?;
    let (header, mut rest): (Header, _) = postcard::take_from_bytes(&plain).map_err(damaged)?;
    let Header { engine, rules, results, frames, .. } = header;

    rules.check(header.entrants.len())?;
    let arena = Arena::parse(header.arena).map_err(|refusal| refusal.within("its arena"))?;
    let entrants = (1..)
        .zip(&header.entrants)
        .map(|(number, papers)| entrant(papers).map_err(|refusal| refusal.within(format_args!("entrant {number}"))));
    let entrants = entrants.collect::<Result<Vec<_>>>()?;
    let is_placed = |index| results.iter().any(|placing| placing.entrant == index);
    let is_sane = |placing: &Placing| (0.0..1e3).contains(&placing.time) && placing.distance.abs() < 1e9;
    require!(
        results.len() == entrants.len() && (0..entrants.len()).all(is_placed) && results.iter().all(is_sane),
        "its results do not give each entrant one place, with a time and a distance"
    );

    let (mut film, frames) = (Film::new(&entrants, rules.heats(entrants.len()), arena.props.len()), frames as usize);
    let most_frames = (rules.seconds / FRAME_SECONDS) as usize + 2;
    require!(
        (1..=most_frames).contains(&frames),
        "has {frames} frames, where its race has room for 1 to {most_frames}"
    );
    require!(frames * film.width <= rest.len(), "is damaged: it has fewer poses than it says");
    film.counts = vec![0; frames * film.width];
    for column in 0..film.width {
        let mut last = 0_i32;
        for count in film.counts[column..].iter_mut().step_by(film.width) {
            let change;
            (change, rest) = postcard::take_from_bytes(rest).map_err(damaged)?;
            last = last.wrapping_add(change);
            *count = last;
        }
    }
    require!(rest.is_empty(), "is damaged: it has more poses than it says");
    Ok(Replay { engine, rules, arena, entrants, results: results.to_vec(), film })
}

fn decompress(frame: &[u8]) -> Result<Vec<u8>> {
    let (mut plain, limit) = (Vec::new(), LIMIT_MB << 20);
    let mut decoder = zstd::Decoder::with_buffer(frame).map_err(damaged)?.single_frame();
    decoder.window_log_max(MAX_WINDOW_LOG).map_err(damaged)?;
    decoder.by_ref().take(limit + 1).read_to_end(&mut plain).map_err(damaged)?;
    require!(plain.len() as u64 <= limit, "unpacks to over the limit of {LIMIT_MB} MB");
    require!(decoder.finish().is_empty(), "is damaged: something follows its end");
    Ok(plain)
}

fn entrant(papers: &Papers) -> Result<Entrant> {
    file::require_names("method", [&papers.method.into()])?;
    let source = BodySource::parse(papers.body, papers.format)?;
    Ok(Entrant { body: Arc::new(source.body()?), source, brain: papers.brain.into(), method: papers.method.into() })
}
