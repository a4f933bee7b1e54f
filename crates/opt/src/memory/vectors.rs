//! Merges accesses to neighbouring addresses in one block, where alignment allows.
//!
//! Loads move up to the first of their group, and stores down to the last.

use smallvec::{SmallVec, smallvec};
use warpsmith_ir::{Layout, Op, Type, Value};

use super::alias::Access;
use super::{Change, Plan};
use crate::copier::{Copier, Source};

/// The most groups that are open at once, and the most stores in one. They keep the pass linear.
const MOST_GROUPS: usize = 24;
const MOST_STORES: usize = 64;

pub struct Vector {
    base: Value,
    offset: i64,
    pub bytes: u32,
    pub alignment: u32,
    /// The integer type of one element, which may hold two 16-bit members.
    pub word: Type,
    /// The accesses that it does the work of, by their offsets in it.
    pub members: SmallVec<[(u32, Value); 4]>,
}

impl Vector {
    pub fn address(&self, copier: &mut Copier) -> Value {
        let base = copier.value(self.base);
        copier.out.ptr_offset(base, self.offset)
    }
}

/// Loads, or stores, of one size from one base, with nothing between them that keeps them apart.
struct Group {
    first: Access,
    members: SmallVec<[Member; 8]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    offset: i64,
    /// Among the accesses.
    index: usize,
}

