//! Sinew's one program: the game, and the commands.

mod commands;
#[cfg(feature = "gui")]
mod game;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use commands::{Command, Failed, Options};

/// The system's allocator hands every large tensor's pages back, and training then spends a sixth of its time in faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// Opens the game on this body, brain, arena or replay. With no file and no command, it opens at Home
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(word) = arguments.file.as_ref().filter(|file| arguments.command.is_some() || !is_openable(file)) {
        commands::wrong_usage(format!("`{}` is not a command, a file or a built-in name", word.display()));
    }
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn is_openable(file: &std::path::Path) -> bool {
    file.extension().is_some()
        || sinew_control::Brain::is_named(file)
        || sinew_model::Arena::is_named(file)
        || sinew_model::BodySource::built_in_names().any(|name| file.as_os_str().eq_ignore_ascii_case(name))
}

fn run(Arguments { file, command, options }: Arguments) -> anyhow::Result<()> {
    // The game keeps a core for itself.
    let spare = usize::from(command.as_ref().is_none_or(Command::is_game));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or((cores - spare).max(1), usize::from))
        .build_global()?;
    let Some(command) = command else { return open_game(file, &options) };
    match command.run(&options) {
        Ok(report) => print(if options.json { report.json.to_string() } else { report.text }),
        Err(error) => {
            let answer = error.downcast_ref::<Failed>().filter(|_| options.json);
            answer.map_or(Ok(()), |failed| print(failed.json.to_string())).and(Err(error))
        }
    }
}

fn print(text: String) -> anyhow::Result<()> {
    // A reader that has seen enough, as `head` has, is no failure.
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

#[cfg(feature = "gui")]
use game::open as open_game;

#[cfg(not(feature = "gui"))]
fn open_game(_: Option<PathBuf>, _: &Options) -> anyhow::Result<()> {
    anyhow::bail!("this build has no game; `sinew --help` lists its commands")
}
