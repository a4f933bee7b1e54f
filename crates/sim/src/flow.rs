//! Post-dominators, which are where lanes that took different ways meet again.

use warpsmith_base::DominatorTree;

/// For each node, the first node that every way from it to the exit passes, if there is one before the exit.
///
/// A node with no successors leads to the exit. So does the last node of a loop that has no other way out.
pub fn post_dominators(successors: &[Vec<usize>]) -> Vec<Option<usize>> {
    let exit = successors.len();
    let mut predecessors = vec![Vec::new(); exit];
    for (node, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&target| predecessors[target].push(node));
    }

    predecessors.push(nodes_before_exit(successors, &predecessors));

    // They are the dominators of the reversed graph.
    let (tree, _) = DominatorTree::from_successors(exit + 1, exit, |node| &predecessors[node]);
    (0..exit).map(|node| Some(tree.dominator(node)).filter(|&dominator| dominator != exit)).collect()
}

/// The nodes that need an edge to the exit, if every node is to reach it.
fn nodes_before_exit(successors: &[Vec<usize>], predecessors: &[Vec<usize>]) -> Vec<usize> {
    let nodes = 0..successors.len();
    let mut reaches_exit = vec![false; nodes.len()];
    let (mut chosen, mut pending) = (Vec::new(), Vec::new());
    for last in nodes.clone().filter(|&node| successors[node].is_empty()).chain(nodes.rev()) {
        if reaches_exit[last] {
            continue;
        }
        chosen.push(last);
        pending.push(last);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reaches_exit[node], true) {
                pending.extend(&predecessors[node]);
            }
        }
    }
    chosen
}
