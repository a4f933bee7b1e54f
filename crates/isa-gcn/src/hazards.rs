//! Follows a sequence of instructions, and says which of them the hardware would get wrong without a cure.

use smallvec::SmallVec;

use crate::{
    Access, Cure, Element, Extension, Feature, Generation, Group, Hazard, Inst, Opcode, Operand, Processor, Registers,
    Role, Trait, Unit,
};

/// The fields of `s_waitcnt_depctr` that wait when they are zero.
const VECTOR_WRITES: u16 = 0xf000;
const VECTOR_SGPR_WRITES: u16 = 0x0e00;
const VECTOR_VCC_WRITES: u16 = 0x0002;
const SCALAR_WRITES: u16 = 0x0001;

const VCC_BITS: u128 = 3 << Operand::VCC.0;

impl Hazard {
    pub fn exists_on(self, processor: Processor) -> bool {
        self.generations() >> processor.generation() as u32 & 1 == 1 && processor.features().includes(self.needs())
    }
}

/// Registers that it is too soon to touch.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Exposure {
    hazard: Hazard,
    by: Opcode,
    registers: Registers,
    /// A bit for each half of them.
    halves: u8,
    distance: u8,
    /// How many more transcendental instructions it outlasts.
    transcendentals: u8,
}

/// What the instructions so far have left behind. To follow branches, clone it, and [`join`](Tracker::join) the clones.
#[derive(Debug, Clone, PartialEq)]
pub struct Tracker {
    processor: Processor,
    /// A bit for each hazard to look for.
    hazards: u64,
    exposures: SmallVec<[Exposure; 8]>,
    clause: Clause,
    scalars: Scalars,
}

impl Tracker {
    /// For the start of a kernel.
    pub fn new(processor: Processor) -> Tracker {
        let present = Hazard::ALL.into_iter().filter(|hazard| hazard.exists_on(processor));
        let hazards = present.fold(0, |set, hazard| set | 1 << hazard as u32);
        Tracker {
            processor,
            hazards,
            exposures: SmallVec::new(),
            clause: Clause::default(),
            scalars: Scalars::default(),
        }
    }

    /// For the start of a function, whose caller may have read any SGPR.
    pub fn in_function(processor: Processor) -> Tracker {
        Tracker { scalars: Scalars { watched: u128::MAX, ..Scalars::default() }, ..Tracker::new(processor) }
    }

    /// For code that is being written: it counts on no wait that the hardware may make on some paths only.
    pub fn cautious(mut self) -> Tracker {
        self.scalars.is_cautious = true;
        self
    }

    pub fn ignore(&mut self, hazard: Hazard) {
        self.hazards &= !(1 << hazard as u32);
    }

    fn looks_for(&self, hazard: Hazard) -> bool {
        self.hazards >> hazard as u32 & 1 == 1
    }

    /// A hazard that `inst` would meet if it came next, and the instruction to put before it. Issue it, and ask again.
    pub fn cure(&self, inst: &Inst) -> Option<(Hazard, Inst)> {
        let immediate = |opcode, bits: u16| Inst::new(opcode, &[], &[]).with_offset((bits as i16).into());
        let strikes = |exposure: &&Exposure| {
            let mut touched = registers(exposure.hazard.touched(), inst, self.processor);
            let is_chained =
                |registers| exposure.hazard.touched() == Role::UnchainedAddend && registers == exposure.registers;
            is_in(exposure.hazard.second(), inst, exposure.by)
                && touched.any(|(registers, halves)| {
                    registers.overlaps(exposure.registers) && halves & exposure.halves != 0 && !is_chained(registers)
                })
        };
        if let Some(worst) = self.exposures.iter().filter(strikes).max_by_key(|exposure| exposure.distance) {
            let cure = match worst.hazard.cure() {
                Cure::Nop => immediate(Opcode::SNop, u16::from(worst.distance.min(8)) - 1),
                Cure::VectorNop => Inst::new(Opcode::VNop, &[], &[]),
                Cure::VectorMove => Inst::new(Opcode::VMovB32, &inst.src[..1], &inst.src[..1]),
                Cure::WaitAlu => immediate(Opcode::SWaitcntDepctr, !VECTOR_WRITES),
            };
            return Some((worst.hazard, cure));
        }
        let length = if self.looks_for(Hazard::ReplayedLongClause) { Clause::LONG } else { Clause::SHORT };
        if self.looks_for(Hazard::ReplayedClause) && self.clause.is_spoilt_by(inst, length, self.processor) {
            return Some((Hazard::ReplayedClause, immediate(Opcode::SNop, 0)));
        }
        let fields = if self.looks_for(Hazard::StaleScalar) { self.scalars.waits(inst, self.processor) } else { 0 };
        (fields != 0).then(|| (Hazard::StaleScalar, immediate(Opcode::SWaitcntDepctr, !fields)))
    }

