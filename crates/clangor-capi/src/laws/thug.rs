//! Tony Hawk's Underground
//!
//! Its units are inches, and percentages for volume and pitch. An offset is from the camera, with +X right, +Y up and
//! -Z forward. Five channels are front left, front right, centre, rear left and rear right.

use clangor::law::thug::{self, Dropoff, Random};

use crate::boundary::*;
use crate::results::*;

enumeration! {
    /// How volume falls on the way to a sound's radius.
    pub enum clangor_thug_dropoff: Dropoff {
        CLANGOR_THUG_DROPOFF_STANDARD = 0 => Dropoff::Standard,
        CLANGOR_THUG_DROPOFF_LINEAR = 1 => Dropoff::Linear,
        CLANGOR_THUG_DROPOFF_EXPONENTIAL = 2 => Dropoff::Exponential,
        CLANGOR_THUG_DROPOFF_INVERSE_EXPONENTIAL = 3 => Dropoff::InverseExponential,
    }
}

/// The percentage that is left at a distance. It is 0 from `radius` on, which by default is 1,020 in the game.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_volume(
    dropoff: clangor_thug_dropoff,
    distance: f32,
    radius: f32,
    volume: Out<f32>,
) -> clangor_result {
    realtime(|| volume.set("volume", dropoff.get()?.volume(distance, radius)))
}

/// A pitch after doppler, given how much the distance has grown in a frame of so many seconds.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_doppler(pitch: f32, growth: f32, seconds: f32) -> f32 {
    pure(|| thug::doppler(pitch, growth, seconds))
}

/// Whether a tracked sound is far enough away to be stopped. The game asks every two seconds.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_is_stopped(distance: f32, radius: f32) -> clangor_bool {
    pure(|| thug::is_stopped(distance, radius).into())
}

/// The milliseconds until a stopped loop is next looked at, or 0 if it is near enough to start again.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_restart_delay(distance: f32, radius: f32) -> u32 {
    pure(|| thug::restart_delay(distance, radius).unwrap_or(0))
}

/// The left and right volumes of a sound at an offset.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_two_channels(
    offset: In<[f32; 3]>,
    volume: f32,
    volumes: Out<[f32; 2]>,
) -> clangor_result {
    realtime(|| volumes.set("volumes", thug::two_channels(offset.get("offset")?, volume)))
}

/// Five channels from two: the centre has their mean, and each rear has half of its side.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_spread(
    sides: In<[f32; 2]>,
    volumes: Out<[f32; 5]>,
) -> clangor_result {
    realtime(|| volumes.set("volumes", thug::spread(sides.get("sides")?)))
}

/// The Xbox's five volumes for a sound at an offset.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_five_speakers(
    offset: In<[f32; 3]>,
    volume: f32,
    volumes: Out<[f32; 5]>,
) -> clangor_result {
    realtime(|| {
        volumes.set(
            "volumes",
            thug::five_speakers(offset.get("offset")?, volume),
        )
    })
}

/// The volume of one channel of an effect, given those of the play, of the sound as loaded, and of all effects.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_effect_volume(
    channel: f32,
    instance: f32,
    loaded: f32,
    master: f32,
) -> f32 {
    pure(|| thug::effect_volume(channel, instance, loaded, master))
}

/// The gain that the PC makes of an effect's volume.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_pc_gain(volume: f32) -> f32 {
    pure(|| thug::pc_gain(volume))
}

/// The gain of one channel of a stream on the PC, given the volume of all effects.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_pc_stream_gain(channel: f32, master: f32) -> f32 {
    pure(|| thug::pc_stream_gain(channel, master))
}

/// The level that the Xbox makes of an effect's volume, in hundredths of a decibel from -6,400 to 0.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_xbox_level(volume: f32) -> i32 {
    pure(|| thug::xbox_level(volume))
}

/// The checksum by which the game knows a name. A sound or a track goes by that of its bare name.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_checksum(name: Text, checksum: Out<u32>) -> clangor_result {
    call(|| checksum.set("checksum", thug::checksum(name.get("name")?)))
}

growable! {
    /// One of the game's three slots for streams.
    pub struct clangor_thug_slot {
        is_in_use: clangor_bool,
        /// The frame on which its stream began.
        began: u64,
        priority: f32,
        /// Must be 0.
        reserved: u32,
    }
}

/// The slot for a new stream, or `CLANGOR_NONE` if it is refused: the first free one, or else the one with the lowest
/// priority and then the oldest stream, unless that priority is higher.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_stream_slot(
    slots: In<clangor_thug_slot>,
    count: usize,
    priority: f32,
    mut slot: Out<u32>,
) -> clangor_result {
    call(|| {
        let (slot, mut streams) = (slot.cleared("slot")?, Vec::new());
        // SAFETY: the count is the caller's.
        for it in unsafe { slots.read_all(count, "slots") }? {
            check_reserved(it.reserved == 0)?;
            streams.push((it.is_in_use != 0).then_some((it.priority, it.began)));
        }
        *slot = thug::stream_slot(&streams, priority).ok_or(Failure::NONE)? as u32;
        Ok(())
    })
}

/// An object that is the game's generator.
pub type clangor_thug_random = Handle<Random>;

impl Object for Random {
    const NAME: &str = "generator";
}

/// Makes the generator. The game's own seed is 107,482,099.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_random_create(
    seed: i32,
    mut generator: Out<clangor_thug_random>,
) -> clangor_result {
    call(|| {
        let generator = generator.cleared("generator")?;
        Handle::new(Random::new(seed)).map(|made| *generator = made)
    })
}

/// The next number from 0 up to but not including `bound`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_random_below(
    generator: clangor_thug_random,
    bound: u32,
    mut number: Out<u32>,
) -> clangor_result {
    realtime(|| {
        let number = number.cleared("number")?;
        generator
            .with(|it| Ok(it.below(bound)))
            .map(|it| *number = it)
    })
}

/// Shuffles tracks that are in ascending order, so that the first is not `last`, the end of the previous order.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_thug_random_shuffle(
    generator: clangor_thug_random,
    mut tracks: Out<u32>,
    count: usize,
    last: u32,
) -> clangor_result {
    realtime(|| {
        // SAFETY: the count is the caller's.
        let tracks = unsafe { tracks.slice(count, false, "tracks") }?;
        generator.with(|it| {
            it.shuffle(tracks, last);
            Ok(())
        })
    })
}
