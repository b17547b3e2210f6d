//! A game with more sounds than voices. It runs at its own frame rate, and reads every event.

use clangor::{Event, InstanceId, Name, Outcome};

use super::{Game, project};
use crate::contestant::{Block, Player, Tally};
use crate::scene::{Crowd, Motion};

/// A game, and the one-shots that it has yet to play.
pub struct Crowded {
    game: Game,
    loops: Vec<InstanceId>,
    frame_seconds: f64,
    shots: std::vec::IntoIter<Vec<[f32; 3]>>,
    tally: Tally,
}

impl Crowded {
    /// Takes over a game that has started its `loops`.
    pub fn new(game: Game, crowd: &Crowd, loops: Vec<InstanceId>) -> Self {
        Self {
            game,
            loops,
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
    fn advance(&mut self, moves: &[Motion], out: &mut Block) {
        if !moves.is_empty() {
            self.frame(moves);
        }
        self.game.renderer.render(out);
        self.tally.voices.push(self.game.engine.voices());
    }

    fn stop(&mut self) {
        self.game.stop();
    }

    fn tally(&mut self) -> Option<Tally> {
        // The events of the last frame's one-shots come with the update after it.
        self.frame(&[]);
        let is_alive = |it: &&InstanceId| self.game.engine.is_playing(**it);
        self.tally.loops_alive = self.loops.iter().filter(is_alive).count();
        Some(self.tally.clone())
    }
}
