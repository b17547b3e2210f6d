//! An offline engine with some standard samples, and a recording of all that it has played.

pub use clangor::{
    Bank, Engine, Event, InstanceId, Loader, Outcome, Play, Reason, Renderer, Settings, SoundEvent,
    Status, Target,
};
pub use clangor_testkit::{Signal, assert_near, decibels, float_wav};

pub const RATE: u32 = 48_000;
/// The limiter's delay, in frames.
pub const DELAY: usize = 64;
/// The level of each standard sample.
pub const LEVEL: f64 = 0.25;
/// Each side's share of a centred 3D sound.
pub const CENTRE: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// Adds one-second samples: `flat` is constant; `slope` rises from 0, so its value tells the playhead;
/// `tone` is 1 kHz, and `a`, `b` and `c` are 400, 700 and 1,300 Hz.
pub fn loader(text: &str) -> Loader {
    let second = |at: fn(usize) -> f64| Signal::from_fn(RATE, RATE as usize, at);
    let tones = [("tone", 1000.0), ("a", 400.0), ("b", 700.0), ("c", 1300.0)];
    let tones = tones.map(|(name, hertz)| (name, Signal::tone(RATE, hertz, LEVEL, 1.0)));
    let others = [
        ("flat", second(|_| LEVEL)),
        ("slope", second(|frame| LEVEL * frame as f64 / 48_000.0)),
    ];
    let files = tones.into_iter().chain(others);
    files.fold(
        Bank::loader().file("test.snd", text),
        |loader, (name, signal)| loader.file(format!("{name}.wav"), float_wav(&[&signal])),
    )
}

pub fn bank(text: &str) -> Bank {
    loader(text).load().unwrap()
}

/// The text of a sound with one sample.
pub fn sound(name: &str, sample: &str, properties: &str) -> String {
    format!(
        "Sound() {{ Name(\"{name}\"); {properties} SampleList() {{ Sample(\"{sample}\", 1); }} }}\n"
    )
}

/// The text of a stream with one segment.
pub fn stream(name: &str, segment: &str, properties: &str) -> String {
    format!(
        "SoundStream() {{ Name(\"{name}\"); {properties} SegmentList() {{ Segment(\"{segment}\", 1); }} }}\n"
    )
}

/// The text of a layered sound.
pub fn layered(name: &str, body: &str) -> String {
    format!("SoundLayered() {{ Name(\"{name}\"); {body} }}\n")
}

/// Noise from -0.25 to 0.25 that 16 bits hold exactly.
pub fn noise(rate: u32, frames: usize, seed: usize) -> Signal {
    Signal::from_fn(rate, frames, |frame| {
        ((frame + 1000 * seed).pow(2) * 7919 % 16_381) as f64 / 32_768.0 - 0.25
    })
}

/// Which of the tones `a`, `b` and `c` are in a signal.
pub fn tones(signal: Signal) -> [bool; 3] {
    [400.0, 700.0, 1300.0].map(|hertz| signal.level_of(hertz) > 1e-4)
}

/// The text of a profile named `test`.
pub fn profile(properties: &str) -> String {
    format!("Profile() {{ Name(\"test\"); Inherit(\"modern\"); {properties} }}\n")
}

pub struct Mix {
    pub left: Signal,
    pub right: Signal,
}

impl Mix {
    pub fn new(rate: u32, interleaved: &[f32]) -> Self {
        let [left, right] = Signal::split(rate, 2, interleaved).try_into().unwrap();
        Self { left, right }
    }

    /// The gain on each side at one time, of a sound that plays `flat`.
    pub fn gains_at(&self, seconds: f64) -> [f64; 2] {
        [
            self.left.at(seconds) / LEVEL,
            self.right.at(seconds) / LEVEL,
        ]
    }
}

pub struct Rig {
    pub audio: Engine,
    pub renderer: Renderer,
    pub output: Vec<f32>,
    /// The frames that the renderer is asked for at a time.
    pub callback: usize,
    /// Whether the renderer decodes streams itself, and so may allocate.
    pub decodes: bool,
}

