//! Chooses between the pieces of `Music` that the game has asked for.
//!
//! A request is an instance that lasts until the game withdraws it. While it has its turn, its stream is its one part.

use std::cmp::Ordering;

use clangor_script::Piece;

use super::Director;
use super::instance::{Instance, Material, Onset};
use crate::{Outcome, Reason};

/// The least seconds before a piece whose stream was refused is tried again.
const RETRY: f64 = 1.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Request {
    /// Whether the game no longer wants it, and from which frame. An `Option` would make every instance larger.
    is_withdrawn: bool,
    since: u64,
    /// Why its stream can never play.
    failure: Option<Reason>,
}

impl Request {
    pub fn withdraw(&mut self, frame: u64) {
        if !std::mem::replace(&mut self.is_withdrawn, true) {
            self.since = frame;
        }
    }

    fn withdrawn(&self) -> Option<u64> {
        self.is_withdrawn.then_some(self.since)
    }
}

impl Director {
    fn request(&self, index: u32) -> Option<(&Instance, Request, &Piece)> {
        let instance = &self.instances[index];
        match instance.material {
            Material::Request(request) => Some((
                instance,
                request,
                self.plan.sounds[instance.sound].piece.as_ref()?,
            )),
            _ => None,
        }
    }

    pub(super) fn choose_music(&mut self) {
        let (mut current, mut best) = (None, None::<(u32, f32)>);
        for at in 0..self.instances.tended().len() {
            let index = self.instances.tended()[at];
            let Some((instance, request, piece)) = self.request(index) else {
                continue;
            };
            let is_wanted = !request.is_withdrawn && !instance.is_stopping();
            let is_rested = self.choices.0[instance.sound].rested < self.block_end();
            if instance.newest_part.is_some() {
                current = Some(index);
            } else if let Some(reason) = request
                .failure
                .or(request.withdrawn().map(|_| Reason::Stopped))
            {
                self.end(
                    index,
                    request.withdrawn().unwrap_or(self.now).max(self.now),
                    Outcome::Ended(reason),
                    0,
                );
            } else if is_wanted
                && is_rested
                && best.is_none_or(|(_, highest)| piece.priority > highest)
            {
                best = Some((index, piece.priority));
            }
        }
        match (current, best) {
            (Some(current), _) => self.consider_leaving(current, best),
            (None, Some((best, _))) => self.start_piece(best),
            (None, None) => {}
        }
        self.explain_waiting(current.or(best.map(|(index, _)| index)));
    }

    /// Fades out the piece that is playing, if its time is up or it has had its least and must give way.
    fn consider_leaving(&mut self, index: u32, rival: Option<(u32, f32)>) {
        let Some((
            &Instance {
                newest_part: Some(part),
                sound,
                ..
            },
            request,
            piece,
        )) = self.request(index)
        else {
            return;
        };
        let outranks = |&(_, priority): &(u32, f32)| {
            priority.partial_cmp(&piece.priority) == Some(Ordering::Greater)
        };
        let rival = rival
            .filter(outranks)
            .map(|(rival, _)| &self.instances[rival]);
        let asked = request
            .withdrawn()
            .into_iter()
            .chain(rival.map(|rival| rival.onset.frame))
            .min();
        let stream = &self.instances[part];
        if !stream.has_started() {
            return asked.into_iter().for_each(|_| self.discard(part));
        }

        let after = |seconds: f32| {
            self.now.max(stream.onset.frame)
                + self
                    .frames(seconds.into())
                    .saturating_sub(stream.age(self.now))
        };
        // One that is paused would never have had its least time.
        let least = if stream.is_paused && request.is_withdrawn {
            self.now
        } else {
            after(piece.min_time)
        };
        let reason = if request.is_withdrawn {
            Reason::Stopped
        } else {
            Reason::OtherMusic
        };
        let ends = [
            asked.map(|frame| (frame.max(least), reason)),
            piece.max_time.map(|most| (after(most), Reason::Finished)),
        ];
        if let Some((frame, reason)) = ends
            .into_iter()
            .flatten()
            .min()
            .filter(|end| end.0 < self.block_end() && !stream.is_stopping())
        {
            let rival = rival
                .filter(|_| reason == Reason::OtherMusic)
                .map_or(0, |rival| rival.name.hash);
            let fade = self.frames(self.plan.sounds[sound].fade_out.into()) as u32;
            self.stop(part, frame, Some(fade), Outcome::Ended(reason), rival);
        }
    }

    fn start_piece(&mut self, index: u32) {
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        if sound.parts.is_empty() {
            return self.end(index, self.now, Outcome::Ended(Reason::MissingSample), 0);
        }
        let onset = Onset {
            frame: self
                .now
                .max(instance.onset.frame)
                .max(self.choices.0[instance.sound].rested),
            fade: Some(self.frames(sound.fade_in.into()) as u32).filter(|&frames| frames > 0),
            ..Onset::default()
        };
        self.add_part(index, 0);
        if let Some(part) = self.instances[index].newest_part {
            // Each turn picks its segment afresh.
            self.instances[part].dice = self.new_dice();
            self.make_due(part, onset);
            if self.instances[index].silence.take().is_some() {
                self.instances
                    .report(index, onset.frame, Outcome::Audible, 0);
            }
        }
    }

    /// Tells the game why each request is not heard, when that changes.
    fn explain_waiting(&mut self, chosen: Option<u32>) {
        for at in 0..self.instances.tended().len() {
            let index = self.instances.tended()[at];
            let instance = &self.instances[index];
            if instance.is_request() && Some(index) != chosen {
                let is_resting = self.choices.0[instance.sound].rested >= self.block_end();
                let rival = chosen
                    .filter(|_| !is_resting)
                    .map_or(0, |chosen| self.instances[chosen].name.hash);
                let reason = if is_resting {
                    Reason::Resting
                } else {
                    Reason::OtherMusic
                };
                self.make_virtual(index, self.now, reason, rival);
            }
        }
    }

    /// Starts a piece's rest, when its stream has ended.
    pub(super) fn note_end_of_piece(&mut self, part: u32, frame: u64, outcome: Outcome) {
        let Some(index) = self.instances[part].parent else {
            return;
        };
        let Some((instance, _, piece)) = self.request(index) else {
            return;
        };
        let rest = if self.instances[part].has_started() {
            piece.rest.into()
        } else {
            RETRY
        };
        let (sound, rested) = (instance.sound, frame + self.frames(rest));
        self.choices.0[sound].rested = rested;
        if let Some(request) = self.instances[index].request_mut() {
            request.failure = outcome
                .reason()
                .filter(|reason| matches!(reason, Reason::MissingSample | Reason::StreamFailed));
        }
    }
}
