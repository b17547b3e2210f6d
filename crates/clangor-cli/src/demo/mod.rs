//! The built-in project: a night in a harbour. The same files come out on every machine.
//!
//! | Module | Job |
//! |---|---|
//! | `project/` | The configs, as `clangor init` writes them |
//! | `instruments` | Recipes for the tuned samples |
//! | `stems` | The score of the accompaniment |
//! | `scenery` | Recipes for water, a boat and wings |
//! | `steps` | Recipes for footsteps on three surfaces |
//! | `synth` | The parts that recipes are made of |

mod instruments;
mod scenery;
mod stems;
mod steps;
mod synth;

use synth::Track;

pub const SCENE: &str = "harbour";
pub const PROGRAMME_NOTE: &str = "Playing a night in a harbour. It is best on headphones.";

/// In the order of their names, as a folder of them would load.
const CONFIGS: [(&str, &str); 7] = [
    ("boat.snd", include_str!("project/boat.snd")),
    ("buses.snd", include_str!("project/buses.snd")),
    ("harbour.snd", include_str!("project/harbour.snd")),
    ("music.snd", include_str!("project/music.snd")),
    ("rooms.snd", include_str!("project/rooms.snd")),
    ("scenery.snd", include_str!("project/scenery.snd")),
    ("steps.snd", include_str!("project/steps.snd")),
];

/// Each file's path within the project, and its bytes.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let wav =
        |name: &str, channels: &[Track]| (format!("samples/{name}.wav"), synth::wav(channels));
    let mut files = Vec::from(CONFIGS.map(|(name, text)| (name.to_owned(), text.into())));
    files.extend([
        wav("chime", &[instruments::chime()]),
        wav("bell", &[instruments::bell()]),
        wav("wires", &instruments::wires(0.0)),
        wav("pluck", &[instruments::pluck(0.0)]),
        wav("theme_wind", &stems::wind()),
        wav("theme_harp", &stems::harp()),
        wav("horn", &[instruments::horn()]),
        wav("water", &scenery::water()),
        wav("drip", &[scenery::drip()]),
        wav("engine", &[scenery::engine()]),
        wav("wake", &[scenery::wake()]),
        wav("wings", &[scenery::wings()]),
    ]);
    let tracks = (1..).zip(instruments::music_box());
    files.extend(tracks.map(|(number, track)| wav(&format!("music_box_{number}"), &[track])));
    for take in 1..=3 {
        files.extend([
            wav(&format!("shingle_{take}"), &[steps::shingle(take)]),
            wav(&format!("planks_{take}"), &[steps::planks(take)]),
            wav(&format!("stone_{take}"), &[steps::stone(take)]),
        ]);
    }
    files
}
