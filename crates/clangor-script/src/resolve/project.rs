//! Every object under its name, and the names that are missing.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::order::{MOST_COMPARED, Order, Place};
use super::{Object, intake};
use crate::check::Declaration;
use crate::schema::{KINDS, Kind, PROFILE};
use crate::{
    Config, Diagnostic, Platform, Rules, Severity, Span, Suggester, Symbol, Tally, repeats,
};

/// The built-in profiles that have a remastered form, and what that changes.
const CLASSICS: [&str; 7] = [
    "battlefront",
    "battlefront-ps2",
    "battletech",
    "asheron",
    "dothack",
    "thug",
    "thug-xbox",
];
const REMASTERED: &str = r#"Voices(256); VoicePolicy("importance"); OneShots(0); Loops(0); Streams(128); StreamSlots(0);
    Interpolation("sinc"); RateSteps(0); Limiter(1); Smoothing(1); GraphSmoothing(1);"#;

/// The objects that every project has.
static BUILT_IN: LazyLock<Config> = LazyLock::new(|| {
    let mut problems = Vec::new();
    let remaster = |name| {
        format!("Profile() {{ Name(\"{name}-remastered\"); Inherit(\"{name}\"); {REMASTERED} }}\n")
    };
    let text = include_str!("built_in.snd").to_owned() + &CLASSICS.map(remaster).concat();
    let config = Config::read("<built in>", text.as_bytes(), Platform::Pc, &mut problems);
    debug_assert!(problems.is_empty(), "{problems:?}");
    config
});

/// A name that stands for nothing, and the index of the object that uses it.
pub(super) type Use = (Symbol, usize);

