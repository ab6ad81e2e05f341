use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Result, bail};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, ImageFormat};
use serde_json::json;
use sinew_env::arguments::number_in;
use sinew_model::file;
use sinew_model::output::{Kind, Output};

use crate::game::render::{Subject, pictures};
use sinew_commands::{Context, Report, WrongUsage};

const FRAMES_PER_SECOND: u32 = 25;

#[derive(clap::Args)]
pub struct Render {
    /// A body, a brain, an arena, an episode or a replay. With --time or for a GIF, a built-in name means its brain
    file: PathBuf,
    /// The moment of a brain's run, an episode or a replay to draw, or at which a GIF starts [default: 0]
    #[arg(long, value_name = "T", value_parser = number_in(0.0..=600.0))]
    time: Option<f64>,
    /// How long a GIF lasts
    #[arg(long, default_value_t = 4.0, value_name = "S", value_parser = number_in(0.04..=20.0))]
    seconds: f64,
    /// In a replay, the entrant for the camera to follow, from 1 [default: all of them]
    #[arg(long, value_name = "N")]
    follow: Option<usize>,
    /// In pixels, for a picture of 16 by 9 [default: 1280, or 512 for a GIF]
    #[arg(long, value_parser = clap::value_parser!(u32).range(64..=3840))]
    width: Option<u32>,
    #[arg(long, value_name = "X.png|X.gif")]
    out: PathBuf,
}

impl Render {
    pub fn run(self, context: &Context) -> Result<Report> {
        let is_gif = file::is_named(&self.out, ".gif");
        let width = self.width.unwrap_or(if is_gif { 512 } else { 1280 });
        if !(is_gif || file::is_named(&self.out, ".png")) || (is_gif && width > 960) {
            bail!(WrongUsage("--out must end in .png or .gif, and a GIF is at most 960 pixels wide".into()));
        }
        let output = Output::new(&self.out, Kind::PICTURE, [&self.file])?;
        let count = if is_gif { (self.seconds * f64::from(FRAMES_PER_SECOND)).round() as u32 } else { 1 };
        let times: Vec<_> = (0..count)
            .map(|frame| self.time.unwrap_or(0.0) + f64::from(frame) / f64::from(FRAMES_PER_SECOND))
            .collect();
        let height = width * 9 / 16;
        let subject = Subject::open(&self.file, is_gif || self.time.is_some(), self.follow, context.instructions)?;
        let pictures = pictures(subject, &times, [width, height])?;

        let mut bytes = Cursor::new(Vec::new());
        if is_gif {
            let (mut encoder, delay) =
                (GifEncoder::new_with_speed(&mut bytes, 10), Delay::from_numer_denom_ms(1000, FRAMES_PER_SECOND));
            encoder.set_repeat(Repeat::Infinite)?;
            encoder.encode_frames(pictures.into_iter().map(|picture| Frame::from_parts(picture, 0, 0, delay)))?;
        } else {
            pictures[0].write_to(&mut bytes, ImageFormat::Png)?;
        }
        let kept = context.save(output, |out| out.write_all(bytes.get_ref()))?;
        Ok(Report {
            text: format!("Wrote {}", self.out.display()),
            json: json!({"width": width, "height": height, "frames": count, "kept": kept}),
        })
    }
}
