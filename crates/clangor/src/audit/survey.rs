//! From the tallies to findings.

use std::collections::{BTreeMap, BTreeSet};

use clangor_script::{
    Deed, Rule, Sink, Sound, SoundKind, Span, Symbol, Watcher, Watchers, Writer, nearest,
};

use super::tallies::Milestone::{Attached, Changed, Fired, Misread, Published};
use super::{Audit, Finding, Gap, Ledger, WatchTally};
use crate::Reason;
use crate::director::{DISTANCE, TIME};
use crate::plan::Plan;

/// `spell` gives the text of a name that the plan lacks.
pub(crate) fn survey(plan: &Plan, ledger: &Ledger, spell: impl Fn(u32) -> String) -> Audit {
    let mut survey = Survey {
        plan,
        ledger,
        read: BTreeMap::new(),
        audit: Audit::default(),
    };
    survey.read = survey.readers();
    for (index, sound) in plan.sounds.iter().enumerate() {
        match &sound.watchers {
            Some(set) => survey.set(index, sound, set),
            None => survey.sound(index, sound),
        }
    }
    for (&(name, _), count) in ledger
        .silences
        .iter()
        .filter(|((_, reason), _)| *reason == Reason::UnknownSound)
    {
        let name = spell(name);
        let guess = suggestion(nearest(
            &name,
            plan.sounds.iter().map(|sound| sound.name.text()),
        ));
        survey.add(
            Gap::NeverPlayed,
            &name,
            None,
            format!(
                "`{name}` was asked for {}, but there is no such sound{guess}",
                times(*count)
            ),
        );
    }
    survey.unread_values();
    survey.audit.findings.sort_by_key(|finding| finding.gap);
    survey.audit
}

struct Survey<'a> {
    plan: &'a Plan,
    ledger: &'a Ledger,
    /// The values that anything in the project reads.
    read: BTreeMap<u32, &'a Symbol>,
    audit: Audit,
}

impl<'a> Survey<'a> {
    fn add(&mut self, gap: Gap, name: &str, span: Option<&Span>, message: String) {
        let place = span.map(|span| (span.path().to_owned(), span.line()));
        self.audit.findings.push(Finding {
            gap,
            name: name.to_owned(),
            message,
            place,
        });
    }

