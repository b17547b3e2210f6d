//! Follows `.req` files: what each level is made of, in what order, and what no level has.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clangor_script::{Diagnostic, Required, Suggester, Symbol, Tally, hash, read_req};

use super::catalogue::Origin;
use super::finder::base_name;
use super::names_in_brief;
use super::place::Identity;
use super::reading::Reading;
use super::role::{Role, Text};
use super::sources::Source;

/// The folders whose files every world's levels draw on. They lie beside `worlds`.
const SHARED_FOLDERS: [&str; 3] = ["global", "gcw", "cw"];
/// The games nest one level in another, and no further.
const DEEPEST_LEVEL: usize = 32;
/// A `.req` that names more missing files than this gets one error for them all.
const MOST_MISSING: usize = 3;

/// A `.req` that has been read. What is wrong in it is held back until it is followed.
#[derive(Default)]
struct Req {
    items: Vec<(Required, Symbol)>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub(super) struct Order {
    unfollowed: HashMap<Identity, Req>,
    /// The `.req`s that are being followed, from the outside in.
    trail: Vec<Identity>,
    /// The `.req`s that have been followed, and every file that they name or that was given.
    pub required: HashSet<Identity>,
    /// The hashes of the names of the `.req`s that have been followed.
    pub levels: HashSet<u32>,
    /// The configs of each level, as indices, in the order in which the game would load them.
    pub sequences: Vec<Vec<usize>>,
    /// The configs and lists of the folders that have `.req`s.
    pub expected: Vec<Source>,
}

impl Reading<'_> {
    /// Follows a folder's `.req`s, the outermost first, and says whether any concerns sound.
    pub(super) fn follow_reqs(&mut self, sources: &[Source]) -> bool {
        let is_text = |source: &&Source| matches!(source.role, Role::Text(_));
        let with_sound = sources.iter().filter(is_text).map(|source| &source.folder);
        let with_sound: HashSet<_> = with_sound.collect();
        let mut nested = HashSet::new();
        let mut reqs = Vec::new();
        for source in sources.iter().filter(|source| source.role == Role::Req) {
            let req = self.read_req(source);
            let (levels, files): (Vec<_>, Vec<_>) =
                req.items.iter().partition(|item| item.0 == Required::Level);
            nested.extend(levels.iter().map(|(_, name)| name.hash()));
            // A whole mod has `.req`s for its models and scripts too.
            let exists = |(required, name): &&(Required, Symbol)| {
                let found = self.sources.nearest(*required, name.hash(), &source.folder);
                found.iter().any(|source| is_text(&source))
            };
            let is_sound = with_sound.contains(&source.folder)
                || files
                    .iter()
                    .any(|item| item.0 != Required::Config || exists(item));
            let is_outer = files.is_empty()
                && levels.iter().any(|(_, name)| {
                    let found = self
                        .sources
                        .nearest(Required::Level, name.hash(), &source.folder);
                    found.iter().any(|level| with_sound.contains(&level.folder))
                });
            reqs.extend((is_sound || is_outer).then_some(source));
            self.order.unfollowed.insert(source.place.identity(), req);
        }
        reqs.sort_by_key(|req| nested.contains(&hash(&base_name(&req.path))));
        reqs.iter().for_each(|req| self.follow(req));
        !reqs.is_empty()
    }

    fn read_req(&self, source: &Source) -> Req {
        let mut diagnostics = Vec::new();
        let bytes = source.read(&mut diagnostics).unwrap_or_default();
        let items = read_req(&source.path, &bytes, self.platform, &mut diagnostics);
        Req { items, diagnostics }
    }

    /// Takes in all that a `.req` names, unless that has been done.
    pub(super) fn follow(&mut self, source: &Source) {
        let identity = source.place.identity();
        if !self.order.required.insert(identity.clone()) {
            return;
        }
        let req = self.order.unfollowed.remove(&identity);
        let mut req = req.unwrap_or_else(|| self.read_req(source));
        if req.items.is_empty() && req.diagnostics.is_empty() && self.order.trail.is_empty() {
            let warning = Diagnostic::file_warning(&source.path, "this `.req` names no files");
            self.diagnostics.push(warning);
        }
        self.diagnostics.append(&mut req.diagnostics);
        self.holds_battlefront_files = true;
        self.catalogue.has_banks = true;
        let name = base_name(&source.path);
        self.order.levels.insert(hash(&name));
        self.names.learn(&name);
        if let Some(folder) = source
            .path
            .parent()
            .filter(|_| !source.place.is_in_memory())
        {
            self.survey_around(folder);
        }

        self.order.trail.push(identity);
        let (mut sequence, mut missing) = (Vec::new(), Vec::new());
        for (required, name) in req.items {
            self.names.learn(name.text());
            let files = self.sources.nearest(required, name.hash(), &source.folder);
            for file in &files {
                if file.role == Role::Req {
                    self.follow_nested(file, &name);
                } else {
                    self.order.required.insert(file.place.identity());
                    let configs = self.take(file);
                    sequence.extend(configs.into_iter().filter(|_| required == Required::Config));
                }
            }
            if files.is_empty() {
                missing.push((required, name));
            }
        }
        self.order.trail.pop();
        self.order.sequences.push(sequence);
        self.report_missing(&missing);
    }

