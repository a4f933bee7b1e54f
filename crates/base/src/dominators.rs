//! The dominators of any directed graph with a root.
//!
//! They are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

/// The dense number of a node.
pub trait GraphNode: Copy + Eq {
    /// Stands for no node. Its index is past any graph's.
    const NONE: Self;

    fn index(self) -> usize;
}

impl GraphNode for u32 {
    const NONE: u32 = u32::MAX;

    #[inline]
    fn index(self) -> usize {
        self as usize
    }
}

impl GraphNode for usize {
    const NONE: usize = usize::MAX;

    #[inline]
    fn index(self) -> usize {
        self
    }
}

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry<N> {
    position: u32,
    dominator: N,
    /// The nodes that it dominates are those whose `first` is in `first..first + dominated`.
    first: u32,
    dominated: u32,
}

#[derive(Default)]
pub struct DominatorTree<N> {
    entries: Vec<Entry<N>>,
    is_reducible: bool,
}

impl<N: GraphNode> DominatorTree<N> {
    /// Also gives the nodes that `root` reaches, in reverse post-order. Of a node's successors, the first comes first.
    #[inline]
    pub fn new<'g>(
        node_count: usize,
        root: N,
        successors: impl Fn(N) -> &'g [N],
        predecessors: impl Fn(N) -> &'g [N],
    ) -> (DominatorTree<N>, Vec<N>)
    where
        N: 'g,
    {
        let (mut tree, order) = DominatorTree::ordered(node_count, root, &successors);
        tree.solve(&order, successors, predecessors);
        (tree, order)
    }

    /// The same, for a graph that does not list predecessors.
    pub fn from_successors<'g>(
        node_count: usize,
        root: N,
        successors: impl Fn(N) -> &'g [N],
    ) -> (DominatorTree<N>, Vec<N>)
    where
        N: 'g,
    {
        let (mut tree, order) = DominatorTree::ordered(node_count, root, &successors);

        // All predecessors share one list, where each node's stand together and in order.
        let mut starts = vec![0; node_count + 1];
        order.iter().flat_map(|&from| successors(from)).for_each(|to| starts[to.index()] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut sources = vec![N::NONE; starts[node_count]];
        for &from in order.iter().rev() {
            for to in successors(from) {
                starts[to.index()] -= 1;
                sources[starts[to.index()]] = from;
            }
        }

        tree.solve(&order, successors, |node| &sources[starts[node.index()]..starts[node.index() + 1]]);
        (tree, order)
    }

    /// Whether every cycle is entered through one node.
    #[inline]
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// False for `N::NONE` too.
    #[inline]
    pub fn is_reachable(&self, node: N) -> bool {
        self.entries.get(node.index()).is_some_and(|entry| entry.position != UNREACHED)
    }

    /// Where a node is in the order.
    #[inline]
    pub fn position(&self, node: N) -> u32 {
        self.entry(node).position
    }

    #[inline]
    pub fn is_back_edge(&self, from: N, to: N) -> bool {
        self.position(to) <= self.position(from)
    }

    /// The nearest other node that every path to this one goes through. The root has `N::NONE`.
    #[inline]
    pub fn dominator(&self, node: N) -> N {
        self.entry(node).dominator
    }

    /// Whether every path to `node` goes through `by`. Both must be reachable. A node dominates itself.
    #[inline]
    pub fn dominates(&self, by: N, node: N) -> bool {
        self.entry(node).first.wrapping_sub(self.entry(by).first) < self.entry(by).dominated
    }

    #[inline]
    pub fn common_dominator(&self, mut a: N, mut b: N) -> N {
        while a != b {
            if self.position(a) > self.position(b) {
                a = self.dominator(a);
            } else {
                b = self.dominator(b);
            }
        }
        a
    }

    /// Takes the positions from another order, in which each node must still come after its dominator.
    pub fn reorder(&mut self, order: &[N]) {
        for (position, &node) in order.iter().enumerate() {
            self.entry_mut(node).position = position as u32;
        }
    }

    #[inline]
    fn entry(&self, node: N) -> &Entry<N> {
        &self.entries[node.index()]
    }

    #[inline]
    fn entry_mut(&mut self, node: N) -> &mut Entry<N> {
        &mut self.entries[node.index()]
    }

    /// A tree that has only its positions so far.
    #[inline]
    fn ordered<'g>(node_count: usize, root: N, successors: impl Fn(N) -> &'g [N]) -> (DominatorTree<N>, Vec<N>)
    where
        N: 'g,
    {
        let unreached = Entry { position: UNREACHED, dominator: N::NONE, first: 0, dominated: 1 };
        let mut tree = DominatorTree { entries: vec![unreached; node_count], is_reducible: true };
        let order = if node_count == 1 { vec![root] } else { tree.reverse_postorder(root, successors) };
        tree.reorder(&order);
        (tree, order)
    }

    #[inline]
    fn solve<'s, 'p>(&mut self, order: &[N], successors: impl Fn(N) -> &'s [N], predecessors: impl Fn(N) -> &'p [N])
    where
        N: 's + 'p,
    {
        if order.len() == 1 {
            return;
        }
        self.refine(order, &predecessors);
        self.number_subtrees(order);
        self.is_reducible = order
            .iter()
            .all(|&from| successors(from).iter().all(|&to| !self.is_back_edge(from, to) || self.dominates(to, from)));
        if !self.is_reducible {
            while self.refine(order, &predecessors) {}
            self.number_subtrees(order);
        }
    }

    fn reverse_postorder<'g>(&mut self, root: N, successors: impl Fn(N) -> &'g [N]) -> Vec<N>
    where
        N: 'g,
    {
        let mut order = Vec::with_capacity(self.entries.len());
        let mut stack = Vec::with_capacity(16);
        stack.push((root, successors(root)));
        self.entry_mut(root).position = 0;
        while let Some((node, unvisited)) = stack.last_mut() {
            match unvisited.split_off_last() {
                Some(&next) if !self.is_reachable(next) => {
                    self.entry_mut(next).position = 0;
                    stack.push((next, successors(next)));
                }
                Some(_) => {}
                None => {
                    order.push(*node);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// One round, which is enough for a reducible graph. Returns whether anything changed.
    fn refine<'g>(&mut self, order: &[N], predecessors: impl Fn(N) -> &'g [N]) -> bool
    where
        N: 'g,
    {
        let (root, mut changed) = (order[0], false);
        for &node in &order[1..] {
            // From the last: along a chain of early exits, each step up is then taken once.
            let sources = predecessors(node).iter().rev().copied();
            let known = sources.filter(|&from| from == root || self.dominator(from) != N::NONE);
            let dominator = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(root);
            changed |= std::mem::replace(&mut self.entry_mut(node).dominator, dominator) != dominator;
        }
        changed
    }

    fn number_subtrees(&mut self, order: &[N]) {
        for entry in &mut self.entries {
            entry.dominated = 1;
        }
        // First each node's distance from its dominator in the numbering, then its own number.
        for &node in order[1..].iter().rev() {
            let Entry { dominator, dominated, .. } = *self.entry(node);
            self.entry_mut(node).first = self.entry(dominator).dominated;
            self.entry_mut(dominator).dominated += dominated;
        }
        for &node in &order[1..] {
            self.entry_mut(node).first += self.entry(self.dominator(node)).first;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DominatorTree;

    const NODES: usize = 4;

    fn is_reached_without(successors: &[Vec<usize>], removed: Option<usize>, goal: usize) -> bool {
        let (mut is_seen, mut pending) = ([false; NODES], vec![0]);
        while let Some(node) = pending.pop() {
            if Some(node) != removed && !std::mem::replace(&mut is_seen[node], true) {
                pending.extend(&successors[node]);
            }
        }
        is_seen[goal]
    }

    #[test]
    fn every_small_graph_agrees_with_the_definition() {
        for edges in 0..1u32 << (NODES * NODES) {
            let has_edge = |from: usize, to: usize| edges >> (from * NODES + to) & 1 != 0;
            let successors: [Vec<_>; NODES] =
                std::array::from_fn(|from| (0..NODES).filter(|&to| has_edge(from, to)).collect());
            let (tree, order) = DominatorTree::from_successors(NODES, 0usize, |node| &successors[node]);

            for node in 0..NODES {
                assert_eq!(tree.is_reachable(node), is_reached_without(&successors, None, node), "{successors:?}");
            }
            for &by in &order {
                for &node in &order {
                    let dominates = !is_reached_without(&successors, Some(by), node);
                    assert_eq!(tree.dominates(by, node), dominates, "{by} and {node} in {successors:?}");
                }
            }
        }
    }
}