    fn readers(&self) -> BTreeMap<u32, &'a Symbol> {
        let watchers = self
            .plan
            .sounds
            .iter()
            .flat_map(|sound| &sound.watchers)
            .flat_map(|set| &set.watchers);
        let of_watchers = watchers.flat_map(|watcher| {
            let places = deeds(watcher).filter_map(|deed| {
                if let Deed::PlayAt(_, name) = deed {
                    name.as_ref()
                } else {
                    None
                }
            });
            places.chain([&watcher.value])
        });
        let of_buses = self
            .plan
            .buses
            .iter()
            .flat_map(|bus| bus.mappings.iter())
            .map(|mapping| &mapping.input);
        let all = self
            .plan
            .sounds
            .iter()
            .flat_map(inputs)
            .chain(of_buses)
            .chain(of_watchers);
        all.map(|name| (name.hash(), name)).collect()
    }

    /// A value that the game has set and nothing reads, whose name is like this one.
    fn misspelling(&self, name: &Symbol) -> String {
        let unread = self
            .ledger
            .published
            .iter()
            .filter(|(hash, _)| !self.read.contains_key(hash));
        let guess = nearest(name.text(), unread.map(|(_, text)| text.as_str()));
        guess
            .map(|guess| format!(" (the game sets `{guess}`)"))
            .unwrap_or_default()
    }

    fn set(&mut self, index: usize, sound: &Sound, set: &Watchers) {
        let (tallies, name) = (self.plan.tallies.watchers(index), &sound.name);
        self.audit.watchers[1] += set.watchers.len();
        if tallies.iter().all(|tally| tally.count(Attached) == 0) {
            let message = format!(
                "`{name}` {}, so none of its watchers ran",
                self.fate(sound).unwrap_or("was never attached".into())
            );
            return self.add(Gap::NeverAttached, name.text(), Some(name.span()), message);
        }
        for (watcher, tally) in set.watchers.iter().zip(tallies) {
            self.audit.watchers[0] += usize::from(is_covered(tally));
            if let Some((gap, what)) = self.shortfall(watcher, tally) {
                self.add(
                    gap,
                    watcher.value.text(),
                    Some(&watcher.span),
                    format!("`{}` in `{name}`: {what}", watcher.label),
                );
            }
        }
        for rivalry in &set.rivals {
            let described = rivalry.writers.map(|writer| match writer {
                Writer::Mixer(mixer) => Some((
                    format!("the mixer `{}`", set.mixers[mixer].name),
                    set.mixers[mixer].name.span(),
                )),
                Writer::Watcher(place) => {
                    let watcher = &set.watchers[place];
                    let has_written = if matches!(watcher.rule, Rule::Scale { .. }) {
                        Published
                    } else {
                        Fired
                    };
                    (tallies[place].count(has_written) > 0)
                        .then(|| (format!("`{}`", watcher.label), &watcher.span))
                }
            });
            let [Some((first, _)), Some((second, span))] = described else {
                continue;
            };
            let (target, what) = match rivalry.sink {
                Sink::Control(part, control) => (
                    &self.plan.sounds[sound.parts[part].sound].name,
                    control.word(),
                ),
                Sink::Input(mixer, input) => (
                    &set.mixers[mixer].name,
                    set.mixers[mixer].inputs[input].0.text(),
                ),
            };
            self.add(
                Gap::Conflict,
                target.text(),
                Some(span),
                format!("{first} and {second} in `{name}` both set the `{what}` of `{target}`"),
            );
        }
    }

    fn shortfall(&self, watcher: &Watcher, tally: &WatchTally) -> Option<(Gap, String)> {
        let (value, attached, published) = (
            &watcher.value,
            tally.count(Attached),
            tally.count(Published),
        );
        Some(if published == 0 && tally.count(Misread) > 0 {
            let wanted = match watcher.rule {
                Rule::Scale {
                    component: Some(_), ..
                } => "a vector",
                Rule::Scale { .. } | Rule::Trigger { .. } => "a number",
                _ => "a number or a word",
            };
            (
                Gap::NeverPublished,
                format!("`{value}` was set, but never to {wanted}"),
            )
        } else if published == 0 && self.ledger.published.contains_key(&value.hash()) {
            (
                Gap::NeverPublished,
                format!("`{value}` was set, but never where this is attached"),
            )
        } else if published == 0 {
            (
                Gap::NeverPublished,
                format!("`{value}` was never set{}", self.misspelling(value)),
            )
        } else if tally.count(Changed) == 0 {
            let stuck = tally
                .range()
                .filter(|[low, high]| low == high)
                .map(|[low, _]| format!(" from {low}"));
            (
                Gap::NeverChanged,
                format!("`{value}` never changed{}", stuck.unwrap_or_default()),
            )
        } else if tally.count(Fired) == 0 {
            let range = tally
                .range()
                .map(|[low, high]| format!(", though `{value}` went from {low} to {high}"));
            let what = if matches!(watcher.rule, Rule::Scale { .. }) {
                "its result never moved"
            } else {
                "it never fired"
            };
            (
                Gap::NeverFired,
                format!("{what}{}", range.unwrap_or_default()),
            )
        } else if published < attached {
            (
                Gap::NeverPublished,
                format!("`{value}` was set for only {published} of its {attached} attachments"),
            )
        } else {
            return None;
        })
    }

    fn sound(&mut self, index: usize, sound: &Sound) {
        let (tally, name) = (self.plan.tallies.sound(index), &sound.name);
        if sound.is_template() {
            return;
        }
        self.audit.sounds[1] += 1;
        if !self.was_heard(index) {
            let why = self
                .fate(sound)
                .or_else(|| self.idle_watcher(index))
                .unwrap_or("was never asked for".into());
            return self.add(
                Gap::NeverPlayed,
                name.text(),
                Some(name.span()),
                format!("`{name}` {why}"),
            );
        }
        self.audit.sounds[0] += 1;
        for control in tally.clashes() {
            let message = format!(
                "the game and a watcher both set the `{}` of `{name}`",
                control.word()
            );
            self.add(Gap::Conflict, name.text(), Some(name.span()), message);
        }
        let mut reported = BTreeSet::from_iter([TIME, DISTANCE]);
        for input in
            inputs(sound).filter(|input| !self.ledger.published.contains_key(&input.hash()))
        {
            if reported.insert(input.hash()) {
                let message = format!(
                    "`{name}` reads `{input}`, which was never set{}",
                    self.misspelling(input)
                );
                self.add(
                    Gap::NeverPublished,
                    input.text(),
                    Some(input.span()),
                    message,
                );
            }
        }
    }

    /// A layered sound is also heard through a parameterized one that plays its layers.
    fn was_heard(&self, index: usize) -> bool {
        let (sounds, is_heard) = (&self.plan.sounds, |index| {
            self.plan.tallies.sound(index).was_heard()
        });
        let layers = |index: usize| {
            sounds[index]
                .parts
                .iter()
                .map(|part| (&part.name, part.sound))
        };
        let plays_it = |other: usize| {
            sounds[other].kind == SoundKind::Parameterized
                && is_heard(other)
                && layers(other).eq(layers(index))
        };
        is_heard(index)
            || sounds[index].kind == SoundKind::Layered && (0..sounds.len()).any(plays_it)
    }

    /// What became of the plays of a sound, if any was refused or virtual.
    fn fate(&self, sound: &Sound) -> Option<String> {
        let name = sound.name.hash();
        let own = self
            .ledger
            .silences
            .range((name, Reason::UnknownSound)..)
            .take_while(|((its, _), _)| *its == name);
        let reasons: Vec<_> = own
            .map(|((_, reason), &count)| format!("{reason} ({})", times(count)))
            .collect();
        (!reasons.is_empty())
            .then(|| format!("was asked for, but not heard: {}", reasons.join(", ")))
    }

    /// A watcher that would have played a sound, had it fired.
    fn idle_watcher(&self, index: usize) -> Option<String> {
        self.plan.sounds.iter().find_map(|owner| {
            let plays_it = |deed: &Deed| matches!(deed, Deed::Play(part) | Deed::PlayAt(part, _) if owner.parts[*part].sound == index);
            let watcher = owner.watchers.as_ref()?.watchers.iter().find(|watcher| deeds(watcher).any(plays_it))?;
            Some(format!("was never asked for: it waits on `{}` in `{}`", watcher.label, owner.name))
        })
    }

    fn unread_values(&mut self) {
        let unpublished = self
            .read
            .iter()
            .filter(|(hash, _)| !self.ledger.published.contains_key(hash));
        let wanted: Vec<_> = unpublished.map(|(_, name)| name.text()).collect();
        let unread = self
            .ledger
            .published
            .iter()
            .filter(|(hash, _)| !self.read.contains_key(hash));
        for name in unread.map(|(_, name)| name).collect::<BTreeSet<_>>() {
            let guess = suggestion(nearest(name, wanted.iter().copied()));
            self.add(
                Gap::NeverRead,
                name,
                None,
                format!("the game sets `{name}`, which nothing reads{guess}"),
            );
        }
    }
}

