//! Loaders
//!
//! For anything but one path on disk, make a loader, tell it what to load, and load it. Paths, files and samples load
//! in the order given.

use std::mem;

use clangor::{Encoding, Loader, Platform, Sample};

use crate::boundary::*;
use crate::files::{Files, clangor_file_system};
use crate::handles::*;
use crate::results::*;

enumeration! {
    /// Which `#ifplatform` blocks apply.
    pub enum clangor_platform: Platform {
        CLANGOR_PLATFORM_PC = 0 => Platform::Pc,
        CLANGOR_PLATFORM_PS2 = 1 => Platform::Ps2,
        CLANGOR_PLATFORM_XBOX = 2 => Platform::Xbox,
    }
}

enumeration! {
    /// How the bytes of a sample are coded. PCM is little-endian, and interleaved frame by frame.
    pub enum clangor_encoding: Encoding {
        CLANGOR_ENCODING_S16 = 0 => Encoding::S16,
        CLANGOR_ENCODING_U8 = 1 => Encoding::U8,
        /// In three bytes.
        CLANGOR_ENCODING_S24 = 2 => Encoding::S24,
        CLANGOR_ENCODING_S32 = 3 => Encoding::S32,
        /// With a full scale of 1.
        CLANGOR_ENCODING_F32 = 4 => Encoding::F32,
        /// Laid out as in a WAV file.
        CLANGOR_ENCODING_IMA_ADPCM = 5 => Encoding::ImaAdpcm { block_bytes: 0 },
        /// 64 frames in a block of 36 bytes for each channel.
        CLANGOR_ENCODING_XBOX_ADPCM = 6 => Encoding::XboxAdpcm,
        /// Its flags give the end and the loop, as in a `.vag` file.
        CLANGOR_ENCODING_PS_ADPCM = 7 => Encoding::PsAdpcm { interleave: 0 },
    }
}

growable! {
    /// What audio with no header holds. A value that makes no sense, such as a rate of 0, becomes a diagnostic.
    pub struct clangor_sample_format {
        encoding: clangor_encoding,
        /// Frames in a second.
        rate: u32,
        channels: u32,
        /// The first frame that a looping sound repeats. Those before it play once.
        loop_start: u64,
        /// The frame after the last that it repeats. With both 0, it repeats them all.
        loop_end: u64,
        /// For IMA ADPCM, the size of a block over all channels.
        block_bytes: u32,
        /// For PlayStation ADPCM, the bytes of one channel that come before the next channel's: a multiple of 16.
        interleave: u32,
    }
}

fn edit(loader: clangor_loader, change: impl FnOnce(Loader) -> Loader) -> Answer {
    loader.with(|loader| {
        *loader = change(mem::take(loader));
        Ok(())
    })
}

fn name_in(
    loader: clangor_loader,
    text: Text,
    name: &'static str,
    change: impl FnOnce(Loader, &str) -> Loader,
) -> Answer {
    let text = text.get(name)?;
    edit(loader, |loader| change(loader, text))
}

/// Makes a loader that has nothing to load yet.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_create(mut loader: Out<clangor_loader>) -> clangor_result {
    call(|| {
        let loader = loader.cleared("loader")?;
        Handle::new(Loader::default()).map(|made| *loader = made)
    })
}

/// Adds a folder with everything under it, one file, or a bank that `clangor build` has made.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_path(loader: clangor_loader, path: Text) -> clangor_result {
    call(|| name_in(loader, path, "path", |it, path| it.path(path)))
}

/// Adds a copy of a file that is in memory: a config (which is how sounds are defined in code), a built bank, an audio
/// file, a SoundFont, a MIDI file, a munged file or half of an archive. `path` says which it is, names the sample, and
/// labels diagnostics. It is never opened.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_file(
    loader: clangor_loader,
    path: Text,
    bytes: Bytes,
    count: usize,
) -> clangor_result {
    call(|| {
        // SAFETY: the count is the caller's.
        let bytes = unsafe { bytes.slice(count, "bytes") }?;
        name_in(loader, path, "path", |it, path| it.file(path, bytes))
    })
}