impl Rig {
    /// The project must have no errors. It mixes by its profile `test`, if it has one.
    pub fn new(text: &str) -> Self {
        let profile = if text.contains("Profile()") {
            "test"
        } else {
            "modern"
        };
        let mut rig = Self::with(bank(text), Settings::default().profile(profile));
        rig.decodes = text.contains("SoundStream()") || text.contains("Playlist()");
        let mut problems = rig.audio.diagnostics().iter();
        if let Some(error) = problems.find(|problem| problem.severity() == clangor::Severity::Error)
        {
            panic!("{error}");
        }
        rig
    }

    /// A project whose one sound, `it`, plays this WAV file.
    pub fn playing(wav: Vec<u8>, properties: &str, settings: Settings) -> Self {
        let bank = Bank::loader()
            .file("it.snd", sound("it", "it", properties))
            .file("it.wav", wav);
        Self::with(bank.load().unwrap(), settings)
    }

    /// The same as `playing`, but `it` is a stream.
    pub fn streaming(file: Vec<u8>, properties: &str, settings: Settings) -> Self {
        let bank = Bank::loader()
            .file("it.snd", stream("it", "it", properties))
            .file("it.wav", file);
        Self {
            decodes: true,
            ..Self::with(bank.load().unwrap(), settings)
        }
    }

    pub fn with(bank: Bank, settings: Settings) -> Self {
        let (audio, renderer) = Engine::offline(bank, settings).unwrap();
        Self {
            audio,
            renderer,
            output: Vec::new(),
            callback: 512,
            decodes: false,
        }
    }

    /// Renders with no update, as when the game has stalled.
    pub fn render(&mut self, seconds: f64) {
        let start = self.output.len();
        self.output.resize(
            start
                + self.renderer.channels()
                    * (seconds * f64::from(self.audio.rate())).round() as usize,
            f32::NAN,
        );
        for buffer in self.output[start..].chunks_mut(self.renderer.channels() * self.callback) {
            if self.decodes {
                self.renderer.render(buffer);
            } else {
                assert_no_alloc::assert_no_alloc(|| self.renderer.render(buffer));
            }
        }
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        self.audio.update();
        self.render(seconds);
        self
    }

    /// Runs a game at 60 frames a second. `frame` is given the seconds rendered so far.
    pub fn game(&mut self, seconds: f64, mut frame: impl FnMut(&mut Engine, f64)) -> &mut Self {
        for _ in 0..(seconds * 60.0).round() as usize {
            let time = (self.output.len() / 2) as f64 / f64::from(self.audio.rate());
            frame(&mut self.audio, time);
            self.run(1.0 / 60.0);
        }
        self
    }

    /// Everything so far, less the limiter's delay.
    pub fn mix(&self) -> Mix {
        Mix::new(self.audio.rate(), &self.output[2 * DELAY..])
    }

    pub fn events(&mut self) -> Vec<SoundEvent> {
        self.audio.update();
        let events = std::iter::from_fn(|| self.audio.next_event());
        events
            .filter_map(|event| {
                if let Event::Sound(event) = event {
                    Some(event)
                } else {
                    None
                }
            })
            .collect()
    }
}

pub fn outcomes(events: &[SoundEvent], instance: InstanceId) -> Vec<Outcome> {
    events
        .iter()
        .filter(|event| event.instance() == instance)
        .map(SoundEvent::outcome)
        .collect()
}

/// The gains on each side of `flat`, with these properties, played as `play` says.
pub fn gains(properties: &str, play: impl FnOnce(Play<'static>) -> Play<'static>) -> [f64; 2] {
    let mut rig = Rig::new(&sound("it", "flat", properties));
    rig.audio.play(play(Play::new("it")));
    rig.run(0.02).mix().gains_at(0.01)
}

#[track_caller]
pub fn assert_gains(measured: [f64; 2], expected: [f64; 2]) {
    let is_near = measured
        .iter()
        .zip(expected)
        .all(|(measured, expected)| (measured - expected).abs() < 1e-4);
    assert!(is_near, "measured {measured:?}, expected {expected:?}");
}
