//! Finds laws by name, and makes one for each set of constants in a project.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use clangor_script::{Constant, Diagnostic, Profile, Sound, Symbol, hash, nearest};

use super::modern::Modern;
use super::unpanned::Unpanned;
use super::{Constants, Fixing, Law, Placement, asheron, battlefront, battletech, dothack, thug};

type Constructor = dyn Fn(&mut Constants) -> Box<dyn Law> + Send + Sync;

/// Every law that an engine knows. The first stands in for an unknown one.
#[derive(Clone)]
pub(crate) struct Registry(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    name: String,
    make: Arc<Constructor>,
    makes: TypeId,
}

impl Default for Registry {
    fn default() -> Self {
        let mut registry = Self(Vec::new());
        registry.add("modern", Modern::new);
        registry.add("battlefront", battlefront::Battlefront::new);
        registry.add("battletech", battletech::Battletech::new);
        registry.add("asheron", asheron::Asheron::new);
        registry.add("dothack", dothack::Dothack::new);
        registry.add("thug", thug::Thug::pc);
        registry.add("thug-xbox", thug::Thug::xbox);
        registry
    }
}

/// The law of each of a plan's sounds.
pub(crate) struct Laws {
    /// Each is beside what it fixes, by [`Placement`]. The profile's own is first.
    made: Vec<(Box<dyn Law>, [Fixing; 3])>,
    /// Indices into those, unless there is only one.
    of_sounds: Box<[u32]>,
    pub fix_anything: bool,
    /// The same law, if it is this one, which can be asked about many sounds at once.
    pub modern: Option<Modern>,
}

impl Laws {
    /// Leaves the direction of 3D sounds to an HRTF.
    pub fn unpanned(self) -> Self {
        let wrap = |(law, fixings)| (Box::new(Unpanned(law)) as Box<dyn Law>, fixings);
        Self {
            made: self.made.into_iter().map(wrap).collect(),
            ..self
        }
    }

    #[inline]
    fn entry(&self, sound: usize) -> &(Box<dyn Law>, [Fixing; 3]) {
        &self.made[self.of_sounds.get(sound).map_or(0, |&law| law as usize)]
    }

    #[inline]
    pub fn of(&self, sound: usize) -> &dyn Law {
        &*self.entry(sound).0
    }

    #[inline]
    pub fn fixing(&self, sound: usize, placement: Placement) -> Fixing {
        if self.fix_anything {
            self.entry(sound).1[placement as usize]
        } else {
            Fixing::Nothing
        }
    }
}

impl Registry {
    /// It takes the place of any law of the same name.
    pub fn add<L: Law + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&mut Constants) -> L + Send + Sync + 'static,
    ) {
        let entry = Entry {
            name: name.to_owned(),
            make: Arc::new(move |constants| Box::new(make(constants))),
            makes: TypeId::of::<L>(),
        };
        match self
            .0
            .iter_mut()
            .find(|known| hash(&known.name) == hash(name))
        {
            Some(old) => *old = entry,
            None => self.0.push(entry),
        }
    }

    /// The names of the laws that a game has added.
    pub fn own_names(&self) -> Vec<String> {
        let built_in = Self::default();
        let is_own = |entry: &&Entry| {
            built_in
                .0
                .iter()
                .all(|known| (&known.name, known.makes) != (&entry.name, entry.makes))
        };
        self.0
            .iter()
            .filter(is_own)
            .map(|entry| entry.name.clone())
            .collect()
    }

    fn find(&self, name: &Symbol) -> Option<&Entry> {
        self.0.iter().find(|known| hash(&known.name) == name.hash())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|known| known.name.as_str())
    }

    /// Makes the laws for `sounds` under one profile. It reports each law and constant, of any of the `profiles` or
    /// of a sound, that is unknown or out of range.
    pub fn link(
        &self,
        profile: &Profile,
        profiles: &[Profile],
        sounds: &[Sound],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Laws {
        let mut problems = Vec::new();
        profiles
            .iter()
            .for_each(|profile| self.check(profile, &mut problems));

        let Entry { make, makes, .. } = self.find(&profile.law).unwrap_or(&self.0[0]);
        let mut made = Vec::new();
        let mut add = |own: &[Constant]| {
            let mut constants = Constants::new(profile, own);
            let law = make(&mut constants);
            for constant in own.iter().filter(|constant| !constants.knows(constant)) {
                // The sound may also be meant for another profile.
                let message = format!(
                    "the law `{}` has no constant named `{}`",
                    profile.law, constant.name
                );
                problems.push(
                    constants.advise(Diagnostic::warning(constant.name.span(), message), constant),
                );
            }
            problems.append(&mut constants.problems);
            let fixings = [Placement::Flat, Placement::Point, Placement::Emitter]
                .map(|placement| law.fixes(placement));
            made.push((law, fixings));
            made.len() as u32 - 1
        };
        // Heirs' constants are the very same text.
        let mut shared = HashMap::from([(Vec::new(), add(&[]))]);
        let law_of = |sound: &Sound| {
            let identity = sound
                .constants
                .iter()
                .map(|it| it.name.text().as_ptr())
                .collect();
            *shared
                .entry(identity)
                .or_insert_with(|| add(&sound.constants))
        };
        let of_sounds: Box<[u32]> = sounds.iter().map(law_of).collect();

        let mut told = HashSet::new();
        diagnostics.extend(
            problems
                .into_iter()
                .filter(|it| told.insert((it.message().to_owned(), it.path().to_owned()))),
        );
        Diagnostic::sort(diagnostics);
        Laws {
            modern: (*makes == TypeId::of::<Modern>())
                .then(|| Modern::new(&mut Constants::new(profile, &[]))),
            fix_anything: made
                .iter()
                .any(|(_, fixings)| *fixings != [Fixing::Nothing; 3]),
            of_sounds: if made.len() > 1 {
                of_sounds
            } else {
                Box::default()
            },
            made,
        }
    }

    fn check(&self, profile: &Profile, problems: &mut Vec<Diagnostic>) {
        let law = &profile.law;
        let Some(Entry { make, .. }) = self.find(law) else {
            let known: Vec<_> = self.names().collect();
            let error = Diagnostic::error(law.span(), format!("no law named `{law}`"));
            let error = error.with_suggestion(nearest(law.text(), self.names()));
            return problems
                .push(error.with_help(format!("the laws are `{}`", known.join("`, `"))));
        };
        let mut constants = Constants::new(profile, &[]);
        make(&mut constants);
        // An ancestor may have had another law.
        for constant in profile
            .constants
            .iter()
            .filter(|it| !it.is_inherited && !constants.knows(it))
        {
            let message = format!("the law `{law}` has no constant named `{}`", constant.name);
            problems
                .push(constants.advise(Diagnostic::error(constant.name.span(), message), constant));
        }
        problems.append(&mut constants.problems);
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
