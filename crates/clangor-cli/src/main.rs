//! The `clangor` program: checks, lists, renders and plays projects, and decodes audio files.
//!
//! | Module | Job |
//! |---|---|
//! | `arguments` | The options that several commands share |
//! | `commands` | The list of commands, and one file for each |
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

use commands::Command;

fn main() -> ExitCode {
    let result = Command::parse().run();
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
