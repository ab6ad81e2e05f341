//! The commands that only the program has, beside those that it shares with Python.

mod completions;
#[cfg(feature = "gui")]
mod pace;
#[cfg(feature = "gui")]
mod render;

use anyhow::Result;
use sinew_commands::{Context, Report};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Shared(Box<sinew_commands::Command>),
    /// Prints completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Draws a body, brain, arena, episode or replay as the game does, to a PNG or a GIF
    #[cfg(feature = "gui")]
    Render(render::Render),
    /// Measures the game's own work for a frame while a creature trains, rendering aside
    #[cfg(feature = "gui")]
    Pace(pace::Pace),
}

impl Command {
    pub fn is_game(&self) -> bool {
        match self {
            #[cfg(feature = "gui")]
            Self::Pace(_) => true,
            _ => false,
        }
    }

    pub fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Shared(command) => command.run(context),
            Self::Completions { shell } => completions::run(shell),
            #[cfg(feature = "gui")]
            Self::Render(command) => command.run(context),
            #[cfg(feature = "gui")]
            Self::Pace(command) => command.run(context),
        }
    }
}
