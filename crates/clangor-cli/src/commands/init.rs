//! `clangor init`: the built-in project, written out as a starting point.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::{console, demo};

pub fn run(folder: &Path) -> Result {
    let files = demo::files();
    let mut paths = files.iter().map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        let message = format!("`{}` already exists", taken.display());
        return Err(Failure::new(message).with_help("nothing was written; choose another folder"));
    }

    let mut drafts = Vec::new();
    for (name, bytes) in &files {
        let path = folder.join(name);
        let failed = |cause| Failure::writing(&path, &cause);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(failed)?;
        let mut draft = Draft::create(&path)?;
        draft.write_all(bytes).map_err(failed)?;
        drafts.push(draft);
    }
    Draft::publish(drafts)?;

    let (count, folder, scene) = (files.len(), folder.display(), demo::SCENE);
    console::say(format_args!(
        "Wrote {count} files to `{folder}`. Edit the `.snd` files, and then try:\n\n    \
         clangor check \"{folder}\"\n    clangor play \"{folder}\" --scene {scene}"
    ));
    Ok(())
}
