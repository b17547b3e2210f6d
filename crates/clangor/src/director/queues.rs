//! Instances that follow one another, with no gap or with a crossfade.
//!
//! Each keeps its own sound, gain and rate. For a gapless joint the next voice starts early, in the silence
//! before its first frame, and at the fraction of a frame where the last one's audio ends. The two then
//! sum to what one unbroken sample would give.

use clangor_dsp::{BLOCK, Position, Resampler};

use super::Director;
use super::instance::{Halt, Onset, Stage};
use crate::{Outcome, Reason, Status};

/// The end of some audio. All are in frames of output.
#[derive(Clone, Copy)]
struct Ending {
    /// It comes `left` after `frame`.
    frame: u64,
    left: f64,
    /// Half the length of the sample.
    half: u64,
    /// How long before a sample the resampler begins to ring.
    ringing: f64,
    loops: bool,
}

impl Ending {
    fn time(&self) -> f64 {
        self.frame as f64 + self.left
    }
}

impl Director {
    /// Puts a waiting instance at the end of the queue that `first` is in.
    pub(super) fn enqueue(&mut self, index: u32, first: u32) {
        let mut last = first;
        while let Some(next) = self.instances[last].queue[1] {
            (last, self.intake.spent) = (next, self.intake.spent + 1);
        }
        self.instances[index].onset.follows = true;
        self.instances[index].queue[0] = Some(last);
        self.instances[last].queue[1] = Some(index);
        self.instances.tend(last);
        self.instances.tend(index);
    }

    /// When an instance's audio, or the lap of its loop, will end. For a layered sound that is when its first loop's
    /// does, or else its last layer's. `None` if it cannot be told yet.
    fn ending(&self, index: u32) -> Option<Ending> {
        let instance = &self.instances[index];
        if let Some(score) = self.score(instance) {
            let left = self.frames_left(instance)?;
            let half = (score.length * self.rate / instance.playhead.step.ratio() / 2.0) as u64;
            return Some(Ending {
                frame: instance.playhead.frame,
                left,
                half,
                ringing: BLOCK as f64,
                loops: false,
            });
        }
        if let Some(container) = instance.container() {
            let mut endings = self.instances.parts(index).map(|part| self.ending(part));
            let first = endings.next()?.filter(|_| !container.has_cues)?;
            return endings.try_fold(first, |lead, other| {
                let other = other?;
                Some(
                    if !lead.loops && (other.loops || other.time() > lead.time()) {
                        other
                    } else {
                        lead
                    },
                )
            });
        }
        let run = instance.run.as_ref().filter(|_| instance.is_running())?;
        let (position, step) = (instance.playhead.position, instance.playhead.step);
        let (end, frame) = (
            run.end_of_lap(position.frames_played())?,
            instance.playhead.frame.max(self.now),
        );
        let start = Position::at(0);
        Some(Ending {
            frame,
            left: position
                .after(step, frame - instance.playhead.frame)
                .time_until(Position::at(end), step),
            half: start.frames_until(Position::at(run.source.frames().unwrap_or(0) / 2), step),
            ringing: start.time_until(Position::at(Resampler::reach(step)), step),
            loops: run.end().is_none(),
        })
    }

    /// Starts the next in an instance's queue, if this is the block for it. A loop is left at the end of its lap.
    pub(super) fn hand_over_if_due(&mut self, index: u32) {
        let instance = &self.instances[index];
        let is_free = instance.handed_over.is_none() && !instance.is_stopping();
        let Some((next, ending)) = instance.queue[1]
            .filter(|_| is_free)
            .and_then(|next| Some((next, self.ending(index)?)))
        else {
            return;
        };
        let Ending {
            frame,
            left,
            half,
            ringing,
            ..
        } = ending;
        // No crossfade takes more than half of the sample that it leaves.
        let cross = u64::from(self.instances[next].onset.fade.unwrap_or(0))
            .min(half)
            .min(left as u64);
        let onset = if cross > 0 {
            let start = frame + left.ceil() as u64 - cross;
            Onset {
                frame: start,
                fade: Some(cross as u32),
                follows: true,
                ..Onset::default()
            }
        } else if left < BLOCK as f64 + ringing {
            Onset {
                frame,
                lead: left,
                fade: None,
                follows: true,
                inherits_voice: instance.status() == Status::Audible,
            }
        } else {
            return;
        };
        if onset.frame < self.block_end() {
            self.cut_loops(index, ending.time());
            self.hand_over(index, onset, Reason::Finished);
        }
    }

