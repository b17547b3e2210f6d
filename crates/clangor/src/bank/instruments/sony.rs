//! Loads a PS2 bank: an `.hd`, and the `.bd` beside it.

use std::io::{self, ErrorKind};

use clangor_formats::Error;
use clangor_formats::soundfont::sony::Pair;
use clangor_script::Diagnostic;

use super::library::Entry;
use super::{Font, MOST_WARNINGS};
use crate::bank::ClipData;
use crate::bank::finder::base_name;

pub(super) fn read(entry: &Entry, diagnostics: &mut Vec<Diagnostic>) -> Result<Font, Error> {
    let waves = entry.waves.as_ref().ok_or_else(|| {
        let what = format!("there is no `{}.bd` beside it", base_name(&entry.path));
        io::Error::new(ErrorKind::NotFound, what)
    })?;
    let pair = Pair::read(&entry.place.read()?, &waves.read()?)?;

    let faults = &pair.bank.warnings;
    let shown = faults.iter().take(MOST_WARNINGS).map(ToString::to_string);
    let rest = (faults.len() > MOST_WARNINGS)
        .then(|| format!("this bank has more faults, {} in all", faults.len()));
    diagnostics.extend((shown.chain(rest)).map(|what| Diagnostic::file_error(&entry.path, what)));
    if !pair.unplayed.is_empty() {
        let features = Vec::from_iter(pair.unplayed).join(", ");
        let message = format!("this bank is played without its {features}");
        diagnostics.push(Diagnostic::file_warning(&entry.path, message));
    }
    Ok(Font {
        bank: pair.bank,
        data: ClipData::I16(pair.audio.into()),
    })
}
