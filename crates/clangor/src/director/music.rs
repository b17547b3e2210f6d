//! Beats and markers: telling the game of them, and holding commands for them.
//!
//! The *conductor* is the song, or the sound with a `Tempo`, that started last. Its beats are counted in its sample's own
//! frames, so they follow its pitch, its seeks and its loop.

use std::iter;
use std::ops::Range;

use clangor_dsp::Position;
use clangor_script::{Boundary, Marker, Sound, Tempo};

use super::Director;
use super::casting::Casting;
use super::instance::{Instance, Playhead};
use crate::channel::{Act, Command, News, Order, Report};
use crate::mixer::Run;
use crate::play::Aim;

/// A block's cues are looked for in at most this many laps of a loop.
const LAPS: usize = 8;
/// A beat within this part of a beat of a loop's end is taken to be the first of the next lap.
const SLACK: f64 = 0.125;

pub(super) fn keeps_time(sound: &Sound) -> bool {
    sound.tempo.is_some() || !sound.markers.is_empty()
}

/// The frames of an instance's run that are heard in this block.
struct Passage {
    run: Run,
    frames: Range<u64>,
    playhead: Playhead,
}

impl Passage {
    fn of(instance: &Instance, block_end: u64) -> Option<Self> {
        let (run, playhead) = (
            instance.run.clone().filter(|_| instance.is_running())?,
            instance.playhead,
        );
        let (position, step) = (playhead.position, playhead.step);
        let frames = block_end.checked_sub(playhead.frame + 1)?;
        // Each frame of the run belongs to the nearest frame of output.
        let next = u64::try_from(position.after(step, frames).frame() + 1).unwrap_or(0);
        let is_later =
            |&frame: &u64| position.time_until(Position::at(frame), step).round() as u64 > frames;
        let until = (next..u64::MAX).find(is_later)?;
        Some(Self {
            run,
            frames: instance.told..until,
            playhead,
        })
    }

    /// The frame of output on which a frame of the run is heard.
    fn time_of(&self, frame: u64) -> u64 {
        let Playhead {
            position,
            frame: since,
            step,
        } = self.playhead;
        since + position.time_until(Position::at(frame), step).round() as u64
    }

    /// Each unbroken stretch of the source that it plays, and what to add to get frames of the run.
    fn stretches(&self) -> impl Iterator<Item = (Range<u64>, u64)> {
        let until = self.frames.end.min(self.run.end().unwrap_or(u64::MAX));
        let mut from = self.frames.start;
        let next = move || {
            let end = self.run.end_of_lap(from).unwrap_or(until).min(until);
            let offset = from - self.run.fold(from);
            (from < end).then(|| {
                (
                    std::mem::replace(&mut from, end) - offset..end - offset,
                    offset,
                )
            })
        };
        iter::from_fn(next).take(LAPS)
    }

    /// Each beat's time, and its number in the sample.
    fn beats(&self, tempo: &Tempo) -> impl Iterator<Item = (u64, u64)> {
        let rate = self.run.source.rate();
        let (first, length) = (
            tempo.first_beat * rate,
            60.0 * rate / tempo.beats_per_minute,
        );
        let last = self
            .run
            .lap()
            .map_or(f64::INFINITY, |lap| lap.end as f64 - SLACK * length);
        self.stretches().flat_map(move |(stretch, offset)| {
            let near = ((stretch.start as f64 - first) / length) as u64;
            (near..u64::MAX)
                .map(move |beat| ((first + beat as f64 * length).round() as u64, beat))
                .skip_while(move |&(frame, _)| frame < stretch.start)
                .take_while(move |&(frame, _)| frame < stretch.end && (frame as f64) < last)
                .map(move |(frame, beat)| (self.time_of(frame + offset), beat))
        })
    }

    fn markers<'a>(&'a self, markers: &'a [Marker]) -> impl Iterator<Item = (u64, &'a Marker)> {
        let last = self
            .run
            .source
            .frames()
            .map_or(u64::MAX, |frames| frames.saturating_sub(1));
        let frame = move |marker: &Marker| {
            ((marker.time * self.run.source.rate()).round() as u64).min(last)
        };
        self.stretches().flat_map(move |(stretch, offset)| {
            let [first, after] = [stretch.start, stretch.end]
                .map(|edge| markers.partition_point(|marker| frame(marker) < edge));
            markers[first..after]
                .iter()
                .map(move |marker| (self.time_of(frame(marker) + offset), marker))
        })
    }

    /// The time of the first boundary of a kind. The end of the audio is one of every kind.
    fn first(&self, boundary: Boundary, sound: &Sound) -> Option<u64> {
        let tempo = sound.tempo.as_ref()?;
        let mut beats = self.beats(tempo);
        let reached = |frame: Option<u64>| {
            frame
                .filter(|&frame| frame < self.frames.end)
                .map(|frame| self.time_of(frame))
        };
        let first = match boundary {
            Boundary::Beat => beats.next().map(|(time, _)| time),
            Boundary::Bar => beats
                .find(|(_, beat)| beat % u64::from(tempo.beats_per_bar) == 0)
                .map(|(time, _)| time),
            Boundary::Marker => {
                let lap_end = reached(self.run.end_of_lap(self.frames.start.saturating_sub(1)));
                self.markers(&sound.markers)
                    .map(|(time, _)| time)
                    .take(1)
                    .chain(lap_end)
                    .min()
            }
        };
        first.or(reached(self.run.end()))
    }
}

