//! A law of the game's own
//!
//! A law turns where a sound is into how each speaker plays it. Its vectors have +X right, +Y up and -Z forward,
//! whatever the game's axes, and are in the unit that the sounds are written in.

use clangor::law::{Constants, Emission, Fixing, Heard, Law, Listener, Placement};
use clangor::{Layout, Settings};

use crate::boundary::*;
use crate::files::clangor_release_fn;
use crate::results::*;

enumeration! {
    /// The speakers to mix for. Channels come in the order of WAV files.
    pub enum clangor_layout: Layout {
        /// Left and right.
        CLANGOR_LAYOUT_STEREO = 0 => Layout::Stereo,
        CLANGOR_LAYOUT_MONO = 1 => Layout::Mono,
        /// Front left and right, then rear left and right.
        CLANGOR_LAYOUT_QUAD = 2 => Layout::Quad,
        /// Front left and right, centre, then rear left and right.
        CLANGOR_LAYOUT_SURROUND_50 = 3 => Layout::Surround50,
        /// As 5.0, with the low-frequency channel after the centre.
        CLANGOR_LAYOUT_SURROUND_51 = 4 => Layout::Surround51,
        /// As 5.1, and then side left and right.
        CLANGOR_LAYOUT_SURROUND_71 = 5 => Layout::Surround71,
        /// Left and right, for headphones, through an HRTF.
        CLANGOR_LAYOUT_BINAURAL = 6 => Layout::Binaural,
    }
}

enumeration! {
    /// How a sound has its place.
    pub enum clangor_placement: Placement {
        /// It has none of its own.
        CLANGOR_PLACEMENT_FLAT = 0 => Placement::Flat,
        /// It is at a fixed place.
        CLANGOR_PLACEMENT_POINT = 1 => Placement::Point,
        /// It follows an emitter.
        CLANGOR_PLACEMENT_EMITTER = 2 => Placement::Emitter,
    }
}

enumeration! {
    /// What a law settles when a sound starts. If anything, even a loop is refused when it starts out of range.
    pub enum clangor_fixing: Fixing {
        /// The law is asked in every block.
        CLANGOR_FIXING_NOTHING = 0 => Fixing::Nothing,
        /// Where the sound is from the listener. Gains and pitch still count.
        CLANGOR_FIXING_PLACE = 1 => Fixing::Place,
        /// The first answer holds, whatever the sliders do.
        CLANGOR_FIXING_ANSWER = 2 => Fixing::Answer,
    }
}

growable! {
    /// What a law is told about one play of a sound, and about the listener that is nearest to it.
    pub struct clangor_emission {
        /// Flat for a 2D sound, whose vectors are zero. A 3D sound that is played with no place is a point at the
        /// listener.
        placement: clangor_placement,
        /// How far it is to the listener's right, above and behind.
        offset: [f32; 3],
        position: [f32; 3],
        velocity: [f32; 3],
        /// The sound's `Gain`, with this play's deviation or graphs.
        sound_gain: f32,
        /// What the game, watchers and groups multiply that by.
        play_gain: f32,
        /// The product of its buses. A law must apply all three gains.
        bus_gain: f32,
        /// The balance of a 2D sound, from -1 (left) to 1 (right).
        pan: f32,
        /// The sound's pitch times the play's, which the engine applies.
        pitch: f32,
        min_distance: f32,
        max_distance: f32,
        has_doppler: clangor_bool,
        listener_position: [f32; 3],
        listener_velocity: [f32; 3],
        listener_forward: [f32; 3],
        layout: clangor_layout,
    }
}

growable! {
    /// How a sound is heard. The library fills it with these defaults, and silence.
    pub struct clangor_heard {
        /// If false, `gains` has a left and a right, and the sample's channels keep their places. If true, the sound is
        /// one point, with a signed gain for each speaker. Mono takes two.
        is_point: clangor_bool,
        gains: [f32; 8],
        /// Multiplies its pitch, as for doppler. The default is 1.
        pitch: f32 = 1.0,
        /// The level by which it is ranked. The default of -1 means that of its loudest speaker.
        audibility: f32 = -1.0,
        /// The level that reaches the room, before its `ReverbGain` and its buses.
        send: f32,
        /// Multiplies its `Brightness`, and gives it a filter. The default of -1 does neither.
        brightness: f32 = -1.0,
        has_ear_delay: clangor_bool,
        /// With that, the seconds by which the left side is later than the right, from -0.003 to 0.003.
        ear_delay: f32,
    }
}

/// What a profile, and then a sound, say with `Constant`. It is valid only during the callback that is given it.
pub struct clangor_constants(());

/// Makes the state for one set of constants, off the audio thread. It should ask for all of them every time.
pub type clangor_make_fn =
    Option<unsafe extern "C" fn(user: User, constants: *mut clangor_constants) -> User>;
/// Says how a sound is heard, or returns false if it is out of range. It runs on the audio thread for every sound in
/// every block, and now and then on another at the same time. It must not allocate, lock or change its state.
pub type clangor_hear_fn = Option<
    unsafe extern "C" fn(
        state: User,
        emission: In<clangor_emission>,
        heard: Out<clangor_heard>,
    ) -> clangor_bool,
>;

