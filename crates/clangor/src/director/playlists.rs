//! A playlist keeps one track playing and the next one queued behind it.

use clangor_script::Sound;

use super::Director;
use super::choice::{Entry, Memory};
use super::instance::{Instance, Material, Onset};
use crate::name::Key;
use crate::plan::Plan;
use crate::{Outcome, Reason};

/// A track's place in the order of play.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Turn {
    /// Which time through the list this is. Each has a shuffle of its own.
    round: u32,
    pub track: u32,
}

/// A playlist's order, under a profile that shuffles by swaps.
pub(super) struct Deck {
    order: Vec<u32>,
    /// The round that it is the order of.
    round: u32,
    /// Whether it has tracks, and none has been switched on or off since it was shuffled.
    is_current: bool,
}

impl Deck {
    pub fn for_tracks(count: usize) -> Self {
        Self {
            order: Vec::with_capacity(count),
            round: 0,
            is_current: false,
        }
    }

    fn holds(&self, round: u32) -> bool {
        self.is_current && self.round == round
    }
}

impl Director {
    /// Sees that a playlist has a track, and another to follow, and ends it when it has neither.
    pub(super) fn conduct(&mut self, index: u32) {
        let playlist = &self.instances[index];
        let Material::Playlist { last, failures } = playlist.material else {
            return;
        };
        let newest = playlist
            .newest_part
            .filter(|&part| self.instances[part].handed_over.is_none());
        if newest.is_some_and(|part| !self.instances[part].has_started()) {
            return;
        }
        let sound = &self.plan.sounds[playlist.sound];
        let (repeats, cross_fade) = (sound.looping, self.frames(sound.cross_fade.into()) as u32);
        let is_hopeless = failures as usize > sound.samples.len();
        let turn = if sound.shuffle && self.plan.profile.shuffles_by_swaps {
            self.deal(index, last)
        } else {
            self.turn_after(index, last)
        };
        let playlist = &self.instances[index];
        let Some(turn) = turn.filter(|_| !is_hopeless) else {
            // One that repeats has had all its tracks switched off, and waits for one to come back.
            if playlist.newest_part.is_none() && (!repeats || is_hopeless) {
                let reason = playlist
                    .silence
                    .filter(|_| is_hopeless)
                    .unwrap_or(Reason::Finished);
                self.end(
                    index,
                    playlist.playhead.frame.max(playlist.onset.frame),
                    Outcome::Ended(reason),
                    0,
                );
            }
            return;
        };

        let (name, first_onset, skip) = (playlist.name, playlist.onset, playlist.skip);
        let onset = Onset {
            frame: playlist.playhead.frame,
            ..Onset::default()
        };
        let dice = self.new_dice();
        let part = Instance::new(self.new_part_id(), name, Material::Track(turn), dice);
        let part = Instance {
            parent: Some(index),
            sound: self.instances[index].sound,
            skip: skip.filter(|_| last.is_none()),
            ..part
        };
        let Some(part) = self.instances.add(part, &mut self.bodies) else {
            return;
        };
        match newest {
            Some(current) => {
                self.instances[part].onset.fade = Some(cross_fade);
                self.enqueue(part, current);
            }
            None if last.is_none() => self.make_due(
                part,
                Onset {
                    fade: None,
                    ..first_onset
                },
            ),
            None => self.make_due(part, onset),
        }
    }

    /// After the mix, so that a playlist ends in the same block as its last track.
    pub(super) fn conduct_idle_playlists(&mut self) {
        for at in 0..self.instances.tended().len() {
            let index = self.instances.tended()[at];
            if self.instances[index].newest_part.is_none() {
                self.conduct(index);
            }
        }
    }

    /// The next track that is switched on and has audio.
    ///
    /// A shuffle gives each track a random rank for the round, and plays them in order of rank. No order
    /// is stored, so tracks can be switched on and off at any time.
    fn turn_after(&self, index: u32, last: Option<Turn>) -> Option<Turn> {
        let playlist = &self.instances[index];
        let (sound, memory) = (
            &self.plan.sounds[playlist.sound],
            &self.choices.0[playlist.sound],
        );
        let rank = |Turn { round, track }| {
            let shuffled = playlist
                .dice
                .derive(u64::from(round) << 32 | u64::from(track))
                .0;
            (if sound.shuffle { shuffled } else { 0 }, track)
        };
        let turns = |round| {
            tracks_on(&self.plan, sound, &memory.entries).map(move |track| Turn { round, track })
        };
        if let Some(last) = last {
            let later = turns(last.round)
                .filter(|&turn| rank(turn) > rank(last))
                .min_by_key(|&turn| rank(turn));
            if later.is_some() || !sound.looping {
                return later;
            }
        }
        // A round that would open with the track that was just heard is passed over.
        let just_heard = last.map(|last| last.track as usize).or(memory.last);
        let can_avoid = sound.shuffle && turns(0).nth(1).is_some();
        let rounds = (0..=u32::MAX).map(|later| {
            last.map_or(0, |last| last.round.wrapping_add(1))
                .wrapping_add(later)
        });
        let mut openers = rounds.map_while(|round| turns(round).min_by_key(|&turn| rank(turn)));
        openers.find(|opener| !can_avoid || Some(opener.track as usize) != just_heard)
    }

