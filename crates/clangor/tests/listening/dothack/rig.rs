//! A port of the PS2's synthesizer, with a bank of its own and a driver.

pub use clangor::law::dothack::{self, Camera, Driver, Effect, Game};
pub use clangor::{Axes, Layout};
pub use clangor_testkit::Random;
pub use clangor_testkit::sony::{self, Program};

pub use crate::rig::*;

/// The waves. The first two loop a constant [`LEVEL`] and a sine of 56 frames; the third is that level for 560 frames.
pub const FLAT: u8 = 0;
pub const SINE: u8 = 1;
pub const BLIP: u8 = 2;
/// The sine again, at each of these rates.
pub const RATES: [u16; 3] = [44_100, 22_050, 11_025];
/// The volume register of a note that nothing turns down.
pub const FULL: i32 = 15_877;
pub const UP: [f32; 3] = [0.0, 0.0, 1.0];

/// Linear interpolation passes a constant unchanged, so that a register can be read from the level.
pub const PROFILE: &str =
    r#"Profile() { Name("test"); Inherit("dothack"); Interpolation("linear"); }"#;

pub fn files(programs: &[(usize, Program)]) -> [Vec<u8>; 2] {
    let phase = |frame: i32| std::f64::consts::TAU * (f64::from(frame) + 0.5) / 56.0;
    let sine = Vec::from_iter((0..56).map(|frame| (7.0 * phase(frame).sin()).ceil() as i8));
    let mut waves = vec![
        (48_000, sony::wave(&[4; 56], Some(0))),
        (48_000, sony::wave(&sine, Some(0))),
        (48_000, sony::wave(&[4; 560], None)),
    ];
    waves.extend(RATES.map(|rate| (rate, sony::wave(&sine, Some(0)))));
    sony::bank(programs, &waves)
}

pub fn flat() -> Program {
    Program::of_wave(FLAT)
}

pub fn settings() -> Settings {
    let settings = Settings::default().profile("test");
    settings.axes(Axes::Z_UP_RIGHT_HANDED)
}

/// A project with the bank `se`, which must have no problems.
pub fn project(text: &str, programs: &[(usize, Program)], settings: Settings) -> Rig {
    let [hd, bd] = files(programs);
    let loader = loader(&format!("{PROFILE} {text}"));
    let bank = loader.file("se.hd", hd).file("se.bd", bd).load().unwrap();
    let rig = Rig::with(bank, settings);
    let mut problems = rig.audio.diagnostics().iter();
    if let Some(error) = problems.find(|it| it.severity() == clangor::Severity::Error) {
        panic!("{error}");
    }
    rig
}

pub fn midi(name: &str, properties: &str) -> String {
    format!(r#"Midi() {{ Name("{name}"); SoundFont("se"); Synthesizer("ps2"); {properties} }}"#)
}

/// At the origin, looking along +X.
pub fn camera() -> Camera {
    Camera::new([0.0; 3], [1.0, 0.0, 0.0])
}

pub fn driver() -> Driver {
    let mut driver = Driver::new(Game::Infection);
    driver.set_camera(Some(camera()));
    driver
}

/// What a driver has to send, in hexadecimal.
pub fn sent(driver: &mut Driver) -> String {
    let bytes = driver.messages().flatten();
    Vec::from_iter(bytes.map(|byte| format!("{byte:02X}"))).join(" ")
}

/// Renders two blocks, and gives the sum of the volume registers that the last frame implies, for constant samples.
pub fn volumes(rig: &mut Rig) -> [i32; 2] {
    rig.run(512.0 / 48_000.0);
    let last = rig.output.last_chunk::<2>().unwrap();
    last.map(|sample| {
        (f64::from(sample) / LEVEL * 16_384.0 * 32_768.0 / 32_767.0 - 0.25).round() as i32
    })
}

pub struct Port {
    pub rig: Rig,
    pub id: InstanceId,
    pub driver: Driver,
}

impl Port {
    pub fn new(programs: &[(usize, Program)]) -> Self {
        Self::of(project(&midi("port", ""), programs, settings()))
    }

    pub fn of(mut rig: Rig) -> Self {
        let (id, driver) = (rig.audio.play("port"), driver());
        Self { rig, id, driver }
    }

    /// Sends what the driver has, and then these.
    pub fn send(&mut self, messages: &[&[u8]]) -> &mut Self {
        let own = messages.iter().map(|message| message.to_vec());
        for message in self.driver.messages().chain(own) {
            self.rig.audio.midi(self.id, &message);
        }
        self
    }

    pub fn volumes(&mut self) -> [i32; 2] {
        volumes(&mut self.send(&[]).rig)
    }

    /// The pitch register that the next second implies, for a sine.
    pub fn pitch(&mut self) -> i32 {
        let start = self.send(&[]).rig.output.len() as f64 / 96_000.0;
        let mix = self.rig.run(1.0).mix();
        let hertz = mix.left.during(start + 0.05..start + 0.95).frequency();
        (hertz * 56.0 / 48_000.0 * 4096.0).round() as i32
    }
}