growable! {
    /// A law that profiles can name with `Law`, in place of any that has the name.
    pub struct clangor_law {
        /// What it settles for a 2D sound.
        fixes_flat: clangor_fixing,
        /// For a sound at a fixed place.
        fixes_point: clangor_fixing,
        /// For a sound on an emitter.
        fixes_emitter: clangor_fixing,
        name: Text,
        /// It must stay valid until the engine and its renderer have been destroyed.
        user: User,
        /// Required.
        hear: clangor_hear_fn,
        /// May be null, and then the state is `user`.
        make: clangor_make_fn,
        /// May be null. It is given each state that `make` made, but never during a render.
        release: clangor_release_fn,
    }
}

/// # Safety
/// It must be null, or what `add_to` has lent to the callback that is running.
unsafe fn lent<'a>(constants: *mut clangor_constants) -> Answer<&'a mut Constants<'a>> {
    // SAFETY: as above.
    unsafe { constants.cast::<Constants>().as_mut() }.ok_or(Failure::null("constants"))
}

/// Reads a number. One that is out of range becomes a diagnostic, and gives way to the nearer end.
///
/// Threads: that of the callback which was given the constants.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_constants_number(
    constants: *mut clangor_constants,
    name: Text,
    fallback: f32,
    least: f32,
    most: f32,
    number: Out<f32>,
) -> clangor_result {
    call(|| {
        // SAFETY: the header lets it be used only during its callback.
        let constants = unsafe { lent(constants) }?;
        number.set(
            "number",
            constants.number(name.get("name")?, fallback, least..=most),
        )
    })
}

/// Reads which of some words is written, as its index.
///
/// Threads: that of the callback which was given the constants.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_constants_choice(
    constants: *mut clangor_constants,
    name: Text,
    fallback: u32,
    words: In<Text>,
    count: usize,
    index: Out<u32>,
) -> clangor_result {
    call(|| {
        // SAFETY: the header lets it be used only during its callback, and the count is the caller's.
        let (constants, words) = unsafe { (lent(constants)?, words.slice(count, "words")?) };
        let choices = (words.iter().zip(0..)).map(|(word, index)| Ok((word.get("words")?, index)));
        let choices = choices.collect::<Answer<Vec<_>>>()?;
        index.set(
            "index",
            constants.choice(name.get("name")?, fallback, &choices),
        )
    })
}

/// Reads the profile's `SpeedOfSound`.
///
/// Threads: that of the callback which was given the constants.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_constants_speed_of_sound(
    constants: *mut clangor_constants,
    speed: Out<f32>,
) -> clangor_result {
    // SAFETY: the header lets it be used only during its callback.
    call(|| speed.set("speed", unsafe { lent(constants) }?.speed_of_sound()))
}

impl clangor_law {
    pub fn add_to(&self, settings: Settings) -> Answer<Settings> {
        let Self {
            user,
            hear,
            make,
            release,
            ..
        } = *self;
        hear.ok_or(Failure::null("hear"))?;
        let fixings = [
            self.fixes_flat.get()?,
            self.fixes_point.get()?,
            self.fixes_emitter.get()?,
        ];
        Ok(
            settings.law(self.name.get("name")?, move |constants| Callback {
                // SAFETY: this is the game's callback, and the constants outlive it.
                state: make.map_or(user, |make| unsafe {
                    make(user, (&raw mut *constants).cast())
                }),
                hear,
                release: make.and(release),
                fixings,
            }),
        )
    }
}

struct Callback {
    state: User,
    hear: clangor_hear_fn,
    release: clangor_release_fn,
    fixings: [Fixing; 3],
}

impl Law for Callback {
    fn hear(&self, sound: &Emission, listener: &Listener) -> Option<Heard> {
        let emission = clangor_emission {
            placement: clangor_placement::of(sound.placement()),
            offset: listener.locate(sound).unwrap_or_default(),
            position: sound.position().unwrap_or_default(),
            velocity: sound.velocity(),
            sound_gain: sound.sound_gain(),
            play_gain: sound.play_gain(),
            bus_gain: sound.bus_gain(),
            pan: sound.pan(),
            pitch: sound.pitch(),
            min_distance: sound.min_distance(),
            max_distance: sound.max_distance(),
            has_doppler: sound.has_doppler().into(),
            listener_position: listener.position(),
            listener_velocity: listener.velocity(),
            listener_forward: listener.forward(),
            layout: clangor_layout::of(listener.layout()),
            ..Default::default()
        };
        let mut answer = clangor_heard::default();
        // SAFETY: this is the game's callback, and both structs outlive it.
        let is_heard = unsafe { self.hear?(self.state, In::of(&emission), Out::of(&mut answer)) };
        (is_heard != 0).then(|| answer.heard_by(listener))
    }

    fn fixes(&self, placement: Placement) -> Fixing {
        match placement {
            Placement::Flat => self.fixings[0],
            Placement::Point => self.fixings[1],
            _ => self.fixings[2],
        }
    }
}

impl clangor_heard {
    fn heard_by(&self, listener: &Listener) -> Heard {
        let speakers = listener.layout().channels().max(2);
        let mut heard = match self.is_point {
            0 => Heard::sides(listener, [self.gains[0], self.gains[1]]),
            _ => Heard::speakers(&self.gains[..speakers]),
        };
        if self.audibility >= 0.0 {
            heard = heard.audibility(self.audibility);
        }
        if self.brightness >= 0.0 {
            heard = heard.brightness(self.brightness);
        }
        if self.has_ear_delay != 0 {
            heard = heard.ear_delay(self.ear_delay);
        }
        heard.pitch(self.pitch).send(self.send)
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: this is the game's callback, and the last use of its state.
            unsafe { release(self.state) }
        }
    }
}
