//! The game's calls for sound effects, as messages for its synthesizer.

use super::placing::{Camera, Game, hum_volume, is_behind, pan, scaled, velocity};

const LOOPS: usize = 8;

const NOTE_ON: u8 = 0x90;
const CONTROLLER: u8 = 0xB0;
const PROGRAM: u8 = 0xC0;
const NEXT_NOTE: u8 = 0xF9;
const TAGGED: u8 = 0xFD;
const SOUND_OFF: u8 = 120;

/// What follows `NEXT_NOTE` or `TAGGED`.
const EXPRESSION: u8 = 0;
const PAN: u8 = 1;
const BEND: u8 = 2;
const NOTE: u8 = 0x10;
/// 8 below the centre, low byte first.
const BEHIND: [u8; 2] = [120, 63];

/// One row of the game's `seData` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    program: i8,
    channel: u8,
    note: u8,
    pub(super) velocity: i8,
    pub(super) decay: i16,
}

impl Effect {
    /// Row 44.
    pub(super) const HUM: Self = Self::new(31, 15, 60, 64, 128);

    /// Only the low 4 bits of `channel` count, and the low 7 of `note`. A `decay` of 256 reaches 5,500 units.
    pub const fn new(program: i8, channel: u8, note: u8, velocity: i8, decay: i16) -> Self {
        Self {
            program,
            channel: channel & 0x0F,
            note: note & 0x7F,
            velocity,
            decay,
        }
    }

    /// A row as the game stores it. Its port, which is always 0, is not kept.
    pub const fn from_bytes(row: [u8; 8]) -> Self {
        let [program, _, channel, note, velocity, _, low, high] = row;
        Self::new(
            program.cast_signed(),
            channel,
            note,
            velocity.cast_signed(),
            i16::from_le_bytes([low, high]),
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Slot {
    #[default]
    Free,
    Loop(Effect),
    Hum,
}

/// The game's sound driver. It needs no engine: each call only adds to its [messages](Self::messages), which are for a
/// `Midi` with `Synthesizer("ps2")`.
///
/// ```
/// use clangor::law::dothack::{Camera, Driver, Effect, Game};
///
/// let mut driver = Driver::new(Game::Infection);
/// driver.set_camera(Some(Camera::new([0.0; 3], [1.0, 0.0, 0.0])));
/// driver.play_at(Effect::new(5, 2, 60, 96, 256), [5000.0, 0.0, 0.0]);
///
/// // On each frame, give each of these to `Engine::midi`.
/// let messages: Vec<_> = driver.messages().collect();
/// assert_eq!(messages[0], [0xC2, 5]);
/// assert_eq!(messages[1], [0xF9, 1, 2, 63, 0]); // straight ahead
/// assert_eq!(messages[2], [0xFD, 0x10, 2, 60, 0, 48, 0]); // at half its velocity
/// ```
#[derive(Clone, Debug, Default)]
pub struct Driver {
    game: Game,
    camera: Option<Camera>,
    slots: [Slot; LOOPS],
    /// The slot of the hum, while it takes updates.
    hum: Option<u8>,
    messages: Vec<Vec<u8>>,
}

impl Driver {
    /// It has no camera yet.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            ..Self::default()
        }
    }

    /// With no camera, everything is near and straight ahead.
    pub fn set_camera(&mut self, camera: Option<Camera>) {
        self.camera = camera;
    }

    /// Takes the messages that calls have made, oldest first.
    pub fn messages(&mut self) -> impl Iterator<Item = Vec<u8>> + '_ {
        self.messages.drain(..)
    }

    /// Plays an effect that has no place.
    pub fn play(&mut self, effect: Effect) {
        if self.can_play(effect) {
            let velocity = effect.velocity.max(0).cast_unsigned();
            self.choose_program(effect);
            self.send([NOTE_ON | effect.channel, effect.note, velocity]);
        }
    }

    /// Plays a one-shot, unless it is out of reach.
    pub fn play_at(&mut self, effect: Effect, position: [f32; 3]) {
        // A velocity of 0 would be a note off.
        if let Some(velocity) = self.velocity(effect, position)
            && effect.velocity > 0
        {
            let velocity = velocity.min(effect.velocity.cast_unsigned());
            self.strike(effect, position, 0, velocity);
        }
    }

