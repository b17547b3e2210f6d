//! Projects under the `battletech` profile, with a SoundFont 1 bank, and ways to measure them.

use std::f64::consts::TAU;

pub use clangor::{EmitterId, Layout};

pub use crate::fonts::{
    ATTACK, ATTENUATION, BankFile, COARSE_TUNE, CUTOFF, KEYS, MODE, PAN, RELEASE, RESONANCE,
    SAMPLE, SUSTAIN, ZoneRecord, range, zone,
};
pub use crate::rig::*;

pub const FINE_TUNE: u16 = 52;
pub const SAMPLE_PITCH: u16 = 55;
pub const ROOT_KEY: u16 = 58;

/// The bank's samples, of a tenth of a second each.
pub const FLAT: i16 = 0;
/// One frame, in the middle.
pub const CLICK: i16 = 1;

/// The sample that is a sine of 400, 500 and so on to 1,300 Hz.
pub const fn sine(hertz: i16) -> i16 {
    hertz / 100 - 2
}

/// A zone that holds its level. Unless told otherwise, middle C reads its sample at 44,100 Hz.
pub fn once(sample: i16, generators: &[(u16, i16)]) -> ZoneRecord {
    let is_unsaid = |usual: &(u16, i16)| generators.iter().all(|given| given.0 != usual.0);
    let mut all = generators.to_vec();
    all.extend(
        [(SAMPLE_PITCH, 6000), (SUSTAIN, 127)]
            .into_iter()
            .filter(is_unsaid),
    );
    all.push((SAMPLE, sample));
    zone(&all)
}

pub fn looped(sample: i16, generators: &[(u16, i16)]) -> ZoneRecord {
    once(sample, &[generators, &[(MODE, 1)]].concat())
}

/// A zone that answers these keys, and has the lowest as its root.
pub fn split(sample: i16, [low, high]: [u8; 2]) -> ZoneRecord {
    looped(sample, &[(KEYS, range(low, high)), (ROOT_KEY, low.into())])
}

/// The text of a sound that plays a program of the bank.
pub fn patch(name: &str, program: u16, properties: &str) -> String {
    format!("Sound() {{ Name(\"{name}\"); Patch(\"pod\", 0, {program}); {properties} }}\n")
}

/// A project that is yet to be loaded. Beside the standard samples it has `click`, which is
/// one frame at 0.05 seconds, and `noise`. Its profile inherits `battletech`, less the reverb.
pub struct Pod {
    text: String,
    profile: String,
    pub font: BankFile,
    pub settings: Settings,
}

impl Pod {
    pub fn new(text: impl Into<String>) -> Self {
        let mut pod = Self {
            text: text.into(),
            profile: String::new(),
            font: BankFile::new(1),
            settings: Settings::default(),
        };
        // SoundFont 1 loops from one after its first point to two after its second: 4,410 frames here.
        let mut add = |at: &dyn Fn(f64) -> f64| pod.sample(4420, [3, 4412], at);
        add(&|_| 1.0);
        add(&|frame| f64::from(frame == 2205.0));
        for hertz in (400..=1300).step_by(100).map(f64::from) {
            add(&|frame| (TAU * hertz * frame / 44_100.0).sin());
        }
        pod
    }

    /// Adds a sample to the bank, and returns its number.
    pub fn sample(&mut self, frames: u32, loop_points: [u32; 2], at: &dyn Fn(f64) -> f64) -> i16 {
        let word = |frame: u32| (at(frame.into()) * LEVEL * 32_768.0).round() as i16;
        let words: Vec<_> = (0..frames).map(word).collect();
        self.font.add_sample("sample", &words, loop_points);
        self.font.samples.len() as i16 - 1
    }

    pub fn program(mut self, number: u16, zones: Vec<ZoneRecord>) -> Self {
        let instrument = zone(&[(41, self.font.instruments.len() as i16)]);
        self.font.presets.push((0, number, vec![instrument]));
        self.font.instruments.push(zones);
        self
    }

    pub fn profile(mut self, properties: &str) -> Self {
        self.profile += properties;
        self
    }

    pub fn layout(mut self, layout: Layout) -> Self {
        self.settings = self.settings.layout(layout);
        self
    }

    pub fn bank(&self) -> Bank {
        let dry = if self.profile.contains("Reverb(") {
            ""
        } else {
            r#"Reverb("");"#
        };
        let text = format!(
            "{}\nProfile() {{ Name(\"test\"); Inherit(\"battletech\"); {dry} {} }}",
            self.text, self.profile
        );
        let click = Signal::from_fn(RATE, 4800, |frame| LEVEL * f64::from(frame == 2400));
        let mut files = loader(&text)
            .file("click.wav", float_wav(&[&click]))
            .file("noise.wav", float_wav(&[&noise(RATE, 16_381, 0)]));
        if !self.font.presets.is_empty() {
            files = files.file("pod.sbk", self.font.bytes());
        }
        files.load().unwrap()
    }

    pub fn doubtful_rig(self) -> Rig {
        Rig::with(self.bank(), self.settings.profile("test"))
    }

    /// The project must have no diagnostics.
    pub fn rig(self) -> Rig {
        let rig = self.doubtful_rig();
        if let Some(problem) = rig.audio.diagnostics().first() {
            panic!("{problem}");
        }
        rig
    }

