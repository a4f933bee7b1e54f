//! Finds memory instructions by what `td/Memory.td` says that they do.

use std::sync::LazyLock;

use crate::{Access, Element, Info, Opcode, OperandInfo, Processor, Unit};

/// By their number of bytes.
type BySize = [Option<Opcode>; 65];

/// For each unit, its plain loads and its plain stores.
static TRANSFERS: LazyLock<[[BySize; 2]; Unit::ALL.len()]> = LazyLock::new(|| {
    let mut table = [[[None; _]; 2]; Unit::ALL.len()];
    for opcode in Opcode::ALL.into_iter().filter(|opcode| opcode.info().is_plain_transfer()) {
        let info = opcode.info();
        let by_size = &mut table[info.unit as usize][usize::from(info.access == Access::Store)];
        by_size[info.data().bytes()] = Some(opcode);
    }
    table
});

static ATOMICS: LazyLock<Vec<Opcode>> =
    LazyLock::new(|| Opcode::ALL.into_iter().filter(|opcode| opcode.info().is_atomic()).collect());

impl OperandInfo {
    /// How many bytes of memory it stands for.
    pub fn bytes(self) -> usize {
        if self.element.bits() < 32 { self.element.bits() as usize / 8 } else { 4 * usize::from(self.dwords) }
    }
}

impl Info {
    /// What a load gives, or what any other access takes to memory.
    pub fn data(&self) -> OperandInfo {
        if self.access == Access::Load { self.dst[0] } else { self.src[1] }
    }

    fn is_plain_transfer(&self) -> bool {
        let needs_descriptor = self.unit == Unit::Image || (self.unit == Unit::ScalarMemory && self.src[0].dwords > 2);
        matches!(self.access, Access::Load | Access::Store)
            && self.traits == 0
            && !needs_descriptor
            && !self.data().element.is_signed()
    }
}

impl Opcode {
    /// The load of so many bytes, which fills the rest of a register with zeros. A processor may lack it.
    pub fn load(unit: Unit, bytes: u32) -> Opcode {
        TRANSFERS[unit as usize][0][bytes as usize].expect("the unit has loads of this size")
    }

    /// The store of so many bytes. A processor may lack it.
    pub fn store(unit: Unit, bytes: u32) -> Opcode {
        TRANSFERS[unit as usize][1][bytes as usize].expect("the unit has stores of this size")
    }
}

impl Processor {
    /// The atomic that does `access` to an `element`. It gives the old value if that is wanted, and else only if no
    /// form of it does not.
    pub fn atomic(self, unit: Unit, access: Access, element: Element, wants_old_value: bool) -> Option<Opcode> {
        let meaning = |element: Element| (element.bits(), element.is_signed(), element.is_float());
        let forms = ATOMICS.iter().copied().filter(|opcode| {
            let info = opcode.info();
            (info.unit, info.access) == (unit, access)
                && meaning(info.data().element) == meaning(element)
                && opcode.exists_on(self)
        });
        forms.min_by_key(|opcode| (opcode.info().dst[0].dwords > 0) != wants_old_value)
    }
}