/// A match that fires only because of the value that it first finds has not been shown to work.
fn is_covered(tally: &WatchTally) -> bool {
    tally.count(Changed) > 0 && tally.count(Fired) > 0
}

fn deeds(watcher: &Watcher) -> impl Iterator<Item = &Deed> {
    let lists: [&[Deed]; 2] = match &watcher.rule {
        Rule::Match(_, deeds)
        | Rule::Enter(_, deeds)
        | Rule::Leave(_, deeds)
        | Rule::Delta(_, deeds) => [deeds, &[]],
        Rule::Trigger { rise, fall, .. } => [rise, fall],
        Rule::Scale { .. } => [&[], &[]],
    };
    lists.into_iter().flatten()
}

/// The values that a sound's graphs read, and that a switch does.
fn inputs(sound: &Sound) -> impl Iterator<Item = &Symbol> {
    let mappings = sound
        .parts
        .iter()
        .flat_map(|part| part.mappings.iter())
        .chain(sound.mappings.iter());
    mappings
        .map(|mapping| &mapping.input)
        .chain(&sound.selector)
}

fn suggestion(guess: Option<&str>) -> String {
    guess
        .map(|guess| format!(" (did you mean `{guess}`?)"))
        .unwrap_or_default()
}

fn times(count: u64) -> String {
    if count == 1 {
        "once".into()
    } else {
        format!("{count} times")
    }
}
