//! A game that makes calls at random.

use std::collections::VecDeque;

use clangor::tools::{Capture, Changes, Ledger, Performance, Replay};
use clangor::{
    Bank, BankId, Boundary, EmitterId, Feeder, InstanceId, Layout, Play, Property, Scope, Settings,
    Shape, Target, Timed,
};

use crate::Dice;
use crate::projects::{NAMES, PROFILES, banks, tight};
use crate::stage::Stage;

const BUSES: [&str; 3] = ["b", "c", "root"];
/// What no game should give.
const WILD: [f32; 10] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    f32::MIN,
    1e-40,
    -1.0,
    1e9,
    1e19,
    1e-9,
];
const LAYOUTS: [Layout; 7] = [
    Layout::Stereo,
    Layout::Binaural,
    Layout::Mono,
    Layout::Quad,
    Layout::Surround50,
    Layout::Surround51,
    Layout::Surround71,
];

/// Plays one game, and checks that it leaks nothing. Some are captured, and must replay to the same bytes.
pub fn play_at_random(mut dice: Dice) {
    let mut settings =
        Settings::default().profile(tight(dice.below(2) * dice.below(PROFILES.len())));
    if dice.one_in(3) {
        settings = settings
            .layout(dice.pick(&LAYOUTS))
            .rate(dice.pick(&[8000, 44_100, 96_000]));
    }
    let capture = dice
        .one_in(8)
        .then(|| tempfile::NamedTempFile::new().expect("there is a temporary folder"));
    if let Some(file) = &capture {
        settings = settings.capture(file.path());
    }
    let project = dice.below(3);
    let stage = Stage::open(banks()[project][3].clone(), settings, dice.one_in(4))
        .expect("the settings are valid");
    let mut game = Game::new(stage, project, dice.one_in(2), dice);
    game.recording = capture.as_ref().map(|_| Vec::new());
    while !game.dice.are_spent() {
        game.call();
    }
    game.wind_down();

    let (Some(file), Some(produced)) = (capture, game.recording.take()) else {
        return;
    };
    drop(game);
    let replayed = |changes| {
        let capture = Capture::open(file.path()).expect("the capture is whole");
        let mut replay = Replay::new(capture, changes, Ledger::default()).expect("the changes fit");
        let mut audio = Vec::<f32>::new();
        while let Some(more) = replay.next_audio().expect("the capture is whole") {
            audio.extend(more);
        }
        audio
    };
    assert!(
        replayed(Changes::default()) == produced,
        "the replay differs"
    );
    // Sounds that last longer than they did keep the slots that the game went on to use again.
    let edited = replayed(Changes {
        bank: Some(banks()[project][0].clone()),
        ..Changes::default()
    });
    assert!(edited.len() == produced.len() && edited.iter().all(|sample| sample.is_finite()));
}

pub(crate) struct Game<'a> {
    pub stage: Stage,
    pub dice: Dice<'a>,
    /// Which of the projects its banks are mostly from.
    pub project: usize,
    /// Whether it gives arguments that make no sense.
    is_wild: bool,
    /// The latest first. Some have ended or been removed.
    emitters: VecDeque<EmitterId>,
    plays: VecDeque<InstanceId>,
    feeders: VecDeque<Feeder>,
    levels: Vec<BankId>,
    recording: Option<Vec<f32>>,
    pub calls: u64,
    pub played: u64,
    pub bank_changes: u64,
}

impl<'a> Game<'a> {
    pub fn new(mut stage: Stage, project: usize, is_wild: bool, dice: Dice<'a>) -> Self {
        let hum = stage.audio.play("hum");
        Self {
            plays: [stage.follow(hum)].into(),
            emitters: [stage.audio.listener()].into(),
            stage,
            dice,
            project,
            is_wild,
            feeders: VecDeque::new(),
            levels: Vec::new(),
            recording: None,
            calls: 0,
            played: 1,
            bank_changes: 0,
        }
    }

    /// Makes one call, or lets some time pass.
    pub fn call(&mut self) {
        match self.dice.one_in(64) {
            true => self.relink(),
            false => self.call_within_bank(),
        }
    }

    /// The same, but it keeps its banks and its profile.
    pub fn call_within_bank(&mut self) {
        self.calls += 1;
        match self.dice.below(24) {
            0..=5 => self.play(),
            6..=11 => self.act(),
            12..=13 => self.mix(),
            14..=16 => self.place(),
            17 => self.push(),
            18 => self.ask(),
            19 if self.dice.one_in(8) => {
                self.stage.render(self.dice.below(2000));
                self.record();
            }
            _ => {
                let frames = self.dice.below(700);
                self.run(frames);
            }
        }
    }

    pub fn run(&mut self, frames: usize) {
        self.stage.run(frames);
        self.record();
    }

