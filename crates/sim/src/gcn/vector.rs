//! The vector ALU: reads sources through their modifiers, applies an operation, and writes the result.

use warpsmith_isa_gcn::{Element, Extension, Flags, Inst, Opcode, Operand, OperandKind, Trait, Unit};

use super::operations::{Context, Operation, Sources, extend, format_of, narrow};
use super::wave::{Wave, not_simulated};
use crate::float::{Format, Rounding, saturated};
use crate::wave::{MOST_LANES, Step, fault, lanes_of};

/// What SDWA's `dst_unused` can do with the rest of a register.
const ZEROED: u8 = 0;
const SIGN_EXTENDED: u8 = 1;
const PRESERVED: u8 = 2;

type Values = [u64; MOST_LANES];

/// One instruction's results, before they are written.
#[derive(Clone, Copy)]
struct Results {
    values: Values,
    carries: u64,
    /// The lanes that take part.
    active: u64,
}

/// Rows that are kept from one instruction to the next, to save clearing them.
pub struct Workspace {
    sources: [Values; 3],
    spare: Values,
    results: [Results; 2],
}

impl Workspace {
    fn new() -> Box<Workspace> {
        let results = [Results { values: [0; MOST_LANES], carries: 0, active: 0 }; 2];
        Box::new(Workspace { sources: [[0; MOST_LANES]; 3], spare: [0; MOST_LANES], results })
    }
}

#[inline(always)]
fn change(values: &mut [u64], function: impl Fn(u64) -> u64) {
    values.iter_mut().for_each(|value| *value = function(*value));
}

fn mask_of(values: &[u64]) -> u64 {
    values.iter().enumerate().fold(0, |mask, (lane, value)| mask | (value & 1) << lane)
}

/// The first bit and the width of the part that an SDWA selector picks.
fn part(selector: u8) -> (u32, u32) {
    match selector {
        0..4 => (8 * u32::from(selector), 8),
        4..6 => (16 * u32::from(selector - 4), 16),
        _ => (0, 32),
    }
}