    /// What each speaker gives in so many seconds of one play.
    pub fn hear(self, source: Source, play: Play, seconds: f64) -> Vec<Signal> {
        let mut rig = self.rig();
        source.play(&mut rig.audio, play);
        speakers(rig.run(seconds))
    }

    /// The gain of a constant sound called `it`, over all the speakers.
    pub fn gain(self, source: Source, play: Play) -> f64 {
        power_at(&self.hear(source, play, 0.06), 0.05)
    }
}

pub fn it() -> Play<'static> {
    Play::new("it")
}

/// The pod's three kinds of source.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Direct,
    Static([f32; 3]),
    Moving([f32; 3]),
}

impl Source {
    pub fn play(self, audio: &mut Engine, play: Play) -> InstanceId {
        match self {
            Self::Direct => audio.play(play),
            Self::Static(place) => audio.play_at(place, play),
            Self::Moving(place) => {
                let emitter = audio.emitter(place);
                audio.play_on(emitter, play)
            }
        }
    }
}

pub fn ahead(distance: f32) -> [f32; 3] {
    [0.0, 0.0, -distance]
}

/// The place 10 units away on a bearing, which is clockwise from straight ahead.
pub fn bearing(degrees: f64) -> [f32; 3] {
    let (right, forward) = degrees.to_radians().sin_cos();
    [10.0 * right as f32, 0.0, -10.0 * forward as f32]
}

/// `it` as a constant sample, and as a constant patch.
pub fn constants(properties: &str) -> [Pod; 2] {
    [
        Pod::new(sound("it", "flat", properties)),
        Pod::new(patch("it", 0, properties)).program(0, vec![looped(FLAT, &[])]),
    ]
}

/// Everything so far, less the limiter's delay.
pub fn speakers(rig: &Rig) -> Vec<Signal> {
    let channels = rig.renderer.channels();
    Signal::split(RATE, channels, &rig.output[channels * DELAY..])
}

/// The gain of a constant sound at one time, as the root of its power in all the speakers.
pub fn power_at(speakers: &[Signal], seconds: f64) -> f64 {
    let squares = speakers.iter().map(|speaker| speaker.at(seconds).powi(2));
    squares.sum::<f64>().sqrt() / LEVEL
}

#[track_caller]
pub fn assert_speakers(speakers: &[Signal], seconds: f64, expected: &[f64]) {
    let gains: Vec<_> = speakers.iter().map(|it| it.at(seconds) / LEVEL).collect();
    assert_eq!(gains.len(), expected.len());
    for (&gain, &wanted) in gains.iter().zip(expected) {
        assert_near!(gain, wanted, 1e-3, "of {gains:?}, for {expected:?}");
    }
}

/// The amplitude that General MIDI gives a volume or a velocity.
pub fn midi_gain(value: u8) -> f64 {
    (f64::from(value) / 127.0).powi(2)
}

/// The left side's share of a direct source in the middle.
pub const MIDDLE: f64 = 64.0 / 127.0;

/// How far a single tone is above `hertz`.
pub fn cents_above(hertz: f64, signal: &Signal) -> f64 {
    1200.0 * (signal.frequency() / hertz).log2()
}

/// The gain at `hertz` of whatever has made one click of another.
pub fn response(filtered: &Signal, plain: &Signal, hertz: f64) -> f64 {
    let magnitude = |signal: &Signal| {
        let (mut sine, mut cosine) = (0.0, 0.0);
        for (frame, &sample) in signal.iter().enumerate() {
            let (sin, cos) = (TAU * hertz * frame as f64 / f64::from(RATE)).sin_cos();
            sine += f64::from(sample) * sin;
            cosine += f64::from(sample) * cos;
        }
        f64::hypot(sine, cosine)
    };
    magnitude(filtered) / magnitude(plain)
}

/// Where that response is 3 dB under its value at 0 Hz. It is 20,000 if there is no such place.
pub fn cutoff(filtered: &Signal, plain: &Signal) -> f64 {
    let half_power = CENTRE * response(filtered, plain, 0.0);
    let (mut low, mut high) = (0.0, 20_000.0);
    while high - low > 0.1 {
        let middle = (low + high) / 2.0;
        if response(filtered, plain, middle) > half_power {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// The seconds by which the left is later than the right, from the peak of their cross-correlation.
pub fn left_lag(left: &Signal, right: &Signal) -> f64 {
    const REACH: usize = 200;
    let likeness = |shift: &usize| {
        let pairs = right[REACH..right.len() - REACH]
            .iter()
            .zip(&left[*shift..]);
        pairs.map(|(a, b)| f64::from(a * b)).sum::<f64>()
    };
    let best = (0..2 * REACH).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    (best.unwrap() as f64 - REACH as f64) / f64::from(RATE)
}

/// The cents by which a tone is raised when its emitter, straight ahead, leaves at this speed.
pub fn shift(pod: Pod, play: Play, receding: f32) -> f64 {
    let mut rig = pod.rig();
    let emitter = rig.audio.emitter(ahead(100.0));
    rig.audio.set_velocity(emitter, ahead(receding));
    rig.audio.play_on(emitter, play);
    cents_above(1000.0, &rig.run(0.3).mix().left.during(0.05..0.25))
}