impl Director {
    pub(super) fn keep_time(&mut self) {
        if !self.agenda.held.is_empty() && self.release_held() {
            self.refresh_buses();
            self.steer_voices();
            self.tend_instances();
        }
        let conductor = self.conductor();
        for at in 0..self.instances.tended().len() {
            let index = self.instances.tended()[at];
            let instance = &self.instances[index];
            if instance.has_started() && keeps_time(&self.plan.sounds[instance.sound]) {
                self.announce(index, conductor == Some(index));
            }
        }
    }

    pub(super) fn is_song(&self, instance: &Instance) -> bool {
        self.plan.sounds[instance.sound].midi.is_some() && self.score(instance).is_some()
    }

    /// Music that is playing comes before music that is paused, and music that is on its way out does not count.
    pub(super) fn conductor(&self) -> Option<u32> {
        let is_leaving =
            |instance: &Instance| instance.is_stopping() || instance.cross.goal() == 0.0;
        let candidates = self.instances.tended().iter().copied().filter(|&index| {
            let instance = &self.instances[index];
            instance.has_started()
                && (self.plan.sounds[instance.sound].tempo.is_some() || self.is_song(instance))
                && !self.instances.lineage(instance).any(is_leaving)
        });
        candidates.max_by_key(|&index| {
            let (instance, root) = (&self.instances[index], self.instances.root(index));
            (
                !instance.is_paused,
                root.id == self.latest_music,
                root.onset.frame,
                std::cmp::Reverse(instance.layer),
            )
        })
    }

    /// Runs the commands whose boundary falls in this block. Returns whether any does.
    fn release_held(&mut self) -> bool {
        let [beat, bar, marker] = match self.conductor() {
            None => [Some(self.now); 3],
            Some(song) if let Some(synth) = self.synths.of(song) => synth
                .boundaries
                .map(|frame| frame.filter(|&frame| frame >= self.now)),
            Some(conductor) => {
                let conductor = &self.instances[conductor];
                let (passage, sound) = (
                    Passage::of(conductor, self.block_end()),
                    &self.plan.sounds[conductor.sound],
                );
                [Boundary::Beat, Boundary::Bar, Boundary::Marker]
                    .map(|boundary| passage.as_ref()?.first(boundary, sound))
            }
        };
        if beat.or(bar).or(marker).is_none() {
            return false;
        }
        let has_music = self.conductor().is_some();
        let mut held = std::mem::take(&mut self.agenda.held);
        held.retain(|&command| {
            let time = match command.on {
                _ if !has_music => Some(command.at),
                Some(Boundary::Beat) => beat,
                Some(Boundary::Bar) => bar,
                Some(Boundary::Marker) | None => marker,
            };
            let Some(at) =
                time.filter(|&time| time >= command.at && (!has_music || self.can_run(&command)))
            else {
                return true;
            };
            self.agenda.done += 1;
            self.run(Command { at, ..command });
            false
        });
        self.agenda.held = held;
        true
    }

    /// A stream that started as soon as it could would be off the beat.
    fn can_run(&mut self, command: &Command) -> bool {
        let Some(index) = self.started_by(command) else {
            return true;
        };
        self.instances[index].onset.frame = self.now;
        self.prepare(index, &mut Casting::default())
            .ok()
            .is_none_or(|prepared| prepared.is_ready())
    }

    /// The instance that a command would start.
    pub(super) fn started_by(&self, command: &Command) -> Option<u32> {
        match command.order {
            Order::Act(target, Act::Start) if let Aim::Instance(id) = target.aim => {
                self.instances.find(id)
            }
            _ => None,
        }
    }

    fn announce(&mut self, index: u32, is_conductor: bool) {
        let instance = &self.instances[index];
        let (Some(passage), Some(id)) = (
            Passage::of(instance, self.block_end()),
            self.instances.root(index).id,
        ) else {
            return;
        };
        let sound = &self.plan.sounds[instance.sound];
        let tempo = sound.tempo.as_ref().filter(|_| is_conductor);
        let beats = tempo.into_iter().flat_map(|tempo| {
            let per_bar = u64::from(tempo.beats_per_bar);
            (passage.beats(tempo)).map(move |(time, beat)| {
                (
                    time,
                    News::Beat {
                        bar: (beat / per_bar) as u32,
                        beat: (beat % per_bar) as u32,
                    },
                )
            })
        });
        let markers = (passage.markers(&sound.markers))
            .map(|(time, marker)| (time, News::Marker(marker.name.hash())));
        for (frame, news) in beats.chain(markers) {
            self.instances.reports.add(Report {
                frame,
                instance: id,
                parent: None,
                sound: sound.name.hash(),
                news,
            });
        }
        self.instances.progress(index).told = passage.frames.end.max(passage.frames.start);
    }
}