impl Wave<'_> {
    pub fn vector_alu(&mut self, inst: &Inst, partner: Option<&Inst>, operations: &[Option<Operation>; 2]) -> Step {
        let Some(operation) = &operations[0] else { return self.across_lanes(inst) };
        let mut workspace = self.workspace.take().unwrap_or_else(Workspace::new);
        self.compute(inst, operation, &mut workspace, 0)?;
        if let (Some(partner), Some(operation)) = (partner, &operations[1]) {
            self.compute(partner, operation, &mut workspace, 1)?;
            self.write(partner, operation, &workspace.results[1]);
        }
        self.write(inst, operation, &workspace.results[0]);
        self.workspace = Some(workspace);
        Ok(())
    }

    /// Runs an instruction of the scalar unit that computes what a vector one does.
    pub fn shared_operation(&mut self, inst: &Inst, operation: &Operation) -> Step {
        let info = inst.opcode.info();
        let mut workspace = self.workspace.take().unwrap_or_else(Workspace::new);
        self.compute(inst, operation, &mut workspace, 0)?;
        let value = workspace.results[0].values[0];
        self.set_scalar(inst.dst[0], info.dst[0].dwords, value);
        if info.has(Trait::WritesScc) {
            self.scc = value != 0;
        }
        self.workspace = Some(workspace);
        Ok(())
    }

    fn compute(&self, inst: &Inst, operation: &Operation, workspace: &mut Workspace, slot: usize) -> Step {
        let info = inst.opcode.info();
        let is_scalar = info.unit == Unit::Scalar || info.dst[0].kind == OperandKind::Scalar;
        let lanes = if is_scalar { 1 } else { self.program.lanes() };
        let Workspace { sources, spare, results } = workspace;
        let (results, element) = (&mut results[slot], info.dst[0].element);
        results.active = self.exec();
        let table = match inst.opcode {
            Opcode::VBitop3B32 | Opcode::VBitop3B16 => inst.omod << 6 | inst.abs << 3 | inst.neg,
            _ if info.has(Trait::DotProduct) => inst.neg,
            _ => info.condition,
        };
        let context = Context { bits: element.bits(), source_bits: info.src[0].element.bits(), table };
        let is_pair = info.has(Trait::Packed) && !info.has(Trait::DotProduct);
        for half in 0..=usize::from(is_pair) {
            for (index, row) in sources.iter_mut().enumerate().take(info.source_count()) {
                self.fetch(inst, index, &mut row[..lanes]);
                if index == 0 {
                    self.apply_dpp(inst, &mut row[..lanes], &mut results.active)?;
                }
                self.interpret(inst, operation, index, half, &mut row[..lanes])?;
            }
            if inst.opcode == Opcode::VPkMovB32 && half == 1 {
                sources[0] = sources[1];
            }
            let vcc = self.scalar(Operand::VCC, self.mask_dwords());
            let sources = Sources { rows: sources.each_ref().map(|row| &row[..]), vcc, context };
            if let Some(carry) = operation.carry {
                carry(&sources, &mut spare[..lanes]);
                results.carries = mask_of(&spare[..lanes]);
            }
            let out = if half == 0 { &mut results.values[..lanes] } else { &mut spare[..lanes] };
            if self.rounding != 0 && element.is_float() {
                self.round_in_direction(inst, &sources, out)?;
            } else {
                (operation.value)(&sources, out);
            }
            if !info.has(Trait::Compare) {
                self.finish(inst, operation, out);
            }
        }
        if is_pair {
            results.values.iter_mut().zip(&spare[..lanes]).for_each(|(low, high)| *low |= high << element.bits());
        }
        Ok(())
    }

    fn round_in_direction(&self, inst: &Inst, sources: &Sources, out: &mut [u64]) -> Step {
        use Opcode::*;
        let format = sources.context.format();
        let field = self.rounding >> if format == Format::F32 { 0 } else { 2 } & 3;
        let rounding = [Rounding::NearestEven, Rounding::Up, Rounding::Down, Rounding::TowardZero][field as usize];
        for (lane, result) in out.iter_mut().enumerate() {
            let [a, b, c] = sources.rows.map(|row| f64::from_bits(row[lane]));
            let bits = match inst.opcode {
                VAddF32 | VAddF64 => format.add(a, b, rounding),
                VSubF32 => format.add(a, -b, rounding),
                VMulF32 | VMulF64 => format.multiply(a, b, rounding),
                VFmaF32 | VFmacF32 | VFmaF64 | VFmacF64 => format.multiply_add(a, b, c, rounding),
                _ => return fault("this instruction is simulated only while it rounds to nearest"),
            };
            *result = format.value(bits).to_bits();
        }
        Ok(())
    }

    /// The type as which a source is read.
    fn source_element(inst: &Inst, index: usize) -> Element {
        let info = inst.opcode.info();
        if info.has(Trait::Mix) && inst.op_sel_hi >> index & 1 == 1 { Element::F16 } else { info.src[index].element }
    }

    fn fetch(&self, inst: &Inst, index: usize, values: &mut [u64]) {
        let (operand, info) = (inst.src[index], inst.opcode.info().src[index]);
        if !operand.is_vector_register() {
            let value = self.uniform(inst, index, Wave::source_element(inst, index));
            match info.kind {
                OperandKind::Mask => values.iter_mut().enumerate().for_each(|(lane, bit)| *bit = value >> lane & 1),
                _ => values.fill(value),
            }
            return;
        }
        values.iter_mut().zip(self.row(operand)).for_each(|(value, &low)| *value = low.into());
        if info.dwords == 2 {
            values.iter_mut().zip(self.row(operand.plus(1))).for_each(|(value, &high)| *value |= u64::from(high) << 32);
        }
    }

    fn flushes(&self, operation: &Operation, format: Format, is_result: bool) -> bool {
        let keeps = self.denormals >> (u32::from(is_result) + if format == Format::F32 { 0 } else { 2 }) & 1 == 1;
        operation.flushes || !keeps
    }

    /// Turns the bits of a source into the values that the operation takes. `half` is 1 for a pair's high result.
    fn interpret(&self, inst: &Inst, operation: &Operation, index: usize, half: usize, values: &mut [u64]) -> Step {
        let (info, element) = (inst.opcode.info(), Wave::source_element(inst, index));
        let has = |bits: u8| bits >> index & 1 == 1;
        if info.has(Trait::DotProduct) {
            let is_signedness = matches!(inst.opcode, Opcode::VDot4I32Iu8 | Opcode::VDot8I32Iu4);
            let is_plain = inst.op_sel == 0 && inst.abs == 0 && (inst.neg == 0 || is_signedness);
            return if is_plain && (has(inst.op_sel_hi) || !info.has(Trait::Packed)) {
                Ok(())
            } else {
                not_simulated()
            };
        }
        let is_high = match inst.opcode {
            Opcode::VPkMovB32 => has(inst.op_sel),
            _ if half == 1 => has(inst.op_sel_hi),
            _ if info.tied == Some(index as u8) => inst.op_sel & 8 != 0,
            _ => has(inst.op_sel),
        };
        if is_high && (element.bits() == 16 || info.has(Trait::Packed)) {
            change(values, |bits| bits >> element.bits());
        }
        if let Extension::Sdwa { src_sel, sext, .. } = inst.extension
            && let Some((first, width)) = src_sel.get(index).map(|&selector| part(selector))
        {
            let (up, down) = (64 - first - width, 64 - width);
            change(values, |bits| if has(sext) { ((bits << up) as i64 >> down) as u64 } else { bits << up >> down });
        }
        let (negates, clears) = match inst.opcode {
            Opcode::VBitop3B32 | Opcode::VBitop3B16 => (false, false),
            _ if info.has(Trait::Packed) => (has(if half == 0 { inst.neg } else { inst.abs }), false),
            _ => (has(inst.neg), has(inst.abs)),
        };
        if negates || clears {
            let sign = 1 << (element.bits() - 1);
            change(values, |bits| (bits & !(sign * u64::from(clears))) ^ (sign * u64::from(negates)));
        }
        if operation.is_raw {
            return Ok(());
        }
        let format = format_of(element);
        if element.is_float() && self.flushes(operation, format, false) {
            change(values, |bits| format.flush(bits));
        }
        match element {
            Element::F64 => {}
            Element::F32 => change(values, |bits| Format::F32.value(bits).to_bits()),
            _ if element.is_float() => change(values, |bits| format.value(bits).to_bits()),
            _ => change(values, |bits| extend(bits, element) as u64),
        }
        Ok(())
    }

    /// Turns the operation's values into bits, with nothing above the width of the result.
    fn finish(&self, inst: &Inst, operation: &Operation, values: &mut [u64]) {
        let element = inst.opcode.info().dst[0].element;
        let clamps = inst.flags.contains(Flags::CLAMP);
        let unused = 64 - element.bits();
        if !element.is_float() {
            if (clamps || operation.saturates) && unused > 0 {
                let (least, most) = if element.is_signed() {
                    (i64::MIN >> unused, i64::MAX >> unused)
                } else {
                    (0, (u64::MAX >> unused) as i64)
                };
                change(values, |value| (value as i64).clamp(least, most) as u64);
            }
            return change(values, |value| value << unused >> unused);
        }
        let format = format_of(element);
        let flushes = self.flushes(operation, format_of(element), true);
        // The hardware ignores `omod` in IEEE mode, and while it keeps denormal results.
        if inst.omod != 0 && flushes && !self.program.descriptor.ieee_mode {
            let factor = [1.0, 2.0, 4.0, 0.5][usize::from(inst.omod & 3)];
            change(values, |value| (f64::from_bits(value) * factor).to_bits());
        }
        if clamps {
            change(values, |value| saturated(f64::from_bits(value)).to_bits());
        }
        match format {
            Format::F32 => change(values, |value| narrow(f64::from_bits(value), Format::F32)),
            _ => change(values, |value| narrow(f64::from_bits(value), format)),
        }
        if flushes {
            change(values, |bits| format.flush(bits));
        }
    }

    fn write(&mut self, inst: &Inst, operation: &Operation, results: &Results) {
        let (info, target, lanes) = (inst.opcode.info(), inst.dst[0], self.program.lanes());
        let Results { values, carries, active } = results;
        self.set_scalar(inst.dst[1], self.mask_dwords(), carries & active);
        if info.has(Trait::Compare) {
            let mask = mask_of(&values[..lanes]) & active;
            self.set_scalar(target, self.mask_dwords(), mask);
            if info.has(Trait::WritesExec) {
                self.set_scalar(Operand::EXEC, self.mask_dwords(), mask);
            }
            return;
        }
        if !target.is_vector_register() {
            return self.set_scalar(target, 1, values[0]);
        }
        let is_half = info.is_half(info.dst[0]) || (info.has(Trait::Mix) && info.has(Trait::KeepsRest));
        // The part that is written, and what becomes of the rest.
        let ((first, width), rest) = match inst.extension {
            Extension::Sdwa { dst_sel, dst_unused, .. } => (part(dst_sel), dst_unused),
            _ if is_half && (inst.op_sel & 8 != 0 || info.has(Trait::HighHalf)) => ((16, 16), PRESERVED),
            _ if is_half && operation.keeps_half => ((0, 16), PRESERVED),
            _ => ((0, 32), ZEROED),
        };
        for dword in 0..u32::from(info.dst[0].dwords) {
            let row = self.row_mut(target.plus(dword));
            if width == 32 && active.count_ones() as usize == lanes {
                row.iter_mut().zip(&values[..lanes]).for_each(|(old, new)| *old = (new >> (32 * dword)) as u32);
                continue;
            }
            for lane in lanes_of(*active) {
                let raised = ((values[lane] >> (32 * dword)) as u32) << (32 - width);
                let (down, mask) = (32 - width - first, u32::MAX >> (32 - width) << first);
                row[lane] = match rest {
                    ZEROED => raised >> down,
                    SIGN_EXTENDED => (raised as i32 >> down) as u32,
                    _ => raised >> down | row[lane] & !mask,
                };
            }
        }
    }
}