    pub fn issue(&mut self, inst: &Inst) {
        self.age(inst);
        self.expose(inst);
    }

    /// Issues the second half of a dual-issue pair, which takes no time of its own.
    pub fn issue_partner(&mut self, inst: &Inst) {
        self.expose(inst);
    }

    fn age(&mut self, inst: &Inst) {
        let info = inst.opcode.info();
        let is_vector = info.unit == Unit::Vector;
        let drains = info.is_vector_memory() || info.unit == Unit::Lds || waited_fields(inst) & VECTOR_WRITES != 0;
        self.exposures.retain(|exposure| {
            let passed = match exposure.hazard.cure() {
                Cure::Nop if inst.opcode == Opcode::SNop => (inst.offset & 15) as u8 + 1,
                Cure::Nop => 1,
                Cure::WaitAlu if drains => u8::MAX,
                Cure::WaitAlu if info.has(Trait::Transcendental) => {
                    exposure.transcendentals -= 1;
                    if exposure.transcendentals == 0 { u8::MAX } else { 1 }
                }
                Cure::VectorMove => u8::from(is_vector && inst.opcode != Opcode::VNop),
                Cure::WaitAlu | Cure::VectorNop => u8::from(is_vector),
            };
            exposure.distance = exposure.distance.saturating_sub(passed);
            exposure.distance > 0
        });
    }

    fn expose(&mut self, inst: &Inst) {
        let mut hazards = self.hazards;
        while let Some(&hazard) = Hazard::ALL.get(hazards.trailing_zeros() as usize) {
            hazards &= hazards - 1;
            if is_in(hazard.first(), inst, inst.opcode) {
                let passes = inst.opcode.info().passes[usize::from(self.processor.generation() == Generation::Cdna3)];
                let distance = hazard.distance() as u8 + if hazard.is_by_passes() { passes - 1 } else { 0 };
                let exposure = |(registers, halves)| Exposure {
                    hazard,
                    by: inst.opcode,
                    registers,
                    halves,
                    distance,
                    transcendentals: 2,
                };
                self.exposures.extend(registers(hazard.exposed(), inst, self.processor).map(exposure));
            }
        }
        if self.looks_for(Hazard::ReplayedClause) {
            self.clause.issue(inst);
        }
        if self.looks_for(Hazard::StaleScalar) {
            self.scalars.issue(inst, self.processor);
        }
    }

    /// Adds what another path has left behind, and says whether that was anything new.
    pub fn join(&mut self, other: &Tracker) -> bool {
        let before = (self.exposures.len(), self.clause.clone(), self.scalars);
        for theirs in &other.exposures {
            let covers = |ours: &Exposure| {
                (ours.hazard, ours.by, ours.registers, ours.halves)
                    == (theirs.hazard, theirs.by, theirs.registers, theirs.halves)
                    && ours.distance >= theirs.distance
                    && ours.transcendentals >= theirs.transcendentals
            };
            if !self.exposures.iter().any(covers) {
                self.exposures.push(*theirs);
            }
        }
        // Only the path that falls through can be in a clause.
        if self.clause.0.is_empty() {
            self.clause = other.clause.clone();
        }
        self.scalars.watched |= other.scalars.watched;
        self.scalars.from_scalar |= other.scalars.from_scalar;
        self.scalars.from_vector |= other.scalars.from_vector;
        before != (self.exposures.len(), self.clause.clone(), self.scalars)
    }
}

