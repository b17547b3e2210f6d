//! What a page is told. `page/messages.d.ts` gives the shape of each report.
//!
//! | Module | Reports |
//! |---|---|
//! | `catalogue` | The project as a whole: its sounds, buses and problems |
//! | `sheet` | One sound |
//! | `parameters` | The values that it reads, and their graphs |
//! | `distance` | How its level follows distance, by the profile's law |
//! | `picture`, `dots` | One moment: the voices and buses, and what is on the map |
//! | `events` | The log |

mod catalogue;
mod distance;
mod dots;
mod events;
mod parameters;
mod picture;
mod sheet;

pub(crate) use self::catalogue::Catalogue;
pub(super) use self::catalogue::overview;
pub(super) use self::events::log_lines;
pub(super) use self::picture::Picture;
pub(super) use self::sheet::sheet;

use crate::plan::Plan;

/// A sound, and each that is under it at any depth, once.
fn family(plan: &Plan, sound: usize) -> Vec<usize> {
    let (mut found, mut next) = (vec![sound], 0);
    while let Some(&parent) = found.get(next) {
        for part in plan.sounds[parent].parts.iter() {
            if !found.contains(&part.sound) {
                found.push(part.sound);
            }
        }
        next += 1;
    }
    found
}
