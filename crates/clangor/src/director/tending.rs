//! Most instances need nothing between their start and their end. Streams, playlists, queues, music
//! and layers with delays are looked at in every block.

use super::Director;
use super::instance::{Instance, Stage};
use super::music::keeps_time;

/// Starting one instance can make another due. A block follows at most this many such links, so a
/// playlist of very short tracks has gaps and does not hold up the mix.
const PASSES: usize = 8;

impl Director {
    pub(super) fn tend_instances(&mut self) {
        for _ in 0..PASSES {
            self.has_new_onsets = false;
            let mut at = 0;
            while let Some(&index) = self.instances.tended().get(at) {
                self.tend(index);
                at += 1;
            }
            if !self.has_new_onsets {
                break;
            }
        }
        let plan = &self.plan;
        self.instances
            .keep_tending(|instance| match instance.stage {
                _ if instance.id.is_none() => false,
                Stage::Waiting => {
                    instance.has_stream
                        || instance.is_cued
                        || plan.is_streamed(instance.name, &instance.material)
                }
                Stage::Due => true,
                Stage::Started => {
                    is_on_tape(instance)
                        || instance.is_playlist()
                        || instance.is_request()
                        || instance.queue[1].is_some()
                        || instance
                            .container()
                            .is_some_and(|it| it.has_cues || instance.after_fade.is_some())
                        || keeps_time(&plan.sounds[instance.sound])
                }
            });
    }

    fn tend(&mut self, index: u32) {
        let stage = self.instances[index].stage;
        match stage {
            _ if self.instances[index].id.is_none() => {}
            Stage::Waiting => self.foresee(index),
            Stage::Due => self.trigger(index),
            Stage::Started if !self.catch_up(index, self.now) => {}
            Stage::Started if self.instances[index].container().is_some() => {
                self.cue_parts(index);
                self.hand_over_if_due(index);
            }
            Stage::Started => {
                self.hand_over_if_due(index);
                let instance = &self.instances[index];
                if is_on_tape(instance) {
                    self.watch_stream(index);
                } else if instance.voice.is_none() && keeps_time(&self.plan.sounds[instance.sound])
                {
                    self.review(index, self.now);
                }
                self.conduct(index);
            }
        }
    }
}

fn is_on_tape(instance: &Instance) -> bool {
    instance.has_stream || instance.run.as_ref().is_some_and(|run| run.tape.is_some())
}