    /// Has each loop under an instance end at `time`: with its lap if that ends then, or else with a fade.
    fn cut_loops(&mut self, index: u32, time: f64) {
        // A score that has handed over ends with its lap.
        if self.score(&self.instances[index]).is_some() {
            return;
        }
        if self.instances[index].container().is_some() {
            return self.with_parts(index, |director, part| director.cut_loops(part, time));
        }
        let Some(own) = self.ending(index).filter(|own| own.loops) else {
            return;
        };
        let (declick, instance) = (self.declick(), &mut self.instances[index]);
        if (own.time() - time).abs() >= 1.0 {
            instance.fade.head_for(0.0, time as u64, declick);
            instance.after_fade = Some(Halt::End(Outcome::Ended(Reason::Finished), 0));
        } else if let Some(run) = &mut instance.run
            && let Some(end) = run.end_of_lap(instance.playhead.position.frames_played())
        {
            run.cut = end.try_into().ok();
            if let Some(voice) = instance.voice.and_then(|voice| self.voices.get(voice)) {
                voice.cut(end);
            }
        }
    }

    /// Goes on to the next in an instance's queue at once, with a crossfade if one is asked for or queued.
    pub(super) fn skip(&mut self, index: u32, frame: u64, over: Option<u32>) {
        let instance = &self.instances[index];
        let queued = instance.queue[1].and_then(|next| self.instances[next].onset.fade);
        let fade = over
            .or(queued)
            .filter(|&frames| frames > 0 && instance.is_running());
        self.hand_over(
            index,
            Onset {
                frame,
                fade,
                follows: true,
                ..Onset::default()
            },
            Reason::Skipped,
        );
        if fade.is_none() {
            self.end(index, frame, Outcome::Ended(Reason::Skipped), 0);
        }
    }

    fn hand_over(&mut self, index: u32, onset: Onset, reason: Reason) {
        self.unenrol_with_parts(index);
        let instance = &mut self.instances[index];
        instance.handed_over = Some(reason);
        if let Some(frames) = onset.fade {
            instance.cross.head_for(0.0, onset.frame, frames);
        }
        if let Some(next) = instance.queue[1].take() {
            self.make_due(next, onset);
        }
    }

    /// Takes a waiting instance out of its queue, to start in this block.
    pub(super) fn make_due(&mut self, index: u32, onset: Onset) {
        let instance = &mut self.instances[index];
        (instance.queue[0], instance.stage, instance.onset) = (None, Stage::Due, onset);
        self.instances.tend(index);
        self.has_new_onsets = true;
    }

    /// Mends the queue of an instance that is ending. What follows a sound that was stopped, or replaced under a limit, is cancelled.
    pub(super) fn leave_queue(&mut self, index: u32, frame: u64, outcome: Outcome) {
        let [before, after] = std::mem::take(&mut self.instances[index].queue);
        if let Some(before) = before {
            self.instances[before].queue[1] = after;
            after.inspect(|&after| self.instances[after].queue[0] = Some(before));
            after.inspect(|&after| self.instances.tend(after));
            return;
        }
        // It may have come to the end of its audio while it faded to a stop.
        let stopped = self.instances[index].last_word().unwrap_or(outcome);
        match (stopped, stopped.reason()) {
            (_, Some(reason @ (Reason::Stopped | Reason::EmitterRemoved)))
            | (
                Outcome::Stolen(_),
                Some(
                    reason @ (Reason::SoundLimit
                    | Reason::GroupLimit
                    | Reason::BusLimit
                    | Reason::StreamLimit),
                ),
            ) => {
                let mut next = after;
                while let Some(cancelled) = next {
                    next = std::mem::take(&mut self.instances[cancelled].queue)[1];
                    self.end(cancelled, frame, Outcome::Refused(reason), 0);
                }
            }
            _ => {
                // One that is refused passes its turn on as it is.
                let instance = &self.instances[index];
                let at_once = Onset {
                    frame,
                    follows: true,
                    ..Onset::default()
                };
                let onset = if instance.has_started() {
                    at_once
                } else {
                    instance.onset
                };
                after.inspect(|&after| self.make_due(after, onset));
            }
        }
    }
}
