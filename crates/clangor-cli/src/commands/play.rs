//! `clangor play`: a sound or a scene, to the speakers.

use clangor::tools::Show;

use crate::arguments::{Mixing, Source, Speakers, Subject};
use crate::cast::Cast;
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::journal::Journal;
use crate::project::Project;
use crate::{console, rehearsal};

#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    pub subject: Subject,
    /// Goes on until it is interrupted, and reloads each file that is saved
    #[arg(long, conflicts_with = "trace")]
    pub watch: bool,
    #[command(flatten)]
    pub speakers: Speakers,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub mixing: Mixing,
}

pub fn run(arguments: &Play) -> Result {
    let mixing = &arguments.mixing;
    let sound = arguments.subject.sound.as_deref();
    let project = match arguments.watch {
        true => Project::watch(&arguments.source, sound)?,
        false => Project::read_sparing(&arguments.source, sound, &mixing.trace)?,
    };
    let cast = Cast::choose(&project, &arguments.subject, mixing)?;
    let help = "`clangor render` writes the same sound to a file";
    if arguments.watch {
        return rehearsal::run(
            open_or_fail(&cast, &arguments.speakers, help)?,
            &cast,
            mixing.seconds,
        );
    }
    on_speakers(&cast, &arguments.speakers, mixing, help)
}

/// `help` is for a user who has no sound device.
pub fn on_speakers(cast: &Cast, speakers: &Speakers, mixing: &Mixing, help: &str) -> Result {
    perform(open_or_fail(cast, speakers, help)?, cast, mixing)
}

fn open_or_fail(cast: &Cast, speakers: &Speakers, help: &str) -> Result<Show> {
    let show = open(cast, speakers)?;
    match absence(&show, speakers) {
        None => Ok(show),
        Some(absence) => Err(Failure::new(absence).with_help(help)),
    }
}

pub fn open(cast: &Cast, speakers: &Speakers) -> Result<Show> {
    let mut settings = cast.settings.clone();
    if let Some(name) = &speakers.device {
        settings = settings.device(name);
    }
    Ok(Show::new(cast.bank.clone(), settings, cast.scene.clone())?)
}

/// Why nothing would be heard, with the devices to choose from if one was asked for by name.
pub fn absence(show: &Show, speakers: &Speakers) -> Option<String> {
    let mut message = format!("no sound device: {}", show.device_absence()?);
    if speakers.device.is_some() {
        let devices = clangor::devices();
        let names: Vec<_> = devices.iter().map(|device| device.name()).collect();
        if !names.is_empty() {
            message += &format!(" (the system has `{}`)", names.join("`, `"));
        }
    }
    Some(message)
}

/// Returns once all of the show has been heard.
pub fn perform(mut show: Show, cast: &Cast, mixing: &Mixing) -> Result {
    let mut journal = Journal::open("Playing", cast, mixing.trace.as_deref())?;
    let mut is_playing = true;
    while is_playing {
        is_playing = show.advance();
        journal.progress.reach(show.time());
        journal.record(|| show.next_event())?;
    }
    let trace = journal.close();
    if show.underruns() > 0 {
        let times = console::counted(show.underruns() as usize, "time");
        console::warning(format_args!("the device ran out of audio {times}"));
    }
    Draft::publish(trace)
}
