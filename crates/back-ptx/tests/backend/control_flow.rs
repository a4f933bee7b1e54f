//! Random loops and branches over a few variables, against an interpreter. These test the copies that phis leave.

use fastrand::Rng;
use warpsmith_back_ptx::Target;
use warpsmith_ir::{Block, Builder, Mode, Op, SpecialRegister, Type, Variable};

use crate::{compile_kernel, empty_kernel, run, to_bytes, to_words};

const THREADS: usize = 40;
const VARIABLES: usize = 4;
const ITERATIONS: u64 = 3;

#[derive(Debug)]
enum Statement {
    Set(usize, u64),
    Copy(usize, usize),
    Swap(usize, usize),
    MultiplyAdd(usize, usize, usize),
    /// Exchanges the flag with whether a variable is odd, which becomes the variable's low bit.
    TradeFlag(usize),
    /// Tests the flag, or a bit of a variable.
    If(Option<usize>, Vec<Statement>, Vec<Statement>),
    Loop(Vec<Statement>),
    Break,
    Continue,
}

fn random_statements(random: &mut Rng, depth: u32, is_in_loop: bool) -> Vec<Statement> {
    let statement = |random: &mut Rng| {
        let [a, b, c] = [(); 3].map(|()| random.usize(..VARIABLES));
        match random.u32(..12) {
            0 => Statement::Set(a, random.u64(..9)),
            1 => Statement::Copy(a, b),
            2 => Statement::Swap(a, b),
            3 => Statement::TradeFlag(a),
            4..=6 if depth > 0 => {
                let [yes, no] = [(); 2].map(|()| random_statements(random, depth - 1, is_in_loop));
                Statement::If(Some(a).filter(|_| b > 0), yes, no)
            }
            7 | 8 if depth > 0 => Statement::Loop(random_statements(random, depth - 1, true)),
            9 if is_in_loop && a < 2 => {
                if a == 0 {
                    Statement::Break
                } else {
                    Statement::Continue
                }
            }
            _ => Statement::MultiplyAdd(a, b, c),
        }
    };
    (0..random.usize(..4 + depth as usize)).map(|_| statement(random)).collect()
}

/// Returns the `Break` or `Continue` that ended it, if one did.
fn interpret<'s>(statements: &'s [Statement], values: &mut [u64], flag: &mut bool) -> Option<&'s Statement> {
    for statement in statements {
        match *statement {
            Statement::Set(a, value) => values[a] = value,
            Statement::Copy(a, b) => values[a] = values[b],
            Statement::Swap(a, b) => values.swap(a, b),
            Statement::MultiplyAdd(a, b, c) => values[a] = values[b].wrapping_mul(3).wrapping_add(values[c]),
            Statement::TradeFlag(a) => (*flag, values[a]) = (values[a] & 1 == 1, values[a] & !1 | u64::from(*flag)),
            Statement::If(tested, ref yes, ref no) => {
                let holds = tested.map_or(*flag, |a| values[a] & 2 != 0);
                if let Some(jump) = interpret(if holds { yes } else { no }, values, flag) {
                    return Some(jump);
                }
            }
            Statement::Loop(ref body) => {
                (0..ITERATIONS).find(|_| matches!(interpret(body, values, flag), Some(Statement::Break)));
            }
            Statement::Break | Statement::Continue => return Some(statement),
        }
    }
    None
}

struct Lowering {
    builder: Builder,
    variables: [Variable; VARIABLES],
    flag: Variable,
    /// Where `Continue` and `Break` go.
    loops: Vec<[Block; 2]>,
}

