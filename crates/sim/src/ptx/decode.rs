//! Turns one parsed instruction into an action: the operand helpers, and the choice of the module that does it.

use warpsmith_isa_ptx::{DataType, Mnemonic, Modifier, Opcode, OperandKind, SpecialRegister, TypeKind};

use super::body::{Body, Operand};
use super::lexer::Constant;
use super::program::{Action, LANES, Mask, Preset, Program, Register, Row, lanes};
use super::{Parsed, control, problem};

pub struct Decoder<'d, 'l, 'm, 'a> {
    pub body: &'d mut Body<'l, 'm, 'a>,
    pub opcode: Opcode,
    pub spelling: &'d str,
    pub operands: Vec<Operand>,
    pub offset: u32,
}

/// The bits that a constant has as a value of type `ty`.
pub fn constant_bits(constant: Constant, ty: DataType, offset: u32) -> Parsed<u64> {
    Ok(match (constant, ty) {
        (Constant::Integer(value), DataType::Pred) => (value != 0).into(),
        (Constant::Integer(value), _) if ty.kind() != TypeKind::Floating => value as u64,
        (Constant::Single(bits), DataType::F32 | DataType::B32) => bits.into(),
        (Constant::Single(bits), DataType::F64) => f64::from(f32::from_bits(bits)).to_bits(),
        (Constant::Double(value), DataType::F32) => (value as f32).to_bits().into(),
        (Constant::Double(value), DataType::F64 | DataType::B64) => value.to_bits(),
        _ => return problem(offset, format!("this constant cannot be a .{}", ty.name())),
    })
}

/// Sets `result` in each lane of `mask` to a function of that lane's `sources`.
#[inline(always)]
pub fn apply<const N: usize>(
    rows: &mut [Row],
    mask: Mask,
    result: Register,
    sources: [Register; N],
    operation: impl Fn([u64; N]) -> u64,
) {
    // Plain loops: `array::map` is not reliably inlined, and then none of this is vectorised.
    let operands = |rows: &[Row], lane: usize| {
        let mut operands = [0; N];
        for index in 0..N {
            operands[index] = rows[sources[index]][lane];
        }
        operands
    };
    if mask == Mask::MAX {
        let mut output = [0; LANES];
        for (lane, value) in output.iter_mut().enumerate() {
            *value = operation(operands(rows, lane));
        }
        rows[result] = output;
    } else {
        for lane in lanes(mask) {
            rows[result][lane] = operation(operands(rows, lane));
        }
    }
}

pub fn compute<const N: usize>(
    result: Register,
    sources: [Register; N],
    operation: impl Fn([u64; N]) -> u64 + Copy + Sync + 'static,
) -> Action {
    Action::Compute(Box::new(move |rows, mask| apply(rows, mask, result, sources, operation)))
}

/// An action that works on one lane at a time, and may write several registers.
pub fn for_each_lane(operation: impl Fn(&mut [Row], usize) + Sync + 'static) -> Action {
    Action::Compute(Box::new(move |rows, mask| lanes(mask).for_each(|lane| operation(rows, lane))))
}

/// Whether an instruction whose form does not list its operands is simulated.
pub fn is_decoded(opcode: &Opcode) -> bool {
    use Mnemonic::*;
    matches!(opcode.mnemonic, Call | Cp | Mbarrier | Tensormap | Wgmma | Fence | Prefetch | Createpolicy)
}

