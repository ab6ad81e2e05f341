//! A study's report: one page of HTML that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::chart::Chart;
use crate::hardware::Hardware;
use crate::{Plan, Study};

const STYLE: &str = "body { font: 16px/1.5 system-ui, sans-serif; color: #1e2436; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0 } th, td { padding: .3rem .8rem; border-bottom: 1px solid #d5d9e2; text-align: left }
figure { margin: 1rem 0 } svg { max-width: 100%; height: auto } caption, figcaption { color: #555e75; text-align: left; caption-side: bottom }
.quick { background: #ffe9bd; padding: .6rem 1rem; border-radius: .4rem }";

pub struct Findings {
    pub blocks: Vec<Block>,
    pub results: serde_json::Value,
}

pub enum Block {
    Heading(String),
    Text(String),
    /// The first row names the columns.
    Table {
        caption: String,
        rows: Vec<Vec<String>>,
    },
    Figure {
        caption: String,
        chart: Chart,
    },
}

impl Block {
    pub fn table(caption: &str, head: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let head = head.iter().map(|title| title.to_string()).collect();
        Self::Table { caption: caption.into(), rows: [head].into_iter().chain(rows).collect() }
    }
}

/// The mean over the seeds, and with more than one their range.
pub fn spread(decimals: usize, figures: &[f64]) -> String {
    let mean = figures.iter().sum::<f64>() / figures.len() as f64;
    let (least, most) = figures.iter().fold((mean, mean), |(least, most), &it| (it.min(least), it.max(most)));
    match figures.len() {
        _ if mean.is_nan() => "None".into(),
        1 => format!("{mean:.decimals$}"),
        _ => format!("{mean:.decimals$} ({least:.decimals$} to {most:.decimals$})"),
    }
}

pub fn page(study: &Study, plan: &Plan, findings: &Findings, wall_seconds: f64, hardware: &Hardware) -> String {
    let seeds: Vec<_> = plan.seeds().iter().map(u64::to_string).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; title { (study.title) } style { (PreEscaped(STYLE)) } }
            body {
                h1 { (study.title) }
                @if plan.is_quick {
                    p.quick { "A quick run, with one seed and seconds of training. It shows that the study works, and not what the methods can do." }
                }
                @for it in &findings.blocks { (block(it, if plan.is_quick { "Quick run. " } else { "" })) }
                h2 { "How it was run" }
                table {
                    tr { th { "Seeds" } td { (seeds.join(", ")) } }
                    tr { th { "Wall time" } td { (format!("{:.1} minutes", wall_seconds / 60.0)) } }
                    tr { th { "Hardware" } td { (hardware) } }
                    tr { th { "Program" } td { "Sinew " (env!("CARGO_PKG_VERSION")) ", study " code { (study.name) } } }
                }
                p { "Every walker, patient and muscle of ours is simulated. With several seeds, a table gives the mean, and the range in brackets." }
            }
        }
    };
    page.into_string()
}

fn block(block: &Block, label: &str) -> Markup {
    html! {
        @match block {
            Block::Heading(text) => h2 { (text) },
            Block::Text(text) => p { (text) },
            Block::Table { caption, rows } => table {
                caption { (label) (caption) }
                @for (index, row) in rows.iter().enumerate() {
                    tr { @for cell in row { @if index == 0 { th { (cell) } } @else { td { (cell) } } } }
                }
            },
            Block::Figure { caption, chart } => figure { (PreEscaped(chart.svg())) figcaption { (label) (caption) } },
        }
    }
}
