//! What any law becomes for binaural output.

use super::{Emission, Fixing, Heard, Law, Listener, Placement};

/// A law whose 3D sounds are centred points, each with the power that its two speakers would have had. The HRTF
/// gives them their direction.
pub(super) struct Unpanned(pub Box<dyn Law>);

impl Law for Unpanned {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let mut heard = self.0.hear(emission, listener)?;
        if emission.placement != Placement::Flat {
            let [left, right, ..] = heard.speakers.map(f64::from);
            heard.speakers[..2].fill(((left * left + right * right) / 2.0).sqrt() as f32);
            (heard.is_point, heard.lag) = (true, None);
        }
        Some(heard)
    }

    fn fixes(&self, placement: Placement) -> Fixing {
        self.0.fixes(placement)
    }
}
