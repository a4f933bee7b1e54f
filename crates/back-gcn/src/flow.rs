//! Plans how a wave walks a function whose lanes may part.
//!
//! The wave visits *stations* in order: the blocks, with a latch after each loop. Lanes that are bound for a later
//! station *wait* for it in a mask, and the wave always goes to the first station that has any. So any reducible graph
//! runs as it is, and lanes meet again as early as they can: the thread frontiers of Diamos and others, "SIMD
//! Re-Convergence at Thread Frontiers" (2011). An edge that passes no waiting lanes is a plain jump.
//!
//! Needs: reducible control flow, with one edge into each loop's header from outside and one from inside.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Body, Cfg, Loop, Schedule, Table};

use crate::waiting::{EXIT, StationId, Waiting};

pub struct Station {
    /// For a latch, its loop's header.
    pub block: Block,
    pub is_latch: bool,
    /// Where lanes go next, the true way first. A latch has none.
    pub targets: SmallVec<[StationId; 2]>,
    /// On arrival, which includes this station if it gathers lanes; while its code runs; and when the wave leaves.
    pub arriving: Waiting,
    pub during: Waiting,
    pub leaving: Waiting,
    /// For a header: the exits that lanes took in earlier iterations.
    carried: Waiting,
    /// Whether the wave leaves as one, with no change to EXEC.
    pub jumps: bool,
    /// Whether the wave may arrive with lanes on.
    pub is_jumped_to: bool,
    /// Whether the lanes that it gathers are just those that were on at an earlier point, which saves them.
    pub is_rejoin: bool,
    /// The rejoin whose lanes are those that enter this loop, and that whose lanes are those that leave this block.
    pub saves_on_entry: Option<StationId>,
    pub saves_on_leaving: Option<StationId>,
}

pub struct Flow {
    pub stations: Vec<Station>,
    /// `EXIT` for a block that only returns.
    of_block: Table<Block, StationId>,
    /// For each loop, whether lanes may leave it in different iterations.
    is_divergent: Table<Loop, bool>,
}

impl Flow {
    pub fn new(body: &Body, schedule: &Schedule) -> Flow {
        let cfg = &schedule.cfg;
        let mut stations = Vec::with_capacity(cfg.order.len());
        let mut of_block = Table::for_blocks(body, EXIT);
        let nobody = Waiting::none_of(cfg.order.len() + cfg.loops.len());
        let mut latch_of = Table::for_blocks(body, EXIT);
        for (end, &block) in (1..).zip(&cfg.order) {
            let only_ends = body.blocks[block].successors().is_empty()
                && matches!(schedule.insts(block), &[terminator] if body.operands(terminator).is_empty());
            if block == Block::ENTRY || !only_ends {
                of_block[block] = stations.len();
                stations.push(Station::new(block, false, &nobody));
            }
            for ended in cfg.loops_around(block).take_while(|&around| cfg.loops[around].positions.end == end) {
                let header = cfg.loops[ended].header;
                latch_of[header] = stations.len();
                stations.push(Station::new(header, true, &nobody));
            }
        }
        for station in stations.iter_mut().filter(|station| !station.is_latch) {
            let from = station.block;
            let target = |&to: &Block| if cfg.is_back_edge(from, to) { latch_of[to] } else { of_block[to] };
            station.targets = body.blocks[from].successors().iter().map(target).collect();
            if station.targets.iter().all(|&target| target == EXIT) {
                station.targets = SmallVec::from_slice(&[EXIT]);
            }
        }
        Flow { stations, of_block, is_divergent: Table::new(cfg.loops.len(), false) }
    }

    pub fn station_of(&self, block: Block) -> StationId {
        self.of_block[block]
    }

    pub fn gathers(&self, station: StationId) -> bool {
        self.stations[station].arriving.first() == station
    }

    /// Whether lanes that use in `user` a value of `definer` may have got it in different iterations.
    #[inline]
    pub fn escapes(&self, cfg: &Cfg, definer: Block, user: Block) -> bool {
        cfg.loops_without(definer, user).any(|around| self.is_divergent[around])
    }