impl Lowering {
    fn lower(&mut self, statement: &Statement) {
        let (b, variables) = (&mut self.builder, self.variables);
        let (values, flag) = (variables.map(|variable| b.get(variable)), b.get(self.flag));
        match *statement {
            Statement::Set(to, value) => {
                let value = b.constant(Type::I64, value);
                b.set(variables[to], value);
            }
            Statement::Copy(to, from) => b.set(variables[to], values[from]),
            Statement::Swap(x, y) => {
                b.set(variables[x], values[y]);
                b.set(variables[y], values[x]);
            }
            Statement::MultiplyAdd(to, x, y) => {
                let product = b.binary_constant(Op::Mul, Mode::NONE, values[x], 3);
                let sum = b.binary(Op::Add, Mode::NONE, product, values[y]);
                b.set(variables[to], sum);
            }
            Statement::TradeFlag(with) => {
                let (is_odd, low) = (b.truncate(values[with], Type::I1), b.zero_extend(flag, Type::I64));
                let high = b.binary_constant(Op::And, Mode::NONE, values[with], !1);
                let joined = b.binary(Op::Or, Mode::NONE, high, low);
                b.set(self.flag, is_odd);
                b.set(variables[with], joined);
            }
            Statement::If(tested, ref yes, ref no) => {
                let bit = tested.map(|index| b.binary_constant(Op::And, Mode::NONE, values[index], 2));
                let holds = bit.map_or(flag, |bit| b.is_non_zero(bit));
                // An empty way has no block of its own, which makes a critical edge.
                let end = b.create_block();
                let blocks = [b.create_block(), if no.is_empty() { end } else { b.create_block() }];
                b.branch(holds, blocks[0], blocks[1]);
                for (block, statements) in blocks.into_iter().zip([yes, no]).filter(|&(block, _)| block != end) {
                    self.builder.seal_and_switch_to(block);
                    statements.iter().for_each(|each| self.lower(each));
                    self.builder.jump(end);
                }
                self.builder.seal_and_switch_to(end);
            }
            Statement::Loop(ref body) => self.lower_loop(body),
            Statement::Continue => b.jump(self.loops.last().unwrap()[0]),
            Statement::Break => b.jump(self.loops.last().unwrap()[1]),
        }
    }

    fn lower_loop(&mut self, body: &[Statement]) {
        let b = &mut self.builder;
        let [header, latch, end] = b.create_blocks();
        let (counter, zero) = (b.declare(Type::I32), b.int(Type::I32, 0));
        b.set(counter, zero);
        b.jump(header);
        b.switch_to(header);
        self.loops.push([latch, end]);
        body.iter().for_each(|each| self.lower(each));
        self.loops.pop();

        let b = &mut self.builder;
        b.jump(latch);
        b.seal_and_switch_to(latch);
        let count = b.get(counter);
        let count = b.binary_constant(Op::Add, Mode::NONE, count, 1);
        b.set(counter, count);
        let repeats = b.compare_constant(Mode::ULT, count, ITERATIONS as i64);
        b.branch(repeats, header, end);
        b.seal(header);
        b.seal_and_switch_to(end);
    }
}

#[test]
fn random_programs() {
    let target = Target::parse("sm_90", "").unwrap();
    for seed in 0..std::env::var("WARPSMITH_CASES").map_or(150, |rounds| rounds.parse().unwrap()) {
        let random = &mut Rng::with_seed(seed);
        let program = [Statement::Loop(random_statements(random, 3, true))];
        let mut kernel = empty_kernel();
        let mut builder = Builder::new(&kernel);
        let thread = builder.special(SpecialRegister::ThreadX);
        let offset = builder.binary_constant(Op::Mul, Mode::NONE, thread, 8 * VARIABLES as i64);
        let row = builder.ptr_add(builder.param(0), offset);
        let addresses: [_; VARIABLES] = std::array::from_fn(|index| builder.ptr_offset(row, 8 * index as i64));
        let variables = addresses.map(|address| {
            let (variable, value) = (builder.declare(Type::I64), builder.load(Type::I64, address, Mode::aligned(8)));
            builder.set(variable, value);
            variable
        });
        let (flag, no) = (builder.declare(Type::I1), builder.boolean(false));
        builder.set(flag, no);
        let mut lowering = Lowering { builder, variables, flag, loops: Vec::new() };
        lowering.lower(&program[0]);
        let mut builder = lowering.builder;
        for (variable, address) in variables.into_iter().zip(addresses) {
            let value = builder.get(variable);
            builder.store(address, value, Mode::aligned(8));
        }
        builder.ret(&[]);
        kernel.body = builder.finish();

        let mut words: Vec<u64> = (0..THREADS * VARIABLES).map(|_| random.u64(..)).collect();
        let text = compile_kernel(kernel, &target);
        let got = to_words(&run(&text, &target, THREADS as u32, to_bytes(&words)).0);
        for row in words.chunks_mut(VARIABLES) {
            interpret(&program, row, &mut false);
        }
        assert!(got == words, "seed {seed}: {program:?}\n{text}");
    }
}