    /// The same from a deck, which is shuffled again when it runs out or a track is switched.
    fn deal(&mut self, index: u32, last: Option<Turn>) -> Option<Turn> {
        let sound = &self.plan.sounds[self.instances[index].sound];
        let Memory { entries, deck, .. } = &mut self.choices.0[self.instances[index].sound];
        let mut round = last.map_or(0, |last| last.round.wrapping_add(1));
        let mut place = 0;
        if let Some(last) = last.filter(|last| deck.holds(last.round)) {
            let next = deck
                .order
                .iter()
                .position(|&track| track == last.track)
                .map(|place| place + 1);
            match next.filter(|&next| next < deck.order.len()) {
                Some(next) => (round, place) = (last.round, next),
                None if !sound.looping => return None,
                None => {}
            }
        }
        if !deck.holds(round) || last.is_none() {
            let previous = match last {
                // An order that was shuffled ahead of time, and never begun, does not count.
                Some(last) if last.round != deck.round => last.track,
                _ => deck.order.last().copied().unwrap_or(0),
            };
            deck.order.clear();
            deck.order.extend(tracks_on(&self.plan, sound, entries));
            self.shuffler.shuffle(&mut deck.order, previous);
            (deck.round, deck.is_current) = (round, !deck.order.is_empty());
        }
        deck.order.get(place).map(|&track| Turn { round, track })
    }

    /// Moves a playlist on, when one of its tracks has started or been refused.
    pub(super) fn note_turn(&mut self, part: u32) {
        let &Instance {
            parent: Some(parent),
            material: Material::Track(turn),
            ..
        } = &self.instances[part]
        else {
            return;
        };
        let playlist = &mut self.instances[parent];
        if let Material::Playlist { last, .. } = &mut playlist.material {
            *last = Some(turn);
            self.choices.0[playlist.sound].last = Some(turn.track as usize);
        }
        self.has_new_onsets = true;
    }

    /// Tells a playlist how one of its tracks ended.
    pub(super) fn note_end_of_track(&mut self, part: u32, frame: u64, outcome: Outcome) {
        if !self.instances[part].has_started() {
            self.note_turn(part);
        }
        let Some(parent) = self.instances[part].parent else {
            return;
        };
        let playlist = &mut self.instances[parent];
        if let Material::Playlist { failures, .. } = &mut playlist.material {
            let went_well = matches!(outcome.reason(), Some(Reason::Finished | Reason::Skipped));
            *failures = if went_well { 0 } else { *failures + 1 };
            (playlist.silence, playlist.playhead.frame) = (outcome.reason(), frame);
        }
    }

    /// The track that a playlist is on: the newest that has started, unless it is on its way out.
    pub(super) fn current_part(&self, index: u32) -> Option<u32> {
        self.instances
            .parts(index)
            .find(|&part| self.instances[part].has_started())
            .filter(|&part| self.instances[part].handed_over.is_none())
    }

    /// A track that is playing when it is switched off plays to its end.
    pub(super) fn switch_track(&mut self, playlist: Key, track: u32, is_on: bool) {
        let Some(sound) = self.plan.sound_index(playlist) else {
            return;
        };
        for (entry, state) in self.plan.sounds[sound]
            .samples
            .iter()
            .zip(&mut self.choices.0[sound].entries)
        {
            if entry.name.hash() == track {
                state.switched = Some(is_on);
            }
        }
        self.choices.0[sound].deck.is_current = false;
        for at in 0..self.instances.tended().len() {
            let index = self.instances.tended()[at];
            if self.instances[index].is_playlist() && self.instances[index].sound == sound {
                self.discard_waiting_parts(index);
            }
        }
        self.intake.spent += self.instances.tended().len();
    }
}

/// The tracks that are switched on and have audio, in the list's order.
fn tracks_on<'a>(
    plan: &'a Plan,
    sound: &'a Sound,
    entries: &'a [Entry],
) -> impl Iterator<Item = u32> {
    let tracks = sound.samples.iter().zip(entries).zip(0..);
    tracks.filter_map(|((entry, state), track)| {
        (state.switched.unwrap_or(entry.is_on) && plan.source(sound, entry.name.hash()).is_some())
            .then_some(track)
    })
}