    /// The loops that lanes leave on the way from one station to another, from the inside out.
    pub fn loops_left<'a>(&self, cfg: &'a Cfg, from: StationId, to: StationId) -> impl Iterator<Item = Loop> + use<'a> {
        cfg.loops_without(self.stations[from].block, self.stations[to].block)
    }

    /// Forgets all but what loops carry, for another sweep.
    pub fn restart(&mut self) {
        for station in &mut self.stations {
            station.arriving.clear();
            station.is_jumped_to = false;
        }
    }

    /// Plans the way out of a station, given all before it. Returns whether an earlier one must be planned again.
    pub fn plan(&mut self, cfg: &Cfg, at: StationId, is_uniform: bool) -> bool {
        let mut waiting = self.stations[at].arriving.without(at);
        if self.gathers(at) {
            self.arrive(waiting.first(), &waiting, false);
        }
        waiting.add_all(&self.stations[at].carried);
        self.stations[at].during = waiting.clone();
        if self.stations[at].is_latch {
            let header = self.station_of(self.stations[at].block);
            let is_news = !waiting.beyond(&self.stations[header].during).is_empty();
            self.stations[header].carried.add_all(&waiting);
            return is_news;
        }

        let targets = self.stations[at].targets.clone();
        let near = targets[0].min(targets[targets.len() - 1]);
        let far = targets[0].max(targets[targets.len() - 1]);
        let jumps = (is_uniform || near == far) && far <= waiting.first();
        if jumps {
            targets.iter().for_each(|&target| self.arrive(target, &waiting, true));
        } else {
            let goes_on = near != far && near <= waiting.first();
            for &target in targets.iter().filter(|&&target| target != EXIT && !(goes_on && target == near)) {
                waiting.add(target);
                self.loops_left(cfg, at, target).for_each(|left| self.is_divergent[left] = true);
            }
            self.arrive(waiting.first(), &waiting, false);
            if goes_on {
                self.arrive(near, &waiting, true);
            }
        }
        (self.stations[at].jumps, self.stations[at].leaving) = (jumps, waiting);
        false
    }

    fn arrive(&mut self, at: StationId, waiting: &Waiting, with_lanes: bool) {
        if let Some(station) = self.stations.get_mut(at) {
            station.arriving.add_all(waiting);
            station.is_jumped_to |= with_lanes;
        }
    }

    /// Finds the stations that every lane of their dominator reaches. Their masks need no upkeep, and are never empty.
    pub fn find_rejoins(&mut self, body: &Body, cfg: &Cfg) {
        // The stations so far that have a way past the current one, and some that had, each with its farthest target.
        let mut bypasses: Vec<(StationId, StationId)> = Vec::new();
        for at in 0..self.stations.len() {
            while bypasses.pop_if(|&mut (_, target)| target <= at).is_some() {}
            let last_bypass = bypasses.last().map(|&(from, _)| from);
            bypasses.extend(self.stations[at].targets.iter().max().map(|&target| (at, target)));
            if !self.gathers(at) {
                continue;
            }
            let block = self.stations[at].block;
            let dominator = if self.stations[at].is_latch {
                let mut sources = body.blocks[block].predecessors.iter().copied();
                sources.find(|&from| cfg.is_back_edge(from, block)).expect("a loop has a back edge")
            } else {
                cfg.dominator(block)
            };
            let outermost = self.loops_left(cfg, self.station_of(dominator), at).last();
            let start = self.station_of(outermost.map_or(dominator, |left| cfg.loops[left].header));
            if last_bypass.is_none_or(|from| from < start) {
                self.stations[at].is_rejoin = true;
                let saver = &mut self.stations[start];
                match outermost {
                    Some(_) => saver.saves_on_entry = Some(at),
                    None => saver.saves_on_leaving = Some(at),
                }
            }
        }
    }
}

impl Station {
    fn new(block: Block, is_latch: bool, nobody: &Waiting) -> Station {
        Station {
            block,
            is_latch,
            targets: SmallVec::new(),
            arriving: nobody.clone(),
            during: nobody.clone(),
            leaving: nobody.clone(),
            carried: nobody.clone(),
            jumps: false,
            is_jumped_to: false,
            is_rejoin: false,
            saves_on_entry: None,
            saves_on_leaving: None,
        }
    }
}
