//! The statements that threads run together: barriers, shuffles, votes, and atomics on words that all of them share.
//!
//! Control flow around these depends only on what all members of a team agree on.

use super::{Generator, THREADS, TOTALS, WORDS_PER_THREAD};

/// Each has its own total, which therefore does not depend on the order of threads.
const COMMUTING: [&str; 7] = ["Add", "Sub", "Xor", "Or", "And", "Min", "Max"];

/// The threads that are sure to reach a statement together.
#[derive(Clone, Copy, PartialEq)]
enum Team {
    Block,
    /// Of 32 threads.
    Warp,
    /// Eight neighbours. The last warp has just one such team.
    Octet,
}

impl Generator<'_> {
    pub(super) fn cooperating_statements(&mut self) {
        let global_totals = THREADS * WORDS_PER_THREAD;
        self.line(format!("__shared__ u32 near[{TOTALS}]; u32 *far = out + {global_totals}, agreed = in[5];"));
        self.line(format!("if (t < {TOTALS}) near[t] = far[t] = in[t];\n__syncthreads();"));
        for _ in 0..self.rng.usize(3..9) {
            self.together(Team::Block, 2);
        }
        self.line(format!("__syncthreads(); if (t < {TOTALS}) far[{TOTALS} + t] = near[t] + agreed;"));
    }

    fn together(&mut self, team: Team, depth: u32) {
        self.part(|this| match this.rng.u8(..if depth == 0 { 10 } else { 16 }) {
            0..=2 => this.statement(depth + 1),
            3 => this.add_to_total(),
            4..=6 if team == Team::Block => this.barrier(),
            4..=9 => this.warp_function(team),
            10..=12 => this.agreed_branch(team, depth - 1),
            _ => this.agreed_loop(team, depth - 1),
        });
    }

    fn team_block(&mut self, team: Team, depth: u32) {
        self.line("{");
        for _ in 0..self.rng.usize(1..4) {
            self.together(team, depth);
        }
        self.line("}");
    }

    /// A word that is the same in all of a team.
    fn agreed_word(&mut self, team: Team) -> String {
        let offset = self.rng.u32(..40);
        match team {
            Team::Block => self.pick(&["agreed".into(), format!("in[{offset}]"), format!("(agreed + {offset})")]),
            Team::Warp => format!("in[t / 32 + {offset}]"),
            Team::Octet => format!("in[t / 8 + {offset}]"),
        }
    }

    fn agreed_branch(&mut self, outer: Team, depth: u32) {
        let team = self.pick(&[outer, outer, Team::Octet]);
        if team == Team::Block && self.rng.u8(..3) == 0 {
            self.line("if (t < 64)");
            return self.team_block(Team::Warp, depth);
        }
        let word = self.agreed_word(team);
        self.line(format!("if ({word} % 3)"));
        self.team_block(team, depth);
        if self.rng.bool() {
            self.line("else");
            self.team_block(team, depth);
        }
    }

    fn agreed_loop(&mut self, outer: Team, depth: u32) {
        let (team, i) = (self.pick(&[outer, outer, Team::Octet]), self.fresh("turn"));
        let word = self.agreed_word(team);
        let end = self.pick(&["3".to_owned(), format!("int({word} % 4)")]);
        self.line(format!("for (int {i} = 0; {i} < {end}; {i}++) {{"));
        self.in_loop(i.clone(), false, |this| this.team_block(team, depth));
        if self.rng.bool() {
            let word = self.agreed_word(team);
            self.line(format!("if (({word} + {i}) % 3 == 0) break;"));
            self.in_loop(i, false, |this| this.together(team, 0));
        }
        self.line("}");
    }

    fn add_to_total(&mut self) {
        let totals = self.pick(&["near", "far", "(t & 4 ? near : far)"]);
        let which = self.rng.usize(..COMMUTING.len());
        let (condition, value, name) = (self.condition(0), self.value(1), COMMUTING[which]);
        let half = self.pick(&["0", "t % 2 * 8"]);
        self.line(format!("if ({condition}) atomic{name}({totals} + {which} + {half}, u32({value}));"));
    }

    fn barrier(&mut self) {
        let (variable, index) = (self.variable(), self.index());
        let other = format!("(t + {}) % {THREADS}", self.rng.usize(1..THREADS));
        let read = match self.rng.u8(..5) {
            0 => {
                let (kind, condition) = (self.pick(&["count", "and", "or"]), self.condition(1));
                return self.line(format!("agreed += __syncthreads_{kind}({condition});"));
            }
            1 => format!("agreed ^= {}[{}]", self.pick(&["near", "far", "out"]), self.rng.usize(..TOTALS)),
            2 => format!("{variable} = out[{other} * {WORDS_PER_THREAD} + ({index})]"),
            _ => format!("{variable} = ((u32 *)tiles[{other}])[{index}]"),
        };
        self.line(format!("__syncthreads(); {read}; __syncthreads();"));
    }

    fn warp_function(&mut self, team: Team) {
        let (mask, most) = match team {
            Team::Block => ("(t < 64 ? ~0u : 255u)", 8),
            Team::Warp => ("~0u", 32),
            Team::Octet => ("255u << (t & 24)", 8),
        };
        let (variable, width) = (self.variable(), self.pick(&[most, most, most / 2, 2]));
        let line = match self.rng.u8(..6) {
            0 | 1 => {
                let kind = self.pick(&["ballot", "ballot", "all", "any"]);
                let condition = self.condition(1);
                format!("{variable} = u64({variable}) + __{kind}_sync({mask}, {condition});")
            }
            2 => {
                let read = format!("{variable} = ((u32 *)tiles[t ^ {}])[{}]", self.rng.u32(1..most), self.index());
                format!("__syncwarp({mask}); {read}; __syncwarp({mask});")
            }
            _ => {
                let (kind, value) = (self.pick(&["", "_up", "_down", "_xor"]), self.value(1));
                let fixed = self.rng.u32(..width).to_string();
                let varying = format!("{} % {width}", self.value(0));
                let by = self.pick(&[fixed, varying]);
                format!("{variable} = __shfl{kind}_sync({mask}, {value}, {by}, {width});")
            }
        };
        self.line(line);
    }
}
