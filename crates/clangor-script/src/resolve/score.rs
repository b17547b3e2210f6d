//! Builds a sequence: from its `At` blocks, in beats, to steps in seconds.

use super::roster::Roster;
use super::{Control, ControlValues, Object, Sequence, Step, controlling};
use crate::check::Setting;
use crate::schema::SLOWEST_TEMPO;
use crate::{Diagnostic, Symbol};

/// The seconds of the shortest note, and of the shortest sequence.
const SHORTEST: f64 = 0.001;

/// The names of the sounds that a sequence plays.
pub(super) fn named_sounds(object: &Object) -> impl Iterator<Item = &Symbol> {
    let plays = statements(object).filter(|step| step.is("Play"));
    let played = plays.filter_map(|play| play.name(0));
    object.symbol("Sound").into_iter().chain(played)
}

/// Everything in a sequence's `At` blocks, in written order.
pub(super) fn statements(object: &Object) -> impl Iterator<Item = &Setting> {
    let blocks = object.every("At").iter().flat_map(|at| &at.block);
    blocks.map(AsRef::as_ref)
}

/// A sequence, and the parts that it strikes without releasing.
pub(super) fn build(
    object: &Object,
    roster: &Roster,
    problems: &mut Vec<Diagnostic>,
) -> (Sequence, Vec<usize>) {
    problems.extend(notes_without_sound(object));
    let mut entries = entries(object, problems);
    // Stable, so that each beat has its settings and then its strikes, each in written order.
    let is_strike = |entry: &Entry| !entry.setting.is("Set");
    entries.sort_by(|a, b| (a.beat.total_cmp(&b.beat)).then(is_strike(a).cmp(&is_strike(b))));

    let clock = Clock::new(object, &entries, problems);
    let last = entries.last().map_or(0.0, |entry| entry.beat);
    let beats = object.optional("Length").unwrap_or(last.floor() + 1.0);
    let mut score = Score {
        beats,
        length: (clock.seconds(beats).max(SHORTEST)).max(clock.seconds(last).next_up()),
        loops: object.flag("Looping"),
        clock,
        controls: ControlValues::default(),
        steps: Vec::new(),
        unreleased: Vec::new(),
        problems,
    };
    for entry in &entries {
        let sound = match entry.setting.property.name {
            "Set" => {
                score.set(entry);
                continue;
            }
            "Note" => object.symbol("Sound"),
            _ => entry.setting.name(0),
        };
        if let Some(part) = sound.and_then(|name| roster.part(name)) {
            score.strike(entry, part);
        }
    }
    score.finish()
}

fn notes_without_sound(object: &Object) -> Option<Diagnostic> {
    let mut notes = statements(object).filter(|step| step.is("Note"));
    let first = notes.next().filter(|_| object.symbol("Sound").is_none())?;
    let message = format!("`{}` has no `Sound` for `Note` to strike", object.name);
    let error = Diagnostic::error(&first.span, message).with_label("its notes are left out");
    Some(error.with_help("name one, as in `Sound(\"bell\");`"))
}

/// One statement of an `At` block.
struct Entry<'a> {
    beat: f64,
    /// How many are written before it.
    rank: usize,
    setting: &'a Setting,
}

impl Entry<'_> {
    /// The control and the value, if it is a `Set`.
    fn change(&self) -> Option<(Control, f32)> {
        let word = self.setting.name(0).filter(|_| self.setting.is("Set"))?;
        Some((controlling::named(word)?, self.setting.float(1)?))
    }
}

/// The statements that come before the end, in written order.
fn entries<'a>(object: &'a Object, problems: &mut Vec<Diagnostic>) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for at in object.every("At") {
        // Adding 0 makes -0 and 0 one beat.
        let beat = at.number(0).unwrap_or(0.0) + 0.0;
        if let Some(length) = object.optional("Length").filter(|length| beat >= *length) {
            let message = format!("`At({beat})` is not before the sequence's `Length` ({length})");
            let warning = Diagnostic::warning(&at.span, message).with_label("this is left out");
            problems.push(warning.with_help("beats count from 0"));
            continue;
        }
        for setting in &at.block {
            let rank = entries.len();
            entries.push(Entry {
                beat,
                rank,
                setting,
            });
        }
    }
    entries
}

/// From beats to seconds: stretches of one tempo each, the first of which begins at beat 0.
struct Clock(Vec<Stretch>);

struct Stretch {
    beat: f64,
    seconds: f64,
    tempo: f64,
}

