//! Graphs, the values that feed them and the properties that they drive.

use std::sync::Arc;

use foldhash::HashMap;

use super::project::Project;
use crate::check::Setting;
use crate::schema::{GRAPH, OUTPUTS};
use crate::{Diagnostic, Symbol};

/// A curve of straight lines through points `[x, y]`. They are in order of x, and never none.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph(pub Arc<[[f32; 2]]>);

impl Graph {
    /// The curve's height at `x`. It is flat beyond its ends, and where points share an x the
    /// later one applies from there on.
    pub fn at(&self, x: f32) -> f32 {
        let (before, after) = self
            .0
            .split_at(self.0.partition_point(|point| point[0] <= x));
        match (before.last(), after.first()) {
            (Some(&[x0, y0]), Some(&[x1, y1])) => y0 + (y1 - y0) * ((x - x0) / (x1 - x0)),
            (Some(&[_, y]), None) | (None, Some(&[_, y])) => y,
            (None, None) => 1.0,
        }
    }
}

/// A property that a graph can drive. A filter's graph gives hertz, and any other a factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// `"Gain"`
    Gain,
    /// `"Pitch"`
    Pitch,
    /// `"Pan"`
    Pan,
    /// `"MinDistance"`
    MinDistance,
    /// `"MuteDistance"`
    MuteDistance,
    /// `"MaxDistance"`
    MaxDistance,
    /// `"RollOff"`
    RollOff,
    /// `"ReverbGain"`
    ReverbGain,
    /// `"RollIn"`
    RollIn,
    /// `"RollInDistance"`
    RollInDistance,
    /// `"LowPass"`
    LowPass,
    /// `"HighPass"`
    HighPass,
    /// `"Brightness"`
    Brightness,
}

impl Output {
    /// Every output, each at the index that `as usize` gives it.
    pub const ALL: [Self; 13] = [
        Self::Gain,
        Self::Pitch,
        Self::Pan,
        Self::MinDistance,
        Self::MuteDistance,
        Self::MaxDistance,
        Self::RollOff,
        Self::ReverbGain,
        Self::RollIn,
        Self::RollInDistance,
        Self::LowPass,
        Self::HighPass,
        Self::Brightness,
    ];

    /// The property's name in the language.
    pub const fn word(self) -> &'static str {
        OUTPUTS[self as usize]
    }

    pub(super) fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|output| output.word() == word)
    }
}

/// One property driven by a graph of one named value.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    /// The name of the value.
    pub input: Symbol,
    /// From the value to a factor, or to hertz.
    pub graph: Graph,
    /// The property.
    pub output: Output,
}

/// What a named value can be.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A finite number.
    Number(f32),
    /// A word, such as the name of a surface.
    Word(Symbol),
}

impl Value {
    pub(super) fn of(setting: &Setting, index: usize) -> Option<Self> {
        let word = || setting.name(index).cloned().map(Self::Word);
        setting.float(index).map(Self::Number).or_else(word)
    }
}

/// The project's graphs, and the mappings that have been made from them.
pub(super) struct Graphs {
    by_name: HashMap<u32, Graph>,
    /// By the address of the first setting, so that heirs share one copy.
    shared: HashMap<Option<*const Setting>, Arc<[Mapping]>>,
    /// Each use of the output that the language knows and nothing acts on.
    triggers: Vec<Symbol>,
}

impl Graphs {
    pub fn build(project: &mut Project) -> Self {
        let all = project.all(&GRAPH).into_iter();
        let named =
            |index: usize| Some((project.objects[index].name.hash(), graph(project, index)?));
        Self {
            by_name: all.filter_map(named).collect(),
            shared: HashMap::default(),
            triggers: Vec::new(),
        }
    }

    /// The graph of this name. One that is missing or empty has been reported.
    pub fn get(&self, name: &Symbol) -> Option<Graph> {
        self.by_name.get(&name.hash()).cloned()
    }

    /// The mappings that the `ParameterGraph` settings of one object make.
    pub fn mappings(&mut self, settings: &[Arc<Setting>]) -> Arc<[Mapping]> {
        let key = settings.first().map(Arc::as_ptr);
        if let Some(mappings) = self.shared.get(&key) {
            return Arc::clone(mappings);
        }
        let mappings: Arc<[_]> = settings
            .iter()
            .filter_map(|one| self.mapping(one))
            .collect();
        self.shared.insert(key, Arc::clone(&mappings));
        mappings
    }

    pub fn mapping(&mut self, setting: &Setting) -> Option<Mapping> {
        let Some(output) = Output::named(setting.choice(2)?) else {
            self.triggers.extend(setting.name(2).cloned());
            return None;
        };
        Some(Mapping {
            input: setting.name(0)?.clone(),
            graph: self.get(setting.name(1)?)?,
            output,
        })
    }

    /// Gives one warning for all the mappings that were left out for their output.
    pub fn report(&self, project: &mut Project) {
        if let Some(first) = self.triggers.first() {
            let warning = Diagnostic::warning(first.span(), "the output `Trigger` has no effect")
                .with_label("this graph is left out")
                .with_help("to pick a sound by a value, use a `Switch`");
            project
                .diagnostics
                .push(warning.with_count(self.triggers.len()));
        }
    }
}

fn graph(project: &mut Project, index: usize) -> Option<Graph> {
    let object = &project.objects[index];
    let (name, settings) = (&object.name, object.every("ControlPoint"));
    let point = |setting: &Arc<Setting>| Some([setting.float(0)?, setting.float(1)?]);
    let mut points: Vec<_> = settings.iter().filter_map(point).collect();
    if points.is_empty() {
        let error = Diagnostic::error(name.span(), format!("graph `{name}` has no points"))
            .with_label("its uses are left out")
            .with_help("add `ControlPoint(input, output);`");
        project.report([index], error);
        return None;
    }
    if let Some(before) = points.windows(2).position(|pair| pair[1][0] < pair[0][0]) {
        let message = format!("the points of `{name}` are not in order of input");
        let warning = Diagnostic::warning(&settings[before + 1].span, message);
        project
            .diagnostics
            .push(warning.with_label("they are sorted"));
        // Adding 0 makes -0 and 0 one input.
        points.sort_by(|a, b| (a[0] + 0.0).total_cmp(&(b[0] + 0.0)));
    }
    Some(Graph(points.into()))
}
