//! From one use of a target to the parts and inputs that it reaches.

use foldhash::{HashMap, HashSet};

use super::wiring::{End, Leaf, Wiring};
use crate::check::Setting;
use crate::resolve::{Control, Sink, Sound, Writer, controlling};
use crate::{Diagnostic, Suggester, Symbol, nearest};

/// How many targets all the uses in one `Watchers` can reach between them.
const MOST_IN_ALL: usize = 65_536;

/// Follows each use, and keeps what the review needs to know of them.
pub(super) struct Router<'a> {
    pub wiring: &'a Wiring<'a>,
    owner: &'a Sound,
    pub sounds: &'a [Sound],
    /// Whose uses these are.
    pub writer: Writer,
    /// Each sink that is written, by whom, and in which statement.
    pub writes: Vec<(Sink, Writer, &'a Setting)>,
    /// Each part that is stopped, and in which statement.
    pub stops: Vec<(usize, &'a Setting)>,
    pub played: HashSet<usize>,
    /// How many targets have been reached, or `None` once there have been too many.
    reached: Option<usize>,
    /// For the inputs of each mixer that has been asked for one that it lacks.
    suggesters: HashMap<usize, Suggester<'a>>,
    /// The place and the message of each problem, since a splitter would repeat them.
    reported: HashSet<(Option<usize>, String)>,
    problems: &'a mut Vec<Diagnostic>,
}

impl<'a> Router<'a> {
    pub fn new(
        wiring: &'a Wiring<'a>,
        owner: &'a Sound,
        sounds: &'a [Sound],
        problems: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            wiring,
            owner,
            sounds,
            writer: Writer::Watcher(0),
            writes: Vec::new(),
            stops: Vec::new(),
            played: HashSet::default(),
            reached: Some(0),
            suggesters: HashMap::default(),
            reported: HashSet::default(),
            problems,
        }
    }

    pub fn report(&mut self, problem: Diagnostic) {
        let place = problem.span().map(|span| span.range().start);
        if self.reported.insert((place, problem.message().to_owned())) {
            self.problems.push(problem);
        }
    }

    pub fn sound(&self, part: usize) -> &'a Sound {
        &self.sounds[self.owner.parts[part].sound]
    }

    /// The parts that a `Play`, a `PlayAt` or a `Stop` reaches.
    pub fn parts(&mut self, end: End, deed: &'a Setting) -> Vec<usize> {
        let mut parts = Vec::new();
        for leaf in self.leaves(end, deed) {
            match leaf {
                Leaf::Part(part) => parts.push(part),
                Leaf::Mixer(mixer) => {
                    let (word, name) = (deed.property.name, self.wiring.mixer(mixer).name);
                    let message = format!("`{word}` needs a sound, and `{name}` is a mixer");
                    let help = "a mixer takes only `Set`, `Drive` and another mixer's `To`";
                    self.report(Diagnostic::error(&deed.span, message).with_help(help));
                }
            }
        }
        match deed.is("Stop") {
            true => self.stops.extend(parts.iter().map(|&part| (part, deed))),
            false => self.played.extend(&parts),
        }
        parts
    }

    /// What a `Set`, a `Drive` or a mixer's `To` writes.
    pub fn sinks(&mut self, end: End, write: &'a Setting) -> Vec<Sink> {
        let Some(word) = write.name(1) else {
            return Vec::new();
        };
        let (mut sinks, mut is_reported) = (Vec::new(), false);
        let control = controlling::named(word);
        for leaf in self.leaves(end, write) {
            match (leaf, control) {
                (Leaf::Part(part), Some(control)) => sinks.push(Sink::Control(part, control)),
                (Leaf::Part(_), None) if is_reported => {}
                (Leaf::Part(_), None) => {
                    self.report(no_control(word));
                    is_reported = true;
                }
                (Leaf::Mixer(mixer), _) => sinks.extend(self.input(mixer, word)),
            }
        }
        let writes = sinks.iter().map(|&sink| (sink, self.writer, write));
        self.writes.extend(writes);
        sinks
    }

    /// The argument at `index`, within the range of what it is written to.
    pub fn value(&mut self, sink: Sink, write: &Setting, index: usize) -> f32 {
        let written = write.float(index).unwrap_or(0.0);
        let Sink::Control(_, control) = sink else {
            return written;
        };
        let (value, warning) = controlling::clamp(control, control.range(), written, &write.span);
        if let Some(warning) = warning {
            self.report(warning);
        }
        value
    }

    fn input(&mut self, index: usize, word: &Symbol) -> Option<Sink> {
        let mixer = self.wiring.mixer(index);
        if let Some(&input) = mixer.input_indices.get(word) {
            return Some(Sink::Input(index, input));
        }
        let known = || Suggester::new(mixer.inputs.iter().map(|(name, _)| name.text()));
        let suggester = self.suggesters.entry(index).or_insert_with(known);
        let guess = suggester.nearest(word.text());
        let message = format!("`{}` has no input named `{word}`", mixer.name);
        self.report(Diagnostic::error(word.span(), message).with_suggestion(guess));
        None
    }

    fn leaves(&mut self, end: End, setting: &Setting) -> Vec<Leaf> {
        let Some(reached) = self.reached else {
            return Vec::new();
        };
        self.reached = Some(reached + self.wiring.reach(end)).filter(|all| *all <= MOST_IN_ALL);
        if self.reached.is_some() {
            return self.wiring.leaves(end);
        }
        let name = &self.owner.name;
        let message = format!("`{name}` reaches more than {MOST_IN_ALL} targets in all");
        let label = "this is left out, with the uses that follow it";
        self.report(Diagnostic::error(&setting.span, message).with_label(label));
        Vec::new()
    }
}

fn no_control(word: &Symbol) -> Diagnostic {
    let message = format!("a sound has no control named `{word}`");
    Diagnostic::error(word.span(), message)
        .with_suggestion(nearest(word.text(), Control::WORDS.iter().copied()))
        .with_help(format!("the controls are {}", Control::WORDS.join(", ")))
}
