//! Hash-consed values: equal values have one 32-bit id, so they are stored once and compared in one step.
//!
//! Two summaries let substitution skip nearly everything. The low bit of an id says whether the value is unfinished,
//! so a scan of a record's fields touches no other memory. An unfinished value has a Bloom filter of the variables in
//! it, so substituting one class's arguments enters only the values that mention them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::World;
use super::op::Op;
use super::record::RecordId;
use super::types::Type;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u32);

impl Id {
    /// `?`. It also stands for an absent operand or dag name.
    pub const UNSET: Id = Id(0);
    const FIRST_SMALL_INT: u32 = 3;
    const SMALL_INTS: u32 = 256;

    pub const fn bit(value: bool) -> Id {
        Id((1 + value as u32) << 1)
    }

    /// Whether the value is concrete, so that no substitution changes it.
    pub fn is_finished(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn if_set(self) -> Option<Id> {
        (self != Id::UNSET).then_some(self)
    }
}

/// What a value is, and with that what the words of its node hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Unset,
    /// Low and high half.
    Bit,
    Int,
    /// Start and length in the text arena; the filter bit of variables with this name.
    String,
    Code,
    /// The number of a name `anonymous_N` that a copy of its record may still replace.
    AnonymousName,
    /// Start and length of its name in the text arena; the record.
    Def,
    /// The name.
    Variable,
    /// The value and the bit's index.
    BitOf,
    /// The value and the field's name.
    FieldOf,
    /// Up to three operands.
    Operation(Op),
    /// `!isa`, `!exists` or `!instances`: the operand, the type asked about, and the place in `QUERIES`.
    Query,
    // The rest hold a start and a length in the item arena.
    /// Least significant bit first.
    Bits,
    List,
    /// Pairs of value and name. The first pair is the operator.
    Dag,
    /// Pairs of condition and value.
    Cond,
    /// Start, list, accumulator name, element name, body.
    Foldl,
    /// `Class<...>`: pairs of position or name, and value. The third word indexes `World::instances`.
    Instance,
}

const QUERIES: [Op; 3] = [Op::IsA, Op::Exists, Op::Instances];

/// The bits of a node's filter.
pub mod mentions {
    /// Any substitution may simplify the value, whichever variables it binds.
    pub const ALWAYS: u64 = 1;
    /// The value may fold when its record is finished.
    pub const FINAL: u64 = 2;
    /// Some variable in the value is bound inside it.
    pub const BINDER: u64 = 4;
    pub const VARIABLES: u64 = !7;
    pub(super) const ANONYMOUS_NAME: u64 = 8;
    /// Fields and loop variables hash to one range of bits, and template arguments to another.
    pub(super) const PLAIN_NAMES: std::ops::Range<u32> = 4..28;
    pub(super) const TEMPLATES: std::ops::Range<u32> = 28..64;
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: Kind,
    pub concrete: bool,
    height: u16,
    pub ty: Type,
    words: [u32; 3],
    /// For a string, the def of that name: a lookup needs no second table.
    def: Option<NonZeroU32>,
    pub mentions: u64,
}

const _: () = assert!(size_of::<Node>() == 32);

impl Node {
    fn new(kind: Kind, ty: Type, words: [u32; 3]) -> Node {
        Node { kind, concrete: false, height: 0, ty, words, def: None, mentions: 0 }
    }

    fn constant(kind: Kind, ty: Type, words: [u32; 3]) -> Node {
        Node { concrete: true, ..Node::new(kind, ty, words) }
    }

    /// Whether walking the value may need more stack than a caller can be expected to have.
    pub fn is_deep(&self) -> bool {
        self.height > 64
    }

    pub fn operands(&self) -> [Id; 3] {
        [Id(self.words[0]), Id(self.words[1]), Id(self.words[2])]
    }

    /// The name of a variable, or the value that a `BitOf`, `FieldOf` or `Query` is about.
    pub fn subject(&self) -> Id {
        Id(self.words[0])
    }

    pub fn int(&self) -> i64 {
        (u64::from(self.words[0]) | u64::from(self.words[1]) << 32) as i64
    }

    pub fn record(&self) -> RecordId {
        RecordId(self.words[2])
    }