impl Clock {
    /// `entries` are in order of beat.
    fn new(object: &Object, entries: &[Entry], problems: &mut Vec<Diagnostic>) -> Self {
        let mut clock = Self(vec![Stretch {
            beat: 0.0,
            seconds: 0.0,
            tempo: object.optional("Tempo").expect("`Tempo` has a default"),
        }]);
        for entry in entries {
            if let Some((control @ Control::Tempo, written)) = entry.change() {
                // A live tempo can be 0. A written one cannot, or the next beat would never come.
                let range = SLOWEST_TEMPO as f32..=*control.range().end();
                let (tempo, warning) =
                    controlling::clamp(control, range, written, &entry.setting.span);
                problems.extend(warning);
                clock.0.push(Stretch {
                    beat: entry.beat,
                    seconds: clock.seconds(entry.beat),
                    tempo: tempo.into(),
                });
            }
        }
        clock
    }

    fn stretch(&self, beat: f64) -> &Stretch {
        &self.0[self.0.partition_point(|stretch| stretch.beat <= beat) - 1]
    }

    fn seconds(&self, beat: f64) -> f64 {
        let stretch = self.stretch(beat);
        stretch.seconds + (beat - stretch.beat) * 60.0 / stretch.tempo
    }
}

/// The steps so far.
struct Score<'a> {
    clock: Clock,
    /// The length of a lap, in beats and in seconds.
    beats: f64,
    length: f64,
    loops: bool,
    /// What the settings so far have left.
    controls: ControlValues,
    /// Each with its time, and the rank of its statement.
    steps: Vec<(f64, usize, Step)>,
    unreleased: Vec<usize>,
    problems: &'a mut Vec<Diagnostic>,
}

impl Score<'_> {
    fn set(&mut self, entry: &Entry) {
        let change = entry.change();
        let Some((control, written)) = change.filter(|(control, _)| *control != Control::Tempo)
        else {
            return;
        };
        let (value, warning) =
            controlling::clamp(control, control.range(), written, &entry.setting.span);
        self.problems.extend(warning);
        self.controls[control as usize] = Some(value);
        let time = self.clock.seconds(entry.beat);
        self.steps
            .push((time, entry.rank, Step::Set(control, value)));
    }

    fn strike(&mut self, entry: &Entry, part: usize) {
        let mut controls = self.controls;
        // A `Play` has neither of these arguments as a number.
        for (control, index) in [(Control::Note, 0), (Control::Velocity, 2)] {
            let value = &mut controls[control as usize];
            *value = entry.setting.float(index).or(*value);
        }
        let time = self.clock.seconds(entry.beat);
        self.steps
            .push((time, entry.rank, Step::Strike { part, controls }));

        let Some(mut held) = entry.setting.number(1) else {
            self.unreleased.push(part);
            return;
        };
        if self.loops && held > self.beats {
            let message = format!("this is held for longer than the loop ({})", self.beats);
            let warning = Diagnostic::warning(&entry.setting.span, message)
                .with_label("it is held for one lap");
            self.problems
                .push(warning.with_help("give the sequence a greater `Length`"));
            held = self.beats;
        }
        let note = controls[Control::Note as usize].map(|note| note.round() as u8);
        let time = self.release_time(entry.beat, held);
        self.steps
            .push((time, entry.rank, Step::Release { part, note }));
    }

    fn release_time(&self, beat: f64, held: f64) -> f64 {
        let start = self.clock.seconds(beat);
        let (end, earliest) = (tidy(beat + held), start + SHORTEST);
        let time = self.clock.seconds(end).max(earliest);
        if !self.loops || time <= self.length {
            return time;
        }
        let folded = self.clock.seconds(tidy(end - self.beats).max(0.0));
        // Any later, and it would release the next lap's note in place of its own.
        folded.max(earliest - self.length).min(start)
    }

    fn finish(mut self) -> (Sequence, Vec<usize>) {
        let turn = |step: &Step| match step {
            Step::Release { .. } => 0,
            Step::Set(..) => 1,
            Step::Strike { .. } => 2,
        };
        self.steps.sort_by(|a, b| {
            let within_time = (turn(&a.2), a.1).cmp(&(turn(&b.2), b.1));
            a.0.total_cmp(&b.0).then(within_time)
        });
        let last = self.steps.last().map_or(0.0, |(time, ..)| *time);
        let steps = self.steps.into_iter().map(|(time, _, step)| (time, step));
        let sequence = Sequence {
            tempo: self.clock.stretch(0.0).tempo,
            length: self.length.max(last),
            steps: steps.collect(),
            carried: self.controls,
        };
        (sequence, self.unreleased)
    }
}

/// Rounds away the error of a sum, so that 0.1 and 0.2 beats end just where `At(0.3)` begins.
fn tidy(beats: f64) -> f64 {
    (beats * 1e9).round() / 1e9
}
