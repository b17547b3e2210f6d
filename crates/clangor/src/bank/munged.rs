//! Takes in Battlefront's munged files. What they hold waits until all the text has been read,
//! because text gives hashes their names, and a source beats its munged copy.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use clangor_formats::Error;
use clangor_formats::munged::{self, Bank, BankKind, COMMON_BANK, Contents, Part, Step};
use clangor_script::{Config, Diagnostic, MungedText, Names, Required, Tally, hash, nearest};

use super::audio_file::AudioFile;
use super::catalogue::Scope;
use super::finder::base_name;
use super::names_in_brief;
use super::place::{Identity, Place};
use super::reading::Reading;
use super::role::Role;

/// What munged files have given so far.
#[derive(Default)]
pub(super) struct Munged {
    /// Each with its index among the configs, and its file. Levels repeat most of their configs.
    configs: HashMap<munged::Config, (usize, PathBuf)>,
    banks: Vec<(Bank, PathBuf, Place)>,
    /// Each level's name, and the indices of its configs.
    levels: Vec<(u32, Vec<usize>)>,
    /// The files whose damage has been reported.
    seen: HashSet<Identity>,
}

impl Reading<'_> {
    /// Takes in a munged file, or only these levels of it, and returns its configs' indices.
    pub(super) fn munged(
        &mut self,
        path: &Path,
        place: &Place,
        levels: &[&str],
    ) -> io::Result<Vec<usize>> {
        let mut contents = Contents::read(place.open()?).map_err(|error| match error {
            Error::Io(error) => error,
            error => io::Error::other(error),
        })?;
        self.holds_battlefront_files = true;
        self.names.learn(&base_name(path));
        let wanted: Vec<_> = levels.iter().map(|level| hash(level)).collect();
        if let Err(position) = contents.keep_levels(&wanted) {
            return Err(no_level(levels[position], &contents, &self.names));
        }
        levels.iter().for_each(|level| self.names.learn(level));
        if self.munged.seen.insert(place.identity()) {
            let report = |damage| {
                Diagnostic::file_error(path, format!("this munged file is damaged: {damage}"))
            };
            self.diagnostics.extend(contents.damage.iter().map(report));
        }

        let mut by_level = Tally::default();
        let mut indices = Vec::new();
        let mut has_template = false;
        for (level, part) in contents.parts {
            match part {
                Part::Config(config) => {
                    let next = self.configs.len();
                    let (index, _) = *self
                        .munged
                        .configs
                        .entry(config)
                        .or_insert_with(|| (next, path.to_owned()));
                    if index == next {
                        self.configs.push(Config::default());
                    }
                    let name = level.map_or_else(
                        || hash(&base_name(path)),
                        |level| contents.levels[level].name,
                    );
                    by_level.add(level, (name, index));
                    indices.push(index);
                }
                Part::Bank(bank) => {
                    has_template |= bank.kind == BankKind::Template;
                    self.munged
                        .banks
                        .push((bank, path.to_owned(), place.clone()));
                }
            }
        }
        // A `.config` file says nothing about order.
        let is_level = Role::of_name(path) != Some(Role::Munged(Required::Config));
        for level in by_level.groups().filter(|_| is_level) {
            let indices = level.iter().map(|(_, index)| *index).collect();
            self.munged.levels.push((level[0].0, indices));
        }
        if has_template {
            self.common_bank_beside(path, place);
        }
        Ok(indices)
    }

    fn common_bank_beside(&mut self, path: &Path, place: &Place) {
        let finder = &mut self.catalogue.finder;
        if let Some((path, place)) = finder.follow(path, place.is_in_memory(), COMMON_BANK)
            && !self.munged.seen.contains(&place.identity())
            && let Err(cause) = self.munged(&path, &place, &[])
        {
            self.munged.seen.insert(place.identity());
            self.diagnostics.push(Diagnostic::file_error(
                path,
                format!("cannot read this file: {cause}"),
            ));
        }
    }

    /// Puts what the munged files hold in its place.
    pub(super) fn settle_munged(&mut self) {
        let Munged {
            configs,
            banks,
            levels,
            seen,
        } = std::mem::take(&mut self.munged);
        if seen.is_empty() {
            return;
        }
        for text in std::mem::take(&mut self.config_texts) {
            self.names.learn_quoted(&text);
        }
        self.catalogue.teach(&mut self.names);

        let mut configs: Vec<_> = configs.into_iter().collect();
        configs.sort_by_key(|(_, (index, _))| *index);
        let mut sources = HashMap::new();
        for (config, (index, path)) in configs {
            match self.config_names.get(&config.name) {
                Some(&source) => _ = sources.insert(index, source),
                None => self.configs[index] = self.read_munged(&config, &path),
            }
        }
        for (_, indices) in levels
            .iter()
            .filter(|(name, _)| !self.order.levels.contains(name))
        {
            let own = |index: &usize| *sources.get(index).unwrap_or(index);
            self.order.sequences.push(indices.iter().map(own).collect());
        }
        for (bank, path, place) in banks {
            self.add_bank(bank, &path, &place);
        }
    }

    fn read_munged(&mut self, config: &munged::Config, file: &Path) -> Config {
        let mut text = MungedText::new(&self.names);
        for step in &config.steps {
            match step {
                Step::Statement(keyword, arguments) => text.statement(*keyword, arguments),
                Step::Open => text.open(),
                Step::Close => text.close(),
            }
        }
        let name = self.names.spell(config.name);
        let path = format!("{}:{name}.{}", file.display(), config.extension);
        text.read(Path::new(&path), &mut self.diagnostics)
    }

    /// Even a bank whose list is loaded gives its audio, since the stock lists come without theirs.
    fn add_bank(&mut self, bank: Bank, path: &Path, place: &Place) {
        let catalogue = &mut self.catalogue;
        let is_common = path
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(COMMON_BANK));
        catalogue.has_common_bank |= is_common;
        let stream = (bank.kind == BankKind::Stream).then(|| self.names.spell(bank.name));
        if stream.is_none() && !is_common {
            catalogue.has_banks = true;
            if !self.sample_lists.contains(&bank.name) {
                catalogue
                    .banked
                    .extend(bank.entries.iter().map(|entry| entry.name));
            }
        }
        let scope = stream.as_deref().map_or(Scope::ANYWHERE, Scope::named);
        catalogue.scopes.extend(stream);
        for entry in bank.entries {
            if bank.kind == BankKind::Template {
                catalogue.templated.insert(entry.name);
                continue;
            }
            let name = self.names.spell(entry.name);
            let file = AudioFile {
                section: Some(entry.bytes),
                munged: Some(entry.coding),
                ..AudioFile::new(format!("{}:{name}", path.display()).into(), place.clone())
            };
            catalogue.add_munged(scope, file, name);
        }
    }
}

fn no_level(wanted: &str, contents: &Contents, names: &Names) -> io::Error {
    let levels: Vec<_> = contents
        .levels
        .iter()
        .map(|level| names.spell(level.name))
        .collect();
    let guess = nearest(wanted, levels.iter().map(String::as_str));
    let guess = guess.map(|guess| format!(" (did you mean `{guess}`?)"));
    let known = match levels.len() {
        0 => "it has no levels inside it".to_owned(),
        count => format!("its levels are {}", names_in_brief(levels.iter(), count)),
    };
    io::Error::other(format!(
        "no level named `{wanted}`{}; {known}",
        guess.unwrap_or_default()
    ))
}
