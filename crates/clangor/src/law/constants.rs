//! The numbers and words of a law that a project can change.

use std::ops::RangeInclusive;

use clangor_script::{Constant, Diagnostic, Profile, Value, hash, nearest};

/// What a profile, and then a sound, say with `Constant("name", value)`. A law asks for each of its own as it is made.
///
/// A value that it cannot use is reported and gives way to the default or the nearer end of the range. So is a name
/// that it never asks for, so it should ask for all of them every time.
pub struct Constants<'a> {
    pub(super) profile: &'a Profile,
    of_sound: &'a [Constant],
    pub(super) asked: Vec<String>,
    pub(super) problems: Vec<Diagnostic>,
}

impl<'a> Constants<'a> {
    pub(super) fn new(profile: &'a Profile, of_sound: &'a [Constant]) -> Self {
        Self {
            profile,
            of_sound,
            asked: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// A number within a range, whose end may be infinite.
    pub fn number(&mut self, name: &str, default: f32, range: RangeInclusive<f32>) -> f32 {
        let Some(written) = self.find(name) else {
            return default;
        };
        let value = match written.value {
            Value::Number(number) if range.contains(&number) => return number,
            Value::Number(number) => number.max(*range.start()).min(*range.end()),
            Value::Word(_) => default,
        };
        let wanted = match range.into_inner() {
            (least, f32::INFINITY) => format!("{least} or more"),
            (least, most) => format!("from {least} to {most}"),
        };
        self.complain(written, &wanted, value);
        value
    }

    /// A distance, or any other number that is only not negative.
    pub(super) fn length(&mut self, name: &str, default: f32) -> f32 {
        self.number(name, default, 0.0..=f32::INFINITY)
    }

    /// 0 or 1, and off unless it is written.
    pub fn flag(&mut self, name: &str) -> bool {
        self.number(name, 0.0, 0.0..=1.0) > 0.0
    }

    /// What one of some words stands for, or else `default`.
    pub fn choice<T: Copy>(&mut self, name: &str, default: T, choices: &[(&str, T)]) -> T {
        let Some(written) = self.find(name) else {
            return default;
        };
        let is_chosen = |(word, _): &&(&str, T)| matches!(&written.value, Value::Word(its) if its.hash() == hash(word));
        choices.iter().find(is_chosen).map_or_else(
            || {
                let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
                self.complain(
                    written,
                    &format!("one of `{}`", words.join("`, `")),
                    "the default",
                );
                default
            },
            |(_, value)| *value,
        )
    }

    /// The profile's `SpeedOfSound`.
    pub fn speed_of_sound(&self) -> f32 {
        self.profile.speed_of_sound
    }

    fn find(&mut self, name: &str) -> Option<&'a Constant> {
        self.asked.push(name.to_owned());
        self.of_sound
            .iter()
            .chain(&self.profile.constants)
            .find(|it| it.name.hash() == hash(name))
    }

    fn complain(&mut self, written: &Constant, wanted: &str, used: impl std::fmt::Display) {
        let warning = Diagnostic::warning(
            written.name.span(),
            format!("`{}` must be {wanted}", written.name),
        );
        self.problems
            .push(warning.with_label(format!("{used} is used")));
    }

    pub(super) fn knows(&self, constant: &Constant) -> bool {
        self.asked
            .iter()
            .any(|name| hash(name) == constant.name.hash())
    }

    /// Adds to the report of a name that the law did not ask for.
    pub(super) fn advise(&self, problem: Diagnostic, constant: &Constant) -> Diagnostic {
        let help = match self.asked.is_empty() {
            true => "that law has none".to_owned(),
            false => format!("it has `{}`", self.asked.join("`, `")),
        };
        problem
            .with_suggestion(nearest(
                constant.name.text(),
                self.asked.iter().map(String::as_str),
            ))
            .with_help(help)
    }
}

impl std::fmt::Debug for Constants<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Constants")
            .field("profile", &self.profile.name.text())
            .finish_non_exhaustive()
    }
}