/// Whether `inst` is in `group`. `earlier` is the instruction that started the hazard.
fn is_in(group: Group, inst: &Inst, earlier: Opcode) -> bool {
    use Opcode::*;
    let info = inst.opcode.info();
    let (is_valu, is_mfma) = (info.unit == Unit::Vector, info.has(Trait::Mfma));
    let is_memory = info.is_vector_memory() || info.unit == Unit::Lds;
    match group {
        Group::Salu => info.unit == Unit::Scalar,
        Group::Valu => is_valu,
        Group::NotMfma => is_valu && !is_mfma,
        Group::OtherOpcode => (is_valu || is_memory) && !is_mfma && inst.opcode != earlier,
        Group::Trans => info.has(Trait::Transcendental),
        Group::NotTrans => is_valu && !info.has(Trait::Transcendental),
        Group::Dot => info.has(Trait::DotProduct),
        Group::Dpp => matches!(inst.extension, Extension::Dpp { .. }),
        Group::DivFmas => matches!(inst.opcode, VDivFmasF32 | VDivFmasF64),
        Group::LaneAccess => info.has(Trait::LaneAccess),
        Group::Permute => is_valu && info.has(Trait::Permute),
        Group::Cmpx => is_valu && info.has(Trait::WritesExec),
        Group::PartialResult => matches!(inst.extension, Extension::Sdwa { dst_sel: 0..6, .. }) || inst.op_sel & 8 != 0,
        Group::Mfma => is_mfma,
        Group::Xdl => is_mfma && info.src[0].element != Element::F32,
        Group::SingleMfma => is_mfma && info.src[0].element == Element::F32,
        Group::Wmma => info.has(Trait::Wmma),
        Group::Relative => info.has(Trait::ReadsM0),
        Group::Vmem => info.is_vector_memory(),
        Group::Smem => info.unit == Unit::ScalarMemory,
        Group::WideStore => info.is_vector_memory() && info.src[1].dwords > 2 && !inst.src[3].is_scalar_register(),
        Group::ValuOrMemory => (is_valu || is_memory) && !is_mfma,
        Group::Special => false,
    }
}

/// The registers of `inst` in `role`, each with a bit for the halves that are meant.
fn registers(role: Role, inst: &Inst, processor: Processor) -> impl Iterator<Item = (Registers, u8)> {
    const EXEC: u16 = 1 << 6;
    const VCC: u16 = 1 << 7;
    const M0: u16 = 1 << 8;
    let info = inst.opcode.info();
    let implicit = |wanted, bit| if info.has(wanted) { bit } else { 0 };
    let results = 0b11 | implicit(Trait::WritesExec, EXEC) | implicit(Trait::WritesM0, M0);
    let reads = 0b11_1100 | implicit(Trait::ReadsVcc, VCC);
    // A bit for each result, for each source, and for the three above.
    let mut set = match role {
        Role::Results | Role::ScalarResults | Role::VectorResults => results,
        Role::Reads => reads,
        Role::ReadsAndExec => reads | EXEC,
        Role::All => results | reads,
        Role::Exec => EXEC,
        Role::Vcc => VCC,
        Role::M0 => M0,
        Role::First => 0b100,
        Role::Second => 0b1000,
        Role::Factors => 0b1100,
        Role::Addend | Role::UnchainedAddend => 0b1_0000,
    };
    std::iter::from_fn(move || {
        while set != 0 {
            let slot = set.trailing_zeros() as usize;
            set &= set - 1;
            let first = [inst.dst[0], inst.dst[1], inst.src[0], inst.src[1], inst.src[2], inst.src[3]];
            let first = *first.get(slot).unwrap_or_else(|| &[Operand::EXEC, Operand::VCC, Operand::M0][slot - 6]);
            let is_wanted = match role {
                Role::ScalarResults => first.is_scalar_register(),
                Role::VectorResults => first.is_vector_register(),
                _ => first.is_register(),
            };
            if is_wanted {
                let count = match slot {
                    0..2 => inst.dst_dwords(slot, processor),
                    2..6 => inst.src_dwords(slot - 2, processor),
                    6..8 => processor.mask_dwords(),
                    _ => 1,
                };
                let is_half =
                    |operand| first.is_vgpr() && processor.has(Feature::HalfRegisters) && info.is_half(operand);
                let halves = match slot {
                    0 if is_half(info.dst[0]) => 1 << (inst.op_sel >> 3),
                    2..5 if info.tied.is_none() && is_half(info.src[slot - 2]) => 1 << (inst.op_sel >> (slot - 2) & 1),
                    _ => 0b11,
                };
                return Some((Registers { first, count }, halves));
            }
        }
        None
    })
}

/// The fields of `s_waitcnt_depctr` for which `inst` waits until nothing is left.
fn waited_fields(inst: &Inst) -> u16 {
    if inst.opcode != Opcode::SWaitcntDepctr {
        return 0;
    }
    let fields = [VECTOR_WRITES, VECTOR_SGPR_WRITES, VECTOR_VCC_WRITES, SCALAR_WRITES];
    fields.into_iter().filter(|field| inst.offset as u16 & field == 0).sum()
}

/// The run of scalar, or of vector, memory instructions that has just been issued.
#[derive(Debug, Clone, Default, PartialEq)]
struct Clause(Vec<Inst>);

impl Clause {
    /// How far back LLVM looks.
    const SHORT: usize = 5;
    /// No more than this many are unfinished at once: the counter would overflow.
    const LONG: usize = 64;