    fn follow_nested(&mut self, req: &Source, name: &Symbol) {
        let message = if self.order.trail.contains(&req.place.identity()) {
            format!("the level `{name}` contains itself")
        } else if self.order.trail.len() == DEEPEST_LEVEL {
            format!("the level `{name}` is inside {DEEPEST_LEVEL} others")
        } else {
            return self.follow(req);
        };
        let warning = Diagnostic::warning(name.span(), message);
        self.diagnostics.push(warning.with_label("this is ignored"));
    }

    /// Looks under a `.req`'s folder, and in the shared folders one and two steps above it.
    fn survey_around(&mut self, folder: &Path) {
        let mut folders = vec![folder.to_owned()];
        let mut above = folder.to_owned();
        for _ in 0..2 {
            let finder = &mut self.catalogue.finder;
            above = finder.parent(&above);
            folders.extend(
                SHARED_FOLDERS
                    .iter()
                    .filter_map(|name| finder.subfolder(&above, name)),
            );
        }
        for folder in folders {
            if !self.has_surveyed(&folder) {
                // What cannot be listed shows up as the files that are missing.
                let _ = self.survey(&folder, Origin::Nearby);
            }
        }
    }

    fn report_missing(&mut self, missing: &[(Required, Symbol)]) {
        let help = "files are looked for under the `.req`'s folder, and in `global`, `gcw` and `cw` above it";
        if missing.len() > MOST_MISSING {
            let names = names_in_brief(missing.iter().map(|(_, name)| name), missing.len());
            let message = format!(
                "{} files that this `.req` names are missing: {names}",
                missing.len()
            );
            self.diagnostics
                .push(Diagnostic::error(missing[0].1.span(), message).with_help(help));
            return;
        }
        for (required, name) in missing {
            let (noun, extensions) = match required {
                Required::Config => ("config", "`.snd`, `.mus`, `.ffx` or `.tsr`"),
                Required::Bank => ("sample list", "`.sfx` or `.asfx`"),
                Required::Stream => ("stream list", "`.stm` or `.st4`"),
                Required::Level => ("level", "`.req`"),
            };
            let known = self.sources.names(*required);
            let guess = Suggester::new(known.iter().map(String::as_str)).nearest(name.text());
            let error = Diagnostic::error(name.span(), format!("no {noun} named `{name}`"))
                .with_label(format!(
                    "this should be a {extensions} file, without the extension"
                ));
            self.diagnostics
                .push(error.with_suggestion(guess).with_help(help));
        }
    }

    /// Warns, for each folder, of the configs and lists that hold something and are in no `.req`.
    /// Returns those files.
    pub(super) fn report_strays(&mut self) -> HashSet<Identity> {
        let mut strays = HashSet::new();
        let mut by_folder: Tally<&PathBuf, &Source> = Tally::default();
        for source in &self.order.expected {
            let identity = source.place.identity();
            let is_empty = self.taken.get(&identity).is_none_or(|taken| taken.is_empty);
            if !is_empty && !self.order.required.contains(&identity) && strays.insert(identity) {
                by_folder.add(&source.folder, source);
            }
        }
        for sources in by_folder.groups() {
            let message = match sources {
                [only] => {
                    let noun = if only.role == Role::Text(Text::Config) {
                        "config"
                    } else {
                        "list"
                    };
                    format!("this {noun} is in no `.req`, so the game would not load it")
                }
                _ => {
                    let names = sources
                        .iter()
                        .filter_map(|source| Some(source.path.file_name()?.display()));
                    let (count, names) = (sources.len(), names_in_brief(names, sources.len()));
                    format!(
                        "{count} files are in no `.req`, so the game would not load them: {names}"
                    )
                }
            };
            let warning = Diagnostic::file_warning(&sources[0].path, message);
            self.diagnostics
                .push(warning.with_help("add each base name to the `.req` of a level"));
        }
        strays
    }
}
