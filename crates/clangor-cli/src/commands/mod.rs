//! The commands, each in the module of its name. The doc comments here are the text of `--help`.

mod audit;
mod build;
mod check;
mod convert;
mod demo;
mod diff;
mod extract;
mod init;
mod list;
mod midi;
mod play;
mod render;
mod replay;
mod studio;

use std::path::PathBuf;

use clap::Parser;

use crate::arguments::Survey;
use crate::failure::Result;

/// Checks, lists, renders and plays game sounds that are written as text
#[derive(Parser)]
#[command(name = "clangor", version)]
#[command(after_help = "Start with `clangor demo`, and then `clangor init my-sounds`.")]
pub enum Command {
    /// Plays the built-in project, or with no sound device writes it to a file
    Demo(demo::Demo),
    /// Writes the built-in project out, as a starting point
    Init {
        /// The folder to write to, which is made if need be
        dir: PathBuf,
    },
    /// Reports every problem in a project
    Check(Survey),
    /// Lists a project's definitions, with inheritance applied
    List(Survey),
    /// Renders a sound or a scene to a WAV file
    Render(render::Render),
    /// Plays a sound or a scene through the speakers
    Play(play::Play),
    /// Packs a project into one bank file, for shipping
    Build(build::Build),
    /// Serves a page on which to hear, inspect and mix a project, or a running game
    Studio(studio::Studio),
    /// Renders a game's capture to a WAV file: as it was, or through edited sounds or another profile
    Replay(replay::Arguments),
    /// Runs scenes or captures, and reports the watchers that never fired, the sounds that never played and the values that nothing read
    Audit(audit::Audit),
    /// Plays a MIDI file through SoundFonts, or renders it to a WAV file
    Midi(midi::Midi),
    /// Decodes an audio file to WAV, at its own rate and with its own channels and loop
    Convert(convert::Convert),
    /// Writes each sound in an archive, a munged file or a SoundFont, or each track of a Bink file, as a WAV file
    Extract(extract::Extract),
    /// Lines two recordings up, and reports how they differ in time, level, balance, pitch and spectrum
    Diff(diff::Diff),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Demo(arguments) => demo::run(&arguments),
            Self::Init { dir } => init::run(&dir),
            Self::Check(arguments) => check::run(&arguments),
            Self::List(arguments) => list::run(&arguments),
            Self::Render(arguments) => render::run(&arguments),
            Self::Play(arguments) => play::run(&arguments),
            Self::Build(arguments) => build::run(&arguments),
            Self::Replay(arguments) => replay::run(&arguments),
            Self::Studio(arguments) => studio::run(&arguments),
            Self::Audit(arguments) => audit::run(&arguments),
            Self::Midi(arguments) => midi::run(&arguments),
            Self::Convert(arguments) => convert::run(&arguments),
            Self::Extract(arguments) => extract::run(&arguments),
            Self::Diff(arguments) => diff::run(&arguments),
        }
    }
}
