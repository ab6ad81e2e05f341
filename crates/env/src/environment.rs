//! A scenario, compiled once and shared by all its episodes.

use std::sync::Arc;

use sinew_control::{Controller, Guidance, Plant};
use sinew_model::arena::Terrain;
use sinew_model::motion::Frame;
use sinew_model::{Arena, Body, Result, random_stream};
use sinew_physics::{Ground, InstructionSet, LANES, Model, PropScene, default_steps_per_tick};

use crate::fall::FallRule;
use crate::{
    AnyTask, Conditions, Evaluation, Outcome, Scenario, StyleWeights, Trial, VectorEnv, random_shove, set_down,
    shove_count, stray,
};

/// How many starts, of seed 0, make a brain's score.
pub const DEFAULT_STARTS: usize = 32;
/// No more run at once, so that many trials need little memory.
const SHARDS_PER_THREAD: usize = 16;

#[derive(Clone)]
pub struct Environment {
    pub scenario: Arc<Scenario>,
    pub plant: Arc<Plant>,
    pub ground: Arc<Ground>,
    pub instructions: InstructionSet,
    /// How long an episode may last. That is as its task says, unless it is [changed](Self::with_seconds).
    pub seconds: f64,
    /// What counts against a gait.
    pub style: StyleWeights,
    /// If there are props, and episodes are to meet them.
    pub(crate) props: Option<Arc<PropScene>>,
    pub(crate) fall_rule: FallRule,
    /// The guidance is another task's, and leads along the route from wherever the body is put down.
    pub(crate) has_borrowed_guidance: bool,
}

impl Environment {
    /// The model is of the scenario's body. Environments that differ in their arenas may share it.
    pub fn new(scenario: Scenario, model: Arc<Model>, instructions: InstructionSet) -> Result<Arc<Self>> {
        let guidance = scenario.guidance();
        Self::guided(scenario, guidance, model, instructions).map(Arc::new)
    }

    /// For a controller that learned another task, and needs what that told it.
    pub fn borrowing(scenario: Scenario, learned: &AnyTask, instructions: InstructionSet) -> Result<Arc<Self>> {
        let Guidance { is_steered, holds_place, .. } = scenario.guidance();
        let guidance = Guidance { is_steered, holds_place, ..learned.guidance() };
        let model = Model::new(scenario.body.clone(), default_steps_per_tick(&scenario.body));
        Ok(Arc::new(Self { has_borrowed_guidance: true, ..Self::guided(scenario, guidance, model, instructions)? }))
    }

    fn guided(scenario: Scenario, guidance: Guidance, model: Arc<Model>, instructions: InstructionSet) -> Result<Self> {
        let plant = scenario.plant(model, guidance)?;
        Ok(Self {
            ground: Ground::new(&scenario.arena.terrain),
            seconds: scenario.seconds(),
            style: scenario.task.style(&plant),
            props: props_of(&scenario.arena),
            fall_rule: FallRule::new(&plant.model),
            has_borrowed_guidance: false,
            scenario: Arc::new(scenario),
            plant: Arc::new(plant),
            instructions,
        })
    }

    /// With another model, of a body that has the same parts.
    pub fn with_model(&self, scenario: Scenario, model: Arc<Model>) -> Arc<Self> {
        let changed = Self::guided(scenario, self.plant.guidance.clone(), model, self.instructions);
        Arc::new(Self {
            ground: self.ground.clone(),
            props: self.props.clone(),
            seconds: self.seconds,
            ..changed.expect("its parts were checked")
        })
    }

    pub fn with_steps(&self, steps_per_tick: u32) -> Arc<Self> {
        if steps_per_tick == self.plant.model.steps_per_tick {
            return Arc::new(self.clone());
        }
        self.with_model(Scenario::clone(&self.scenario), Model::new(self.body().clone(), steps_per_tick))
    }

    /// The same course on other terrain. The body is not compiled again.
    pub fn with_terrain(&self, terrain: Vec<Terrain>) -> Arc<Self> {
        let (ground, mut scenario) = (Ground::new(&terrain), Scenario::clone(&self.scenario));
        scenario.arena.terrain = terrain;
        let props = self.props.as_ref().and_then(|_| props_of(&scenario.arena));
        Arc::new(Self { scenario: Arc::new(scenario), ground, props, ..self.clone() })
    }

    pub fn with_seconds(&self, seconds: f64) -> Arc<Self> {
        Arc::new(Self { seconds, ..self.clone() })
    }

    /// Without its props, a body still steers as if they were there.
    pub fn with_props(&self, has_props: bool) -> Arc<Self> {
        Arc::new(Self { props: has_props.then(|| props_of(self.arena())).flatten(), ..self.clone() })
    }

    pub fn body(&self) -> &Arc<Body> {
        &self.scenario.body
    }

    pub fn task(&self) -> &AnyTask {
        &self.scenario.task
    }

    pub fn arena(&self) -> &Arena {
        &self.scenario.arena
    }

    /// One of a seed's rough starts, at a tick of the task. It is not yet set down.
    pub fn stray_start(&self, tick: u32, seed: u64, index: u64, roughness: f64) -> Frame {
        let frame = self.task().start(&self.plant, tick).unwrap_or_else(|| self.body().rest_frame());
        let ground = if self.task().starts_in_place() { self.arena() } else { &Arena::flat() };
        stray(self.body(), frame, ground, seed, index, roughness)
    }

    /// On the bare flat, a body stays where it was drawn.
    pub fn sets_down(&self) -> bool {
        !self.task().starts_in_place() && *self.arena() != Arena::flat()
    }

    /// One of a seed's starts, at the arena's starting line.
    pub fn conditions(&self, seed: u64, index: u64) -> Conditions {
        let Scenario { body, task, arena, shoves: strength, .. } = &*self.scenario;
        let frame = self.stray_start(0, seed, index, 1.0);
        let mut conditions =
            Conditions::calm(if self.sets_down() { set_down(body, frame, arena, arena.start) } else { frame });
        let mut random = random_stream(!seed, index);
        if *strength > 0.0 {
            let count = shove_count(self.seconds, &self.plant.scale);
            conditions.shoves = (0..count).map(|_| random_shove(*strength, &mut random)).collect();
        }
        task.vary(&mut conditions, &mut random);
        conditions
    }

    /// Runs every trial for up to `seconds`, in a vector environment.
    pub fn run(self: &Arc<Self>, trials: &[Trial], seconds: f64) -> Vec<Outcome> {
        let run = |trials| VectorEnv::of_trials(std::slice::from_ref(self), trials, seconds).run_to_end();
        trials.chunks(SHARDS_PER_THREAD * LANES * rayon::current_num_threads()).flat_map(run).collect()
    }

    /// The whole task, from the first `count` starts of a seed.
    pub fn evaluate(self: &Arc<Self>, controller: &Controller, seed: u64, count: usize) -> Evaluation {
        let controller = Arc::new(controller.clone());
        let trial =
            |index| Trial { controller: controller.clone(), conditions: Arc::new(self.conditions(seed, index)) };
        Evaluation { outcomes: self.run(&Vec::from_iter((0..count as u64).map(trial)), self.seconds) }
    }
}

fn props_of(arena: &Arena) -> Option<Arc<PropScene>> {
    (!arena.props.is_empty()).then(|| Arc::new(PropScene::new(arena)))
}
