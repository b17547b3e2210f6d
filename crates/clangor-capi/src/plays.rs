//! Playing
//!
//! `options` and `instance` may be null. An unknown name, a bad number or a removed emitter is an error at once, and is
//! also reported as a refusal. Whatever else comes of a play, an event tells.

use clangor::tools::foreign::Id;
use clangor::{Engine, InstanceId, Play, Value};

use crate::boundary::*;
use crate::engine::{checked, command};
use crate::handles::*;
use crate::results::*;
use crate::timing::{Pending, timed};

#[derive(PartialEq)]
pub enum ValueKind {
    Number,
    Word,
    Vector,
}

enumeration! {
    /// Which field of a `clangor_value` counts.
    pub enum clangor_value_kind: ValueKind {
        CLANGOR_VALUE_NUMBER = 0 => ValueKind::Number,
        CLANGOR_VALUE_WORD = 1 => ValueKind::Word,
        CLANGOR_VALUE_VECTOR = 2 => ValueKind::Vector,
    }
}

growable! {
    /// A named value that one play brings.
    pub struct clangor_value {
        kind: clangor_value_kind,
        name: Text,
        word: Text,
        number: f32,
        vector: [f32; 3],
    }
}

growable! {
    /// Choices for one playing of a sound. Begin with `clangor_play_options_init`: zeros are refused.
    /// Where the default is -1, that leaves the sound as it is written.
    pub struct clangor_play_options {
        /// Multiplies the sound's `Gain`. The default is 1.
        gain: f32 = 1.0,
        /// Multiplies the sound's `Pitch`. The default is 1.
        pitch: f32 = 1.0,
        /// Adds to the `Pan` of a 2D sound, from -1 (left) to 1 (right).
        pan: f32,
        /// Replaces the sound's `Priority`, from 0 to 1. The default is -1.
        priority: f32 = -1.0,
        /// Whether it plays at `position`.
        has_position: clangor_bool,
        position: [f32; 3],
        /// Whether it starts paused. Once its status says so, even a stream can be resumed on an exact frame.
        is_paused: clangor_bool,
        /// An emitter to follow.
        emitter: clangor_emitter,
        /// An instance at whose end it starts, with no gap. With `clangor_over`, the two crossfade.
        after: clangor_instance,
        /// Seconds into the sample at which it starts. The default is -1.
        from_time: f64 = -1.0,
        /// Replaces the `AttackTime` of a patch, with up to 60 seconds. The default is -1.
        attack_time: f64 = -1.0,
        /// Whether it waits for a place where a `MaxInstances` is full, as a line of dialogue might.
        is_queued: clangor_bool,
        /// Replaces the `Note` of a patch, from 0 to 127. The default is -1.
        note: i32 = -1,
        /// Multiplies the `Velocity` of a patch, by 0 to 1. The default is -1.
        note_velocity: f32 = -1.0,
        /// Multiplies the sound's `Brightness`, by 0 to 1. The default is -1.
        brightness: f32 = -1.0,
        /// Replaces the `Tempo` of a sequence or a song, in beats a minute. The default is -1.
        tempo: f32 = -1.0,
        /// At most 4.
        value_count: u32,
        /// An array of values of this play's own.
        values: In<clangor_value>,
        /// Must be null.
        reserved: User,
    }
}

/// Gives options their defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_play_options_init(
    options: Out<clangor_play_options>,
    size: u32,
) -> clangor_result {
    call(|| options.initialise(size, "options"))
}

impl clangor_value {
    fn get(&self) -> Answer<Value> {
        Ok(match self.kind.get()? {
            ValueKind::Number => self.number.into(),
            ValueKind::Word => self.word.get("word")?.into(),
            ValueKind::Vector => self.vector.into(),
        })
    }
}

impl clangor_play_options {
    fn apply<'a>(&self, play: Play<'a>, values: &'a [clangor_value]) -> Answer<Play<'a>> {
        /// Any other negative number, and NaN, go on to be refused.
        fn given<'a, T: PartialEq + From<i8>>(
            play: Play<'a>,
            value: T,
            set: fn(Play<'a>, T) -> Play<'a>,
        ) -> Play<'a> {
            if value == T::from(-1) {
                play
            } else {
                set(play, value)
            }
        }
        let mut play = play.gain(self.gain).pitch(self.pitch).pan(self.pan);
        play = given(play, self.priority, Play::priority);
        play = given(play, self.from_time, Play::from_time);
        play = given(play, self.attack_time, Play::attack_time);
        play = given(play, self.note, |play, key| {
            play.note(key.try_into().unwrap_or(u8::MAX))
        });
        play = given(play, self.note_velocity, Play::note_velocity);
        play = given(play, self.brightness, Play::brightness);
        play = given(play, self.tempo, Play::tempo);
        play = match (self.has_position, self.emitter) {
            (0, 0) => play,
            (0, emitter) => play.on(emitter_id(emitter)?),
            (_, 0) => play.at(self.position),
            _ => {
                return Err(Failure::argument(
                    "options",
                    "has both a position and an emitter",
                ));
            }
        };
        if self.after != 0 {
            play = play.after(instance_id(self.after, "after")?);
        }
        if self.is_paused != 0 {
            play = play.paused();
        }
        if self.is_queued != 0 {
            play = play.queued();
        }
        (values.iter()).try_fold(play, |play, value| {
            Ok(play.with(value.name.get("name")?, value.get()?))
        })
    }
}

