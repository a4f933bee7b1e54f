//! Loops that read the input as a matrix whose shape is known only at run time.
//!
//! Other indices are masked, which hides them from the optimiser. These are signed sums of products, within 60 of the
//! input's middle.

use super::{Generator, INPUT_WORDS};

impl Generator<'_> {
    pub(super) fn walk(&mut self) {
        let ty = self.pick(&["int", "int", "i64", "short"]);
        let [width, height, column, rows] = [(); 4].map(|()| self.value(0));
        self.line(format!("{{ const u32 *middle = in + {};", INPUT_WORDS / 2));
        self.line(format!("const {ty} width = int(u32({width}) % 6) - 2, height = u32({height}) % 3;"));
        self.line(format!("const int column = int(u32({column}) % 8) - 4, rows = u32({rows}) % 7;"));
        let pragma = self.pick(&["", "", "#pragma unroll 1", "#pragma unroll 3"]);
        let head = self.pick(&[
            format!("for ({ty} row = -2; row < rows; row++)"),
            format!("for ({ty} row = rows - 1; row >= -1; row--)"),
            format!("for ({ty} row = -height; row < rows; row += 1 + (t & 1))"),
            format!("for ({ty} row = 0; row < 3; row++)"),
            format!("const {ty} row = rows - 1;"),
        ]);
        self.line(format!("{}\n{head} {{", if head.starts_with("for") { pragma } else { "" }));
        let form = self.rng.usize(..4);
        for _ in 0..self.rng.usize(1..6) {
            self.part(|this| this.read_near_row(form));
        }
        self.line("}}");
    }

    fn read_near_row(&mut self, usual_form: usize) {
        let (row, column) =
            (format!("(row + {})", self.rng.i32(-1..=1)), format!("(column + {})", self.rng.i32(-2..=2)));
        let forms = [
            format!("{row} * width + {column}"),
            format!("({row} * height + {}) * width + {column}", self.rng.u8(..3)),
            format!("{column} * (width - 1) - {row} * 2"),
            format!("{row} * (height + 1) * 2 + width * {column}"),
        ];
        let index = if self.rng.u8(..4) == 0 { self.pick(&forms) } else { forms[usual_form].clone() };
        let guard = match self.rng.u8(..4) {
            0 => format!("if ({row} + {column} > {}) ", self.rng.i32(-2..4)),
            1 => format!("if ({}) ", self.condition(0)),
            _ => String::new(),
        };
        self.line(format!("{guard}v0 = v0 * 3 + middle[{index}];"));
    }
}
