//! One wave: its registers, and its steps through the code.

use warpsmith_isa_gcn::{Element, Inst, Opcode, Operand, Trait, Unit};

use super::block::Group;
use super::counters::{Counters, Reached};
use super::program::{PRIVATE_APERTURE, Prepared, Program, SHARED_APERTURE};
use super::shader::Shading;
use super::vector::Workspace;
use crate::wave::{Lanes, MOST_LANES, Step, fault};

/// The SGPRs, and the special registers that are numbered after them.
pub const SCALAR_REGISTERS: usize = 128;
/// After this many reads that may be waiting for another's write, a wave lets others run.
pub const POLLS: u32 = 64;

#[derive(PartialEq)]
pub enum Stop {
    Ended,
    AtBarrier,
    Polling,
}

pub struct Wave<'p> {
    pub program: &'p Program<'p>,
    /// Its position in its work-group.
    pub index: usize,
    /// The instruction that is running, and the one after it.
    pub site: usize,
    pub next: usize,
    pub has_ended: bool,
    /// It may go on once every wave has come to as many barriers as it has.
    is_waiting: bool,
    /// How many barriers it has come to.
    pub signals: u64,
    pub polls: u32,
    /// Its clocks count its instructions.
    pub time: u64,
    pub scalars: [u32; SCALAR_REGISTERS],
    pub scc: bool,
    /// The VGPRs, and then the AGPRs.
    pub vectors: Vec<Lanes>,
    /// As in the descriptor.
    pub denormals: u32,
    pub rounding: u32,
    /// A bit for each source, and bit 3 for the result, to whose VGPR `s_set_gpr_idx_on` has M0 added.
    pub indexed: u8,
    /// RDNA2's address for flat accesses to scratch. CDNA2 keeps it in SGPRs.
    pub flat_scratch: u64,
    /// Each lane's in turn; empty until it is used.
    pub scratch: Vec<u8>,
    pub counters: Counters,
    pub workspace: Option<Box<Workspace>>,
    pub shading: Option<Box<Shading<'p>>>,
}

