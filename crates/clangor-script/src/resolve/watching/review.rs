//! Rivals, and warnings for what is wired and still cannot be heard.

use foldhash::HashSet;

use super::routing::Router;
use crate::check::Setting;
use crate::resolve::{Rivalry, Rule, Sink, Watchers, Writer, controlling};
use crate::{Diagnostic, Tally};

/// How many pairs of rivals are kept, since they grow with the square of the writers.
const MOST_RIVALRIES: usize = 1024;

type Write<'a> = (Sink, Writer, &'a Setting);

/// Warns of all that the router has seen amiss, and gives the rivals.
pub(super) fn check(built: &Watchers, router: &mut Router) -> Vec<Rivalry> {
    let mut by_sink: Tally<Sink, Write> = Tally::default();
    for &write @ (sink, writer, _) in &router.writes {
        // The writes of one writer come together.
        if (by_sink.get(&sink).last()).is_none_or(|(_, last, _)| *last != writer) {
            by_sink.add(sink, write);
        }
    }
    unplayed(router);
    for writes in by_sink.groups() {
        if let (Sink::Control(part, control), _, setting) = writes[0]
            && let Some(warning) =
                controlling::unusable(control, router.sound(part), router.sounds, &setting.span)
        {
            router.report(warning);
        }
    }
    for (index, mixer) in built.mixers.iter().enumerate() {
        for (input, (name, value)) in mixer.inputs.iter().enumerate() {
            // One that is given a value is a constant.
            if *value == 0.0 && by_sink.get(&Sink::Input(index, input)).is_empty() {
                let message = format!("nothing writes the input `{name}` of `{}`", mixer.name);
                let warning = Diagnostic::warning(name.span(), message);
                router.report(warning.with_label(format!("it stays at {value}")));
            }
        }
    }

    let pairs = by_sink.groups().flat_map(|writes| rivals(built, writes));
    let rivalry = |[first, second]: [Write; 2]| {
        router.report(rivalry_warning(built, router, first, second));
        Rivalry {
            sink: first.0,
            writers: [first.1, second.1],
        }
    };
    pairs.take(MOST_RIVALRIES).map(rivalry).collect()
}

/// Warns once of each sound that is controlled or stopped, and never played.
fn unplayed(router: &mut Router) {
    let controlled = router.writes.iter().filter_map(|write| match *write {
        (Sink::Control(part, _), _, setting) => Some((part, setting)),
        (Sink::Input(..), ..) => None,
    });
    let mut uses: Vec<_> = controlled.chain(router.stops.iter().copied()).collect();
    let mut seen = HashSet::default();
    uses.retain(|(part, _)| !router.played.contains(part) && seen.insert(*part));
    for (part, setting) in uses {
        let message = format!("none of these watchers plays `{}`", router.sound(part).name);
        let warning = Diagnostic::warning(&setting.span, message)
            .with_label("this has no effect")
            .with_help("watchers reach only the plays that they begin, so add a `Play`");
        router.report(warning);
    }
}

/// The pairs among the writers of one sink in which at least one writes all the time.
fn rivals<'a, 's>(
    built: &'a Watchers,
    writes: &'a [Write<'s>],
) -> impl Iterator<Item = [Write<'s>; 2]> {
    let is_steady = move |index: usize| match writes[index].1 {
        Writer::Watcher(watcher) => matches!(built.watchers[watcher].rule, Rule::Scale { .. }),
        Writer::Mixer(_) => true,
    };
    let all = 0..writes.len();
    let steady = all.clone().filter(move |&one| is_steady(one));
    steady.flat_map(move |one| {
        let others = all.clone();
        others
            .filter(move |&other| other > one || !is_steady(other))
            .map(move |other| [writes[one.min(other)], writes[one.max(other)]])
    })
}

fn rivalry_warning(built: &Watchers, router: &Router, first: Write, second: Write) -> Diagnostic {
    let sink = match first.0 {
        Sink::Control(part, control) => {
            format!("the `{}` of `{}`", control.word(), router.sound(part).name)
        }
        Sink::Input(mixer, input) => {
            let mixer = &built.mixers[mixer];
            format!("the input `{}` of `{}`", mixer.inputs[input].0, mixer.name)
        }
    };
    let [one, other] = [first.1, second.1].map(|writer| match writer {
        Writer::Watcher(index) => built.watchers[index].label.clone(),
        Writer::Mixer(index) => format!("Mixer(\"{}\")", built.mixers[index].name),
    });
    let message = format!("`{one}` and `{other}` both write {sink}");
    Diagnostic::warning(&second.2.span, message)
        .with_label("each undoes the other")
        .with_related(&first.2.span, "this is the other")
        .with_help("give each an input of its own in a `Mixer`")
}
