//! Pushed audio
//!
//! Keep at least 20 ms waiting, and more than the time between pushes. If the audio runs out, the sound fades, and goes
//! on when there is more. Destroying the feeder lets what is waiting play out, and then ends the sound.

use clangor::tools::foreign::Id;
use clangor::{Feeder, Play};

use crate::boundary::*;
use crate::handles::*;
use crate::plays::{clangor_play_options, expect_sound, with_options};
use crate::results::*;
use crate::timing::timed;

/// Plays audio that the game supplies as it goes, with the properties of a sound, whose own samples are not used. There
/// may be 1 to 8 channels. It starts when the feeder has been given enough. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_play_pushed(
    engine: clangor_engine,
    sound: Text,
    options: In<clangor_play_options>,
    rate: u32,
    channels: u32,
    instance: Out<clangor_instance>,
    mut feeder: Out<clangor_feeder>,
) -> clangor_result {
    instance.offer(0);
    let feeder = feeder.cleared("feeder");
    timed(engine, |engine, pending| {
        let (feeder, sound) = (feeder?, sound.get("sound")?);
        let (id, made) = with_options(engine, Play::new(sound), options, |engine, play| {
            pending
                .on(engine)
                .play_pushed(play, rate, channels as usize)
        })?;
        expect_sound(engine, sound)?;
        *feeder = Handle::new(made)?;
        instance.offer(Id::Instance(id).to_bits());
        Ok(())
    })
}

fn count_frames(
    feeder: clangor_feeder,
    mut frames: Out<usize>,
    count: impl FnOnce(&mut Feeder) -> Answer<usize>,
) -> clangor_result {
    call(|| {
        let frames = frames.cleared("frames")?;
        feeder.with(count).map(|count| *frames = count)
    })
}

/// Takes as many whole frames from `count` interleaved samples as there is room for, and gives how many. It never
/// waits.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_feeder_push_f32(
    feeder: clangor_feeder,
    samples: In<f32>,
    count: usize,
    frames: Out<usize>,
) -> clangor_result {
    count_frames(feeder, frames, |it| {
        // SAFETY: the count is the caller's.
        Ok(it.push(unsafe { samples.slice(count, "samples") }?))
    })
}

/// The same in 16 bits.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_feeder_push_i16(
    feeder: clangor_feeder,
    samples: In<i16>,
    count: usize,
    frames: Out<usize>,
) -> clangor_result {
    count_frames(feeder, frames, |it| {
        // SAFETY: the count is the caller's.
        Ok(it.push_i16(unsafe { samples.slice(count, "samples") }?))
    })
}

/// How many frames could be pushed now. An empty feeder takes about 48,000 of mono or stereo.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_feeder_get_room(
    feeder: clangor_feeder,
    frames: Out<usize>,
) -> clangor_result {
    count_frames(feeder, frames, |it| Ok(it.room()))
}

/// How many frames have been pushed and not yet played.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_feeder_get_waiting(
    feeder: clangor_feeder,
    frames: Out<usize>,
) -> clangor_result {
    count_frames(feeder, frames, |it| Ok(it.waiting()))
}
