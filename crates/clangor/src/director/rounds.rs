//! The two rounds of each block: every instance that has a voice, and a slice of those that have none.

use super::Director;
use super::hearing::{Hearing, Question};
use super::lanes::{BATCH, Lanes};
use crate::Reason;
use crate::law::Reach;

/// Virtual instances that are looked at in each block, at the least.
const REVIEWS: usize = 512;
/// However many there are, each is looked at within this many blocks.
const REVIEW_PERIOD: usize = 16;

impl Director {
    /// Points each voice at what the law now says. A sound that has left its range loses its voice, and
    /// so does a stream that is about to run dry, while it still has the frames to fade with.
    pub(super) fn steer_voices(&mut self) {
        self.kernels.run(
            #[inline(always)]
            || self.steer_in_batches(),
        );
    }

    #[inline(always)]
    fn steer_in_batches(&mut self) {
        // From the end of the list, since one that loses its voice is replaced there by the last.
        let mut left = self.instances.voiced().len();
        let (mut questions, mut answers) = ([Question::default(); BATCH], [None; BATCH]);
        let (mut batch, mut lanes) = ([0; BATCH], Lanes::new());
        while left > 0 {
            let batch = take_batch(self.instances.voiced(), &mut left, BATCH, &mut batch);
            let (cruising, mut count) = (self.reckon(batch, &mut lanes), 0);
            for (lane, &index) in (0..BATCH).zip(batch) {
                let done = match cruising >> lane & 1 {
                    0 => self.rest(index),
                    _ => self.cruise(index, &lanes, lane),
                };
                if done.is_none() {
                    self.pose(index, &mut questions[count]);
                    count += 1;
                }
            }
            for (answer, question) in answers.iter_mut().zip(&questions[..count]) {
                *answer = self.ask(question);
            }
            for (answer, question) in answers.iter().zip(&questions[..count]) {
                match self.conclude_hearing(question, answer.as_ref()) {
                    Some(hearing)
                        if matches!(hearing.reach, Reach::Beyond(_))
                            && self.is_checked_now(question.index) =>
                    {
                        self.put_to_sleep(question.index)
                    }
                    Some(hearing) => {
                        self.steer(question.index, hearing);
                        self.settle(question);
                    }
                    None => self.make_virtual(question.index, self.now, Reason::OutOfRange, 0),
                }
            }
        }
        self.instances.forget_rankings();
    }

    #[inline(always)]
    fn steer(&mut self, index: u32, hearing: Hearing) {
        let steering = self.faded(index, hearing.steering);
        let instance = &self.instances[index];
        let Some(voice) = instance.voice.and_then(|voice| self.voices.get(voice)) else {
            return;
        };
        voice.steer(steering, self.now, hearing.arrival);
        voice.colour(hearing.brightness, hearing.lag);
        if instance.run.as_ref().is_some_and(|run| run.tape.is_some()) {
            let step = voice.top_step();
            if !self.has_frames(index, step, 0) {
                self.make_virtual(index, self.now, Reason::Underrun, 0);
            }
        }
    }

    /// Looks at the next slice of the instances that have no voice.
    pub(super) fn review_virtuals(&mut self) {
        if self.instances.unvoiced().is_empty() {
            return;
        }
        self.kernels.run(
            #[inline(always)]
            || self.review_in_batches(),
        );
    }

    #[inline(always)]
    fn review_in_batches(&mut self) {
        let count = self.instances.unvoiced().len();
        let mut wanted = count.min(REVIEWS.max(count.div_ceil(REVIEW_PERIOD)));
        let (mut batch, mut lanes) = ([0; BATCH], Lanes::new());
        while wanted > 0 && !self.instances.unvoiced().is_empty() {
            // From the end of the list, since one that leaves it is replaced by the last.
            let unvoiced = self.instances.unvoiced();
            let mut left = match self.instances.review_cursor {
                0 => unvoiced.len(),
                cursor => cursor.min(unvoiced.len()),
            };
            let batch = take_batch(unvoiced, &mut left, wanted, &mut batch);
            (self.instances.review_cursor, wanted) = (left, wanted - batch.len());

            let coasting = self.reckon(batch, &mut lanes);
            let mut bar = if coasting == 0 { None } else { self.bar() };
            for (lane, &index) in (0..BATCH).zip(batch) {
                if let Some(&later) = self.instances.unvoiced().get(left.wrapping_sub(lane + 1)) {
                    self.prefetch(later);
                }
                // What is done for one may end another, or give it a voice.
                let instance = &self.instances[index];
                if !instance.has_started() || instance.voice.is_some() {
                    continue;
                }
                let is_over = !self.catch_up(index, self.now);
                if is_over
                    || coasting >> lane & 1 == 0
                    || self.coast(index, &lanes, lane, bar).is_none()
                {
                    if !is_over && let Some(question) = self.look_at(index, self.now) {
                        self.settle(&question);
                    }
                    bar = if coasting == 0 { None } else { self.bar() };
                }
            }
        }
    }

    /// The importance of the weakest instance that has a voice, if that is all that stands in a newcomer's way.
    fn bar(&mut self) -> Option<f32> {
        let is_full = self.instances.voiced().len() >= self.plan.profile.voices as usize;
        if !is_full || !self.is_ranked() || self.slots.are_used() {
            return None;
        }
        let (weakest, least) = self.instances.weakest_voiced()?;
        let instance = &self.instances[weakest];
        let is_leaving = instance.after_fade.is_some() || instance.handed_over.is_some();
        (!is_leaving && instance.finish_by(self.now).is_none()).then_some(least)
    }
}

/// Copies up to `most` from before place `left` in a list, last first, and moves `left` back past them.
#[inline(always)]
fn take_batch<'a>(
    list: &[u32],
    left: &mut usize,
    most: usize,
    batch: &'a mut [u32; BATCH],
) -> &'a [u32] {
    let batch = &mut batch[..most.min(BATCH).min(*left)];
    for (index, listed) in batch.iter_mut().zip(list[..*left].iter().rev()) {
        *index = *listed;
    }
    *left -= batch.len();
    batch
}
