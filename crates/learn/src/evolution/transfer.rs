//! Carries a gait over to another body, joint by joint, wherever the names match.

use sinew_control::Rhythm;
use sinew_control::controller::rhythm::{Limb, Reflex};
use sinew_model::Body;

/// `template` is for `body`, and keeps its own numbers where `old` has none. `None` if nothing matches.
pub fn transfer(old: &Rhythm, old_body: &Body, template: &Rhythm, body: &Body) -> Option<Rhythm> {
    let mut new = Rhythm { tempo: old.tempo, first_phase: old.first_phase, tone: old.tone, ..template.clone() };
    let mut has_match = false;
    for reflex in &mut new.reflexes {
        let name = &body.coordinates[reflex.coordinate].name;
        let Some(known) = old.reflexes.iter().find(|known| old_body.coordinates[known.coordinate].name == *name) else {
            continue;
        };
        new.limbs[reflex.limb] = Limb { bones: template.limbs[reflex.limb].bones.clone(), ..old.limbs[known.limb] };
        *reflex = Reflex { coordinate: reflex.coordinate, limb: reflex.limb, ..*known };
        has_match = true;
    }
    has_match.then_some(new)
}
