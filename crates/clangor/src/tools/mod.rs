//! What the `clangor` program and the C library need from inside. This is not part of the API, and may
//! change in any release.
//!
//! | Module | Job |
//! |---|---|
//! | `performer` | Makes the calls that a scene describes, a block at a time |
//! | `actions` | The call for each action |
//! | `actor` | An emitter or the listener, on its way through a scene |
//! | `foreign` | Ids as integers, and a result for each call, for the C library |
//! | `take` | Renders a scene offline |
//! | `show` | Plays a scene through a device |
//! | `studio` | Runs an engine for the studio alone, and finds a game's |

mod actions;
mod actor;
pub mod foreign;
mod performer;
#[cfg(feature = "device")]
mod show;
#[cfg(feature = "studio")]
pub mod studio;
mod take;

use clangor_script::{Config, Definitions, Platform, Scene, Sound, resolve};

#[cfg(feature = "device")]
pub use self::show::Show;
pub use self::take::Take;
pub use crate::audit::Ledger;
pub use crate::bank::{Build, Disk, DiskFile, LARGEST_WHOLE, read_whole};
pub use crate::capture::{Capture, Changes, Likeness, Replay, is_capture};

use crate::law::Registry;
use crate::{Audit, Bank, Diagnostic, Error, Event, Layout, Loader};

/// Something that is rendered offline: a scene, or a capture.
pub trait Performance {
    /// The mix rate in hertz.
    fn rate(&self) -> u32;

    /// The speakers.
    fn layout(&self) -> Layout;

    /// Its length, if that is known beforehand.
    fn seconds(&self) -> Option<f64>;

    /// The next stretch of interleaved audio, or `None` at the end.
    ///
    /// # Errors
    /// If a capture can no longer be read.
    fn next_audio(&mut self) -> Result<Option<&[f32]>, Error>;

    /// The next event in the audio so far.
    fn next_event(&mut self) -> Option<Event>;

    /// What has gone unheard so far.
    fn audit(&self) -> Audit;

    /// What its audit remembers, for the next performance to go on from.
    fn take_ledger(&mut self) -> Ledger;

    /// Samples in each frame.
    fn channels(&self) -> usize {
        self.layout().channels()
    }
}

/// A bank's definitions, and the problems that an engine would report in it.
pub fn inspect(bank: &Bank) -> (Definitions, Vec<Diagnostic>) {
    let mut resolved = bank.resolve_with(bank.profile(), true);
    let Definitions {
        profiles, sounds, ..
    } = &resolved.definitions;
    let profile = profiles
        .iter()
        .find(|it| it.name.hash() == clangor_script::hash(bank.profile()));
    Registry::default().link(
        profile.unwrap_or(&profiles[0]),
        profiles,
        sounds,
        &mut resolved.diagnostics,
    );
    (resolved.definitions, resolved.diagnostics)
}

/// Several banks as one, as an engine that has them all sees them. The first gives the profile.
pub fn join<'a>(banks: impl IntoIterator<Item = &'a Bank>) -> Bank {
    Bank::joined(banks)
}

/// A loader that checks every byte of a built bank, however long it is.
pub fn thorough_loader() -> Loader {
    Bank::loader().checking_everything()
}

/// Whether a `.req` or a munged file went into a bank that has not been built, and so has no profile of its own.
pub fn holds_battlefront_files(bank: &Bank) -> bool {
    bank.holds_battlefront_files()
}

/// Problems in the audio files that no sound names, which an engine never opens.
pub fn check_unused_audio(bank: &Bank) -> Vec<Diagnostic> {
    bank.check_unused_audio()
}

/// A scene that plays one sound, stream or playlist at the listener, whatever else has its name.
pub fn audition(sound: &Sound) -> Scene {
    // A name with a prefix can only come from text. That this text alone lacks the sound is no matter.
    let (kind, name) = (sound.kind.word(), &sound.name);
    let has_quote = name.text().contains(['"', '“', '”']);
    let quote = if has_quote { '\'' } else { '"' };
    let text = format!("Scene() {{ Name(solo); At(0) {{ Play({quote}{kind}:{name}{quote}); }} }}");
    let config = Config::read("<audition>", text.as_bytes(), Platform::Pc, &mut Vec::new());
    let mut scenes = resolve([&config], "modern", &mut Vec::new()).scenes;
    Scene {
        name: name.clone(),
        ..scenes.pop().expect("the text defines a scene")
    }
}