    fn continues_with(&self, inst: &Inst) -> bool {
        let is_scalar = |inst: &Inst| inst.opcode.info().unit == Unit::ScalarMemory;
        let is_memory = is_scalar(inst) || inst.opcode.info().is_vector_memory();
        is_memory && self.0.last().is_none_or(|last| is_scalar(last) == is_scalar(inst))
    }

    /// Whether the last `length` instructions and `inst` could not be replayed together.
    fn is_spoilt_by(&self, inst: &Inst, length: usize, processor: Processor) -> bool {
        let info = inst.opcode.info();
        let recent = &self.0[self.0.len().saturating_sub(length)..];
        if !self.continues_with(inst) || recent.iter().all(|earlier| earlier.dst[0] == Operand::NONE) {
            return false;
        }
        let clobbers = |writer: &Inst, reader: &Inst| {
            writer.writes(processor).any(|write| reader.reads(processor).any(|read| read.overlaps(write)))
        };
        let clashes = |earlier| clobbers(inst, earlier) || clobbers(earlier, inst) || clobbers(earlier, earlier);
        info.access == Access::Store || info.is_atomic() || recent.iter().chain([inst]).any(clashes)
    }

    fn issue(&mut self, inst: &Inst) {
        if !self.continues_with(inst) {
            self.0.clear();
        }
        if self.continues_with(inst) {
            self.0.push(*inst);
        }
    }
}

/// RDNA4's SGPRs, a bit each.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Scalars {
    /// The pairs from which the vector unit has read.
    watched: u128,
    /// Those of them that each unit has written since the last wait.
    from_scalar: u128,
    from_vector: u128,
    is_cautious: bool,
}

impl Scalars {
    fn bits(role: Role, inst: &Inst, processor: Processor) -> u128 {
        let numbered = registers(role, inst, processor)
            .map(|(registers, _)| registers)
            .filter(|registers| registers.first < Operand::M0);
        numbered.fold(0, |bits, registers| bits | ((1 << registers.count) - 1) << registers.first.0)
    }

    /// The fields of `s_waitcnt_depctr` that `inst` needs.
    fn waits(&self, inst: &Inst, processor: Processor) -> u16 {
        let info = inst.opcode.info();
        if self.from_scalar | self.from_vector == 0 || !matches!(info.unit, Unit::Scalar | Unit::Control | Unit::Vector)
        {
            return 0;
        }
        // Whoever is jumped to knows nothing of these writes.
        let reads = if info.has(Trait::Jump) { u128::MAX } else { Scalars::bits(Role::Reads, inst, processor) };
        let stale = if info.unit == Unit::Vector || info.has(Trait::Jump) { reads & self.from_vector } else { 0 };
        let fields = [
            (reads & self.from_scalar, SCALAR_WRITES),
            (stale & VCC_BITS, VECTOR_VCC_WRITES),
            (stale & !VCC_BITS, VECTOR_SGPR_WRITES),
        ];
        fields.into_iter().filter(|&(bits, _)| bits != 0).map(|(_, field)| field).sum()
    }

    fn issue(&mut self, inst: &Inst, processor: Processor) {
        let (info, waited) = (inst.opcode.info(), waited_fields(inst));
        let reads = Scalars::bits(Role::Reads, inst, processor);
        let writes = Scalars::bits(Role::Results, inst, processor);
        match info.unit {
            Unit::ScalarMemory | Unit::Buffer => (self.from_scalar, self.from_vector) = (0, 0),
            Unit::Vector => {
                const EVEN: u128 = u128::MAX / 3;
                self.watched |= ((reads | reads >> 1) & EVEN) * 3;
                self.from_vector |= writes & self.watched;
                self.from_scalar &= !(writes & VCC_BITS);
            }
            Unit::Scalar | Unit::Control => {
                // The scalar unit waits for the vector unit's writes when it reads a watched register. LLVM counts on
                // that if any path watches it. Asking `watched` would make the answer depend on the order of joins.
                let reads = if self.is_cautious { 0 } else { reads };
                if reads & VCC_BITS != 0 || waited & VECTOR_VCC_WRITES != 0 {
                    self.from_vector &= !VCC_BITS;
                }
                if reads & !VCC_BITS != 0 || waited & VECTOR_SGPR_WRITES != 0 {
                    self.from_vector &= VCC_BITS;
                }
                if waited & SCALAR_WRITES != 0 {
                    self.from_scalar = 0;
                }
                if inst.opcode == Opcode::SSwappcB64 {
                    self.watched = u128::MAX;
                }
                self.from_scalar |= writes & self.watched;
                self.from_vector &= !(writes & VCC_BITS);
            }
            _ => {}
        }
    }
}
