//! Post-dominators, which are where lanes that took different ways meet again.
//!
//! The method is Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm", on the reversed graph.

/// For each node, the first node that every way from it to the exit passes, if there is one before the exit.
///
/// A node with no successors leads to the exit. So does the last node of a loop that has no other way out.
pub fn post_dominators(successors: &[Vec<usize>]) -> Vec<Option<usize>> {
    const UNKNOWN: usize = usize::MAX;
    let exit = successors.len();
    let mut predecessors = vec![Vec::new(); exit];
    for (node, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&target| predecessors[target].push(node));
    }

    let mut postorder = Vec::new();
    let mut seen = vec![false; exit];
    let mut leads_to_exit = vec![false; exit];
    for root in (0..exit).filter(|&node| successors[node].is_empty()).chain((0..exit).rev()) {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        leads_to_exit[root] = true;
        let mut stack = vec![(root, predecessors[root].iter())];
        while let Some((node, rest)) = stack.last_mut() {
            match rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
                Some(&next) => stack.push((next, predecessors[next].iter())),
                None => {
                    postorder.push(*node);
                    stack.pop();
                }
            }
        }
    }

    let mut rank = vec![exit; exit + 1];
    postorder.iter().enumerate().for_each(|(position, &node)| rank[node] = position);
    let mut parent = vec![UNKNOWN; exit + 1];
    parent[exit] = exit;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &node in postorder.iter().rev() {
            let known = successors[node].iter().copied().filter(|&next| parent[next] != UNKNOWN);
            let common = known.chain(leads_to_exit[node].then_some(exit)).reduce(|mut a, mut b| {
                while a != b {
                    if rank[a] < rank[b] { a = parent[a] } else { b = parent[b] }
                }
                a
            });
            let common = common.expect("the search reached this node from one of its successors");
            changed |= std::mem::replace(&mut parent[node], common) != common;
        }
    }
    parent[..exit].iter().map(|&node| Some(node).filter(|&node| node != exit)).collect()
}
