//! What Sinew's own learners are paid for a step: the task's reward, with a bonus for staying up, a discount for
//! style and a cost for falling. Summed over an episode, that is much what CMA-ES's fitness is.

use sinew_model::settings;
use sinew_physics::TICK;

use crate::Style;
use crate::task::{Now, Scorer, Step, TaskSettings};

/// With the usual discounts, this keeps a critic's values within a few units of zero.
const SCALE: f64 = 0.1;

settings!(EpisodeSettings, trials {
    /// How long an episode may last, in sqrt(size / g).
    span: f64 = 30.0, Number(1.0..=300.0);
    /// The roughest starts and shoves, from 0 to 1.
    hardship: f64 = 1.0, Number(0.0..=1.0);
    /// The reward of a step for staying up. One at a speed of sqrt(g × size) earns 1.
    staying_up: f64 = 0.1, Number(0.0..=10.0);
    /// What a fall takes away.
    fall_cost: f64 = 3.0, Number(0.0..=100.0);
    /// How much buzzing muscles count against a gait. Exploration buzzes too, so it is less than in a test.
    calm: f64 = 0.3, Number(0.0..=3.0);
    /// The only reward is 2 × height - angular speed - linear speed, whatever the task.
    rewards_height: bool = false, Switch;
});

#[derive(Clone)]
pub struct Shaping {
    pub settings: EpisodeSettings,
    pub tasks: TaskSettings,
    /// If there are any, their sum is paid in place of the task's reward.
    pub terms: Vec<Term>,
}

/// One of the [terms](crate::task::Task::term_names) of a task's reward, with its weight.
#[derive(Clone)]
pub struct Term {
    pub name: String,
    pub(crate) place: usize,
    pub(crate) weight: f64,
    /// It is the one that gets the bonus for staying up and the discount for style.
    pub(crate) is_gait: bool,
    /// One term bears the cost of a fall, whatever its weight. With it, staying up makes good the worst of the
    /// penalties, which is this, or falling would be a way out of those.
    pub(crate) allowance: Option<f64>,
}

impl Shaping {
    /// A learner is told of a finish as if its time had run out, so that it loses nothing by finishing.
    pub(crate) fn terminates(&self, scorer: &dyn Scorer, now: &Now) -> bool {
        now.tally.has_fallen || scorer.has_strayed(&self.tasks)
    }

    /// `style` is over the step. Also writes each term's part of the reward.
    pub(crate) fn reward(
        &self,
        scorer: &mut dyn Scorer,
        now: &Now,
        step: &Step,
        style: Style,
        parts: &mut [f32],
    ) -> f32 {
        let settings = &self.settings;
        let discount = now.environment.style.discount(&Style { buzz: style.buzz * settings.calm as f32, ..style });
        let fall_cost = if now.tally.has_fallen { settings.fall_cost } else { 0.0 };
        if !self.terms.is_empty() {
            for (part, term) in parts.iter_mut().zip(&self.terms) {
                let rate = f64::from(scorer.terms()[term.place] - step.terms_before[term.place]) * TICK / step.seconds;
                let earned = if term.is_gait { (rate + settings.staying_up) * discount } else { rate };
                let earned = term.weight * bounded(earned).unwrap_or(0.0);
                *part = (SCALE * term.allowance.map_or(earned, |allowance| earned + (allowance - fall_cost))) as f32;
            }
            return parts.iter().sum();
        }
        let earned = if settings.rewards_height {
            let (root, world) = (now.plant().root(now.readings()), now.world);
            f64::from(
                2.0 * root.position.y[world] - root.spin.lane(world).length() - root.velocity.lane(world).length(),
            )
        } else if let Some(earned) = scorer.shaped_reward(&self.tasks) {
            earned
        } else {
            let merit = scorer.reward(now, step) + settings.staying_up;
            merit.min(merit * discount) - fall_cost
        };
        (SCALE * bounded(earned).unwrap_or(-settings.fall_cost)) as f32
    }
}

fn bounded(reward: f64) -> Option<f64> {
    reward.is_finite().then(|| reward.clamp(-1e3, 1e3))
}
