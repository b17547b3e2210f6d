//! The PS2's reverb

use clangor::law::ps2::{self, Preset, Reverb, Room};

use crate::boundary::*;
use crate::results::*;

enumeration! {
    /// The console's mode numbers. 0 means a room too.
    pub enum clangor_ps2_mode: Preset {
        CLANGOR_PS2_ROOM = 1 => Preset::Room,
        CLANGOR_PS2_STUDIO_A = 2 => Preset::StudioA,
        CLANGOR_PS2_STUDIO_B = 3 => Preset::StudioB,
        CLANGOR_PS2_STUDIO_C = 4 => Preset::StudioC,
        CLANGOR_PS2_HALL = 5 => Preset::Hall,
        CLANGOR_PS2_SPACE = 6 => Preset::Space,
        CLANGOR_PS2_ECHO = 7 => Preset::Echo { delay: 0, feedback: 0 },
        CLANGOR_PS2_DELAY = 8 => Preset::Delay { delay: 0, feedback: 0 },
        CLANGOR_PS2_PIPE = 9 => Preset::Pipe,
    }
}

growable! {
    /// One of the reverb's presets.
    pub struct clangor_ps2_preset {
        mode: clangor_ps2_mode,
        /// For an echo or a delay, from 0 to 127. It comes after about `delay + 1` times 5.33 ms.
        delay: u32,
        /// For those two, from 0 to 255. Each repeat is `feedback / 127` of the last, and from 128 that wraps round.
        feedback: u32,
    }
}

growable! {
    /// The properties of an `I3DL2ReverbPreset` that choose a preset. Begin with `clangor_ps2_room_init`.
    pub struct clangor_ps2_room {
        room_gain: f32 = Room::default().room_gain,
        decay_time: f32 = Room::default().decay_time,
        decay_hf_ratio: f32 = Room::default().decay_hf_ratio,
        er_gain: f32 = Room::default().er_gain,
        er_delay: f32 = Room::default().er_delay,
        reverb_delay: f32 = Room::default().reverb_delay,
        diffusion: f32 = Room::default().diffusion,
    }
}

fn read_preset(preset: In<clangor_ps2_preset>) -> Answer<Preset> {
    let preset = preset.read("preset")?;
    let byte =
        |value: u32, name| u8::try_from(value).map_err(|_| Failure::argument(name, "is above 255"));
    let (delay, feedback) = (
        byte(preset.delay, "delay")?,
        byte(preset.feedback, "feedback")?,
    );
    let mode = Some(preset.mode).filter(|&mode| mode != Default::default());
    Ok(match mode.unwrap_or(CLANGOR_PS2_ROOM).get()? {
        Preset::Echo { .. } => Preset::Echo { delay, feedback },
        Preset::Delay { .. } => Preset::Delay { delay, feedback },
        preset => preset,
    })
}

/// Gives a room the language's defaults. `size` is `sizeof *room`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_ps2_room_init(room: Out<clangor_ps2_room>, size: u32) -> clangor_result {
    realtime(|| room.initialise(size, "room"))
}

/// The preset that Battlefront plays for a room, or `CLANGOR_NONE` where it turns the reverb off.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_ps2_choose_preset(
    room: In<clangor_ps2_room>,
    preset: Out<clangor_ps2_preset>,
) -> clangor_result {
    realtime(|| {
        let (given, fill) = (room.read("room")?, preset.filler("preset")?);
        let mut room = Room::default();
        room.room_gain = given.room_gain;
        room.decay_time = given.decay_time;
        room.decay_hf_ratio = given.decay_hf_ratio;
        room.er_gain = given.er_gain;
        room.er_delay = given.er_delay;
        room.reverb_delay = given.reverb_delay;
        room.diffusion = given.diffusion;
        let (mode, delay, feedback) = match ps2::preset(&room).ok_or(Failure::NONE)? {
            Preset::Echo { delay, feedback } => (CLANGOR_PS2_ECHO, delay, feedback),
            Preset::Delay { delay, feedback } => (CLANGOR_PS2_DELAY, delay, feedback),
            preset => (clangor_ps2_mode::of(preset), 0, 0),
        };
        fill(clangor_ps2_preset {
            mode,
            delay: delay.into(),
            feedback: feedback.into(),
            ..Default::default()
        });
        Ok(())
    })
}

/// An object that is the reverb, on stereo frames at 48 kHz.
pub type clangor_ps2_reverb = Handle<Reverb>;

impl Object for Reverb {
    const NAME: &str = "reverb";
}

/// Makes an empty reverb. Its return volume is in 32,768ths, so 0x3fff is a half.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_ps2_reverb_create(
    preset: In<clangor_ps2_preset>,
    volume: i16,
    mut reverb: Out<clangor_ps2_reverb>,
) -> clangor_result {
    call(|| {
        let reverb = reverb.cleared("reverb")?;
        Handle::new(Reverb::new(read_preset(preset)?, volume)).map(|made| *reverb = made)
    })
}

/// Changes the preset, and cuts off the tail.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_ps2_reverb_set_preset(
    reverb: clangor_ps2_reverb,
    preset: In<clangor_ps2_preset>,
) -> clangor_result {
    realtime(|| reverb.with(|it| read_preset(preset).map(|preset| it.set_preset(preset))))
}

/// Changes the return volume at once.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_ps2_reverb_set_volume(
    reverb: clangor_ps2_reverb,
    volume: i16,
) -> clangor_result {
    realtime(|| {
        reverb.with(|it| {
            it.set_volume(volume);
            Ok(())
        })
    })
}

/// Replaces dry samples, left then right, with wet ones. `count` is in samples, and must be even.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_ps2_reverb_process(
    reverb: clangor_ps2_reverb,
    mut samples: Out<i16>,
    count: usize,
) -> clangor_result {
    realtime(|| {
        // SAFETY: the count is the caller's.
        let samples = unsafe { samples.slice(count, false, "samples") }?;
        let (frames, []) = samples.as_chunks_mut() else {
            return Err(Failure::argument("count", "is odd"));
        };
        reverb.with(|it| {
            it.process(frames);
            Ok(())
        })
    })
}

/// Whether it has nothing more to give until there is input.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_ps2_reverb_is_silent(
    reverb: clangor_ps2_reverb,
    mut is_silent: Out<clangor_bool>,
) -> clangor_result {
    realtime(|| {
        let is_silent = is_silent.cleared("is_silent")?;
        reverb
            .with(|it| Ok(it.is_silent().into()))
            .map(|it| *is_silent = it)
    })
}
