//! Sinew's one program: the game, and the commands.

mod commands;
#[cfg(feature = "gui")]
mod game;
mod terminal;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use sinew_commands::{Context, Failed, Options, WrongUsage};

use commands::Command;
use terminal::Terminal;

/// The system's allocator hands every large tensor's pages back, and training then spends a sixth of its time in faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// Opens the game on this body, brain, arena, episode or replay. With no file and no command, it opens at Home
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
    /// Prints one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
    /// Where the game keeps the player's library [default: the system's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    saves: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Err(error) = run(Arguments::parse()) else { return ExitCode::SUCCESS };
    if let Some(usage) = error.downcast_ref::<WrongUsage>() {
        Arguments::command().error(ErrorKind::ValueValidation, usage).exit()
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn is_openable(file: &std::path::Path) -> bool {
    file.extension().is_some()
        || sinew_env::Brain::is_named(file)
        || sinew_model::Arena::is_named(file)
        || sinew_model::BodySource::built_in_names().any(|name| file.as_os_str().eq_ignore_ascii_case(name))
}

fn run(Arguments { file, command, options, json, saves }: Arguments) -> anyhow::Result<()> {
    if let Some(word) = file.as_ref().filter(|file| command.is_some() || !is_openable(file)) {
        anyhow::bail!(WrongUsage(format!("`{}` is not a command, a file or a built-in name", word.display())));
    }
    // The game keeps a core for itself.
    let spare = usize::from(command.as_ref().is_none_or(Command::is_game));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or((cores - spare).max(1), usize::from))
        .build_global()?;
    let terminal = Terminal::default();
    let context = Context::new(&options, &terminal)?;
    let Some(command) = command else { return open_game(file, saves, &context) };
    match command.run(&context) {
        Ok(report) if report.json.is_null() => Ok(()),
        Ok(report) => print(if json { report.json.to_string() } else { report.text }),
        Err(error) => {
            let answer = error.downcast_ref::<Failed>().filter(|_| json);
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
fn open_game(_: Option<PathBuf>, _: Option<PathBuf>, _: &Context) -> anyhow::Result<()> {
    anyhow::bail!("this build has no game; `sinew --help` lists its commands")
}
