//! Snapshots: changes to several buses, blended as one.

use foldhash::HashMap;

use super::bus::{Buses, low_pass};
use super::project::Project;
use crate::check::Setting;
use crate::schema::SNAPSHOT;
use crate::{Diagnostic, Symbol};

/// Changes to several buses.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Its name.
    pub name: Symbol,
    /// Seconds to blend in.
    pub fade_in: f32,
    /// Seconds to blend out.
    pub fade_out: f32,
    /// What it does to each bus. No bus is here twice.
    pub buses: Vec<Adjustment>,
}

/// What a snapshot does to one bus, at its full weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adjustment {
    /// An index into [`Definitions::buses`](super::Definitions::buses).
    pub bus: usize,
    /// A factor of amplitude.
    pub gain: f32,
    /// A ratio of playback rates.
    pub pitch: f32,
    /// In hertz; infinite for none.
    pub low_pass: f32,
    /// In hertz; 0 for none.
    pub high_pass: f32,
}

pub(super) fn build(project: &mut Project, buses: &Buses) -> Vec<Snapshot> {
    let all = project.all(&SNAPSHOT).into_iter();
    all.map(|index| snapshot(project, index, buses)).collect()
}

fn snapshot(project: &mut Project, index: usize, buses: &Buses) -> Snapshot {
    let object = &project.objects[index];
    let mut problems = Vec::new();
    let mut adjustments = Vec::new();
    let mut seen: HashMap<usize, &Symbol> = HashMap::default();
    for block in object.every("Bus") {
        let Some(name) = block.inner("Name").and_then(Setting::given_name) else {
            let message = "this `Bus` has no `Name`, and is left out";
            problems.push(Diagnostic::error(&block.span, message));
            continue;
        };
        let Some(bus) = buses.find(name) else {
            continue;
        };
        if let Some(first) = seen.get(&bus) {
            let message = format!("`{}` already changes the bus `{name}`", object.name);
            let warning =
                Diagnostic::warning(name.span(), message).with_label("this one is ignored");
            problems.push(warning.with_related(first.span(), "this one is used"));
            continue;
        }
        seen.insert(bus, name);
        adjustments.push(adjustment(bus, block));
    }
    let snapshot = Snapshot {
        name: object.name.clone(),
        fade_in: object.number("FadeInTime"),
        fade_out: object.number("FadeOutTime"),
        buses: adjustments,
    };
    for problem in problems {
        project.report([index], problem);
    }
    snapshot
}

fn adjustment(bus: usize, block: &Setting) -> Adjustment {
    let number = |property| block.inner(property).and_then(|setting| setting.number(0));
    Adjustment {
        bus,
        gain: number("Gain").unwrap_or(1.0) as f32,
        pitch: number("Pitch").unwrap_or(1.0) as f32,
        low_pass: low_pass(number("LowPass")),
        high_pass: number("HighPass").unwrap_or(0.0) as f32,
    }
}
