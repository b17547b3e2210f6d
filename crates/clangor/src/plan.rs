//! Links a bank and a profile into flat tables, off the audio thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use clangor_dsp as dsp;
use clangor_script::{self as script, Diagnostic, Profile, Symbol, nearest};

use crate::bank::{Resolved, SampleKey};
use crate::law::{LAWS, Law};
use crate::mixer::{Source, Style};
use crate::{Error, Interpolation};

/// Everything that the renderer needs to know about the sounds. It never changes: loading a bank or
/// switching profile makes a new one.
pub(crate) struct Plan {
    pub sounds: Vec<script::Sound>,
    /// Parents come before their children.
    pub buses: Vec<script::Bus>,
    /// By the hash of the sample's name.
    pub sources: BTreeMap<u32, Arc<Source>>,
    pub profile: Profile,
    pub law: Box<dyn Law>,
    pub style: Style,
    sound_indices: BTreeMap<u32, usize>,
    bus_indices: BTreeMap<u32, usize>,
}

impl Plan {
    /// Audio that has not changed since `previous` keeps its [`Source`], so that voices play straight on.
    pub fn link(
        resolved: Resolved,
        profile: &str,
        interpolation: Option<Interpolation>,
        previous: Option<&Self>,
    ) -> Result<(Self, Vec<Diagnostic>), Error> {
        let Resolved {
            definitions,
            clips,
            mut diagnostics,
            ..
        } = resolved;
        let resident = definitions
            .sounds
            .iter()
            .filter(|sound| !sound.kind.is_streamed());
        let clips: BTreeMap<_, _> = resident
            .flat_map(|sound| {
                sound.samples.iter().filter_map(|choice| {
                    let name = choice.name.hash();
                    Some((name, clips.get(&SampleKey::of(sound, name))?.clone()))
                })
            })
            .collect();
        check_laws(&definitions.profiles, &mut diagnostics);
        let profile = find_profile(&definitions.profiles, profile)?.clone();
        let (_, law) = find_law(&profile.law).unwrap_or(LAWS[0]);

        let sources = clips.into_iter().map(|(name, clip)| {
            let old = previous.and_then(|plan| plan.sources.get(&name));
            let unchanged = old.filter(|source| source.plays(&clip)).cloned();
            (
                name,
                unchanged.unwrap_or_else(|| Arc::new(Source::new(clip))),
            )
        });
        let interpolation = match (interpolation, profile.interpolation) {
            (Some(Interpolation::Sinc), _) | (None, script::Interpolation::Sinc) => {
                dsp::Interpolation::Sinc
            }
            (Some(Interpolation::Cubic), _) | (None, script::Interpolation::Cubic) => {
                dsp::Interpolation::Cubic
            }
            (Some(Interpolation::Linear), _) | (None, script::Interpolation::Linear) => {
                dsp::Interpolation::Linear
            }
        };
        let plan = Self {
            sound_indices: definitions
                .sounds
                .iter()
                .map(|sound| sound.name.hash())
                .zip(0..)
                .collect(),
            bus_indices: definitions
                .buses
                .iter()
                .map(|bus| bus.name.hash())
                .zip(0..)
                .collect(),
            sounds: definitions.sounds,
            buses: definitions.buses,
            sources: sources.collect(),
            law: law(&profile),
            style: Style {
                interpolation,
                ramps: profile.smoothing,
                limiter: profile.limiter,
            },
            profile,
        };
        Ok((plan, diagnostics))
    }

    pub fn sound_index(&self, name: u32) -> Option<usize> {
        self.sound_indices.get(&name).copied()
    }

    pub fn bus_index(&self, name: u32) -> Option<usize> {
        self.bus_indices.get(&name).copied()
    }
}

fn find_profile<'a>(profiles: &'a [Profile], name: &str) -> Result<&'a Profile, Error> {
    profiles
        .iter()
        .find(|profile| profile.name.hash() == script::hash(name))
        .ok_or_else(|| {
            let known: Vec<_> = profiles.iter().map(|profile| profile.name.text()).collect();
            Error::new(format!(
                "no profile named `{name}`; there is `{}`",
                known.join("`, `")
            ))
        })
}

fn find_law(name: &Symbol) -> Option<(&'static str, crate::law::Constructor)> {
    LAWS.into_iter()
        .find(|(known, _)| script::hash(known) == name.hash())
}

/// Adds an error for each law that a profile names and the engine does not have.
pub(crate) fn check_laws(profiles: &[Profile], diagnostics: &mut Vec<Diagnostic>) {
    let known = LAWS.map(|(name, _)| name);
    let mut unknown: Vec<&Symbol> = Vec::new();
    for law in profiles.iter().map(|profile| &profile.law) {
        if find_law(law).is_none() && !unknown.contains(&law) {
            unknown.push(law);
            diagnostics.push(
                Diagnostic::error(law.span(), format!("no law named `{law}`"))
                    .with_suggestion(nearest(law.text(), known))
                    .with_help(format!("the laws are `{}`", known.join("`, `"))),
            );
        }
    }
    Diagnostic::sort(diagnostics);
}