    fn record(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.extend(&self.stage.output);
        }
    }

    /// Stops everything, and checks that nothing is left. What was waiting for a time or a beat may undo the first try.
    pub fn wind_down(&mut self) {
        let step = self.stage.audio.rate() as usize / 20;
        self.feeders.clear();
        for _ in 0..20 {
            self.run(step);
            let audio = &mut self.stage.audio;
            if (audio.instances(), audio.voices()) == (0, 0) {
                self.run(0);
                assert_eq!(self.stage.unended(), 0, "a play has had no last event");
                return;
            }
            audio.stop(Target::ALL);
            NAMES.into_iter().for_each(|name| audio.stop(name));
            BUSES.into_iter().for_each(|bus| audio.resume_bus(bus));
            audio.set_focus(true);
            self.stage.cancel_waiting();
        }
        let audio = &self.stage.audio;
        panic!(
            "{} instances and {} voices are left",
            audio.instances(),
            audio.voices()
        );
    }

    fn number(&mut self, usual: &[f32]) -> f32 {
        let is_wild = self.is_wild && self.dice.one_in(6);
        self.dice.pick(if is_wild { &WILD } else { usual })
    }

    fn seconds(&mut self) -> f64 {
        self.number(&[0.0, 0.0001, 0.004, 0.011, 0.02]).into()
    }

    fn point(&mut self) -> [f32; 3] {
        [
            self.number(&[0.0, 0.5, -3.0, 12.0, 39.0, -60.0, 150.0]),
            0.0,
            self.number(&[0.0, -1.0, 2.0]),
        ]
    }

    fn emitter(&mut self) -> EmitterId {
        self.emitters[self.dice.below(self.emitters.len().min(4))]
    }

    fn recent(&mut self) -> InstanceId {
        self.plays[self.dice.below(self.plays.len())]
    }

    fn target(&mut self) -> Target {
        match self.dice.below(9) {
            0 | 1 => self.recent().into(),
            2 => self.emitter().into(),
            3 => self.dice.pick(&NAMES).into(),
            4 => Target::group("g"),
            5 => Target::ALL,
            6 => Target::bus("b"),
            7 => Target::from(self.recent()).layer("x"),
            _ => Target::ALL.layer("y"),
        }
    }

    /// A call for now or later, at once or over a time.
    fn timed(&mut self) -> Timed<'_> {
        let time = self
            .dice
            .one_in(2)
            .then(|| self.stage.audio.time() + self.seconds());
        let length = self.dice.one_in(3).then(|| self.seconds());
        let mut call = self.stage.audio.at(time.unwrap_or(0.0));
        if let Some(length) = length {
            call = call.over(length);
        }
        match self.dice.one_in(8) {
            true => {
                call.at_next(
                    self.dice
                        .pick(&[Boundary::Beat, Boundary::Bar, Boundary::Marker]),
                )
            }
            false => call,
        }
    }

    fn play(&mut self) {
        let play = Play::new(self.dice.pick(&NAMES));
        let play = match self.dice.below(3) {
            0 => play.on(self.emitter()),
            1 => play.at(self.point()),
            _ => play,
        };
        let amount = self.number(&[0.0, 0.5, 1.0, 2.0]);
        let play = match self.dice.below(16) {
            0 | 1 => play.after(self.recent()),
            2 => play.from_time(f64::from(amount) / 10.0),
            3 => play.gain(amount).paused(),
            4 => play.queued(),
            5 => play.with("v", amount),
            6 => play.pitch(amount).pan(amount - 1.0),
            7 => play.priority(amount).brightness(amount),
            8 => play
                .note(self.dice.below(256) as u8)
                .note_velocity(amount)
                .attack_time(amount.into()),
            9 => play.tempo(amount * 1000.0),
            _ => play,
        };
        let id = self.timed().play(play);
        self.remember(id);
    }

    fn remember(&mut self, play: InstanceId) {
        self.played += 1;
        self.plays.push_front(self.stage.follow(play));
        self.plays.truncate(8);
    }

    fn act(&mut self) {
        let (target, amount) = (self.target(), self.number(&[0.0, 0.5, 1.0, 3.0]));
        let scope =
            [Scope::GLOBAL, self.emitter().into(), self.recent().into()][self.dice.below(3)];
        let message = [
            self.dice.pick(&[0x90, 0x90, 0x80, 0xB0, 0xC0, 0xE0, 0xF0]),
            self.dice.pick(&[60, 64, 120, 123, 6, 0]),
            self.dice.pick(&[0, 127, 255]),
        ];
        let (choice, is_on) = (self.dice.below(19), !self.dice.one_in(3));
        let call = self.timed();
        match choice {
            0 | 1 => call.stop(target),
            2 => call.pause(target),
            3 | 4 => call.resume(target),
            5 => call.seek(target, f64::from(amount) / 10.0),
            6 => call.skip(target),
            7 => call.switch_track("radio", if amount < 1.0 { "a" } else { "b" }, is_on),
            8 => call.set_gain(target, amount),
            9 => call.set_pitch(target, amount),
            10 => call.set_pan(target, amount - 1.0),
            11 => call.midi(target, &message),
            12 => call.set_tempo(target, amount * amount * 1000.0),
            13 => call.set_note(target, message[1]),
            14 => call.set_brightness(target, amount),
            15 => call.set_note_velocity(target, amount),
            16 => call.unset(scope, "v"),
            _ => call.set(scope, "v", amount.floor()),
        }
    }

    fn mix(&mut self) {
        let (bus, amount) = (
            self.dice.pick(&BUSES),
            self.number(&[0.0, 0.5, 1.0, 1.0, 2.0]),
        );
        let property = self.dice.pick(&[
            Property::Gain,
            Property::Pitch,
            Property::MinDistance,
            Property::MaxDistance,
            Property::RollOff,
            Property::ReverbGain,
            Property::LowPass,
        ]);
        let (choice, is_rare) = (self.dice.below(13), self.dice.one_in(4));
        let call = self.timed();
        match choice {
            0 => call.pause_bus(bus),
            1..=3 => call.resume_bus(bus),
            4 => call.set_bus_gain(bus, amount),
            5 => call.set_bus_pitch(bus, amount),
            6 => call.set_bus_low_pass(bus, amount * 10_000.0),
            7 => call.set_bus_high_pass(bus, amount * 100.0),
            8 => call.mute_bus(bus, is_rare),
            9 => call.solo_bus(bus, is_rare),
            10 => call.set_snapshot("muffled", amount),
            11 => call.set_focus(!is_rare),
            _ => call.scale_group("g", property, amount),
        }
    }

    fn place(&mut self) {
        let (emitter, point, other) = (self.emitter(), self.point(), self.point());
        let amount = self.number(&[0.0, 0.5, 1.0]);
        let audio = &mut self.stage.audio;
        match self.dice.below(20) {
            0..=2 => {
                self.emitters.push_front(audio.emitter(point));
                let oldest = self.emitters.drain(self.emitters.len().min(32)..);
                oldest.for_each(|emitter| audio.remove_emitter(emitter));
            }
            3 | 4 => audio.remove_emitter(emitter),
            5 => audio.teleport(emitter, point),
            6 => audio.set_velocity(emitter, point.map(|part| part * 10.0)),
            7 => audio.derive_velocity(emitter),
            8 => audio.turn_along(emitter, point, other),
            9 => audio.listen_from(point, [other[0], amount, other[2], 1.0]),
            10 => audio.add_listener(emitter),
            11 => audio.remove_listener(emitter),
            12 => audio.set_shapes(
                "room",
                [
                    Shape::sphere(point, amount * 20.0),
                    Shape::cuboid(point, other),
                ],
            ),
            13 => self.timed().enter(emitter, "room"),
            14 => self.timed().leave(emitter),
            15 => self.timed().set_occlusion(emitter, amount),
            16 => self.timed().set_obstruction(emitter, amount),
            _ => audio.move_to(emitter, point),
        }
    }

    fn push(&mut self) {
        if self.dice.one_in(2) {
            let sample = self.number(&[0.1, -0.5]);
            self.feeders
                .iter_mut()
                .for_each(|feeder| _ = feeder.push(&[sample; 1500]));
            return;
        }
        let play = Play::new(self.dice.pick(&NAMES)).on(self.emitter());
        let (rate, channels) = (
            self.number(&[44_100.0, 8000.0]) as u32,
            self.number(&[1.0, 2.0, 6.0]) as usize,
        );
        let (play, feeder) = self.timed().play_pushed(play, rate, channels);
        self.remember(play);
        self.feeders.push_front(feeder);
        self.feeders.truncate(2);
    }

    fn relink(&mut self) {
        let project = if self.dice.one_in(8) {
            self.dice.below(3)
        } else {
            self.project
        };
        let bank: Bank = banks()[project][self.dice.below(4)].clone();
        let audio = &mut self.stage.audio;
        let done = match (self.dice.below(6), self.levels.last()) {
            (0, None) => audio.add_bank(bank).map(|level| self.levels.push(level)),
            (0, Some(_)) => self
                .levels
                .pop()
                .map_or(Ok(()), |level| audio.remove_bank(level)),
            (1, Some(level)) => audio.replace_bank(*level, bank),
            (2, _) => {
                audio.set_profile(&tight(self.dice.below(2) * self.dice.below(PROFILES.len())))
            }
            _ => audio.set_bank(bank),
        };
        done.expect("every bank has every profile");
        self.bank_changes += 1;
    }

    fn ask(&mut self) {
        let (play, bus) = (self.recent(), self.dice.pick(&BUSES));
        let (audio, meter) = (&mut self.stage.audio, |level: f32| {
            (0.0..f32::INFINITY).contains(&level)
        });
        let levels = audio.meter(bus);
        assert!(meter(levels.peak) && meter(levels.rms), "{levels:?}");
        let playhead = audio.playhead(play);
        assert!(
            playhead.is_none_or(|seconds| (0.0..f64::INFINITY).contains(&seconds)),
            "{playhead:?}"
        );
        assert!((0.0..=1.0).contains(&audio.audit().coverage()));
    }
}