impl<'p> Wave<'p> {
    pub fn new(program: &'p Program, index: usize) -> Wave<'p> {
        Wave {
            program,
            index,
            site: 0,
            next: 0,
            has_ended: true,
            is_waiting: false,
            signals: 0,
            polls: 0,
            time: 0,
            scalars: [0; SCALAR_REGISTERS],
            scc: false,
            vectors: vec![[0; MOST_LANES]; (program.descriptor.vgprs + program.descriptor.agprs) as usize],
            denormals: 0,
            rounding: 0,
            indexed: 0,
            flat_scratch: 0,
            scratch: Vec::new(),
            counters: Counters::new(program.processor),
            workspace: None,
            shading: None,
        }
    }

    fn row_index(&self, register: Operand) -> usize {
        (register.index() + if register.is_agpr() { self.program.descriptor.vgprs } else { 0 }) as usize
    }

    pub fn row(&self, register: Operand) -> &Lanes {
        &self.vectors[self.row_index(register)]
    }

    pub fn row_mut(&mut self, register: Operand) -> &mut Lanes {
        let index = self.row_index(register);
        &mut self.vectors[index]
    }

    /// One lane of one or two vector registers.
    pub fn lane(&self, register: Operand, dwords: u8, lane: usize) -> u64 {
        let high = if dwords > 1 { self.row(register.plus(1))[lane] } else { 0 };
        u64::from(self.row(register)[lane]) | u64::from(high) << 32
    }

    /// One or two scalar registers; 0 for an operand that is left out.
    pub fn scalar(&self, register: Operand, dwords: u8) -> u64 {
        let at = |index: u16| u64::from(self.scalars[usize::from(index)]);
        match (register.is_scalar_register(), dwords) {
            (false, _) => 0,
            (true, 1) => at(register.0),
            (true, _) => at(register.0) | at(register.0 + 1) << 32,
        }
    }

    pub fn set_scalar(&mut self, register: Operand, dwords: u8, value: u64) {
        if register.is_scalar_register() {
            for dword in 0..usize::from(dwords) {
                self.scalars[usize::from(register.0) + dword] = (value >> (32 * dword)) as u32;
            }
        }
    }

    /// How many registers a lane mask takes.
    pub fn mask_dwords(&self) -> u8 {
        self.program.processor.mask_dwords()
    }

    pub fn exec(&self) -> u64 {
        self.scalar(Operand::EXEC, self.mask_dwords())
    }

    pub fn m0(&self) -> u32 {
        self.scalar(Operand::M0, 1) as u32
    }

    /// The bits of source `index`, which is no vector register, when it is read as `element`.
    pub fn uniform(&self, inst: &Inst, index: usize, element: Element) -> u64 {
        let operand = inst.src[index];
        let dwords = inst.src_dwords(index, self.program.processor);
        let aperture = |high: u32| u64::from(high) << 32;
        let bits = match operand {
            Operand::LITERAL if element == Element::F64 => u64::from(inst.literal) << 32,
            Operand::LITERAL if element == Element::I64 => inst.literal as i32 as u64,
            Operand::LITERAL => inst.literal.into(),
            Operand::SCC => self.scc.into(),
            Operand::SHARED_BASE => aperture(SHARED_APERTURE),
            Operand::PRIVATE_BASE => aperture(PRIVATE_APERTURE),
            Operand::SHARED_LIMIT => aperture(SHARED_APERTURE + 1) - 1,
            Operand::PRIVATE_LIMIT => aperture(PRIVATE_APERTURE + 1) - 1,
            _ => operand.constant(element).unwrap_or_else(|| self.scalar(operand, dwords)),
        };
        if dwords == 1 { bits & 0xffff_ffff } else { bits }
    }

    pub fn run(&mut self, group: &mut Group) -> Step<Stop> {
        let (program, lines) = (self.program, &self.program.module.code.lines);
        if self.is_waiting && self.signals > group.barriers {
            return Ok(Stop::AtBarrier);
        }
        self.is_waiting = false;
        while !self.has_ended {
            let Some(line) = lines.get(self.next) else { return fault("the wave runs off the end of the code") };
            self.site = self.next;
            let prepared = &program.prepared[self.site];
            let (Some(decoded), None) = (&line.decoded, &prepared.refusal) else {
                return fault(prepared.refusal.clone().unwrap_or_default());
            };
            let is_barrier = matches!(decoded.inst.opcode, Opcode::SBarrier | Opcode::SBarrierWait);
            if group.budget == 0 {
                return fault("the kernel is still running at the end of its instruction budget");
            }
            group.budget -= 1;
            self.next += 1;
            self.time += 1;
            self.step(&decoded.inst, decoded.partner.as_ref(), prepared, group)?;
            if is_barrier && self.signals > group.barriers {
                self.is_waiting = true;
                return Ok(Stop::AtBarrier);
            }
            if self.polls >= POLLS {
                self.polls = 0;
                return Ok(Stop::Polling);
            }
        }
        Ok(Stop::Ended)
    }

    fn step(&mut self, inst: &Inst, partner: Option<&Inst>, prepared: &Prepared, group: &mut Group) -> Step {
        let is_free = self.counters.are_free(&prepared.touched);
        if is_free && prepared.plain.as_ref().is_some_and(|plain| self.run_plainly(plain)) {
            return Ok(());
        }
        let info = inst.opcode.info();
        let is_relative = info.has(Trait::ReadsM0) || (self.indexed != 0 && info.unit == Unit::Vector);
        let inst = if is_relative { &self.resolve_relative(inst)? } else { inst };
        if is_relative || !is_free {
            [inst].into_iter().chain(partner).try_for_each(|inst| self.counters.check(inst))?;
        }
        match info.unit {
            _ if reads_time(inst) => {
                self.set_scalar(inst.dst[0], 2, self.time);
                self.counters.issue(inst, self.site, Reached::default());
                Ok(())
            }
            Unit::Scalar => self.scalar_alu(inst, prepared.operations[0].as_ref()),
            Unit::Control => self.control(inst, prepared),
            Unit::Vector => self.vector_alu(inst, partner, &prepared.operations),
            _ => {
                let mut reached = Reached::default();
                match info.unit {
                    Unit::Image => self.read_image(inst)?,
                    Unit::Export => self.export(inst)?,
                    _ => self.access(inst, group, &mut reached)?,
                }
                self.counters.issue(inst, self.site, reached);
                Ok(())
            }
        }
    }

    /// `inst`, with M0 added to the registers that it names relative to that.
    fn resolve_relative(&self, inst: &Inst) -> Step<Inst> {
        let (which, distance) = match inst.opcode {
            Opcode::SMovrelsB32 | Opcode::SMovrelsB64 | Opcode::VMovrelsB32 => (1, self.m0()),
            Opcode::SMovreldB32 | Opcode::SMovreldB64 | Opcode::VMovreldB32 => (8, self.m0()),
            _ => (self.indexed, self.m0() & 0xff),
        };
        let (mut inst, is_vector) = (*inst, inst.opcode.info().unit == Unit::Vector);
        let operands = inst.src.iter_mut().take(3).chain(inst.dst.iter_mut().take(1)).enumerate();
        for (_, operand) in operands.filter(|(bit, operand)| which >> bit & 1 == 1 && operand.is_vgpr() == is_vector) {
            if operand.index().saturating_add(distance) >= if is_vector { 256 } else { 106 } {
                return fault(format!("M0 moves a register by {distance}, out of its file"));
            }
            *operand = operand.plus(distance);
        }
        self.program.unallocated(&inst).map_or(Ok(inst), fault)
    }

    /// The address that `s_getpc_b64` gives.
    pub fn next_address(&self) -> u64 {
        self.program.image_address + self.program.module.code.lines[self.site].end()
    }
}

fn reads_time(inst: &Inst) -> bool {
    const GET_REALTIME: Operand = Operand(131);
    inst.opcode == Opcode::SMemtime || inst.opcode == Opcode::SSendmsgRtnB64 && inst.src[0] == GET_REALTIME
}

pub fn not_simulated<T>() -> Step<T> {
    fault("this instruction, or this form of it, is not simulated")
}