impl Decoder<'_, '_, '_, '_> {
    pub fn action(mut self) -> Parsed<Action> {
        use Mnemonic::*;
        self.check_operands()?;
        let is_float = self.opcode.types().last().is_some_and(|ty| ty.kind() == TypeKind::Floating);
        match self.opcode.mnemonic {
            Bra | Brx | Call | Ret | Exit | Trap | Brkpt | Nanosleep => self.control(),
            Alloca | Stacksave | Stackrestore => self.stack(),
            Bar if self.has(Modifier::Warp) => self.collective(),
            Bar | Barrier => self.barrier(),
            Shfl | Vote | Match | Redux | Elect | Activemask => self.collective(),
            Cp if self.says("bulk") => self.bulk(),
            Mbarrier | Cp if self.says("mbarrier") => self.mbarrier(),
            Tensormap => self.tensor_map(),
            Wgmma => self.warp_group(),
            Ld | Ldu | St | Atom | Red | Cp | Cvta | Isspacep | Membar | Fence => self.access(),
            Mma | Wmma | Ldmatrix | Stmatrix | Movmatrix => self.matrix(),
            Mov | Selp | Slct | Cvt => self.conversion(),
            Set | Setp => self.comparison(),
            // Hints to the scheduler, the caches and the profiler.
            Pmevent | Griddepcontrol | Setmaxnreg | Prefetch | Prefetchu | Applypriority | Discard => {
                Ok(Action::Compute(Box::new(|_, _| {})))
            }
            Createpolicy => self.map([], |[]| 0),
            _ if is_float => self.float_arithmetic(),
            _ => self.integer_arithmetic(),
        }
    }

    fn check_operands(&self) -> Parsed<()> {
        let kinds = self.opcode.form.operands;
        if self.opcode.form.open {
            return Ok(());
        }
        let least = kinds.iter().filter(|kind| !kind.is_optional()).count();
        if !(least..=kinds.len()).contains(&self.operands.len()) {
            return self.fail(format!("'{}' cannot take {} operands", self.spelling, self.operands.len()));
        }
        for (index, (&kind, operand)) in kinds.iter().zip(&self.operands).enumerate() {
            let wanted = match (kind, operand) {
                (OperandKind::Address, Operand::Address(..)) | (OperandKind::Label, Operand::Label(_)) => continue,
                (OperandKind::Address, _) => "an address in brackets",
                (OperandKind::Label, _) => "a label",
                _ => continue,
            };
            return self.fail(format!("operand {} of '{}' must be {wanted}", index + 1, self.spelling));
        }
        Ok(())
    }

    pub fn fail<T>(&self, cause: impl Into<String>) -> Parsed<T> {
        problem(self.offset, cause)
    }

    pub fn not_simulated(&self) -> Parsed<Action> {
        Ok(control::not_simulated(self.spelling))
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.opcode.has(modifier)
    }

    /// Like `has`, for any word of the spelling. An open form does not list all that it takes.
    pub fn says(&self, word: &str) -> bool {
        self.spelling.split('.').any(|each| each == word)
    }

    /// The operand at `index`, if there is one and it is an integer.
    pub fn immediate(&self, index: usize) -> Option<i64> {
        if let Operand::Constant(Constant::Integer(value)) = *self.operands.get(index)? { Some(value) } else { None }
    }

    /// The first of `choices` that the instruction has.
    pub fn choose<T: Copy>(&self, choices: &[(Modifier, T)]) -> Option<T> {
        choices.iter().find(|(modifier, _)| self.has(*modifier)).map(|&(_, value)| value)
    }

    /// The type that is written at `index`, counting types alone.
    pub fn type_at(&self, index: usize) -> DataType {
        self.opcode.types().nth(index).expect("the instruction's form has this type")
    }

    pub fn ty(&self) -> DataType {
        self.type_at(0)
    }

    pub fn constant(&mut self, bits: u64) -> Register {
        self.body.preset(Preset::Constant(bits))
    }

    fn operand(&self, index: usize) -> Parsed<Operand> {
        let missing = || self.fail(format!("'{}' needs another operand", self.spelling));
        self.operands.get(index).cloned().map_or_else(missing, Ok)
    }

    /// The parts of an operand that must have `count` of them.
    fn parts(&self, index: usize, count: usize) -> Parsed<Vec<Operand>> {
        match self.operand(index)? {
            Operand::Vector(parts) if parts.len() == count => Ok(parts),
            single if count == 1 => Ok(vec![single]),
            _ => self.fail(format!("operand {} of '{}' must have {count} parts", index + 1, self.spelling)),
        }
    }

    /// How many parts an operand has.
    pub fn part_count(&self, index: usize) -> usize {
        if let Some(Operand::Vector(parts)) = self.operands.get(index) { parts.len() } else { 1 }
    }

