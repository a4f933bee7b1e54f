//! The budget of the walks that find where values are live.
//!
//! Following thousands of values through thousands of blocks would be quadratic. A short walk is always allowed, and the
//! long ones share a budget that real kernels do not spend. Past that, a value counts as live between its two ends.

const FREE_STEPS: usize = 64;
const STEPS_PER_INSTRUCTION: usize = 8;
const FEWEST_STEPS: usize = 1 << 14;

pub struct Effort {
    free_steps: usize,
    shared_steps: usize,
}

impl Effort {
    pub fn for_instructions(count: usize) -> Effort {
        Effort { free_steps: FREE_STEPS, shared_steps: FEWEST_STEPS + STEPS_PER_INSTRUCTION * count }
    }

    #[inline]
    pub fn start_walk(&mut self) {
        self.free_steps = FREE_STEPS;
    }

    #[inline]
    pub fn allows_step(&mut self) -> bool {
        let steps = if self.free_steps > 0 { &mut self.free_steps } else { &mut self.shared_steps };
        steps.checked_sub(1).map(|rest| *steps = rest).is_some()
    }
}