    /// Starts a loop, whose level and pan then stay as they are. Returns its slot, or `None` if it is out of reach or
    /// all eight are taken.
    pub fn start_loop(&mut self, effect: Effect, position: [f32; 3]) -> Option<u8> {
        let velocity = self.velocity(effect, position)?;
        let slot = self.take_slot(Slot::Loop(effect))?;
        self.strike(effect, position, slot, velocity);
        Some(slot)
    }

    /// Releases the loop in a slot, if there is one, and frees the slot. The hum is left as it is.
    pub fn stop_loop(&mut self, slot: u8) {
        if let Some(&Slot::Loop(effect)) = self.slots.get(usize::from(slot)) {
            self.slots[usize::from(slot)] = Slot::Free;
            self.send_tagged(NOTE, effect, slot, [0, 0]);
        }
    }

    /// The game's `tobjSeLoopStart`: starts the travellers' hum, silently. It does nothing if the hum is running or
    /// no slot is free.
    pub fn start_hum(&mut self) {
        if self.hum.is_none()
            && let Some(slot) = self.take_slot(Slot::Hum)
        {
            self.hum = Some(slot);
            self.choose_program(Effect::HUM);
            self.send_tagged(NOTE, Effect::HUM, slot, [127, 0]);
            self.send_tagged(EXPRESSION, Effect::HUM, slot, [0, 0]);
        }
    }

    /// The game's `tobjSeLoop`: pans the hum and sets its level, if it is running. The game calls it on each frame in
    /// which the transparency is not 0.
    pub fn update_hum(&mut self, position: [f32; 3], transparency: f32) {
        let Some(slot) = self.hum else { return };
        let angle = self.angle(position);
        let volume = match self.camera {
            Some(camera) => hum_volume(camera.distance(position, self.game), transparency),
            None => scaled(127, transparency),
        };
        self.send_tagged(PAN, Effect::HUM, slot, [pan(angle), 0]);
        if is_behind(angle) {
            self.send_tagged(BEND, Effect::HUM, slot, BEHIND);
        }
        self.send_tagged(EXPRESSION, Effect::HUM, slot, [volume, 0]);
    }

    /// The desktop's change of data. The hum takes no more updates, but keeps its slot and sounds on as it was.
    pub fn change_data(&mut self) {
        self.hum = None;
    }

    /// Silences every channel and frees every slot. Nothing else ends the hum.
    pub fn load_area(&mut self) {
        (self.slots, self.hum) = ([Slot::Free; LOOPS], None);
        (0..16).for_each(|channel| self.send([CONTROLLER | channel, SOUND_OFF, 0]));
    }

    fn can_play(&self, effect: Effect) -> bool {
        effect.program >= 0 || self.game == Game::Infection
    }

    fn velocity(&self, effect: Effect, position: [f32; 3]) -> Option<u8> {
        let heard = self.camera.map_or(Some(127), |camera| {
            let distance = camera.distance(position, self.game);
            velocity(effect.velocity, effect.decay, distance)
        });
        heard.filter(|_| self.can_play(effect))
    }

    fn angle(&self, position: [f32; 3]) -> u16 {
        self.camera.map_or(0, |camera| camera.angle(position))
    }

    fn take_slot(&mut self, holder: Slot) -> Option<u8> {
        let slot = self.slots.iter().position(|&slot| slot == Slot::Free)?;
        self.slots[slot] = holder;
        Some(slot as u8)
    }

    fn strike(&mut self, effect: Effect, position: [f32; 3], tag: u8, velocity: u8) {
        let angle = self.angle(position);
        self.choose_program(effect);
        self.send([NEXT_NOTE, PAN, effect.channel, pan(angle), 0]);
        if is_behind(angle) {
            self.send([NEXT_NOTE, BEND, effect.channel, BEHIND[0], BEHIND[1]]);
        }
        self.send_tagged(NOTE, effect, tag, [velocity, 0]);
    }

    fn choose_program(&mut self, effect: Effect) {
        let program = effect.program.cast_unsigned() & 0x7F;
        self.send([PROGRAM | effect.channel, program]);
    }

    fn send_tagged(&mut self, kind: u8, effect: Effect, tag: u8, [low, high]: [u8; 2]) {
        self.send([TAGGED, kind, effect.channel, effect.note, tag, low, high]);
    }

    fn send(&mut self, message: impl Into<Vec<u8>>) {
        self.messages.push(message.into());
    }
}
