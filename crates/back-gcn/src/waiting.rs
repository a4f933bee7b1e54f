//! Sets of stations. Each station has several, which differ little from its neighbours', so they share their parts.
//!
//! A set is a binary tree over words of bits. Cost: the tree's height for each word in which two sets differ.

use std::rc::Rc;

use smallvec::SmallVec;

pub type StationId = usize;
/// Where lanes go that have finished.
pub const EXIT: StationId = usize::MAX;

const WORD: usize = u64::BITS as usize;

/// Stations for which lanes may be waiting.
#[derive(Clone)]
pub struct Waiting {
    /// How many stations the root covers: a word's, times a power of two.
    span: usize,
    root: Node,
}

#[derive(Clone)]
enum Node {
    /// The bits of one word or, at any height, none.
    Bits(u64),
    /// They are not both empty.
    Halves(Rc<[Node; 2]>),
}

const EMPTY: Node = Node::Bits(0);

impl Waiting {
    pub fn none_of(stations: usize) -> Waiting {
        Waiting { span: stations.next_power_of_two().max(WORD), root: EMPTY }
    }

    pub fn clear(&mut self) {
        self.root = EMPTY;
    }

    pub fn first(&self) -> StationId {
        let (mut node, mut start, mut span) = (&self.root, 0, self.span);
        loop {
            match node {
                Node::Bits(0) => return EXIT,
                Node::Bits(bits) => return start + bits.trailing_zeros() as usize,
                Node::Halves(halves) => {
                    let side = usize::from(halves[0].is_same(&EMPTY));
                    span /= 2;
                    (node, start) = (&halves[side], start + side * span);
                }
            }
        }
    }

    pub fn has(&self, station: StationId) -> bool {
        let (mut node, mut span) = (&self.root, self.span);
        loop {
            span /= 2;
            match node {
                Node::Bits(bits) => return bits >> (station % WORD) & 1 != 0,
                Node::Halves(halves) => node = &halves[usize::from(station & span != 0)],
            }
        }
    }

    pub fn add(&mut self, station: StationId) {
        if !self.has(station) {
            self.root = self.root.toggled(station, self.span);
        }
    }

    pub fn without(&self, station: StationId) -> Waiting {
        if self.has(station) { Waiting { root: self.root.toggled(station, self.span), ..*self } } else { self.clone() }
    }

    pub fn add_all(&mut self, other: &Waiting) {
        self.root = self.root.union(&other.root);
    }

    /// Those that `other` lacks, in order.
    pub fn beyond(&self, other: &Waiting) -> SmallVec<[StationId; 4]> {
        let mut found = SmallVec::new();
        self.root.list_beyond(&other.root, 0, self.span, &mut found);
        found
    }
}

impl Node {
    /// Whether the two are known to be equal without a look inside.
    fn is_same(&self, other: &Node) -> bool {
        match (self, other) {
            (Node::Bits(own), Node::Bits(theirs)) => own == theirs,
            (Node::Halves(own), Node::Halves(theirs)) => Rc::ptr_eq(own, theirs),
            _ => false,
        }
    }

    fn half(&self, side: usize) -> &Node {
        if let Node::Halves(halves) = self { &halves[side] } else { &EMPTY }
    }

    fn toggled(&self, station: StationId, span: usize) -> Node {
        if let (Node::Bits(bits), WORD) = (self, span) {
            return Node::Bits(bits ^ 1 << (station % WORD));
        }
        let side = usize::from(station & (span / 2) != 0);
        let mut halves = [self.half(0).clone(), self.half(1).clone()];
        halves[side] = halves[side].toggled(station, span / 2);
        if halves.iter().all(|half| half.is_same(&EMPTY)) { EMPTY } else { Node::Halves(Rc::new(halves)) }
    }

    fn union(&self, other: &Node) -> Node {
        match (self, other) {
            (Node::Bits(own), Node::Bits(theirs)) => Node::Bits(own | theirs),
            (Node::Bits(_), whole) | (whole, Node::Bits(_)) => whole.clone(),
            _ if self.is_same(other) => self.clone(),
            _ => {
                let halves = [0, 1].map(|side| self.half(side).union(other.half(side)));
                let is_whole = |node: &&Node| (0..2).all(|side| node.half(side).is_same(&halves[side]));
                [self, other].into_iter().find(is_whole).cloned().unwrap_or_else(|| Node::Halves(Rc::new(halves)))
            }
        }
    }

    fn list_beyond(&self, other: &Node, start: StationId, span: usize, found: &mut SmallVec<[StationId; 4]>) {
        match (self, other) {
            (Node::Bits(own), Node::Bits(theirs)) => {
                let mut rest = own & !theirs;
                while rest != 0 {
                    found.push(start + rest.trailing_zeros() as usize);
                    rest &= rest - 1;
                }
            }
            (Node::Halves(halves), _) if !self.is_same(other) => {
                halves[0].list_beyond(other.half(0), start, span / 2, found);
                halves[1].list_beyond(other.half(1), start + span / 2, span / 2, found);
            }
            _ => {}
        }
    }
}

#[test]
fn it_agrees_with_an_ordinary_set() {
    use std::collections::BTreeSet;
    let mut random = fastrand::Rng::with_seed(1);
    for stations in [5, 64, 65, 700] {
        let mut sets = vec![(Waiting::none_of(stations), BTreeSet::new())];
        for _ in 0..600 {
            let (other, other_model) = sets[random.usize(..sets.len())].clone();
            let (mut set, mut model) = sets[random.usize(..sets.len())].clone();
            let station = random.usize(..stations);
            match random.u8(..3) {
                0 => {
                    set.add(station);
                    model.insert(station);
                }
                1 => {
                    let leaver = model.range(station..).next().copied().unwrap_or(station);
                    set = set.without(leaver);
                    model.remove(&leaver);
                }
                _ => {
                    set.add_all(&other);
                    model.extend(&other_model);
                }
            }
            assert_eq!(set.first(), model.first().copied().unwrap_or(EXIT));
            assert_eq!(set.has(station), model.contains(&station));
            assert!(set.beyond(&other).iter().eq(model.difference(&other_model)));
            sets.push((set, model));
        }
    }
}
