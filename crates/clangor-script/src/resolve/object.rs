//! One object's settings, read by property.

use std::collections::HashSet;
use std::sync::Arc;

use crate::check::{Declaration, Setting};
use crate::schema::{Fallback, Kind};
use crate::{Data, Diagnostic, Span, Symbol, listing};

/// An object of any kind, with inheritance applied.
#[derive(Clone, Debug)]
pub struct Object {
    pub(super) kind: &'static Kind,
    pub(super) name: Symbol,
    keyword: Span,
    /// What its own text says, without anything that it overrides itself.
    pub(super) own: Vec<Arc<Setting>>,
    /// What it inherits and does not override.
    pub(super) inherited: Vec<Arc<Setting>>,
    /// The object that it inherits from. These links form no cycle.
    pub(super) parent: Option<usize>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) built_in: bool,
}

impl Object {
    pub(super) fn new(declaration: &Declaration, built_in: bool) -> Self {
        let mut seen = HashSet::new();
        let in_force = |setting: &&Arc<Setting>| {
            setting.property.repeats || seen.insert(setting.property.hash)
        };
        let mut own: Vec<_> = declaration
            .settings
            .iter()
            .rev()
            .filter(in_force)
            .cloned()
            .collect();
        own.reverse();
        Self {
            kind: declaration.kind,
            name: declaration.name.clone(),
            keyword: declaration.keyword.clone(),
            own,
            inherited: Vec::new(),
            parent: None,
            errors: declaration.errors.clone(),
            built_in,
        }
    }

    /// The word for its kind, such as `sound`, `stream` or `bus`.
    pub fn kind(&self) -> &'static str {
        self.kind.word
    }

    /// Its name.
    pub fn name(&self) -> &Symbol {
        &self.name
    }

    /// The keyword that starts it.
    pub fn span(&self) -> &Span {
        &self.keyword
    }

    /// The properties that it sets or inherits, apart from `Name`, in the order of its table.
    pub fn properties(&self) -> Vec<(&'static str, Data)> {
        let mut properties =
            listing::properties(self.settings().filter(|setting| !setting.is("Name")));
        properties
            .sort_by_key(|(name, _)| self.kind.properties().position(|known| known.name == *name));
        properties
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = &Arc<Setting>> {
        self.own.iter().chain(&self.inherited)
    }

    pub(super) fn get(&self, property: &str) -> Option<&Arc<Setting>> {
        self.settings().find(|setting| setting.is(property))
    }

    /// The setting, only if this object's own text has it.
    pub(super) fn written(&self, property: &str) -> Option<&Arc<Setting>> {
        self.own.iter().find(|setting| setting.is(property))
    }

    pub(super) fn symbol(&self, property: &str) -> Option<&Symbol> {
        self.get(property)?.given_name()
    }

    /// A numeric property's value, or else its default, if the table gives one.
    pub(super) fn optional(&self, property: &str) -> Option<f64> {
        if let Some(setting) = self.get(property) {
            return setting.number(0);
        }
        match self
            .kind
            .properties()
            .find(|known| known.name == property)?
            .fallback
        {
            Fallback::Number(value) => Some(value),
            Fallback::SameAs(other) => self.optional(other),
            Fallback::Nothing | Fallback::Described(_) => None,
        }
    }

    /// A numeric property that always has a value, from its table or from a built-in parent.
    pub(super) fn number(&self, property: &str) -> f32 {
        self.optional(property).expect("the property has a default") as f32
    }

    pub(super) fn flag(&self, property: &str) -> bool {
        self.number(property) > 0.0
    }
}
