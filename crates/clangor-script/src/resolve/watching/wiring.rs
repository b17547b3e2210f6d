//! Splitters and mixers as a graph, free of cycles and within bounds.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::inside;
use crate::check::Setting;
use crate::resolve::Object;
use crate::resolve::ancestry::spell_names;
use crate::resolve::roster::Roster;
use crate::{Diagnostic, Symbol};

/// How many targets one use of a splitter can reach.
const MOST_TARGETS: usize = 1024;

/// What a target's name stands for.
#[derive(Clone, Copy)]
pub(super) enum End {
    Part(usize),
    /// The index of a splitter or a mixer, in written order.
    Junction(usize),
}

/// What a use reaches in the end, past any splitters.
#[derive(Clone, Copy)]
pub(super) enum Leaf {
    Part(usize),
    /// An index into the mixers as they are built.
    Mixer(usize),
}

/// One `To`.
pub(super) struct Wire<'a> {
    pub setting: &'a Setting,
    pub end: End,
}

/// A splitter or a mixer.
pub(super) struct Junction<'a> {
    pub name: &'a Symbol,
    pub setting: &'a Setting,
    pub wires: Vec<Wire<'a>>,
    /// A mixer's inputs, and the index of each by its name.
    pub inputs: Vec<(Symbol, f32)>,
    pub input_indices: HashMap<&'a Symbol, usize>,
    /// How many leaves a use of it reaches. A mixer is one, unless it is left out.
    reach: usize,
    /// Its index among the mixers as they are built.
    rank: Option<usize>,
}

pub(super) struct Wiring<'a> {
    roster: &'a Roster,
    junctions: Vec<Junction<'a>>,
    by_name: HashMap<&'a Symbol, usize>,
    /// The junctions that are mixers, each before any that it feeds.
    mixers: Vec<usize>,
}

/// Each `Splitter` and `Mixer` with its name, in written order.
pub(super) fn junctions(object: &Object) -> impl Iterator<Item = (&Symbol, &Setting)> {
    let all = object.text.iter();
    all.filter(|setting| setting.is("Splitter") || setting.is("Mixer"))
        .filter_map(|setting| Some((setting.name(0)?, &**setting)))
}