    pub fn bit_index(&self) -> usize {
        self.words[1] as usize
    }

    pub fn field_name(&self) -> Id {
        Id(self.words[1])
    }

    pub fn query_op(&self) -> Op {
        QUERIES[self.words[2] as usize]
    }

    pub fn queried_type(&self) -> Type {
        Type(self.words[1])
    }

    pub fn instance_index(&self) -> usize {
        self.words[2] as usize
    }

    /// Where the items or text lie in their arena.
    pub fn span(&self) -> std::ops::Range<usize> {
        self.words[0] as usize..self.words[0] as usize + self.words[1] as usize
    }
}

/// An entry of a hash table. It has the hash, so that the table grows without reading a node.
#[derive(Clone, Copy)]
struct Slot {
    id: Id,
    hash: u32,
}

/// A short run of values, kept off the heap.
pub type Items = SmallVec<[Id; 32]>;

pub struct Values {
    nodes: Vec<Node>,
    items: Vec<Id>,
    text: String,
    strings: HashTable<Slot>,
    others: HashTable<Slot>,
    templates: u32,
    steps: usize,
    /// The message for the first limit that has been passed.
    pub exceeded: Option<&'static str>,
}

/// Address space set aside for each arena, so that it grows without being copied. Unused pages cost no memory.
pub(super) const ARENA_BYTES: usize = 32 << 20;

impl Default for Values {
    fn default() -> Self {
        let mut nodes = Vec::with_capacity(ARENA_BYTES / size_of::<Node>());
        nodes.push(Node::constant(Kind::Unset, Type::NONE, [0; 3]));
        nodes.extend((0..2).map(|bit| Node::constant(Kind::Bit, Type::BIT, [bit, 0, 0])));
        nodes.extend((0..Id::SMALL_INTS).map(|int| Node::constant(Kind::Int, Type::INT, [int, 0, 0])));
        let items = Vec::with_capacity(ARENA_BYTES / size_of::<Id>());
        let text = String::with_capacity(ARENA_BYTES);
        let (strings, others) = (HashTable::new(), HashTable::new());
        Values { nodes, items, text, strings, others, templates: 0, steps: 0, exceeded: None }
    }
}

impl Index<Id> for Values {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

/// Spreads a stored 32-bit hash over the 64 bits that the table wants.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn find(table: &HashTable<Slot>, hash: u32, same: impl Fn(Id) -> bool) -> Option<Id> {
    table.find(widen(hash), |slot| slot.hash == hash && same(slot.id)).map(|slot| slot.id)
}

fn hash_items(kind: Kind, ty: Type, items: &[Id]) -> u32 {
    let mut hasher = FxBuildHasher.build_hasher();
    (kind, ty).hash(&mut hasher);
    let (pairs, last) = items.as_chunks();
    for &[Id(first), Id(second)] in pairs {
        hasher.write_u64(u64::from(first) << 32 | u64::from(second));
    }
    last.hash(&mut hasher);
    hasher.finish() as u32
}

fn pick_bit(range: std::ops::Range<u32>, number: u32) -> u32 {
    range.start + number % (range.end - range.start)
}

/// How many fields or elements count as one step of evaluation.
pub(super) const ITEMS_PER_STEP: usize = 8;
const BYTES_PER_STEP: usize = 64;

