//! Drops the parts that would make a sound endless to walk, so that the engine may recurse freely.

use super::Part;
use super::ancestry::spell_cycle;
use super::project::Project;
use crate::{Diagnostic, Symbol};

/// How many sounds with parts can be inside one another.
const DEEPEST: usize = 8;
/// How many parts there can be under one sound, at all depths.
const MOST_PARTS: usize = 1024;

/// A part, and its sound's name where the part is written.
pub(super) struct Link {
    pub part: Part,
    pub name: Symbol,
}

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    /// At this position of the path.
    Open(usize),
    Done {
        depth: usize,
        parts: usize,
    },
}

/// Drops the links that close a cycle or pass a bound, and orders the sounds with parts first.
///
/// Each slice has an entry for every sound: its object, the sound whose links it plays, its links.
pub(super) fn bound(
    project: &mut Project,
    objects: &[usize],
    bodies: &[usize],
    links: &mut [Vec<Link>],
) -> Vec<usize> {
    let mut walk = Walk {
        project,
        objects,
        bodies,
        visits: vec![Visit::NotYet; links.len()],
        path: Vec::new(),
    };
    let mut order = Vec::new();
    for start in 0..links.len() {
        walk.enter(start);
        while let Some((sound, followed)) = walk.path.last_mut() {
            let sound = *sound;
            if let Some(link) = links[sound].get(*followed) {
                *followed += 1;
                walk.enter(bodies[link.part.sound]);
            } else {
                walk.leave(sound, &mut links[sound]);
                order.push(sound);
            }
        }
    }
    order
}

/// A depth-first walk that keeps its own stack, since the text may nest to any depth.
struct Walk<'a, 'p> {
    project: &'a mut Project<'p>,
    objects: &'a [usize],
    bodies: &'a [usize],
    visits: Vec<Visit>,
    /// Each open sound, and how many of its links have been followed.
    path: Vec<(usize, usize)>,
}

impl Walk<'_, '_> {
    fn enter(&mut self, sound: usize) {
        if let Visit::NotYet = self.visits[sound] {
            self.visits[sound] = Visit::Open(self.path.len());
            self.path.push((sound, 0));
        }
    }

    /// Judges the links of the sound at the end of the path, all of which have been followed.
    fn leave(&mut self, sound: usize, links: &mut Vec<Link>) {
        let (mut deepest, mut total) = (0, 0);
        let (mut too_deep, mut too_many) = (Vec::new(), Vec::new());
        links.retain(|link| {
            match self.visits[self.bodies[link.part.sound]] {
                Visit::Open(position) => self.report_cycle(sound, position, &link.name),
                Visit::Done { depth, .. } if depth >= DEEPEST => too_deep.push(link.name.clone()),
                Visit::Done { parts, .. } if total + parts >= MOST_PARTS => {
                    too_many.push(link.name.clone())
                }
                Visit::Done { depth, parts } => {
                    deepest = deepest.max(depth + 1);
                    total += parts + 1;
                    return true;
                }
                Visit::NotYet => debug_assert!(false, "every link has been followed"),
            }
            false
        });
        self.report_excess(sound, &too_deep, || {
            format!("nests sounds more than {DEEPEST} deep")
        });
        self.report_excess(sound, &too_many, || {
            format!("has more than {MOST_PARTS} parts in all")
        });
        self.visits[sound] = Visit::Done {
            depth: deepest,
            parts: total,
        };
        self.path.pop();
    }

    /// Only the sound that loses the part is blamed: the rest of the cycle reaches it by theirs.
    fn report_cycle(&mut self, sound: usize, position: usize, name: &Symbol) {
        let cycle = self.path[position..]
            .iter()
            .map(|(sound, _)| self.objects[*sound]);
        let message = format!(
            "a sound is a part of itself: {}",
            spell_cycle(self.project, cycle)
        );
        let error = Diagnostic::error(name.span(), message).with_label("this part is left out");
        self.project.report([self.objects[sound]], error);
    }

    fn report_excess(&mut self, sound: usize, dropped: &[Symbol], fault: impl Fn() -> String) {
        let Some(first) = dropped.first() else { return };
        let object = self.objects[sound];
        let message = format!("`{}` {}", self.project.objects[object].name, fault());
        let label = match dropped.len() - 1 {
            0 => "this part is left out".to_owned(),
            more => format!("this part is left out, and {more} more"),
        };
        self.project.report(
            [object],
            Diagnostic::error(first.span(), message).with_label(label),
        );
    }
}
