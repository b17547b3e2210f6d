//! One object's settings, read by property.

use std::sync::Arc;

use super::order::Place;
use crate::check::{Declaration, Setting};
use crate::schema::{FOLEY, FOLEY_GROUP, Fallback, Kind, slot};
use crate::{Data, Diagnostic, Rules, Span, Symbol, listing};

/// The settings of one property that are in force: one, or more if it repeats. Heirs share them.
pub(super) type Uses = Arc<[Arc<Setting>]>;

/// An object of any kind, with inheritance applied.
#[derive(Clone, Debug)]
pub struct Object {
    pub(super) kind: &'static Kind,
    pub(super) name: Symbol,
    keyword: Span,
    /// The loader rules for its kind.
    pub(super) rules: Rules,
    /// Where it is written, unless it is built in.
    pub(super) place: Option<Place>,
    /// Its own settings in written order, with those that a later one overrides.
    pub(super) text: Vec<Arc<Setting>>,
    /// What its own text says, without anything that is overridden or ignored.
    pub(super) own: Vec<Uses>,
    /// What it inherits and does not override.
    pub(super) inherited: Vec<Uses>,
    /// A bit for the [`slot`] of every property that either of those has ever had.
    slots: u128,
    /// The objects that it names or inherits from, other than the sounds that it plays.
    pub(super) needs: Vec<usize>,
    pub(super) errors: Vec<Diagnostic>,
    /// Whether another object of its kind answers to its name.
    pub(super) is_shadowed: bool,
    /// Whether it or an ancestor lacks its parent, so that its values may not be the real ones.
    pub(super) is_orphan: bool,
}

impl Object {
    pub(super) fn new(declaration: &Declaration, text: Vec<Arc<Setting>>, rules: Rules) -> Self {
        Self {
            kind: declaration.kind,
            name: declaration.name.clone(),
            keyword: declaration.keyword.clone(),
            rules,
            place: None,
            own: in_force(&text),
            slots: slots_of(text.iter()),
            text,
            inherited: Vec::new(),
            needs: Vec::new(),
            errors: declaration.errors.clone(),
            is_shadowed: false,
            is_orphan: false,
        }
    }

    pub(super) fn inherit(&mut self, inherited: Vec<Uses>) {
        self.slots |= slots_of(inherited.iter().map(|uses| &uses[0]));
        self.inherited = inherited;
    }

    #[inline(always)]
    fn may_have(&self, property: &str) -> bool {
        self.slots >> slot(property) & 1 == 1
    }

    /// Goes on as if its text had only these settings.
    pub(super) fn keep_only(&mut self, settings: &[Arc<Setting>]) {
        self.own = in_force(settings);
    }

    /// Whether it takes its name from an earlier object, and does not give way to that.
    pub(super) fn displaces(&self) -> bool {
        self.kind.is(&FOLEY) || self.kind.is(&FOLEY_GROUP)
    }

    /// Whether its text has this property, even if to no effect.
    pub(super) fn mentions(&self, property: &str) -> bool {
        self.text.iter().any(|setting| setting.is(property))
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

    /// What it says or inherits, property by property.
    pub(super) fn uses(&self) -> impl Iterator<Item = &Uses> {
        self.own.iter().chain(&self.inherited)
    }

    fn settings(&self) -> impl Iterator<Item = &Arc<Setting>> {
        self.uses().flat_map(|uses| uses.iter())
    }

    /// Every setting of a property, in written order.
    #[inline]
    pub(super) fn every(&self, property: &str) -> &[Arc<Setting>] {
        let found = || self.uses().find(|uses| uses[0].is(property));
        self.may_have(property)
            .then(found)
            .flatten()
            .map_or(&[], |uses| uses)
    }

    #[inline]
    pub(super) fn get(&self, property: &str) -> Option<&Arc<Setting>> {
        self.every(property).first()
    }

    /// The setting, only if this object's own text has it.
    pub(super) fn written(&self, property: &str) -> Option<&Arc<Setting>> {
        let mut settings = self.own.iter().map(|uses| &uses[0]);
        self.may_have(property)
            .then(|| settings.find(|setting| setting.is(property)))?
    }

    /// Whether its own text has this property or one that takes its place, so that it inherits neither.
    pub(super) fn overrides(&self, property: &str) -> bool {
        let has = |property| self.written(property).is_some();
        match property {
            "Patch" | "SampleList" => has("Patch") || has("SampleList"),
            _ => has(property),
        }
    }

    /// The word chosen for a property, as the table spells it.
    pub(super) fn choice(&self, property: &str) -> Option<&'static str> {
        self.get(property)?.choice(0)
    }

    pub(super) fn symbol(&self, property: &str) -> Option<&Symbol> {
        self.get(property)?.given_name()
    }

    /// A numeric property's value, or else its default, if the table gives one.
    pub(super) fn optional(&self, property: &str) -> Option<f64> {
        if let Some(setting) = self.get(property) {
            return setting.number(0);
        }
        let property = self.kind.property(property)?;
        if let Some(default) = property
            .in_game
            .default
            .filter(|_| self.rules.uses_game_values())
        {
            return Some(default);
        }
        match property.fallback {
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

fn slots_of<'a>(settings: impl Iterator<Item = &'a Arc<Setting>>) -> u128 {
    settings.fold(0, |slots, setting| slots | 1 << slot(setting.property.name))
}

/// A kind has few properties, so this is linear in the settings.
fn in_force(settings: &[Arc<Setting>]) -> Vec<Uses> {
    let mut all = Vec::<Uses>::with_capacity(settings.len().min(16));
    for (index, first) in settings.iter().enumerate() {
        let is_namesake = |other: &&Arc<Setting>| other.property.hash == first.property.hash;
        if !all.iter().any(|uses| is_namesake(&&uses[0])) {
            let mut namesakes = settings[index..].iter().filter(is_namesake).cloned();
            all.push(match first.property.repeats {
                true => namesakes.collect(),
                false => Uses::from([namesakes.next_back().unwrap_or_else(|| first.clone())]),
            });
        }
    }
    all
}