impl Values {
    /// Counts work against the limit.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) {
        self.steps += steps;
        if self.steps > limits::STEPS {
            self.exceeded.get_or_insert("evaluation takes more steps than the limit allows");
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.items[..]) + self.text.len()
    }

    fn push(&mut self, node: Node) -> Id {
        if node.height > limits::VALUE_DEPTH {
            self.exceeded.get_or_insert("a value is nested too deeply");
        } else if self.bytes() > limits::TOTAL {
            self.exceeded.get_or_insert("the values are too large in total");
        }
        self.nodes.push(node);
        Id((self.nodes.len() as u32 - 1) << 1 | u32::from(!node.concrete || node.mentions != 0))
    }

    fn add(&mut self, node: Node, hash: u32) -> Id {
        let id = self.push(node);
        let table = if matches!(node.kind, Kind::String | Kind::Code) { &mut self.strings } else { &mut self.others };
        table.insert_unique(widen(hash), Slot { id, hash }, |slot| widen(slot.hash));
        id
    }

    fn summarise(&self, node: &mut Node, children: &[Id]) {
        for &child in children {
            let child = &self[child];
            node.concrete &= child.concrete;
            node.mentions |= child.mentions;
            node.height = node.height.max(child.height.saturating_add(1));
        }
    }

    /// Interns a node whose words say all there is to say about it.
    fn intern(&mut self, mut node: Node, children: &[Id]) -> Id {
        let [first, second, third] = node.words;
        let hash = FxBuildHasher.hash_one((node.kind, node.ty, first, second, third)) as u32;
        let same = |id: Id| self[id].words == node.words && self[id].kind == node.kind && self[id].ty == node.ty;
        if let Some(id) = find(&self.others, hash, same) {
            return id;
        }
        self.summarise(&mut node, children);
        self.add(node, hash)
    }

    /// Interns a value made of items. `third_word` is kept if the value is new, and is no part of its identity.
    pub(super) fn sequence(&mut self, kind: Kind, ty: Type, items: &[Id], third_word: u32) -> Id {
        self.spend(items.len() / ITEMS_PER_STEP);
        let hash = hash_items(kind, ty, items);
        let same = |id: Id| self[id].kind == kind && self[id].ty == ty && self.items(id) == items;
        if let Some(id) = find(&self.others, hash, same) {
            return id;
        }
        if items.len() > limits::ELEMENTS {
            self.exceeded.get_or_insert("a list is too long");
        }
        let mut node = Node::new(kind, ty, [self.items.len() as u32, items.len() as u32, third_word]);
        node.concrete = !matches!(kind, Kind::Foldl | Kind::Instance);
        self.summarise(&mut node, items);
        if kind == Kind::Foldl {
            node.mentions |= mentions::BINDER;
        } else if kind == Kind::Bits && !node.concrete && !items.iter().all(|&bit| self.is_own_bit(bit)) {
            node.mentions |= mentions::ALWAYS;
        }
        self.items.extend_from_slice(items);
        self.add(node, hash)
    }

    /// Whether taking a bit of this value gives the value itself.
    pub(super) fn is_own_bit(&self, id: Id) -> bool {
        match self[id].kind {
            Kind::Unset | Kind::Bit | Kind::BitOf => true,
            Kind::Variable | Kind::FieldOf | Kind::Operation(_) => self[id].ty == Type::BIT,
            _ => false,
        }
    }

    pub fn int(&mut self, value: i64) -> Id {
        if (0..i64::from(Id::SMALL_INTS)).contains(&value) {
            return Id((Id::FIRST_SMALL_INT + value as u32) << 1);
        }
        self.intern(Node::constant(Kind::Int, Type::INT, [value as u32, (value >> 32) as u32, 0]), &[])
    }

    #[inline]
    fn find_text(&self, kind: Kind, text: &str) -> Result<Id, u32> {
        let hash = FxBuildHasher.hash_one(text.as_bytes()) as u32;
        let same = |id: Id| self[id].kind == kind && self.text.as_bytes()[self[id].span()] == *text.as_bytes();
        find(&self.strings, hash, same).ok_or(hash)
    }

    pub fn find_string(&self, text: &str) -> Option<Id> {
        self.find_text(Kind::String, text).ok()
    }

    /// Interns a `String` or `Code`.
    pub fn text_value(&mut self, kind: Kind, text: &str) -> Id {
        self.spend(text.len() / BYTES_PER_STEP);
        self.find_text(kind, text).unwrap_or_else(|hash| {
            self.text.push_str(text);
            self.add_text(kind, self.text.len() - text.len(), hash)
        })
    }

    /// Makes a new value of the text from `start` to the end of the arena.
    fn add_text(&mut self, kind: Kind, start: usize, hash: u32) -> Id {
        let length = self.text.len() - start;
        if length > limits::STRING_BYTES {
            self.exceeded.get_or_insert("a string is too long");
        }
        let words = [start as u32, length as u32, pick_bit(mentions::PLAIN_NAMES, hash)];
        self.add(Node::constant(kind, Type::STRING, words), hash)
    }

    /// Joins strings, in place in the arena. The result is code if any part is.
    pub(super) fn join_text(&mut self, parts: &[Id]) -> Id {
        let (start, mut kind) = (self.text.len(), Kind::String);
        for &part in parts {
            if self.text.len() - start <= limits::STRING_BYTES {
                self.text.extend_from_within(self[part].span());
            }
            if self[part].kind == Kind::Code {
                kind = Kind::Code;
            }
        }
        self.intern_tail(kind, start)
    }

    /// Interns the text from `start` to the end of the arena, and takes it off again if it is known.
    fn intern_tail(&mut self, kind: Kind, start: usize) -> Id {
        self.spend((self.text.len() - start) / BYTES_PER_STEP);
        match self.find_text(kind, &self.text[start..]) {
            Ok(id) => {
                self.text.truncate(start);
                id
            }
            Err(hash) => self.add_text(kind, start, hash),
        }
    }

    /// Joins lists. The result has the type of the first.
    pub(super) fn join_lists(&mut self, lists: &[Id]) -> Id {
        let mut items = Items::new();
        for &list in lists {
            if items.len() <= limits::ELEMENTS {
                items.extend_from_slice(self.items(list));
            }
        }
        self.sequence(Kind::List, self[lists[0]].ty, &items, 0)
    }

    /// The def whose name is this `String`.
    pub fn def_of(&self, name: Id) -> Option<RecordId> {
        self[name].def.map(|successor| RecordId(successor.get() - 1))
    }

    pub(super) fn set_def(&mut self, name: Id, record: RecordId) {
        self.nodes[name.index()].def = NonZeroU32::new(record.0 + 1);
    }

    pub fn string(&mut self, text: &str) -> Id {
        self.text_value(Kind::String, text)
    }

    /// Interns `Template:NAME`, which fixes the filter bit that all of that template's arguments share.
    pub fn template_name(&mut self, text: &str) -> Id {
        self.templates += 1;
        let name = self.string(text);
        self.nodes[name.index()].words[2] = pick_bit(mentions::TEMPLATES, self.templates);
        name
    }

    pub fn argument_name(&mut self, text: &str, template_name: Id) -> Id {
        let name = self.string(text);
        self.nodes[name.index()].words[2] = self[template_name].words[2];
        name
    }

    /// The filter bit of the variables called `name`.
    pub fn filter_of(&self, name: Id) -> u64 {
        1 << self[name].words[2]
    }

    /// The string `anonymous_N`.
    pub(super) fn anonymous_string(&mut self, number: u32) -> Id {
        let start = self.text.len();
        self.text.push_str("anonymous_");
        self.text.push_str(itoa::Buffer::new().format(number));
        self.intern_tail(Kind::String, start)
    }

    pub fn anonymous_name(&mut self, number: u32) -> Id {
        let mentions = mentions::FINAL | mentions::ANONYMOUS_NAME;
        self.push(Node { mentions, ..Node::new(Kind::AnonymousName, Type::STRING, [number, 0, 0]) })
    }

    pub(super) fn def(&mut self, record: RecordId, name: Id, ty: Type) -> Id {
        let [start, length, _] = if self.is_text(name) { self[name].words } else { [0; 3] };
        self.push(Node::constant(Kind::Def, ty, [start, length, record.0]))
    }

    pub fn variable(&mut self, name: Id, ty: Type) -> Id {
        self.intern(Node { mentions: self.filter_of(name), ..Node::new(Kind::Variable, ty, [name.0, 0, 0]) }, &[])
    }

    pub(super) fn bit_of(&mut self, value: Id, index: usize) -> Id {
        self.intern(Node::new(Kind::BitOf, Type::BIT, [value.0, index as u32, 0]), &[value])
    }

    pub(super) fn field_of(&mut self, value: Id, field: Id, ty: Type) -> Id {
        self.intern(Node::new(Kind::FieldOf, ty, [value.0, field.0, 0]), &[value])
    }

    pub(super) fn query(&mut self, op: Op, operand: Id, queried: Type, ty: Type) -> Id {
        let mentions = if op == Op::IsA { 0 } else { mentions::FINAL };
        let which = QUERIES.iter().position(|&query| query == op).unwrap_or(0) as u32;
        self.intern(Node { mentions, ..Node::new(Kind::Query, ty, [operand.0, queried.0, which]) }, &[operand])
    }

    /// An operation as it stands, with no attempt to fold it.
    pub fn operation(&mut self, op: Op, operands: [Id; 3], ty: Type) -> Id {
        let mentions = match op {
            Op::Cast if !matches!(ty, Type::STRING | Type::INT | Type::BIT) => mentions::FINAL,
            Op::Foreach | Op::Filter => mentions::BINDER,
            Op::And | Op::Or if self.absorbs(op, operands[0]).is_some() => mentions::ALWAYS,
            _ => 0,
        };
        let words = [operands[0].0, operands[1].0, operands[2].0];
        self.intern(Node { mentions, ..Node::new(Kind::Operation(op), ty, words) }, &operands)
    }

    /// The result of `!and` or `!or`, if its first operand alone decides it.
    pub(super) fn absorbs(&self, op: Op, first: Id) -> Option<i64> {
        self.to_int(first).filter(|&value| value == if op == Op::And { 0 } else { -1 })
    }

    pub fn dag(&mut self, pairs: &[Id]) -> Id {
        self.sequence(Kind::Dag, Type::DAG, pairs, 0)
    }

    pub fn items(&self, id: Id) -> &[Id] {
        &self.items[self[id].span()]
    }

    /// One item, by its place in the arena, for loops that make values as they go.
    pub(super) fn item_at(&self, place: usize) -> Id {
        self.items[place]
    }

    pub fn items_if(&self, kind: Kind, id: Id) -> Option<&[Id]> {
        (self[id].kind == kind).then(|| self.items(id))
    }

    pub fn as_list(&self, id: Id) -> Option<&[Id]> {
        self.items_if(Kind::List, id)
    }

    /// The text of a value known to be a string, or the name of one known to be a def.
    pub fn text(&self, id: Id) -> &str {
        &self.text[self[id].span()]
    }

    pub fn is_text(&self, id: Id) -> bool {
        matches!(self[id].kind, Kind::String | Kind::Code)
    }

    pub fn as_text(&self, id: Id) -> Option<&str> {
        self.is_text(id).then(|| self.text(id))
    }

    /// The value of an `int`.
    pub fn as_int(&self, id: Id) -> Option<i64> {
        (self[id].kind == Kind::Int).then(|| self[id].int())
    }

    /// The value of an `int`, a `bit`, or `bits` that are all known.
    #[inline]
    pub fn to_int(&self, id: Id) -> Option<i64> {
        let node = &self[id];
        match node.kind {
            Kind::Int | Kind::Bit => Some(node.int()),
            Kind::Bits if node.concrete => self.bits_to_int(id),
            _ => None,
        }
    }

    fn bits_to_int(&self, bits: Id) -> Option<i64> {
        self.items(bits).iter().enumerate().try_fold(0, |sum, (index, &bit)| {
            let set = bit == Id::bit(true);
            (set || bit == Id::bit(false)).then(|| sum | i64::from(set).wrapping_shl(index as u32))
        })
    }

    pub fn as_record(&self, id: Id) -> Option<RecordId> {
        (self[id].kind == Kind::Def).then(|| self[id].record())
    }

    /// Whether the value has no `?` where a default argument must not have one.
    pub fn is_complete(&self, id: Id) -> bool {
        match self[id].kind {
            Kind::Unset => false,
            Kind::Bits | Kind::List | Kind::Cond => self.items(id).iter().all(|&item| self.is_complete(item)),
            _ => true,
        }
    }
}

impl World {
    pub fn list(&mut self, items: &[Id], element: Type) -> Id {
        let ty = self.types.list(element);
        self.values.sequence(Kind::List, ty, items, 0)
    }

    pub fn bits(&mut self, bits: &[Id]) -> Id {
        let ty = self.types.bits(bits.len());
        self.values.sequence(Kind::Bits, ty, bits, 0)
    }

    pub fn type_of(&self, value: Id) -> Type {
        self.values[value].ty
    }
}