impl<'a> Wiring<'a> {
    pub fn build(object: &'a Object, roster: &'a Roster, problems: &mut Vec<Diagnostic>) -> Self {
        let mut wiring = Self {
            roster,
            junctions: Vec::new(),
            by_name: HashMap::default(),
            mixers: Vec::new(),
        };
        for (name, setting) in junctions(object) {
            match wiring.by_name.entry(name) {
                Entry::Occupied(first) => {
                    let kind = wiring.junctions[*first.get()].setting.property.name;
                    let message = format!("there is already a `{kind}` named `{name}`");
                    problems.push(repeated(message, name, first.key()));
                }
                Entry::Vacant(place) => {
                    place.insert(wiring.junctions.len());
                    wiring
                        .junctions
                        .push(Junction::new(name, setting, problems));
                }
            }
        }
        for index in 0..wiring.junctions.len() {
            let wire = |setting: &'a Setting| {
                let end = wiring.find(setting.name(0)?)?;
                Some(Wire { setting, end })
            };
            let wires = inside(wiring.junctions[index].setting, "To").filter_map(wire);
            wiring.junctions[index].wires = wires.collect();
        }
        let order = wiring.break_cycles(problems);
        for &index in &order {
            wiring.bound(index, problems);
        }
        wiring.rank_mixers(&order);
        wiring
    }

    /// A splitter or a mixer, or else a sound. A name that is none of these has been reported.
    pub fn find(&self, name: &Symbol) -> Option<End> {
        let junction = self.by_name.get(name).copied().map(End::Junction);
        junction.or_else(|| self.roster.part(name).map(End::Part))
    }

    /// The mixers as they are built: each before any that it feeds, and otherwise as written.
    pub fn mixers(&self) -> impl Iterator<Item = &Junction<'a>> {
        self.mixers.iter().map(|&index| &self.junctions[index])
    }

    pub fn mixer(&self, index: usize) -> &Junction<'a> {
        &self.junctions[self.mixers[index]]
    }

    /// How many [`leaves`](Self::leaves) there are.
    pub fn reach(&self, end: End) -> usize {
        match end {
            End::Part(_) => 1,
            End::Junction(index) => self.junctions[index].reach,
        }
    }

    /// What one use reaches, in written order, and in time that is in proportion to their number.
    pub fn leaves(&self, end: End) -> Vec<Leaf> {
        let (mut leaves, mut waiting) = (Vec::new(), vec![end]);
        while let Some(end) = waiting.pop() {
            match end {
                End::Part(part) => leaves.push(Leaf::Part(part)),
                End::Junction(index) => match &self.junctions[index] {
                    mixer if mixer.is_mixer() => leaves.extend(mixer.rank.map(Leaf::Mixer)),
                    splitter => waiting.extend(splitter.wires.iter().rev().map(|wire| wire.end)),
                },
            }
        }
        leaves
    }

    /// Drops each wire that closes a cycle, and orders the junctions with each after all it feeds.
    /// The walk keeps its own stack, since a chain may be of any length.
    fn break_cycles(&mut self, problems: &mut Vec<Diagnostic>) -> Vec<usize> {
        let count = self.junctions.len();
        let mut unfollowed: Vec<_> = (self.junctions.iter_mut())
            .map(|junction| std::mem::take(&mut junction.wires).into_iter())
            .collect();
        let mut is_seen = vec![false; count];
        // Where each junction is on the path, while it is.
        let mut positions = vec![None; count];
        let (mut path, mut order) = (Vec::new(), Vec::new());
        for start in 0..count {
            if !is_seen[start] {
                path.push(start);
            }
            while let Some(&index) = path.last() {
                (is_seen[index], positions[index]) = (true, Some(path.len() - 1));
                let Some(wire) = unfollowed[index].next() else {
                    positions[index] = None;
                    order.extend(path.pop());
                    continue;
                };
                if let End::Junction(next) = wire.end {
                    if let Some(position) = positions[next] {
                        problems.push(self.cycle(&path[position..], &wire));
                        continue;
                    }
                    path.extend((!is_seen[next]).then_some(next));
                }
                self.junctions[index].wires.push(wire);
            }
        }
        order
    }

    fn cycle(&self, cycle: &[usize], closer: &Wire) -> Diagnostic {
        let names = spell_names(cycle.iter().map(|&index| self.junctions[index].name));
        let message = format!("`To` goes round in a circle: {names}");
        Diagnostic::error(&closer.setting.span, message).with_label("this link is left out")
    }

    /// Keeps a splitter within bounds, once all that it feeds are.
    ///
    /// It also loses the wires that lead nowhere, and its wires skip any splitter of one target.
    /// A walk from it then branches at every step, so that a long chain costs nothing to use.
    fn bound(&mut self, index: usize, problems: &mut Vec<Diagnostic>) {
        if self.junctions[index].is_mixer() {
            return;
        }
        let mut wires = std::mem::take(&mut self.junctions[index].wires);
        let (mut total, mut first_excess) = (0, None);
        wires.retain_mut(|wire| {
            let reach = self.reach(wire.end);
            if total + reach > MOST_TARGETS {
                first_excess.get_or_insert(wire.setting);
                return false;
            }
            total += reach;
            if let End::Junction(next) = wire.end
                && let [only] = &self.junctions[next].wires[..]
                && !self.junctions[next].is_mixer()
            {
                wire.end = only.end;
            }
            reach > 0
        });
        let splitter = &mut self.junctions[index];
        (splitter.wires, splitter.reach) = (wires, total);
        if let Some(setting) = first_excess {
            let name = splitter.name;
            let message = format!("`{name}` has more than {MOST_TARGETS} targets in all");
            let label = "this is left out, with any more that do not fit";
            problems.push(Diagnostic::error(&setting.span, message).with_label(label));
        }
    }

    /// Orders the mixers by the most that come before each. `order` has the fed junctions first.
    fn rank_mixers(&mut self, order: &[usize]) {
        let mut depths = vec![0; self.junctions.len()];
        for &index in order.iter().rev() {
            let junction = &self.junctions[index];
            let depth = depths[index] + usize::from(junction.is_mixer());
            for wire in &junction.wires {
                if let End::Junction(next) = wire.end {
                    depths[next] = depth.max(depths[next]);
                }
            }
        }
        let has_inputs = |&index: &usize| !self.junctions[index].inputs.is_empty();
        self.mixers = (0..self.junctions.len()).filter(has_inputs).collect();
        self.mixers.sort_by_key(|&index| depths[index]);
        for (rank, &index) in self.mixers.iter().enumerate() {
            self.junctions[index].rank = Some(rank);
        }
    }
}

impl<'a> Junction<'a> {
    fn new(name: &'a Symbol, setting: &'a Setting, problems: &mut Vec<Diagnostic>) -> Self {
        let (mut inputs, mut input_indices) = (Vec::new(), HashMap::default());
        let written = inside(setting, "Input");
        for (input, value) in written.filter_map(|one| one.name(0).zip(one.float(1))) {
            match input_indices.entry(input) {
                Entry::Occupied(first) => {
                    let message = format!("`{name}` already has an input named `{input}`");
                    problems.push(repeated(message, input, first.key()));
                }
                Entry::Vacant(place) => {
                    place.insert(inputs.len());
                    inputs.push((input.clone(), value));
                }
            }
        }
        if setting.is("Mixer") && inputs.is_empty() {
            let error = Diagnostic::error(name.span(), format!("`{name}` has no `Input`"))
                .with_label("this mixer is left out");
            problems.push(error.with_help("add `Input(\"name\");`"));
        } else if setting.inner("To").is_none() {
            let warning = Diagnostic::warning(name.span(), format!("`{name}` has no `To`"));
            problems.push(warning.with_label("what it gets goes nowhere"));
        }
        Self {
            name,
            setting,
            wires: Vec::new(),
            reach: usize::from(!inputs.is_empty()),
            inputs,
            input_indices,
            rank: None,
        }
    }

    fn is_mixer(&self) -> bool {
        self.setting.is("Mixer")
    }
}

fn repeated(message: String, name: &Symbol, first: &Symbol) -> Diagnostic {
    Diagnostic::warning(name.span(), message)
        .with_label("this one is ignored")
        .with_related(first.span(), "this one is used")
}