    pub fn result(&mut self, index: usize) -> Parsed<Register> {
        Ok(self.results(index, 1)?[0])
    }

    pub fn results(&mut self, index: usize, count: usize) -> Parsed<Vec<Register>> {
        let parts = self.parts(index, count)?;
        let result = |part: Operand| match part {
            Operand::Register { row, bits: ..=64 } => Ok(row),
            Operand::Sink => Ok(self.body.new_row()),
            other => self.misplaced(&other, "written"),
        };
        parts.into_iter().map(result).collect()
    }

    /// The two results of `a|b`, where the second may be left out.
    pub fn result_pair(&mut self) -> Parsed<(Register, Option<Register>)> {
        let results = self.results(0, self.part_count(0).clamp(1, 2))?;
        Ok((results[0], results.get(1).copied()))
    }

    pub fn source(&mut self, index: usize, ty: DataType) -> Parsed<Register> {
        Ok(self.sources(index, 1, ty)?[0])
    }

    pub fn optional_source(&mut self, index: usize, ty: DataType) -> Parsed<Option<Register>> {
        (index < self.operands.len()).then(|| self.source(index, ty)).transpose()
    }

    pub fn sources(&mut self, index: usize, count: usize, ty: DataType) -> Parsed<Vec<Register>> {
        self.parts(index, count)?.iter().map(|part| self.value(part, ty)).collect()
    }

    /// The row that holds the value of `operand`.
    pub fn value(&mut self, operand: &Operand, ty: DataType) -> Parsed<Register> {
        let preset = match *operand {
            Operand::Register { bits, .. } if bits < ty.bits() || (bits > 1 && ty == DataType::Pred) => {
                return self.fail(format!("a register of {bits} bits cannot be a .{}", ty.name()));
            }
            Operand::Register { row, bits: ..=64 } => return Ok(row),
            Operand::Not(row) => return Ok(self.prepare(|result| compute(result, [row], |[value]| !value & 1))),
            Operand::Special(register) if control::is_clock(register) => {
                let shift =
                    if matches!(register, SpecialRegister::ClockHi | SpecialRegister::GlobaltimerHi) { 32 } else { 0 };
                return Ok(self.prepare(|result| control::read_clock(result, shift)));
            }
            Operand::Special(register) => Preset::Special(register),
            Operand::Constant(constant) => Preset::Constant(constant_bits(constant, ty, self.offset)?),
            Operand::Variable { address, .. } => Preset::Constant(address),
            Operand::Function(index) => Preset::Constant(Program::function_address(index)),
            Operand::Frame { offset, .. } => Preset::FrameAddress(offset),
            _ => return self.misplaced(operand, "read"),
        };
        Ok(self.body.preset(preset))
    }

    /// Adds a step before the instruction, which fills a new row.
    pub fn prepare(&mut self, action: impl FnOnce(Register) -> Action) -> Register {
        let row = self.body.new_row();
        self.body.push(action(row), None, 0);
        row
    }

    fn misplaced<T>(&self, operand: &Operand, usage: &str) -> Parsed<T> {
        self.fail(match *operand {
            Operand::Label(reference) => format!("'{}' is not declared", self.body.label_name(reference)),
            Operand::Register { .. } => "registers of 128 bits are not simulated".to_owned(),
            _ => format!("an operand of '{}' cannot be {usage}", self.spelling),
        })
    }

    /// The result and the sources of an instruction whose sources have `types`.
    pub fn registers<const N: usize>(&mut self, types: [DataType; N]) -> Parsed<(Register, [Register; N])> {
        let mut sources = [0; N];
        for (index, ty) in types.into_iter().enumerate() {
            sources[index] = self.source(index + 1, ty)?;
        }
        Ok((self.result(0)?, sources))
    }

    /// The action of an instruction whose result is a function of its sources.
    pub fn map<const N: usize>(
        &mut self,
        types: [DataType; N],
        operation: impl Fn([u64; N]) -> u64 + Copy + Sync + 'static,
    ) -> Parsed<Action> {
        let (result, sources) = self.registers(types)?;
        Ok(compute(result, sources, operation))
    }
}
