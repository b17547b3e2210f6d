//! A game with more sounds than voices. It runs at its own frame rate, and reads every event.

use clangor::{Event, InstanceId, Name, Outcome};

use super::{Game, project};
use crate::contestant::{Player, Tally};
use crate::scene::{Crowd, Motion};

/// A game, and the one-shots that it has yet to play.
pub struct Crowded {
    game: Game,
    frame_seconds: f64,
    shots: std::vec::IntoIter<Vec<[f32; 3]>>,
    tally: Tally,
}

impl Crowded {
    /// Takes over a game that has started its loops.
    pub fn new(game: Game, crowd: &Crowd) -> Self {
        Self {
            game,
            frame_seconds: crowd.frame_seconds,
            shots: crowd.shots.clone().into_iter(),
            tally: Tally::default(),
        }
    }

    fn frame(&mut self, moves: &[Motion]) {
        self.game.move_all(moves);
        let engine = &mut self.game.engine;
        for place in self.shots.next().unwrap_or_default() {
            engine.play_at(place, project::ONE_SHOT);
        }
        engine.update_after(self.frame_seconds);
        let one_shot = Name::new(project::ONE_SHOT);
        while let Some(event) = engine.next_event() {
            let Event::Sound(event) = event else { continue };
            match event.outcome() {
                Outcome::Started if event.sound() == one_shot => self.tally.shots_started += 1,
                Outcome::Audible => self.tally.promotions += 1,
                _ => {}
            }
        }
    }
}

impl Player for Crowded {
    fn steer(&mut self, moves: &[Motion]) {
        if !moves.is_empty() {
            self.frame(moves);
        }
    }

    fn render(&mut self, out: &mut [f32]) {
        self.game.render(out);
    }

    fn voices(&self) -> Option<usize> {
        self.game.voices()
    }

    fn stop(&mut self) {
        self.game.stop();
    }

    fn tally(&mut self) -> Option<Tally> {
        // The events of the last frame's one-shots come with the update after it.
        self.frame(&[]);
        let is_alive = |it: &&InstanceId| self.game.engine.is_playing(**it);
        self.tally.loops_alive = self.game.loops.iter().filter(is_alive).count();
        Some(self.tally.clone())
    }
}
