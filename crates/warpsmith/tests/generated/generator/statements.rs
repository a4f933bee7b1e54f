//! The statements that one thread runs on its own.

use super::{Generator, TYPES};

impl Generator<'_> {
    pub(super) fn block(&mut self, depth: u32) {
        self.line("{");
        for _ in 0..self.rng.usize(1..3) {
            self.statement(depth);
        }
        self.line("}");
    }

    pub(super) fn statement(&mut self, depth: u32) {
        self.part(|this| match this.rng.u8(..if depth == 0 { 22 } else { 44 }) {
            0..=2 if this.style.has_floats => this.float_assignment(),
            0..=9 => this.assignment(),
            10 | 11 if this.functions > 0 && this.scope.counters.len() < 2 => this.call_any(),
            12 | 13 => this.atomic(),
            14..=16 => this.exit(),
            10..=21 => this.memory_statement(),
            22..=28 => this.branch(depth - 1),
            29 | 30 => this.switch(depth - 1),
            31..=33 => this.tangle(depth - 1),
            37 => this.twin_arms(),
            35 | 36 if this.scope.counters.len() < 2 => this.walk(),
            34 if this.scope.counters.is_empty() => this.crowd(depth - 1),
            _ => this.counted_loop(depth - 1),
        });
    }

    fn assignment(&mut self) {
        let place = self.place();
        let value = self.value(2);
        let operator = self.pick(&["+", "^", "* 3 +"]);
        let line = self.pick(&[format!("{place} = {value};"), format!("{place} = u64({place}) {operator} {value};")]);
        self.line(line);
    }

    fn float_assignment(&mut self) {
        let (variable, ty) = (self.pick(&["f0", "f1"]), self.pick(&self.float_types()));
        let real = self.real(ty, 2);
        self.line(format!("{variable} = tame({real});"));
    }

    fn memory_statement(&mut self) {
        let (array, other, quad) = (self.array(), self.array(), self.pick(&["q", "r"]));
        let (at, ty) = (4 * self.rng.u32(..4), self.pick(&TYPES));
        let line = match self.rng.u8(..11) {
            9 | 10 => format!("{array}[{at}] += u32({});", self.value(0)),
            0 => format!("exchange({array}[{}], {other}[{}]);", self.index(), self.index()),
            1 => format!("*(Quad *)({array} + {at}) = {quad};"),
            2 => format!("{quad} = *(Quad *)({array} + {at});"),
            3 => format!("put<{ty}>({array}, {}, {});", self.rng.u32(..56), self.value(1)),
            4 => format!("put<{ty}>(&{quad}, {}, {});", self.rng.u32(..9), self.value(1)),
            5 => format!("p = {} ? {array} : {other};", self.condition(0)),
            6 if self.style.has_data_indices => format!("r = stir({quad}, {array});"),
            7 => format!("__builtin_memset({array} + {at}, {}, {});", self.value(0), self.rng.u32(..17)),
            _ => self
                .pick(&["m = n;", "n = m;", "r = q;", "m.link = tile + 2;", "{ Quad kept = q; q = r; r = kept; }"])
                .into(),
        };
        self.line(line);
    }

    /// On the thread's own memory, so that the result is known.
    fn atomic(&mut self) {
        let array = self.pick(&["mine", "tile", "(v1 & 1 ? mine : tile)"]);
        let (variable, index, value) = (self.variable(), self.index(), self.value(1));
        let (word, signed) = (format!("{array} + ({index})"), format!("(int *){array} + ({index})"));
        let general = self.pick(&["Add", "And", "Or", "Xor", "Min", "Max", "Exch"]);
        let call = match self.rng.u8(..6) {
            0 => format!("atomicCAS({word}, u32({}), u32({value}))", self.pick(&["0", "v0", "in[t + 1]"])),
            1 => format!("atomic{}({signed}, int({value}))", self.pick(&["Min", "Max"])),
            2 => format!("atomic{}({word}, u32({value}))", self.pick(&["Sub", "Inc", "Dec"])),
            3 if !self.style.is_portable => format!("atomic{general}((u64 *){array} + ({index}) / 2, u64({value}))"),
            _ => format!("atomic{general}({word}, u32({value}))"),
        };
        let line = self.pick(&[format!("{variable} = {call};"), format!("{call};")]);
        self.line(line);
    }

    fn call_any(&mut self) {
        let [first, second] = [(); 2].map(|()| self.rng.usize(..self.functions));
        match self.rng.u8(..4) {
            0 => self.call("", &format!("(v0 & 2 ? function{first} : function{second})"), "0"),
            _ => self.call("", &format!("function{first}"), if self.scope.is_kernel { "t % 3" } else { "0" }),
        }
    }

    /// `calls` is how many times the function may call itself.
    pub(super) fn call(&mut self, guard: &str, function: &str, calls: &str) {
        let result = self.pick(&["q", "r"]);
        let quad = self.pick(&["q", "r"]);
        let array = self.array();
        let values = format!("f0, {calls}, {}, v2, {}, v5, v8", self.value(0), self.value(1));
        self.line(format!("{guard} {result} = {function}(in, t, mine, tile, {array}, {quad}, m, {values});"));
    }

    fn exit(&mut self) {
        let exit = match self.rng.u8(..8) {
            0 if !self.scope.is_kernel => "return r",
            0 if !self.style.cooperates => "if (t % 3 == 0) return",
            _ if self.scope.may_break => self.pick(&["break", "continue"]),
            _ => return self.assignment(),
        };
        let condition = self.condition(1);
        self.line(format!("if ({condition}) {exit};"));
    }

    fn branch(&mut self, depth: u32) {
        let condition = self.condition(self.rng.clone().u32(..3));
        self.line(format!("if ({condition})"));
        self.block(depth);
        if self.rng.bool() {
            self.line("else");
            self.block(depth);
        }
    }

    /// Both arms update one word.
    fn twin_arms(&mut self) {
        let (condition, word) = (self.condition(0), format!("{}[{}]", self.array(), self.index()));
        let [first, second] = [(); 2].map(|()| format!("{word} {} {};", self.pick(&["=", "^="]), self.value(0)));
        self.line(format!("if ({condition}) {{ {first} v1++; }} else {second}"));
    }

    fn counted_loop(&mut self, depth: u32) {
        let (i, step) = (self.fresh("at"), self.rng.u32(1..4));
        let (end, start) = (self.fresh("end"), self.rng.u32(..3));
        let most = if self.scope.counters.is_empty() && self.scope.is_kernel { 20 } else { 6 };
        let bound = match self.rng.u8(..4) {
            0 if !self.scope.counters.is_empty() => format!("({} & 7)", self.counter()),
            0 | 1 => format!("int({} % {most})", self.value(0)),
            _ => self.rng.u32(..if depth == 0 { 2 * most } else { most / 2 }).to_string(),
        };
        self.line(format!("{{ const int {end} = {bound};"));
        let pragma = self.pick(&["", "", "", "#pragma unroll", "#pragma unroll 1", "#pragma unroll 3"]);
        let ty = self.pick(&["int", "int", "u32", "i64", "u64", "u8", "short"]);
        let array = self.array();
        let head = self.pick(&[
            format!("for ({ty} k = {start}; k < {end}; k += {step}) {{ const int {i} = k;"),
            format!("for ({ty} k = {start}; k <= {end}; k += 1 + (t & 1)) {{ const int {i} = k;"),
            format!("for (int {i} = {end}; {i} >= -{start}; {i} -= {step}) {{"),
            format!("for ({ty} k = {end}; k--;) {{ const int {i} = k;"),
            format!("for (int {i} = {end}; {i} > 0; {i} >>= 1) {{"),
            format!("for (u32 k = -1u - {end}; k < -1u; k++) {{ const int {i} = k & 31;"),
            format!("for (u32 *s = {array}, *e = s; e != s + {end} % 17; e++) {{ const int {i} = e - s; *e += v0;"),
        ]);
        self.line(format!("{pragma}\n{head}"));
        self.in_loop(i, true, |this| this.block(depth));
        self.line("}}");
    }

    pub(super) fn in_loop(&mut self, counter: String, may_break: bool, write: impl FnOnce(&mut Self)) {
        self.scope.counters.push(counter);
        let outer = std::mem::replace(&mut self.scope.may_break, may_break);
        write(self);
        self.scope.may_break = outer;
        self.scope.counters.pop();
    }

    /// Keeps so many values alive around a block that they may not fit in any processor's registers.
    fn crowd(&mut self, depth: u32) {
        let (crowd, round) = (self.fresh("crowd"), self.fresh("round"));
        // The R600 family and AMD IL have 8 KiB for the frames of a recursion.
        let most = if self.style.is_portable && !self.scope.is_kernel { 30 } else { 270 };
        let count = self.pick(&[20, 20, 30, 30, 60, 130, 270]).min(most);
        let thread = self.thread();
        let ty = if count < 100 { self.pick(&["u32", "u64"]) } else { "u32" };
        let each = format!("#pragma unroll\nfor (int i = 0; i < {count}; i++)");
        self.line(format!("{{ {ty} {crowd}[{count}];\n{each} {crowd}[i] = in[{thread} + i % 4] + i;"));
        self.line(format!("for (int {round} = 0; {round} <= in[{thread}] % 2; {round}++) {{"));
        self.line(format!("{each} {crowd}[i] += {crowd}[(i + 1) % {count}] >> 1;"));
        self.in_loop(round, true, |this| this.block(depth.min(1)));
        self.line(format!("}}\n{each} v3 ^= {crowd}[i]; }}"));
    }

    fn switch(&mut self, depth: u32) {
        let (value, spread) = (self.value(1), self.pick(&[1, 1, 1000]));
        self.line(format!("switch ({value} % 9 * {spread}) {{"));
        for case in 0..7 {
            if self.rng.bool() {
                self.line(if case == 3 { "default:".to_owned() } else { format!("case {}:", case * spread) });
                self.block(depth.min(self.rng.clone().u32(..2)));
                let end = self.pick(&["", "break;", "break;"]);
                self.line(end);
            }
        }
        self.line("}");
    }

    /// Blocks that jump to one another at will, which often makes irreducible loops.
    fn tangle(&mut self, depth: u32) {
        let labels: Vec<String> = (0..self.rng.usize(2..5)).map(|_| self.fresh("label")).collect();
        for label in &labels {
            let (condition, target) = (self.condition(0), self.pick(&labels));
            self.line(format!("if (fuel > 2 && {condition}) {{ fuel -= 3; goto {target}; }}\n{label}:"));
            self.block(depth.min(self.rng.clone().u32(..2)));
        }
        let target = self.pick(&labels);
        self.line(format!("if (fuel > 20) {{ fuel -= 7; goto {target}; }}"));
    }
}
