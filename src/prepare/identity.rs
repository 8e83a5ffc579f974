//! Whether an object's ids tell its particles apart from frame to frame.

use glam::Vec3;

/// Many exporters only count the points, so after a death every later id stands for another particle.
#[derive(Clone, Default)]
pub struct Identity {
    /// The first particle's id less its number.
    base: Option<u64>,
    has_own_ids: bool,
    has_repeats: bool,
    some_died: bool,
    a_repeat_died: bool,
    steps: usize,
    jumps: usize,
}

/// A slot's last position, and the step that led to it.
#[derive(Clone, Copy, Default)]
pub struct Path(Vec3, Option<Vec3>);

impl Identity {
    pub fn note_id(&mut self, id: u64, number: u32, is_repeat: bool) {
        let base = id.wrapping_sub(number.into());
        self.has_own_ids |= *self.base.get_or_insert(base) != base || base > 1;
        self.has_repeats |= is_repeat;
    }

    /// A slot that passes from one particle to another without a sign in the ids makes no smooth path.
    pub fn note_position(&mut self, path: &mut Path, position: Vec3, is_new: bool) {
        let step = (!is_new).then(|| position - path.0);
        if let (Some(step), Some(last_step)) = (step, path.1) {
            self.steps += 1;
            self.jumps += usize::from(step.distance(last_step) > step.length().min(last_step.length()));
        }
        *path = Path(position, step);
    }

    /// For a death that others of the object outlive.
    pub fn note_death(&mut self, is_repeat: bool) {
        self.some_died = true;
        self.a_repeat_died |= is_repeat;
    }

    /// Whether only their order tells some particles apart.
    pub fn goes_by_order(&self) -> bool {
        !self.has_own_ids || self.has_repeats
    }

    pub fn has_repeats(&self) -> bool {
        self.has_repeats
    }

    pub fn is_unknown(&self) -> bool {
        let jumps_are_common = self.steps > 50 && 3 * self.jumps > self.steps;
        let order_changed = if self.has_own_ids { self.a_repeat_died } else { self.some_died };
        self.goes_by_order() && (order_changed || jumps_are_common)
    }
}
