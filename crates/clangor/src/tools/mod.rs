//! What the `clangor` program needs from inside the library. This is not part of the API, and may
//! change in any release.
//!
//! | Module | Job |
//! |---|---|
//! | `performer` | Makes the calls that a scene describes, a block at a time |
//! | `take` | Renders a scene offline |
//! | `show` | Plays a scene through a device |

mod performer;
mod show;
mod take;

use clangor_script::{Action, Cue, Definitions, Scene, Sound};

pub use self::show::Show;
pub use self::take::Take;
use crate::plan::check_laws;
use crate::{Bank, Diagnostic};

/// A bank's definitions, and the problems that an engine would report in it.
pub fn inspect(bank: &Bank) -> (Definitions, Vec<Diagnostic>) {
    let mut resolved = bank.resolve();
    check_laws(&resolved.definitions.profiles, &mut resolved.diagnostics);
    (resolved.definitions, resolved.diagnostics)
}

/// Problems in the audio files that no sound names, which an engine never opens.
pub fn check_unused_audio(bank: &Bank) -> Vec<Diagnostic> {
    bank.check_unused_audio()
}

/// A scene that plays one sound at the listener.
pub fn audition(sound: &Sound) -> Scene {
    let action = Action::Play {
        sound: sound.name.clone(),
        emitter: None,
    };
    Scene {
        name: sound.name.clone(),
        duration: None,
        emitters: Vec::new(),
        cues: vec![Cue { time: 0.0, action }],
    }
}
