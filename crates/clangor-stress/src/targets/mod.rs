//! For each parser, what must hold for any bytes, and examples to start from.
//!
//! | Module | Targets |
//! |---|---|
//! | `audio` | Each kind of audio file |
//! | `containers` | SoundFonts, the PS2's banks, songs, munged files and archives |
//! | `text` | Configs, lists, `.req` files, edits that are reloaded, and single words |
//! | `stored` | Bank files and captures |
//! | `hearing` | Plays whatever one of those has loaded |

mod audio;
mod containers;
mod hearing;
mod stored;
mod text;

use clangor_testkit::Random;

use crate::{Dice, play_at_random};

/// One thing to break.
pub struct Target {
    /// Also that of its file in `fuzz`.
    pub name: &'static str,
    /// Panics if these bytes bring out a fault.
    pub run: fn(&[u8]),
    /// Small, valid inputs. Some are made by ffmpeg.
    pub examples: fn() -> Vec<Vec<u8>>,
}

const fn target(name: &'static str, run: fn(&[u8]), examples: fn() -> Vec<Vec<u8>>) -> Target {
    Target {
        name,
        run,
        examples,
    }
}

/// All of them.
pub const TARGETS: [Target; 20] = [
    target("wav", audio::file, audio::wavs),
    target("vorbis", audio::ogg, audio::vorbises),
    target("opus", audio::ogg, audio::opuses),
    target("flac", audio::file, audio::flacs),
    target("mp3", audio::file, audio::mp3s),
    target("bink", audio::file, audio::binks),
    target("vag", audio::file, audio::vags),
    target("raw", audio::raw, audio::raws),
    target("soundfont", containers::soundfont, containers::soundfonts),
    target("ps2_bank", containers::ps2_bank, containers::ps2_banks),
    target("midi", containers::midi, containers::songs),
    target("munged", containers::munged, containers::munged_files),
    target("archive", containers::archive, containers::archives),
    target("config", text::config, text::configs),
    target("reload", text::reload, text::edits),
    target("lists", text::lists, text::list_examples),
    target("words", text::words, text::word_examples),
    target("bank", stored::bank, stored::banks),
    target("capture", stored::capture, stored::captures),
    target("calls", |bytes| play_at_random(Dice::Bytes(bytes)), games),
];

/// The target with this name.
pub fn named(name: &str) -> &'static Target {
    TARGETS
        .iter()
        .find(|target| target.name == name)
        .unwrap_or_else(|| panic!("there is no target `{name}`"))
}

fn games() -> Vec<Vec<u8>> {
    let mut random = Random(1);
    (0..40)
        .map(|_| (0..600).map(|_| random.below(256) as u8).collect())
        .collect()
}

/// What parts the files of a target that takes several.
const BREAK: &[u8] = b"\x0c\x0c";

fn joined(files: &[&[u8]]) -> Vec<u8> {
    files.join(BREAK)
}

fn parted<const N: usize>(mut bytes: &[u8]) -> [&[u8]; N] {
    std::array::from_fn(|index| {
        let end = bytes
            .windows(BREAK.len())
            .position(|pair| pair == BREAK)
            .filter(|_| index + 1 < N);
        let file = &bytes[..end.unwrap_or(bytes.len())];
        bytes = bytes.get(file.len() + BREAK.len()..).unwrap_or_default();
        file
    })
}
