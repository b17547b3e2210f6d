//! The languages in which a project's dialogue is recorded.

use super::project::Project;
use crate::schema::LANGUAGE;
use crate::{Diagnostic, Symbol};

/// A language, which owns the audio under the folders of one name.
#[derive(Clone, Debug)]
pub struct Language {
    /// Its name.
    pub name: Symbol,
    /// The name of its folders.
    pub folder: Symbol,
    /// The index of the other language that gives the lines it lacks. These links may form a cycle.
    pub fallback: Option<usize>,
}

pub(super) fn build(project: &mut Project) -> Vec<Language> {
    let all = project.all(&LANGUAGE);
    let language = |&index: &usize| {
        let fallback = project.named_by(index, "Fallback", &LANGUAGE);
        let object = &project.objects[index];
        if let Some(name) = object
            .symbol("Fallback")
            .filter(|_| fallback == Some(index))
        {
            let warning =
                Diagnostic::warning(name.span(), format!("`{name}` falls back on itself"));
            project
                .diagnostics
                .push(warning.with_label("this changes nothing"));
        }
        let other = fallback.filter(|&other| other != index);
        Language {
            name: object.name.clone(),
            folder: object.symbol("Folder").unwrap_or(&object.name).clone(),
            fallback: other.and_then(|other| all.binary_search(&other).ok()),
        }
    };
    all.iter().map(language).collect()
}
