//! One wave: its registers, how it starts, and the instructions that steer it.

use warpsmith_isa_gcn::{Element, Feature, Inst, Opcode, Operand, Trait, Unit, UserSgprs};

use super::block::Group;
use super::counters::{Counters, Reached};
use super::program::{PRIVATE_APERTURE, Prepared, Program, SCRATCH_BASE, SHARED_APERTURE};
use super::shader::Shading;
use super::vector::Workspace;
use super::{Step, fault};
use crate::grid::coordinates;

pub const MOST_LANES: usize = 64;
pub type Row = [u32; MOST_LANES];

/// What a register holds before it is written, so that relying on that gives a visibly wrong result.
pub const UNINITIALISED: u32 = 0xcdcd_cdcd;
/// After this many reads that may be waiting for another's write, a wave lets others run.
const POLLS: u32 = 64;
/// The distance between the scratch memories of two waves.
const SCRATCH_STRIDE: u32 = 1 << 26;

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
    next: usize,
    pub has_ended: bool,
    /// It may go on once every wave has come to as many barriers as it has.
    is_waiting: bool,
    /// How many barriers it has come to.
    pub signals: u64,
    pub polls: u32,
    /// Its clocks count its instructions.
    time: u64,
    pub scalars: [u32; 128],
    pub scc: bool,
    /// The VGPRs, and then the AGPRs.
    vectors: Vec<Row>,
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
            scalars: [0; 128],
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

    pub fn start(&mut self, block: u64) {
        let program = self.program;
        (self.next, self.has_ended, self.signals, self.polls) = (program.entry, false, 0, 0);
        (self.denormals, self.indexed, self.flat_scratch) = (program.descriptor.denormals, 0, 0);
        (self.time, self.rounding) = (0, program.descriptor.rounding);
        self.scratch.clear();
        self.counters.reset();
        self.scalars.fill(UNINITIALISED);
        self.vectors.fill([UNINITIALISED; MOST_LANES]);
        self.start_scalars(coordinates(block, program.grid));

        let first = self.index * program.lanes();
        let threads = program.lanes().min(program.block_threads() - first);
        self.set_scalar(Operand::EXEC, 2, u64::MAX >> (64 - threads));
        let axes = program.descriptor.last_item_id.min(2) as usize + 1;
        for lane in 0..threads {
            let ids = coordinates((first + lane) as u64, program.block).into_iter().take(axes).enumerate();
            if program.processor.has(Feature::PackedIds) {
                self.vectors[0][lane] = ids.map(|(axis, id)| id << (10 * axis)).sum();
            } else {
                ids.for_each(|(axis, id)| self.vectors[axis][lane] = id);
            }
        }
    }

    /// Where this wave's scratch memory is, from [`SCRATCH_BASE`].
    pub fn scratch_offset(&self) -> u32 {
        (self.index as u32 + 1) * SCRATCH_STRIDE
    }

    fn start_scalars(&mut self, group: [u32; 3]) {
        let (program, descriptor) = (self.program, &self.program.descriptor);
        let halves = |value: u64| vec![value as u32, (value >> 32) as u32];
        let user_value = |item| match item {
            // Swizzled, with the lane as its index.
            UserSgprs::PRIVATE_SEGMENT_BUFFER => [halves(SCRATCH_BASE | 1 << 63), vec![u32::MAX, 1 << 23]].concat(),
            UserSgprs::DISPATCH_PTR => halves(program.dispatch_address),
            UserSgprs::KERNARG_SEGMENT_PTR => halves(program.kernarg_address),
            UserSgprs::FLAT_SCRATCH_INIT => halves(SCRATCH_BASE),
            UserSgprs::PRIVATE_SEGMENT_SIZE => vec![program.scratch_bytes],
            _ => halves(0),
        };
        let mut values: Vec<u32> = descriptor.user_sgprs.iter().flat_map(user_value).collect();
        let (count, first) = descriptor.preloaded;
        let argument = |dword: u32| program.global.storage(program.kernarg_address).place(4 * u64::from(dword), 4);
        values.extend((first..first + count).map(|dword| argument(dword).map_or(0, |place| place.get(0, 4) as u32)));
        if count > 0 {
            // Firmware that preloads arguments skips the code that would load them.
            let code = &program.module.code;
            self.next = code.site(code.lines[program.entry].address + 256).unwrap_or(program.entry);
        }
        values.resize(descriptor.user_sgpr_count as usize, UNINITIALISED);
        if program.processor.has(Feature::ArchitectedIds) {
            self.set_scalar(Operand::ttmp(9), 1, group[0].into());
            self.set_scalar(Operand::ttmp(8), 1, (self.index as u64) << 25);
            let z = if descriptor.group_ids[2] { group[2] << 16 } else { 0 };
            self.set_scalar(Operand::ttmp(7), 1, (group[1] & 0xffff | z).into());
        } else {
            values.extend((0..3).filter(|&axis| descriptor.group_ids[axis]).map(|axis| group[axis]));
        }
        let waves = program.block_threads().div_ceil(program.lanes()) as u32;
        values.extend(descriptor.group_info.then_some(u32::from(self.index == 0) << 31 | waves));
        let has_offset = descriptor.uses_scratch && !program.processor.has(Feature::ArchitectedScratch);
        values.extend(has_offset.then_some(self.scratch_offset()));
        self.scalars[..values.len()].copy_from_slice(&values);
    }

    fn row_index(&self, register: Operand) -> usize {
        (register.index() + if register.is_agpr() { self.program.descriptor.vgprs } else { 0 }) as usize
    }

    pub fn row(&self, register: Operand) -> &Row {
        &self.vectors[self.row_index(register)]
    }

    pub fn row_mut(&mut self, register: Operand) -> &mut Row {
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
        (self.program.lanes() / 32) as u8
    }

    pub fn exec(&self) -> u64 {
        self.scalar(Operand::EXEC, self.mask_dwords())
    }

    pub fn m0(&self) -> u32 {
        self.scalar(Operand::M0, 1) as u32
    }

    /// The bits of source `index`, which is no vector register, when it is read as `element`.
    pub fn uniform(&self, inst: &Inst, index: usize, element: Element) -> u64 {
        let (operand, dwords) = (inst.src[index], inst.src_dwords(index, self.program.processor));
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

    fn control(&mut self, inst: &Inst, prepared: &Prepared) -> Step {
        use Opcode::*;
        let vcc = self.scalar(Operand::VCC, self.mask_dwords());
        let is_taken = match inst.opcode {
            SBranch => true,
            SCbranchScc0 | SCbranchScc1 => self.scc == (inst.opcode == SCbranchScc1),
            SCbranchVccz | SCbranchVccnz => (vcc == 0) == (inst.opcode == SCbranchVccz),
            SCbranchExecz | SCbranchExecnz => (self.exec() == 0) == (inst.opcode == SCbranchExecz),
            _ => return self.steer(inst, prepared),
        };
        self.next = prepared.target.filter(|_| is_taken).unwrap_or(self.next);
        Ok(())
    }

    fn steer(&mut self, inst: &Inst, prepared: &Prepared) -> Step {
        use Opcode::*;
        const DEALLOCATE_VGPRS: i32 = 3;
        match inst.opcode {
            SEndpgm => self.has_ended = true,
            SSetpcB64 | SSwappcB64 => {
                let address = self.scalar(inst.src[0], 2);
                let Some(site) = self.program.module.code.site(address.wrapping_sub(self.program.image_address)) else {
                    return fault(format!("the wave jumps to {}", self.program.global.describe(address)));
                };
                self.set_scalar(inst.dst[0], 2, self.next_address());
                self.next = site;
            }
            SBarrierSignal if inst.src[0].as_integer() != Some(-1) => return fault("named barriers are not simulated"),
            SBarrier | SBarrierSignal => {
                self.counters.check_barrier()?;
                self.signals += 1;
            }
            STrap => return fault("the kernel traps"),
            SSleep => self.polls = POLLS,
            SDenormMode => self.denormals = inst.offset as u32 & 15,
            SRoundMode => self.rounding = inst.offset as u32 & 15,
            SSetGprIdxOff => self.indexed = 0,
            SSendmsg if inst.offset == DEALLOCATE_VGPRS && self.program.processor.has(Feature::Gfx11) => {}
            SWaitcnt | SWaitcntVscnt | SWaitLoadcnt | SWaitStorecnt | SWaitDscnt | SWaitKmcnt | SWaitExpcnt
            | SWaitLoadcntDscnt | SWaitStorecntDscnt => self.counters.wait(prepared.wait),
            SNop
            | SClause
            | SDelayAlu
            | SWaitcntDepctr
            | SWaitSamplecnt
            | SWaitBvhcnt
            | SBarrierWait
            | SSetprio
            | SSetInstPrefetchDistance
            | SIcacheInv => {}
            SCodeEnd => return fault("the wave runs off the end of its function"),
            _ => return not_simulated(),
        }
        Ok(())
    }
}

fn reads_time(inst: &Inst) -> bool {
    const GET_REALTIME: Operand = Operand(131);
    inst.opcode == Opcode::SMemtime || inst.opcode == Opcode::SSendmsgRtnB64 && inst.src[0] == GET_REALTIME
}

pub fn not_simulated<T>() -> Step<T> {
    fault("this instruction, or this form of it, is not simulated")
}
