//! What a triple and a data layout say: the sizes and alignments of scalars, and what each address space is.

use warpsmith_ir::Type;

/// A family of GPUs, as LLVM divides them. Each numbers its address spaces in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Nvptx,
    Amdgcn,
    R600,
}

impl Family {
    pub fn of_triple(triple: &str) -> Option<Family> {
        match triple.split('-').next()? {
            "nvptx" | "nvptx64" => Some(Family::Nvptx),
            "amdgcn" | "amdgpu" => Some(Family::Amdgcn),
            "r600" => Some(Family::R600),
            _ => None,
        }
    }

    /// The layout of a module that states none.
    fn default_layout(self) -> &'static str {
        match self {
            Family::Nvptx => "p6:32:32-i64:64-i128:128-i256:256",
            Family::Amdgcn => "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256-p8:128:128-p9:192:256-i64:64",
            Family::R600 => "p:32:32-i64:64",
        }
    }
}

/// A size and an alignment, both in bits.
type Entry = (u32, u32);

#[derive(Clone, Debug)]
pub struct DataLayout {
    /// Whose address spaces the module uses.
    pub family: Family,
    /// What it is being compiled for.
    pub target: Family,
    stack_space: u32,
    is_stated: bool,
    /// By address space.
    pointers: Vec<(u32, Entry)>,
    integers: Vec<Entry>,
    floats: Vec<Entry>,
    vectors: Vec<Entry>,
}

fn set<T>(entries: &mut Vec<(u32, T)>, key: u32, value: T) {
    match entries.binary_search_by_key(&key, |entry| entry.0) {
        Ok(index) => entries[index].1 = value,
        Err(index) => entries.insert(index, (key, value)),
    }
}

fn find<T: Copy>(entries: &[(u32, T)], key: u32) -> Option<T> {
    entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

impl DataLayout {
    pub fn new(family: Family, target: Family) -> DataLayout {
        let mut layout = DataLayout::parse(family.default_layout(), family, target).expect("a valid layout");
        layout.is_stated = false;
        layout
    }

    fn parse(text: &str, family: Family, target: Family) -> Result<DataLayout, String> {
        let mut layout = DataLayout {
            family,
            target,
            stack_space: 0,
            is_stated: true,
            pointers: vec![(0, (64, 64))],
            integers: vec![(8, 8), (16, 16), (32, 32), (64, 32)],
            floats: Vec::new(),
            vectors: Vec::new(),
        };
        for item in text.split('-') {
            layout.apply(item).ok_or_else(|| match item {
                "E" => "big-endian data layouts are not supported".to_owned(),
                _ => format!("{item:?} is not a valid part of a data layout"),
            })?;
        }
        Ok(layout)
    }

    fn apply(&mut self, item: &str) -> Option<()> {
        let (letter, rest) = item.split_at_checked(1)?;
        let mut fields = rest.trim_start_matches(['u', 'e']).split(':');
        let first = fields.next()?;
        let mut number = || fields.next()?.parse::<u32>().ok();
        let alignment = |bits: &u32| bits.is_power_of_two() && (8..=1 << 16).contains(bits);
        match letter {
            "p" => {
                let space = if first.is_empty() { 0 } else { first.parse().ok()? };
                let size = number().filter(|bits| (8..=256).contains(bits))?;
                set(&mut self.pointers, space, (size, number().filter(alignment)?));
            }
            "i" => set(&mut self.integers, first.parse().ok()?, number().filter(alignment)?),
            "f" => set(&mut self.floats, first.parse().ok()?, number().filter(alignment)?),
            "v" if first.is_empty() => {}
            "v" => set(&mut self.vectors, first.parse().ok()?, number().filter(alignment)?),
            "A" => self.stack_space = first.parse().ok()?,
            "e" | "m" | "n" | "a" | "s" | "S" | "G" | "P" | "F" => {}
            _ => return None,
        }
        Some(())
    }

    pub fn with_text(&self, text: &str) -> Result<DataLayout, String> {
        if text.is_empty() { Ok(self.clone()) } else { DataLayout::parse(text, self.family, self.target) }
    }

    pub fn with_triple(&self, triple: &str) -> Result<DataLayout, String> {
        let is_unknown = triple.is_empty() || triple.starts_with("unknown");
        let family = Family::of_triple(triple).or(is_unknown.then_some(self.family));
        let family = family.ok_or_else(|| format!("the triple {triple:?} is not of nvptx64, amdgcn or r600"))?;
        Ok(if self.is_stated { DataLayout { family, ..self.clone() } } else { DataLayout::new(family, self.target) })
    }

    /// The address space of an `alloca` that leaves it to the data layout.
    pub fn stated_stack_space(&self) -> u32 {
        self.stack_space
    }

    /// A pointer's bits in memory, and its alignment in bytes.
    pub fn pointer(&self, space: u32) -> (u32, u32) {
        let (bits, align) = find(&self.pointers, space).unwrap_or(self.pointers[0].1);
        (bits, align / 8)
    }

    pub fn integer_alignment(&self, bits: u32) -> u32 {
        let next = self.integers.iter().find(|entry| entry.0 >= bits).or(self.integers.last());
        next.map_or(1, |entry| entry.1 / 8)
    }

    /// Where a module states no layout, `llvm-as` takes no integer to be aligned to over four bytes. Text and its
    /// bitcode should mean the same.
    pub fn most_implied_of_integers(&self) -> u32 {
        if self.is_stated { u32::MAX } else { 4 }
    }

    pub fn float_alignment(&self, bits: u32) -> u32 {
        find(&self.floats, bits).unwrap_or(bits.next_power_of_two()) / 8
    }

    pub fn vector_alignment(&self, bits: u32) -> u32 {
        find(&self.vectors, bits).map_or(bits.div_ceil(8).next_power_of_two(), |bits| bits / 8)
    }

    /// Our type for pointers into an address space. Those into other spaces can only be moved about, as integers.
    pub fn pointer_type(&self, space: u32) -> Option<Type> {
        Some(match (self.family, space) {
            // Another block's shared memory, and a kernel's parameters, are reached through generic addresses.
            (_, 0) | (Family::Nvptx, 7 | 101) => Type::Ptr,
            (_, 1) => Type::GlobalPtr,
            (_, 3) => Type::SharedPtr,
            // AMD's constant memory is any global memory that is not written. NVIDIA's is a memory of its own.
            (Family::Amdgcn | Family::R600, 4) if self.target == Family::Nvptx => Type::GlobalPtr,
            (_, 4) => Type::ConstantPtr,
            (_, 5) => Type::LocalPtr,
            _ => return None,
        })
    }
}
