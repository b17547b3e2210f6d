//! Reports objects that share a kind and a name, in as few warnings as still say what to do.
//!
//! A whole game has over a thousand, most of them in levels that are never loaded together.

use super::Object;
use super::order::MOST_COMPARED;
use super::project::Project;
use crate::check::Setting;
use crate::schema::{PROFILE, SPACE};
use crate::{Diagnostic, Tally, repeats};

/// An object that is ignored, and the one that is used in its place.
#[derive(Clone, Copy)]
struct Clash<'a> {
    ignored: &'a Object,
    used: &'a Object,
}

/// The clashes that one warning stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Heap {
    /// The copies that say the same as the original, wherever they are.
    Identical,
    /// Those that differ, between files that nothing loads together.
    Apart,
    /// The others, by the configs of the ignored object and of the used one.
    Between(usize, usize),
}

pub(super) fn report(project: &mut Project) {
    let mut heaps = Tally::default();
    let mut warnings = Vec::new();
    for namesakes in project.namesakes.groups() {
        // `Root` and `Default` are there to be redefined.
        let first = &project.objects[namesakes[0]];
        let is_stand_in = first.place.is_none() && !first.kind.is(&PROFILE);
        let namesakes = &namesakes[usize::from(is_stand_in)..];
        for count in 1..namesakes.len() {
            let (clash, heap) = judge(project, &namesakes[..count], namesakes[count]);
            match heap.filter(|_| clash.is_one_spelling()) {
                // A level is meant to replace the `Default` space of the files before it.
                Some(Heap::Between(a, b))
                    if a != b && clash.used.kind.is(&SPACE) && clash.used.displaces() => {}
                Some(heap) => heaps.add(heap, (heap, clash)),
                None => warnings.push(clash.alone()),
            }
        }
    }
    for heap in heaps.groups() {
        let clashes: Vec<_> = heap.iter().map(|(_, clash)| *clash).collect();
        warnings.push(gathered(heap[0].0, &clashes));
    }
    project.diagnostics.append(&mut warnings);
}

/// Sets an object against the earlier one of its name that matters most. A built-in has no heap.
fn judge<'a>(project: &'a Project, earlier: &[usize], later: usize) -> (Clash<'a>, Option<Heap>) {
    let later = &project.objects[later];
    let earlier = earlier.iter().map(|&index| &project.objects[index]);
    let first = earlier.clone().next().unwrap_or(later);
    let meets = |other: &&Object| {
        let places = other.place.zip(later.place);
        places.is_none_or(|(a, b)| project.order.can_meet(a, b))
    };
    let met = earlier.take(MOST_COMPARED).find(meets);
    let rival = met.unwrap_or(first);
    // A sequence may load the two in the other order than the project as a whole does.
    let is_reversed = (rival.place.zip(later.place))
        .is_some_and(|(a, b)| project.order.is_too_late(a, b) && !project.order.is_too_late(b, a));
    let (ignored, used) = match later.displaces() != is_reversed {
        true => (rival, later),
        false => (later, rival),
    };
    let heap = ignored.place.zip(used.place).map(|(a, b)| match met {
        _ if Setting::are_alike(&ignored.text, &used.text) => Heap::Identical,
        Some(_) => Heap::Between(a.config, b.config),
        None => Heap::Apart,
    });
    (Clash { ignored, used }, heap)
}

impl Clash<'_> {
    fn is_one_spelling(&self) -> bool {
        self.ignored.name.is_spelt_as(self.used.name.text())
    }

    fn alone(&self) -> Diagnostic {
        let (name, keyword) = (&self.ignored.name, self.used.kind.keywords[0]);
        self.warning(if !self.is_one_spelling() {
            format!(
                "`{name}` has the same hash as the `{keyword}` named `{}`",
                self.used.name
            )
        } else if self.used.displaces() {
            format!("a later `{keyword}` is also named `{name}`")
        } else {
            format!("there is already a `{keyword}` named `{name}`")
        })
    }

    fn warning(&self, message: String) -> Diagnostic {
        let name = &self.ignored.name;
        let warning = Diagnostic::warning(name.span(), message).with_label("this one is ignored");
        match self.used.place {
            Some(_) => warning.with_related(self.used.name.span(), "this one is used"),
            None => warning.with_help(format!(
                "`{name}` is built in; choose another name, and inherit from it"
            )),
        }
    }
}

fn gathered(heap: Heap, clashes: &[Clash]) -> Diagnostic {
    let (first, count) = (clashes[0], clashes.len());
    let warning = match heap {
        _ if count == 1 => first.alone(),
        Heap::Identical => first
            .warning(format!("{count} objects are exact copies of others"))
            .with_note(format!("they are in {}", files(clashes))),
        Heap::Apart => first
            .warning(format!("{count} objects differ from others of their names, in files that are never loaded together"))
            .with_note(format!("they are in {}", files(clashes))),
        Heap::Between(ours, theirs) => {
            let place = if ours == theirs { "this file".to_owned() } else { file(first.used) };
            let names = clashes.iter().map(|clash| format!("`{}`", clash.ignored.name));
            first
                .warning(format!("{count} objects give way to different ones of their names in {place}"))
                .with_note(format!("they are {}", repeats::list(names)))
        }
    };
    warning.with_help(match heap {
        Heap::Identical => "nothing is lost, since the two say the same",
        Heap::Apart => {
            "each level gets its own; to check or hear one level's, load its `.req` alone"
        }
        Heap::Between(..) => "the two differ: rename one, or take it out",
    })
}

fn file(object: &Object) -> String {
    let name = object.span().path().file_name().unwrap_or_default();
    format!("`{}`", name.display())
}

/// The files of the ignored objects, each with its count, and the fullest first.
fn files(clashes: &[Clash]) -> String {
    let mut by_file = Tally::default();
    for Clash { ignored, .. } in clashes {
        by_file.add(ignored.place.map(|place| place.config), *ignored);
    }
    let mut files: Vec<_> = by_file.groups().collect();
    files.sort_by_key(|objects| std::cmp::Reverse(objects.len()));
    repeats::list(
        files
            .iter()
            .map(|objects| format!("{} ({})", file(objects[0]), objects.len())),
    )
}