impl Plan<'_> {
    pub(super) fn merge_neighbours(&mut self) {
        let mut open: Vec<Group> = Vec::new();
        let packed = self.packed_values();
        for index in 0..self.memory.accesses.len() {
            let access = self.memory.accesses[index];
            if self.changes[access.inst] != Change::None {
                continue;
            }
            let mut at = 0;
            while let Some(group) = open.get(at) {
                if self.ends_group(&access, group) || open.len() > MOST_GROUPS {
                    self.close(open.remove(at), &packed);
                } else {
                    at += 1;
                }
            }
            if !access.is_plain
                || access.space == Type::ParamPtr
                || 2 * access.bytes > self.memory.source.options.machine.vector_bytes
            {
                continue;
            }
            let kind = |access: &Access| (access.base, access.bytes, access.writes, access.is_read_only);
            let member = Member { offset: access.offset, index };
            match open.iter_mut().find(|group| kind(&group.first) == kind(&access)) {
                Some(group) => group.members.push(member),
                None => open.push(Group { first: access, members: smallvec![member] }),
            }
        }
        for group in open {
            self.close(group, &packed);
        }
    }

    /// The values that are halves of a `pack`, in order.
    fn packed_values(&self) -> Vec<Value> {
        let Source { body, schedule, .. } = self.memory.source;
        let packs = schedule.all_insts().iter().filter(|&&value| body[value].op == Op::Pack);
        let before_cast = |&half: &Value| if body[half].op == Op::Bitcast { body[half].args[0] } else { half };
        let mut packed: Vec<Value> = packs.flat_map(|&pack| body.operands(pack)).map(before_cast).collect();
        packed.sort_unstable();
        packed
    }

    #[inline]
    fn ends_group(&self, access: &Access, group: &Group) -> bool {
        let (memory, first) = (&self.memory, &group.first);
        if access.block != first.block {
            true
        } else if !first.writes {
            // Any load that joins later would move above this.
            access.writes && memory.may_interfere(access, first)
        } else if access.base == first.base {
            let overlaps = |member: &Member| memory.may_conflict(access, &memory.accesses[member.index]);
            group.members.len() >= MOST_STORES || group.members.iter().any(overlaps)
        } else {
            memory.may_interfere(access, first)
        }
    }

    fn close(&mut self, mut group: Group, packed: &[Value]) {
        if group.members.len() < 2 {
            return;
        }
        let (source, size) = (self.memory.source, group.first.bytes);
        group.members.sort_unstable();
        group.members.dedup_by_key(|member| member.offset);
        let widest = source.options.machine.vector_bytes.min(if size == 1 { 4 } else { 16 });
        // An offset that is known to be a multiple of `alignment`, from the base's facts or from some member's mode.
        let declared = |&member: &Member| (self.declared_alignment(member), member.offset);
        let from_facts = (source.body.known_alignment(group.first.base, widest), 0);
        let (alignment, anchor) = group.members.iter().map(declared).fold(from_facts, std::cmp::max);
        let has_triples = source.options.machine.has_triples && size == 4 && group.first.space == Type::GlobalPtr;
        let sizes: &[u32] = if has_triples { &[16, 12, 8] } else { &[16, 8, 4, 2] };
        let mut rest = &group.members[..];
        while let Some(&Member { offset: start, .. }) = rest.first() {
            let known = alignment.min(1 << start.wrapping_sub(anchor).trailing_zeros().min(4));
            let suits =
                |&bytes: &u32| bytes > size && bytes <= widest && known >= self.least_alignment(&group.first, bytes);
            let mut widths = sizes.iter().copied().filter(suits);
            let run = widths.find_map(|bytes| Some((bytes, self.members_in_vector(&group.first, rest, bytes)?)));
            let (members, after) = rest.split_at(run.map_or(1, |(_, count)| count));
            if let Some((bytes, _)) = run {
                self.add_vector(
                    &group.first,
                    members,
                    Layout { size: bytes, align: known.min(1 << bytes.ilog2()) },
                    packed,
                );
            }
            rest = after;
        }
    }

    fn declared_alignment(&self, member: Member) -> u32 {
        self.memory.source.body[self.memory.accesses[member.index].inst].mode.alignment()
    }

    fn least_alignment(&self, kind: &Access, bytes: u32) -> u32 {
        match kind.space {
            _ if bytes <= 4 || !self.memory.source.options.machine.has_loose_vectors => bytes,
            Type::GlobalPtr | Type::ConstantPtr | Type::LocalPtr => 4,
            Type::SharedPtr => bytes / 2,
            _ => bytes,
        }
    }

    /// How many of the first members make a vector of this size, if they do.
    fn members_in_vector(&self, kind: &Access, members: &[Member], bytes: u32) -> Option<usize> {
        let start = members[0].offset;
        let inside = members.iter().take_while(|member| member.offset.wrapping_sub(start) < bytes.into());
        let count = inside.clone().count();
        let is_regular = inside.clone().all(|member| member.offset.wrapping_sub(start) % i64::from(kind.bytes) == 0);
        let lanes = (bytes / kind.bytes) as usize;
        // A type with this alignment has all these bytes. In shared memory, another thread may be writing the spare one.
        let is_padded = self.declared_alignment(members[0]) >= bytes && !self.memory.source.module.has_unpadded_objects;
        let may_have_a_gap = !kind.writes && is_padded && matches!(kind.space, Type::GlobalPtr | Type::ConstantPtr);
        (is_regular && (count == lanes || (may_have_a_gap && 4 * count >= 3 * lanes))).then_some(count)
    }

    fn add_vector(&mut self, kind: &Access, members: &[Member], layout: Layout, packed: &[Value]) {
        let Layout { size: bytes, align: alignment } = layout;
        let (body, accesses, offset) = (self.memory.source.body, &self.memory.accesses, members[0].offset);
        let indices = members.iter().map(|member| member.index);
        let place = accesses[if kind.writes { indices.max() } else { indices.min() }.expect("it has members")].inst;
        let members: SmallVec<[(u32, Value); 4]> =
            members.iter().map(|member| ((member.offset - offset) as u32, accesses[member.index].inst)).collect();
        // Halves that came from a word, or go to one, are moved as that word.
        let is_half = |&(_, member): &(u32, Value)| match kind.writes {
            true => body[body[member].args[1]].op == Op::HighHalf,
            false => packed.binary_search(&member).is_ok(),
        };
        let has_pairs = kind.bytes == 2 && (bytes == 16 || members.iter().any(is_half));
        let word = Type::int(8 * kind.bytes * if has_pairs { 2 } else { 1 }).expect("an access has an integer's size");
        for &(_, member) in &members {
            self.change(member, if member == place { Change::Vector(self.vectors.len() as u32) } else { Change::Drop });
        }
        self.vectors.push(Vector { base: kind.base, offset, bytes, alignment, word, members });
    }
}
