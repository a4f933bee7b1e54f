//! Every pure operation, alone and in random trees, against the IR's constant folder.

use fastrand::Rng;
use warpsmith_back_ptx::Target;
use warpsmith_ir::{Builder, Field, Inst, Mode, Op, SpecialRegister, Type, TypeRule, Value, evaluate, float_bits};

use crate::{compile_kernel, empty_kernel, run, to_bytes, to_words};

const THREADS: usize = 64;
const TARGETS: [&str; 5] = ["sm_20", "sm_50", "sm_75", "sm_80", "sm_90"];
const INTEGERS: [Type; 5] = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64];
const FLOATS: [Type; 4] = [Type::F16, Type::BF16, Type::F32, Type::F64];
/// How many inputs of each type a thread has.
const INPUTS: usize = 3;

#[derive(Clone, Debug)]
struct Shape {
    op: Op,
    ty: Type,
    mode: Mode,
    operands: Vec<Type>,
}

#[derive(Clone, Debug)]
enum Tree {
    Input(Type, usize),
    Constant(Type, u64),
    Node(Shape, Vec<Tree>),
}

fn scalars() -> impl Iterator<Item = Type> + Clone {
    INTEGERS.into_iter().chain(FLOATS)
}

/// The types that a rule allows, given those of the result and the first operand.
fn allowed(rule: TypeRule, result: Type, first: Type) -> Vec<Type> {
    match rule {
        TypeRule::Any => scalars().collect(),
        TypeRule::AnyInt | TypeRule::IntOrPointer => INTEGERS.to_vec(),
        TypeRule::AnyFloat => FLOATS.to_vec(),
        TypeRule::LikeResult => vec![result],
        TypeRule::LikeFirst => vec![first],
        TypeRule::Exactly(ty) if !ty.is_pointer() => vec![ty],
        _ => Vec::new(),
    }
}

fn modes(op: Op) -> Vec<Mode> {
    let exact = [Field::ROUNDING, Field::INT_CONDITION, Field::FLOAT_CONDITION];
    let listed = op.info().modes.iter().filter(|(name, field, _)| exact.contains(field) || name.ends_with("signed"));
    let modes: Vec<Mode> = listed.map(|&(_, _, mode)| mode).collect();
    if modes.is_empty() { vec![Mode::NONE] } else { modes }
}

fn shapes() -> Vec<Shape> {
    let approximate = [Op::Rsqrt, Op::Exp2, Op::Log2, Op::Sin, Op::Cos, Op::Tanh];
    let only_on_some_processors = [Op::ToE4m3, Op::ToE5m2, Op::FromE4m3, Op::FromE5m2];
    let is_left_out = |op: &Op| op.info().is_pinned || approximate.contains(op) || only_on_some_processors.contains(op);
    let mut shapes = Vec::new();
    for op in Op::ALL.into_iter().filter(|op| !is_left_out(op)) {
        let Some((&first_rule, rest)) = op.info().operands.split_first() else { continue };
        for ty in allowed(op.info().result, Type::Void, Type::Void) {
            for first in allowed(first_rule, ty, Type::Void) {
                let is_valid = match op {
                    Op::ZExt | Op::SExt => ty.bits() > first.bits(),
                    Op::Trunc => ty.bits() < first.bits(),
                    Op::Pack => ty.bits() == 2 * first.bits() && first != Type::I8,
                    Op::HighHalf => 2 * ty.bits() == first.bits() && ty != Type::I8,
                    Op::Bitcast => ty.bits() == first.bits() && ty != first,
                    Op::FConvert => ty != first,
                    _ => true,
                };
                let operands =
                    || [first].into_iter().chain(rest.iter().map(|&rule| allowed(rule, ty, first)[0])).collect();
                shapes.extend(modes(op).into_iter().filter(|_| is_valid).map(|mode| Shape {
                    op,
                    ty,
                    mode,
                    operands: operands(),
                }));
            }
        }
    }
    shapes
}

/// Often a value at an edge.
fn random_bits(random: &mut Rng, ty: Type) -> u64 {
    let special = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -3.5, 255.5, 65504.0, 1e-40, 3e38, f64::INFINITY, f64::NAN];
    let bits = match (ty.is_float(), random.u32(..4)) {
        (true, 0) => float_bits(special[random.usize(..special.len())], ty),
        (true, 1 | 2) => float_bits((random.f64() - 0.5) * f64::from(1 << random.u32(..18)), ty),
        (false, 0) => random.i64(-2..9) as u64,
        (false, 1) => (1u64 << random.u32(..ty.bits())).wrapping_add_signed(random.i64(-1..=1)),
        (false, 2) => random.u64(..) >> random.u32(..64),
        _ => random.u64(..),
    };
    bits & ty.mask()
}

fn input_index(ty: Type, index: usize) -> usize {
    scalars().position(|each| each == ty).unwrap() * INPUTS + index
}