/// Adds a copy of `count` bytes of audio, which configs can then name as a sample, a segment or a track.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_sample(
    loader: clangor_loader,
    name: Text,
    format: In<clangor_sample_format>,
    bytes: Bytes,
    count: usize,
) -> clangor_result {
    call(|| {
        let format = format.read("format")?;
        let encoding = match format.encoding.get()? {
            Encoding::ImaAdpcm { .. } => Encoding::ImaAdpcm {
                block_bytes: (format.block_bytes.try_into())
                    .map_err(|_| Failure::argument("block_bytes", "is above 65,535"))?,
            },
            Encoding::PsAdpcm { .. } => Encoding::PsAdpcm {
                interleave: format.interleave,
            },
            encoding => encoding,
        };
        // SAFETY: the count is the caller's.
        let bytes = unsafe { bytes.slice(count, "bytes") }?;
        let mut sample = Sample::from_bytes(bytes, encoding, format.rate, format.channels as usize);
        if (format.loop_start, format.loop_end) != (0, 0) {
            sample = sample.loop_region(format.loop_start..format.loop_end);
        }
        name_in(loader, name, "name", |it, name| it.sample(name, sample))
    })
}

/// Reads every path through the game's callbacks, and not from disk. If this fails, `release` is not called.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_file_system(
    loader: clangor_loader,
    files: In<clangor_file_system>,
) -> clangor_result {
    call(|| {
        loader.with(|loader| {
            let files = Files::new(files.read("files")?)?;
            *loader = mem::take(loader).file_system(files);
            Ok(())
        })
    })
}

/// Lets every audio file and archive entry be played under its own name, or its checksum as in "0xcc12115e", with the
/// properties of this `Sound` (decoded at load) or `SoundStream` (streamed).
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_files_as(loader: clangor_loader, sound: Text) -> clangor_result {
    call(|| name_in(loader, sound, "sound", |it, sound| it.files_as(sound)))
}

/// Chooses the platform. The default is the PC, and for a built bank its own.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_platform(
    loader: clangor_loader,
    platform: clangor_platform,
) -> clangor_result {
    call(|| {
        platform
            .get()
            .and_then(|platform| edit(loader, |it| it.platform(platform)))
    })
}

/// Chooses the profile that the bank is for, which an engine uses unless its settings name another.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_profile(loader: clangor_loader, profile: Text) -> clangor_result {
    call(|| name_in(loader, profile, "profile", |it, name| it.profile(name)))
}

/// Chooses the language whose dialogue is loaded. To change it later, load again and call `clangor_set_bank`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_language(
    loader: clangor_loader,
    language: Text,
) -> clangor_result {
    call(|| name_in(loader, language, "language", |it, name| it.language(name)))
}

/// Adds a name that a hash in a munged file may stand for. It only makes reports readable.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_name(loader: clangor_loader, name: Text) -> clangor_result {
    call(|| name_in(loader, name, "name", |it, name| it.names([name])))
}

/// Names a bank that will be loaded whenever this one is. This one then has its languages, and looks for segments in a
/// `Stream` that it inherits from there.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_base(
    loader: clangor_loader,
    bank: clangor_bank,
) -> clangor_result {
    call(|| bank.with(|bank| edit(loader, |it| it.base(bank))))
}

/// Chooses whether an engine reloads the bank when one of its files is saved. It needs the `watch` feature.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_watch(
    loader: clangor_loader,
    is_watched: clangor_bool,
) -> clangor_result {
    call(|| {
        cfg_select! {
            feature = "watch" => edit(loader, |it| it.watch(is_watched != 0)),
            _ => loader.with(|_| if is_watched == 0 { Ok(()) } else { Err(Failure::lacks("watch")) }),
        }
    })
}

/// Makes a bank, and leaves the loader as it is. It fails only if a path cannot be read at all, a built bank is damaged
/// or too new, or there is no such language. Other problems become diagnostics.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_loader_load(
    loader: clangor_loader,
    mut bank: Out<clangor_bank>,
) -> clangor_result {
    call(|| {
        let bank = bank.cleared("bank")?;
        *bank = Handle::new(loader.with(|it| Ok(it.clone().load()?))?)?;
        Ok(())
    })
}
