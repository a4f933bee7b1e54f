//! The stack of lane masks by which a wave follows branches and loops.

use crate::wave::{Step, fault};

/// What a wave's branches and loops have put aside.
#[derive(Default)]
pub struct Masks {
    pub active: u64,
    frames: Vec<Frame>,
    /// The lanes that have left the innermost loop, and those that have only left its body.
    broken: u64,
    continued: u64,
}

struct Frame {
    active: u64,
    /// For a loop: the `broken` and `continued` of the loop around it.
    outer: Option<(u64, u64)>,
}

impl Masks {
    pub fn new(active: u64) -> Masks {
        Masks { active, ..Masks::default() }
    }

    /// How many loops and how many branches it is in.
    pub fn depth(&self) -> (u32, u32) {
        let loops = self.frames.iter().filter(|frame| frame.outer.is_some()).count();
        (loops as u32, (self.frames.len() - loops) as u32)
    }

    pub fn push(&mut self) {
        self.frames.push(Frame { active: self.active, outer: None });
    }

    /// The lanes that came to the innermost branch, and are still in the body of its loop.
    fn branching(&self) -> Step<u64> {
        match self.frames.last() {
            Some(Frame { active, outer: None }) => Ok(active & !self.broken & !self.continued),
            _ => fault("there is no branch on the stack"),
        }
    }

    pub fn invert(&mut self) -> Step {
        self.branching().map(|lanes| self.active = lanes & !self.active)
    }

    pub fn pop(&mut self) -> Step {
        self.active = self.branching()?;
        self.frames.pop();
        Ok(())
    }

    pub fn start_loop(&mut self) {
        let outer = (std::mem::take(&mut self.broken), std::mem::take(&mut self.continued));
        self.frames.push(Frame { active: self.active, outer: Some(outer) });
    }

    /// Takes lanes out of the loop, or out of its body. If that was the last of them, the loop's end must come next.
    pub fn leave(&mut self, lanes: u64, comes_back: bool) -> Step<bool> {
        let Some(at) = self.frames.iter().rposition(|frame| frame.outer.is_some()) else {
            return fault("there is no loop on the stack");
        };
        *(if comes_back { &mut self.continued } else { &mut self.broken }) |= lanes;
        self.active &= !lanes;
        let is_empty = self.frames[at].active & !self.broken & !self.continued == 0;
        if is_empty {
            self.frames.truncate(at + 1);
        }
        Ok(is_empty)
    }

    /// Gives whether any lane goes round again.
    pub fn end_loop(&mut self) -> Step<bool> {
        let Some(&Frame { active, outer: Some(outer) }) = self.frames.last() else {
            return fault("a loop ends, and is not at the top of the stack");
        };
        (self.active, self.continued) = (active & !self.broken, 0);
        if self.active != 0 {
            return Ok(true);
        }
        (self.active, (self.broken, self.continued)) = (active, outer);
        self.frames.pop();
        Ok(false)
    }
}
