//! The `clangor` program: checks, lists, renders and plays projects, and decodes audio files.
//!
//! | Module | Job |
//! |---|---|
//! | `arguments` | The commands and their options |
//! | `commands` | One file for each command |
//! | `project` | A loaded project, and its names looked up |
//! | `cast` | The scene that was asked for, and the errors that touch it |
//! | `rehearsal` | A performance that goes on while its files are edited |
//! | `journal`, `trace` | What happened in a performance, for people and as JSON Lines |
//! | `plot` | Pictures of audio |
//! | `comparison` | How two recordings differ |
//! | `transcode` | Decodes audio into a WAV file |
//! | `containers` | Files that hold several sounds, one module for each kind |
//! | `known_names`, `naming` | Names recovered from checksums, and made safe for files |
//! | `inputs` | The files that were read, which no output may replace |
//! | `draft`, `litter` | Output files that appear whole or not at all |
//! | `console`, `failure` | Standard output and error, and the exit status |
//! | `demo` | The built-in project, and the synthesis of its samples |

mod arguments;
mod cast;
mod commands;
mod comparison;
mod console;
mod containers;
mod demo;
mod draft;
mod failure;
mod inputs;
mod journal;
mod known_names;
mod litter;
mod naming;
mod plot;
mod project;
mod rehearsal;
mod trace;
mod transcode;

use std::process::ExitCode;

use clap::Parser;

use arguments::Command;
use commands::{audit, check, convert, diff, extract, init, list, midi, play, render, replay};

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Demo(arguments) => commands::demo::run(&arguments),
        Command::Init { dir } => init::run(&dir),
        Command::Check(arguments) => check::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Build(arguments) => commands::build::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Studio(arguments) => commands::studio::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Midi(arguments) => midi::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Extract(arguments) => extract::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
