//! Every object under its name, and the names that are missing.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Object;
use crate::check::{Declaration, Setting};
use crate::schema::{KINDS, Kind, PROFILE, Type};
use crate::{Config, Diagnostic, Platform, Rules, Severity, Suggester, Symbol, Tally};

/// The objects that every project has.
static BUILT_IN: LazyLock<Config> = LazyLock::new(|| {
    let mut problems = Vec::new();
    let config = Config::read(
        "<built in>",
        include_bytes!("built_in.snd"),
        Platform::Pc,
        &mut problems,
    );
    debug_assert!(problems.is_empty(), "{problems:?}");
    config
});

/// A name that stands for nothing, and the index of the object that uses it.
pub(super) type Use = (Symbol, usize);

/// The state that the steps of resolving share. Objects are known by their index.
pub(super) struct Project<'a> {
    pub rules: Rules,
    pub objects: Vec<Object>,
    pub by_name: HashMap<(&'static str, u32), usize>,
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
        let mut project = Self {
            rules,
            objects: Vec::new(),
            by_name: HashMap::new(),
            diagnostics,
        };
        let is_wanted = |one: &&Declaration| kinds.iter().any(|kind| kind.is(one.kind));
        for declaration in BUILT_IN.declarations.iter().filter(is_wanted) {
            project.add(declaration, true);
        }
        let declarations = configs.iter().flat_map(|config| &config.declarations);
        for declaration in declarations.filter(is_wanted) {
            project.add(declaration, false);
        }
        project
    }

    /// The first object of a name wins, except for foley, and a project's own `Root` and `Default`.
    fn add(&mut self, declaration: &Declaration, built_in: bool) {
        let Declaration { kind, name, .. } = declaration;
        let object = Object::new(declaration, built_in);
        match self.find(kind.word, name) {
            Some(index) if kind.last_wins() => {
                let earlier = std::mem::replace(&mut self.objects[index], object);
                self.diagnostics
                    .push(duplicate(&self.objects[index], &earlier.name));
            }
            Some(index) if !self.objects[index].built_in || kind.is(&PROFILE) => {
                self.diagnostics.push(duplicate(&self.objects[index], name));
            }
            _ => {
                self.by_name
                    .insert((kind.word, name.hash()), self.objects.len());
                self.objects.push(object);
            }
        }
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
            object.kind.is(kind) && self.find(kind.word, &object.name) == Some(index)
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

    /// Looks up each name that the tables mark as a reference, and reports those that are missing.
    pub fn check_references(&mut self) {
        let mut missing: Tally<&str, Use> = Tally::default();
        for index in 0..self.objects.len() {
            let mut names = Vec::new();
            for setting in self.objects[index].own.iter().flat_map(|uses| uses.iter()) {
                references(setting, &mut names);
            }
            for (kind, name) in names {
                match self.find(kind, &name) {
                    Some(needed) => self.objects[index].needs.push(needed),
                    None => missing.add(kind, (name, index)),
                }
            }
        }
        for kind in KINDS {
            self.report_missing(kind.noun(), missing.get(&kind.word), &self.names(kind));
        }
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
            let mut error = Diagnostic::error(name.span(), format!("no {what} named `{name}`"))
                .with_suggestion(suggester.nearest(name.text()))
                .with_count(uses.len());
            if let Some(kind) = KINDS
                .iter()
                .find(|kind| self.find(kind.word, name).is_some())
            {
                error = error.with_help(format!("`{name}` is a `{}`", kind.keywords[0]));
            }
            self.report(uses.iter().map(|(_, user)| *user), error);
        }
    }
}

/// Adds the names of other objects in a setting and its block, each with the word for its kind.
fn references(setting: &Setting, found: &mut Vec<(&'static str, Symbol)>) {
    let may_be_empty = setting.property.value_type().is_some();
    for (index, parameter) in setting.property.parameters().iter().enumerate() {
        if let (Type::Reference(kind), Some(name)) = (parameter.of, setting.name(index))
            && !(may_be_empty && name.text().is_empty())
        {
            found.push((kind, name.clone()));
        }
    }
    for inner in &setting.block {
        references(inner, found);
    }
}

fn duplicate(first: &Object, name: &Symbol) -> Diagnostic {
    let keyword = first.kind.keywords[0];
    let message = if name.is_spelt_as(first.name.text()) {
        format!("there is already a `{keyword}` named `{name}`")
    } else {
        format!(
            "`{name}` has the same hash as the `{keyword}` named `{}`",
            first.name
        )
    };
    let warning = Diagnostic::warning(name.span(), message).with_label("this one is ignored");
    if first.built_in {
        warning.with_help(format!(
            "`{name}` is built in; choose another name, and inherit from it"
        ))
    } else {
        warning.with_related(first.name.span(), "this one is used")
    }
}