/// Has `start` play something with the caller's options.
pub fn with_options<T>(
    engine: &mut Engine,
    play: Play,
    options: In<clangor_play_options>,
    start: impl FnOnce(&mut Engine, Play) -> T,
) -> Answer<T> {
    let options = options.read_or_default("options")?;
    check_reserved(options.reserved.is_null())?;
    if (options.gain, options.pitch) == (0.0, 0.0) {
        return Err(Failure::argument(
            "options",
            "has no gain and no pitch; begin with `clangor_play_options_init`",
        ));
    }
    if options.value_count > 4 {
        return Err(Failure::argument("value_count", "is above 4"));
    }
    // SAFETY: the count is the caller's.
    let values = unsafe {
        options
            .values
            .read_all(options.value_count as usize, "values")
    }?;
    let play = options.apply(play, &values)?;
    checked(engine, |engine| Ok(start(engine, play)))
}

/// It follows the play, so that events and the audit know of the name.
pub fn expect_sound(engine: &Engine, sound: &str) -> Answer {
    let unknown = || {
        Failure::new(
            CLANGOR_ERROR_ARGUMENT,
            format!("there is no sound named `{sound}`"),
        )
    };
    engine.has_sound(sound).then_some(()).ok_or_else(unknown)
}

fn start(
    engine: clangor_engine,
    instance: Out<clangor_instance>,
    body: impl FnOnce(&mut Engine, Pending) -> Answer<InstanceId>,
) -> clangor_result {
    instance.offer(0);
    timed(engine, |engine, pending| {
        body(engine, pending).map(|id| instance.offer(Id::Instance(id).to_bits()))
    })
}

fn start_named(
    engine: clangor_engine,
    (sound, options): (Text, In<clangor_play_options>),
    instance: Out<clangor_instance>,
    place: impl FnOnce(Play) -> Answer<Play>,
) -> clangor_result {
    start(engine, instance, |engine, pending| {
        let sound = sound.get("sound")?;
        let id = with_options(engine, place(Play::new(sound))?, options, |engine, play| {
            pending.on(engine).play(play)
        })?;
        expect_sound(engine, sound).map(|()| id)
    })
}

/// Plays a sound, at the listener unless the options give a place. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_play(
    engine: clangor_engine,
    sound: Text,
    options: In<clangor_play_options>,
    instance: Out<clangor_instance>,
) -> clangor_result {
    start_named(engine, (sound, options), instance, |play| Ok(play))
}

/// Plays a sound at a fixed place, with no other options. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_play_at(
    engine: clangor_engine,
    position: In<[f32; 3]>,
    sound: Text,
    instance: Out<clangor_instance>,
) -> clangor_result {
    start_named(engine, (sound, In::default()), instance, |play| {
        Ok(play.at(position.get("position")?))
    })
}

/// Plays a sound that follows an emitter, with no other options. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_play_on(
    engine: clangor_engine,
    emitter: clangor_emitter,
    sound: Text,
    instance: Out<clangor_instance>,
) -> clangor_result {
    start_named(engine, (sound, In::default()), instance, |play| {
        Ok(play.on(emitter_id(emitter)?))
    })
}

/// Plays the sound for one class of soldier doing something on a surface, or returns `CLANGOR_NONE`. `surface` is a
/// `FoleyFXGroup`, and `action` a property of `FoleyFXSoldier`. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_play_foley(
    engine: clangor_engine,
    surface: Text,
    soldier: Text,
    action: Text,
    options: In<clangor_play_options>,
    instance: Out<clangor_instance>,
) -> clangor_result {
    start(engine, instance, |engine, pending| {
        let play = engine.foley(
            surface.get("surface")?,
            soldier.get("soldier")?,
            action.get("action")?,
        );
        with_options(
            engine,
            play.ok_or(Failure::NONE)?,
            options,
            |engine, play| pending.on(engine).play(play),
        )
    })
}

/// Plays the sound that a `Region` has for a side when this share of its reinforcements is left, or returns
/// `CLANGOR_NONE`. While the player is inside, call it as often as you check: its `PlayInterval` paces it. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_play_region(
    engine: clangor_engine,
    region: Text,
    side: Text,
    reinforcements: f32,
    options: In<clangor_play_options>,
    instance: Out<clangor_instance>,
) -> clangor_result {
    start(engine, instance, |engine, pending| {
        let play = engine.region(region.get("region")?, side.get("side")?, reinforcements);
        with_options(
            engine,
            play.ok_or(Failure::NONE)?,
            options,
            |engine, play| pending.on(engine).play(play),
        )
    })
}

/// Switches a `Group` of trigger regions on or off. All start on.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_enable_region_group(
    engine: clangor_engine,
    group: Text,
    is_on: clangor_bool,
) -> clangor_result {
    command(engine, |engine| {
        group
            .get("group")
            .map(|group| engine.enable_region_group(group, is_on != 0))
    })
}