impl Tree {
    fn random(random: &mut Rng, shapes: &[Shape], ty: Type, depth: u32) -> Tree {
        // The operations that patterns fuse come up most.
        const COMMON: [Op; 12] = [
            Op::Add,
            Op::Mul,
            Op::Shl,
            Op::LShr,
            Op::And,
            Op::Or,
            Op::SExt,
            Op::ZExt,
            Op::Trunc,
            Op::ICmp,
            Op::FCmp,
            Op::Select,
        ];
        match random.u32(..8) {
            0 => Tree::Constant(ty, random_bits(random, ty)),
            choice if choice == 1 || depth == 0 => Tree::Input(ty, random.usize(..INPUTS)),
            choice => {
                let suits = |shape: &&Shape| shape.ty == ty && (choice < 4 || COMMON.contains(&shape.op));
                let shape = random.choice(shapes.iter().filter(suits).collect::<Vec<_>>()).unwrap();
                let operands = shape.operands.iter().map(|&ty| Tree::random(random, shapes, ty, depth - 1)).collect();
                Tree::Node(shape.clone(), operands)
            }
        }
    }

    /// `None` where the result is unspecified.
    fn value(&self, inputs: &[u64]) -> Option<u64> {
        let (shape, trees) = match self {
            &Tree::Input(ty, index) => return Some(inputs[input_index(ty, index)]),
            &Tree::Constant(_, bits) => return Some(bits),
            Tree::Node(shape, trees) => (shape, trees),
        };
        let mut operands = [0; 3];
        for (operand, tree) in operands.iter_mut().zip(trees) {
            *operand = tree.value(inputs)?;
        }
        if matches!(shape.op, Op::Shl | Op::LShr | Op::AShr) && operands[1] >= shape.ty.bits().into() {
            return None;
        }
        evaluate(&Inst::new(shape.op, shape.ty, shape.mode, &[]), shape.operands[0], operands)
    }

    fn build(&self, builder: &mut Builder, row: Value) -> Value {
        match self {
            &Tree::Input(ty, index) => {
                let address = builder.ptr_offset(row, 8 * input_index(ty, index) as i64);
                let loaded = builder.load(if ty == Type::I1 { Type::I8 } else { ty }, address, Mode::aligned(8));
                if ty == Type::I1 { builder.is_non_zero(loaded) } else { loaded }
            }
            &Tree::Constant(ty, bits) => builder.constant(ty, bits),
            Tree::Node(shape, trees) => {
                let operands: Vec<Value> = trees.iter().map(|tree| tree.build(builder, row)).collect();
                builder.emit(shape.op, shape.ty, shape.mode, &operands)
            }
        }
    }
}

/// Each thread has a row of words: its inputs, and then the result of each tree.
fn check(trees: &[Tree], target: &str, random: &mut Rng) {
    let first_result = scalars().count() * INPUTS;
    let row_words = first_result + trees.len();
    let mut kernel = empty_kernel();
    let mut builder = Builder::new(&kernel);
    let thread = builder.special(SpecialRegister::ThreadX);
    let offset = builder.binary_constant(Op::Mul, Mode::NONE, thread, 8 * row_words as i64);
    let row = builder.ptr_add(builder.param(0), offset);
    for (index, tree) in trees.iter().enumerate() {
        let mut value = tree.build(&mut builder, row);
        if let Tree::Node(Shape { ty: Type::I1, .. }, _) | Tree::Input(Type::I1, _) | Tree::Constant(Type::I1, _) = tree
        {
            value = builder.zero_extend(value, Type::I8);
        }
        let address = builder.ptr_offset(row, 8 * (first_result + index) as i64);
        builder.store(address, value, Mode::aligned(8));
    }
    builder.ret(&[]);
    kernel.body = builder.finish();

    let mut words = vec![0; THREADS * row_words];
    for row in words.chunks_mut(row_words) {
        let types = scalars().flat_map(|ty| [ty; INPUTS]);
        row.iter_mut().zip(types).for_each(|(word, ty)| *word = random_bits(random, ty));
    }
    let target = Target::parse(target, "").unwrap();
    let words = to_words(&run(&compile_kernel(kernel, &target), &target, THREADS as u32, to_bytes(&words)).0);
    for row in words.chunks(row_words) {
        for (tree, &got) in trees.iter().zip(&row[first_result..]) {
            let (want, inputs) = (tree.value(row), &row[..first_result]);
            assert!(
                want.is_none_or(|want| want == got),
                "{}: {got:#x}, not {want:x?}\n{tree:?}\n{inputs:x?}",
                target.name()
            );
        }
    }
}

#[test]
fn every_operation_on_every_type() {
    let alone = |shape: Shape| {
        let inputs = shape.operands.iter().enumerate().map(|(index, &ty)| Tree::Input(ty, index)).collect();
        Tree::Node(shape, inputs)
    };
    let trees: Vec<Tree> = shapes().into_iter().map(alone).collect();
    assert!(trees.len() > 700);
    TARGETS.into_iter().for_each(|target| check(&trees, target, &mut Rng::with_seed(1)));
}

#[test]
fn random_trees() {
    let shapes = shapes();
    let rounds = std::env::var("WARPSMITH_CASES").map_or(TARGETS.len(), |rounds| rounds.parse().unwrap());
    for (seed, target) in TARGETS.into_iter().cycle().take(rounds).enumerate() {
        let random = &mut Rng::with_seed(seed as u64);
        let types = scalars().chain([Type::I1, Type::I32, Type::I64]).cycle().take(600);
        let trees: Vec<Tree> = types.map(|ty| Tree::random(random, &shapes, ty, 3)).collect();
        check(&trees, target, random);
    }
}
