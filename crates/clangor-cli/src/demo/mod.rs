//! The built-in project: a night in a harbour. The same files come out on every machine.
//!
//! | Module | Job |
//! |---|---|
//! | `project/` | The configs, as `clangor init` writes them |
//! | `instruments` | Recipes for the tuned samples |
//! | `scenery` | Recipes for water, footsteps and wings |
//! | `synth` | The parts that recipes are made of |

mod instruments;
mod scenery;
mod synth;

use synth::Track;

pub const SCENE: &str = "harbour";
pub const PROGRAMME_NOTE: &str = "Playing a night in a harbour. It is best on headphones.";

/// In the order of their names, as a folder of them would load.
const CONFIGS: [(&str, &str); 4] = [
    ("buses.snd", include_str!("project/buses.snd")),
    ("harbour.snd", include_str!("project/harbour.snd")),
    ("music.snd", include_str!("project/music.snd")),
    ("scenery.snd", include_str!("project/scenery.snd")),
];

/// Each file's path within the project, and its bytes.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let wav =
        |name: &str, channels: &[Track]| (format!("samples/{name}.wav"), synth::wav(channels));
    let mut files = Vec::from(CONFIGS.map(|(name, text)| (name.to_owned(), text.into())));
    files.extend([
        wav("chime", &[instruments::chime()]),
        wav("bell", &[instruments::bell()]),
        wav("wires", &instruments::wires()),
        wav("horn", &[instruments::horn()]),
        wav("water", &scenery::water()),
        wav("wings", &[scenery::wings()]),
    ]);
    let tracks = (1..).zip(instruments::music_box());
    files.extend(tracks.map(|(number, track)| wav(&format!("music_box_{number}"), &[track])));
    files.extend((1..=4).map(|take| wav(&format!("step_{take}"), &[scenery::step(take)])));
    files
}