/// The word for a kind, and the hash of a name.
pub(super) type Key = (&'static str, u32);

/// The state that the steps of resolving share. Objects are known by their index.
pub(super) struct Project<'a> {
    pub rules: Rules,
    pub order: Order,
    /// In load order, with the duplicates.
    pub objects: Vec<Object>,
    /// The object that answers to each name.
    pub by_name: HashMap<Key, usize>,
    /// Every object of each name.
    pub namesakes: Tally<Key, usize>,
    /// The names that the text means to define and the rules lose: where, and why.
    losses: HashMap<Key, (Span, &'static str)>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Project<'a> {
    /// Takes the objects of these kinds.
    pub fn gather(
        configs: &[&Config],
        kinds: &[&Kind],
        rules: Rules,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let count = configs
            .iter()
            .copied()
            .chain([&*BUILT_IN])
            .map(|config| config.declarations.len())
            .sum();
        let mut project = Self {
            rules,
            order: Order::of(configs),
            objects: Vec::with_capacity(if kinds.len() > 1 { count } else { 0 }),
            by_name: HashMap::default(),
            namesakes: Tally::default(),
            losses: HashMap::default(),
            diagnostics,
        };
        let is_wanted = |one: &Declaration| kinds.iter().any(|kind| kind.is(one.kind));
        for declaration in BUILT_IN.declarations.iter().filter(|one| is_wanted(one)) {
            project.add(declaration, None);
        }
        for (index, config) in configs.iter().enumerate() {
            let mut unread = Vec::new();
            let known = config
                .unknown
                .as_ref()
                .map_or(usize::MAX, |(_, before)| *before);
            let all = config.declarations.iter().enumerate();
            for (rank, declaration) in all.filter(|(_, one)| is_wanted(one)) {
                if rank >= known && rules.stops_before(declaration.kind) {
                    unread.push(&**declaration);
                } else {
                    project.add(
                        declaration,
                        Some(Place {
                            config: index,
                            rank,
                        }),
                    );
                }
            }
            if let Some((keyword, _)) = config.unknown.as_ref().filter(|_| !unread.is_empty()) {
                project.stop_at(keyword, &unread);
            }
        }
        project
    }

    /// The first object of a name wins, unless the rules say otherwise or it is a built-in stand-in.
    fn add(&mut self, declaration: &Declaration, place: Option<Place>) {
        let mut object = intake::object(declaration, self.rules, self.diagnostics);
        object.place = place;
        let (kind, index) = (object.kind, self.objects.len());
        if object.name != declaration.name {
            let why = "its name has no closing quote here, so the game knows it by another";
            self.lose(declaration, object.name.span(), why);
        }
        let key = (kind.word, object.name.hash());
        self.objects.push(object);
        self.namesakes.add(key, index);
        let holder = self.by_name.entry(key).or_insert(index);
        if *holder != index {
            let is_stand_in = self.objects[*holder].place.is_none() && !kind.is(&PROFILE);
            let loser = match is_stand_in || self.objects[index].displaces() {
                true => std::mem::replace(holder, index),
                false => index,
            };
            self.objects[loser].is_shadowed = true;
        }
    }

    fn stop_at(&mut self, keyword: &Symbol, unread: &[&Declaration]) {
        for declaration in unread {
            let why = "the game stops reading its file here, before it is defined";
            self.lose(declaration, keyword.span(), why);
        }
        let names = repeats::list(unread.iter().map(|one| format!("`{}`", one.name)));
        let error = Diagnostic::error(
            keyword.span(),
            format!("the game stops reading this file at `{keyword}`"),
        )
        .with_note(format!("that leaves out {names}"))
        .with_help("correct this statement, or take it out");
        self.diagnostics.push(error);
    }

    fn lose(&mut self, declaration: &Declaration, cause: &Span, why: &'static str) {
        let key = (declaration.kind.word, declaration.name.hash());
        self.losses.entry(key).or_insert((cause.clone(), why));
    }

    /// Whether an object of this kind and name is there for `user` to name, under its rules.
    pub fn is_loaded(&self, kind: &'static str, name: &Symbol, user: usize) -> bool {
        let namesakes = self.namesakes.get(&(kind, name.hash()));
        let user = &self.objects[user];
        let is_in_time = |&index: &usize| {
            let object = &self.objects[index];
            let places = object.place.zip(user.place);
            !(user.rules.needs_order() && object.rules.needs_order())
                || places.is_none_or(|(object, user)| !self.order.is_too_late(object, user))
        };
        namesakes.len() > MOST_COMPARED || namesakes.iter().any(is_in_time)
    }

    /// Whether an object's references are looked up, though it may be an ignored duplicate.
    pub fn is_checked(&self, index: usize) -> bool {
        let object = &self.objects[index];
        !object.is_shadowed || object.rules.checks_duplicates()
    }

    /// The ignored duplicates of one kind whose references are looked up all the same.
    pub fn checked_duplicates(&self, kind: &Kind) -> Vec<usize> {
        let is_one = |&index: &usize| {
            let object = &self.objects[index];
            object.is_shadowed && object.kind.is(kind) && self.is_checked(index)
        };
        (0..self.objects.len()).filter(is_one).collect()
    }

    pub fn find(&self, kind: &'static str, name: &Symbol) -> Option<usize> {
        self.find_hash(kind, name.hash())
    }

    pub fn find_hash(&self, kind: &'static str, name: u32) -> Option<usize> {
        self.by_name.get(&(kind, name)).copied()
    }

    /// The object of this kind that a property of another names.
    pub fn named_by(&self, object: usize, property: &str, kind: &Kind) -> Option<usize> {
        self.find(kind.word, self.objects[object].symbol(property)?)
    }

    /// The objects of one kind that answer to their names, in load order.
    pub fn all(&self, kind: &Kind) -> Vec<usize> {
        let answers = |&index: &usize| {
            let object = &self.objects[index];
            !object.is_shadowed && object.kind.is(kind)
        };
        (0..self.objects.len()).filter(answers).collect()
    }

    pub fn names(&self, kind: &Kind) -> Vec<Symbol> {
        self.all(kind)
            .into_iter()
            .map(|index| self.objects[index].name.clone())
            .collect()
    }

    /// Reports a problem that concerns these objects.
    pub fn report(&mut self, objects: impl IntoIterator<Item = usize>, diagnostic: Diagnostic) {
        if diagnostic.severity() == Severity::Error {
            for index in objects {
                self.objects[index].errors.push(diagnostic.clone());
            }
        }
        self.diagnostics.push(diagnostic);
    }

    /// Gives one error for each name among `uses`, however often it is used.
    pub fn report_missing(&mut self, what: &str, uses: &[Use], known: &[Symbol]) {
        if uses.is_empty() {
            return;
        }
        let mut by_name = Tally::default();
        for used in uses {
            by_name.add(used.0.hash(), used);
        }
        let mut suggester = Suggester::new(known.iter().map(Symbol::text));
        for uses in by_name.groups() {
            let name = &uses[0].0;
            let error = Diagnostic::error(name.span(), format!("no {what} named `{name}`"))
                .with_count(uses.len());
            let loss = |kind: &&Kind| self.losses.get(&(kind.word, name.hash()));
            let error = match KINDS.iter().find_map(loss) {
                Some((cause, why)) => error.with_related(cause, *why),
                None => {
                    // The name itself may be known, as a kind that cannot be used here.
                    let guess = suggester
                        .nearest(name.text())
                        .filter(|guess| !name.is_spelt_as(guess));
                    self.advise(error, uses[0]).with_suggestion(guess)
                }
            };
            self.report(uses.iter().map(|(_, user)| *user), error);
        }
    }

    fn advise(&self, error: Diagnostic, (name, user): &Use) -> Diagnostic {
        let has_it = |kind: &&&Kind| self.find(kind.word, name).is_some();
        match KINDS.iter().find(has_it) {
            Some(kind) => error.with_help(format!(
                "`{name}` is a `{}`, which cannot be used here",
                kind.keywords[0]
            )),
            None if self.objects[*user].rules.needs_order() => error.with_help(
                "the game ignores this line; correct the name, or load the file that defines it",
            ),
            None => error,
        }
    }
}
