//! SoundFont 1 (`.sbk`) and SoundFont 2 (`.sf2`) banks, read into one model.
//!
//! A [`Bank`] has [`Preset`]s, and a preset has flat [`Zone`]s, each of which is all that one voice
//! needs. Whatever differs between the versions is settled here, so a player never asks which it has.
//!
//! | Module | Job |
//! |---|---|
//! | `bank` | [`Bank`] and [`Preset`] |
//! | `zone` | [`Zone`]: one sample, and how to play it |
//! | `generator` | [`Generator`] and [`Generators`]: a voice's parameters |
//! | `modulator` | [`Modulator`]: how a controller moves a parameter |
//! | `sample` | [`Sample`]: the headers of the audio |
//! | `data` | The audio itself, and [`Excerpt`] |
//! | `chunks` | Finds the chunks of the file |
//! | `records` | [`Records`]: presets and instruments as they are stored |
//! | `layer` | Applies global zones |
//! | `flatten` | Crosses preset zones with instrument zones |
//! | `version1`, `version2` | Each version's units, and its way to combine the two levels |
//! | `modulator_rules` | The default modulators, and which modulator replaces which |
//! | `addresses` | Where a zone starts, ends and loops |
//! | `warning` | [`Warning`] |
//! | [`sony`] | Reads the PlayStation 2's banks into the same model |
//!
//! ```
//! use clangor_formats::soundfont::{Bank, Controllers, Generator};
//! # use clangor_testkit::soundfont::{BankFile, ZoneRecord};
//! # let bytes = BankFile::of_one_zone(2, ZoneRecord::default(), ZoneRecord::default()).bytes();
//! # let mut file = std::io::Cursor::new(bytes);
//!
//! let bank = Bank::read(&mut file)?;
//! let audio = bank.read_data(&mut file)?;
//!
//! let note = Controllers::for_note(72, 127);
//! for zone in bank.preset(0, 0).unwrap().zones_for(note.key, note.velocity) {
//!     let values = zone.modulated(&note).clamped();
//!     assert_eq!(zone.cents(&values, note.key), 1200.0);
//!     assert_eq!(values[Generator::Pan], 0.0);
//!     assert!(zone.addresses.end as usize <= audio.len());
//! }
//! # Ok::<(), clangor_formats::Error>(())
//! ```

mod addresses;
mod bank;
mod chunks;
mod data;
mod flatten;
mod generator;
mod layer;
mod modulator;
mod modulator_rules;
mod records;
mod sample;
pub mod sony;
mod version1;
mod version2;
mod warning;
mod zone;

pub use addresses::{Addresses, LoopMode};
pub use bank::{Bank, DRUM_BANK, Preset};
pub use chunks::{Version, is_soundfont};
pub use data::Excerpt;
pub use flatten::{MAX_BANK_ZONES, MAX_PRESET_ZONES};
pub use generator::{Generator, Generators};
pub use modulator::{Control, Controllers, Curve, Modulator, Source, Transform};
pub use modulator_rules::MAX_MODULATORS;
pub use records::{InstrumentRecord, ModulatorRecord, PresetRecord, Records, ZoneRecord};
pub use sample::{Sample, Side, Storage};
pub use sony::Voicing;
pub use warning::Warning;
pub use zone::Zone;
