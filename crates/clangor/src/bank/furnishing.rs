//! The second half of a load: the audio that the configs turn out to name.

use std::path::Path;
use std::sync::Arc;

use clangor_script::Diagnostic;

use super::instruments::Instruments;
use super::joining::chain;
use super::languages::Languages;
use super::reading::Reading;
use super::resolved::Draft;
use super::samples::Samples;
use super::store::Shelf;
use super::{Bank, Contents, Loader, MODERN};
use crate::Error;

/// With [`MODERN`], the built-in profiles that stand for the two sets of loader rules.
const BATTLEFRONT: &str = "battlefront";

/// What a load comes to.
pub(super) struct Furnished<'s> {
    pub bank: Bank,
    /// The part that is made of everything but built banks.
    pub sources: Option<usize>,
    /// The first that it made, if that is of the whole bank and of nothing else.
    pub draft: Option<Draft>,
    pub shelf: Shelf<'s>,
}

impl Loader {
    /// Loads the audio that the configs name: under either set of loader rules, or under one profile's only.
    pub(super) fn furnish<'s>(
        &self,
        mut reading: Reading<'s>,
        only: Option<&str>,
    ) -> Result<Furnished<'s>, Error> {
        let built = std::mem::take(&mut reading.built);
        let implied = match reading.was_given_battlefront_file {
            true => BATTLEFRONT,
            false => built.first().map_or(MODERN, |built| &built.profile),
        };
        let mut load = Furnished {
            bank: Bank::of(built.iter().flat_map(|built| built.parts.clone()).collect()),
            sources: reading
                .sources_at
                .map(|at| built[..at].iter().map(|built| built.parts.len()).sum()),
            draft: None,
            shelf: std::mem::take(&mut reading.shelf),
        };
        load.bank.profile = self.profile.as_deref().unwrap_or(implied).into();
        if let Some(at) = load.sources {
            let contents = self.furnish_sources(reading, only, &mut load)?;
            load.bank.parts.insert(at, Arc::new(contents));
        }
        Ok(load)
    }

    /// So far, `load` has the built banks.
    fn furnish_sources(
        &self,
        reading: Reading,
        only: Option<&str>,
        load: &mut Furnished,
    ) -> Result<Contents, Error> {
        let Reading {
            configs,
            mut catalogue,
            library,
            mut diagnostics,
            folders,
            sources,
            ..
        } = reading;
        if let Some(folder) = folders.first().filter(|_| configs.is_empty()) {
            let warning = Diagnostic::file_warning(folder, "this folder has no config files");
            diagnostics.push(warning.with_help(
                "sounds are defined in files that end in `.snd`, and a built bank is loaded by its own path",
            ));
        }
        // A segment's `Stream` may be inherited, so only resolved names say which audio is wanted. What is wrong with
        // them is reported when the bank is linked. Its own configs come first, so that none of its sounds loses its
        // audio to a namesake in a bank that may later be unloaded.
        let context = chain(load.bank.configs().chain([&self.base[..]]));
        let profiles = only.map_or(vec![MODERN, BATTLEFRONT], |profile| vec![profile]);
        let mut drafts: Vec<_> = profiles
            .into_iter()
            .map(|profile| Draft::of(&[&configs, &context], profile, only.is_some()))
            .collect();
        for draft in drafts.iter_mut().filter(|_| !context.is_empty()) {
            draft.definitions.sounds.retain(|sound| sound.bank == 0);
        }
        let asked = reading.wishes.language.as_deref().or(load.bank.language());
        catalogue.languages =
            Languages::new(&drafts[0].definitions.languages, &sources.languages, asked)?;
        let (languages, language) = (
            catalogue.languages.names.clone(),
            catalogue.languages.name.clone(),
        );

        let project = self.paths().next().unwrap_or(Path::new("."));
        let template = self.template.as_deref().map(|name| (name, project));
        let wanted: Vec<_> = drafts
            .iter()
            .map(|draft| (draft.rules, &draft.definitions))
            .collect();
        let shelf = &mut load.shelf;
        let samples = Samples::load(catalogue, &wanted, template, shelf, &mut diagnostics);
        let sounds = drafts.iter().flat_map(|draft| &draft.definitions.sounds);
        let instruments = Instruments::load(library, sounds, shelf, &mut diagnostics);
        diagnostics.append(&mut shelf.setbacks);
        load.draft =
            (context.is_empty() && load.bank.parts.is_empty()).then(|| drafts.swap_remove(0));
        Ok(Contents {
            configs,
            samples,
            instruments,
            platform: reading.platform,
            is_built: false,
            holds_battlefront_files: reading.holds_battlefront_files,
            languages,
            language,
            diagnostics,
        })
    }
}
