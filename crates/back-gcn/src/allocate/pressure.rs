//! How many units are live at each point, as a segment tree: a long range costs no more than a short one.

use std::ops::Range;

pub struct Pressure {
    /// For each node, from the root at 1 to the points: how far its highest point is above its parent's. For the root,
    /// above zero.
    rises: Vec<i32>,
}

impl Pressure {
    pub fn new(points: &[i32]) -> Pressure {
        let leaves = points.len().next_power_of_two();
        let mut pressure = Pressure { rises: vec![0; 2 * leaves] };
        pressure.rises[leaves..][..points.len()].copy_from_slice(points);
        (1..leaves).rev().for_each(|node| pressure.settle(node));
        pressure
    }

    fn settle(&mut self, node: usize) {
        let highest = self.rises[2 * node].max(self.rises[2 * node + 1]);
        self.rises[2 * node] -= highest;
        self.rises[2 * node + 1] -= highest;
        self.rises[node] += highest;
    }

    fn whole(&self) -> Range<u32> {
        0..self.rises.len() as u32 / 2
    }

    /// Whether any point of a range has more than `room`.
    pub fn exceeds(&self, range: &Range<u32>, room: i32) -> bool {
        self.exceeds_under(1, self.whole(), range, room)
    }

    fn exceeds_under(&self, node: usize, span: Range<u32>, range: &Range<u32>, room: i32) -> bool {
        let (room, middle) = (room - self.rises[node], span.start.midpoint(span.end));
        room < 0
            && span.start.max(range.start) < span.end.min(range.end)
            && (range.start <= span.start && span.end <= range.end
                || self.exceeds_under(2 * node, span.start..middle, range, room)
                || self.exceeds_under(2 * node + 1, middle..span.end, range, room))
    }

    /// Takes one from each point of a range.
    pub fn relieve(&mut self, range: &Range<u32>) {
        self.relieve_under(1, self.whole(), range);
    }

    fn relieve_under(&mut self, node: usize, span: Range<u32>, range: &Range<u32>) {
        if range.start <= span.start && span.end <= range.end {
            self.rises[node] -= 1;
        } else if span.start.max(range.start) < span.end.min(range.end) {
            let middle = span.start.midpoint(span.end);
            self.relieve_under(2 * node, span.start..middle, range);
            self.relieve_under(2 * node + 1, middle..span.end, range);
            self.settle(node);
        }
    }
}

#[test]
fn it_agrees_with_a_count_at_each_point() {
    let mut points: Vec<i32> = (0..11).map(|point| 40 + point * 7 % 5).collect();
    let mut pressure = Pressure::new(&points);
    let ranges = || (0..=11).flat_map(|end| (0..=end).map(move |start| start..end));
    for relieved in ranges() {
        pressure.relieve(&relieved);
        relieved.for_each(|point| points[point as usize] -= 1);
        for (range, room) in ranges().flat_map(|range| (0..45).map(move |room| (range.clone(), room))) {
            assert_eq!(pressure.exceeds(&range, room), range.clone().any(|point| points[point as usize] > room));
        }
    }
}
