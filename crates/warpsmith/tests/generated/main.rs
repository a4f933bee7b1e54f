//! Random kernels give the same results at every level and target, and as the host's C++ compiler gives.
//!
//! `WARPSMITH_SEEDS=FIRST..END` chooses other programs. `WARPSMITH_HOST_CXX=g++` adds the host as a judge.

mod folder;
mod generator;
mod judges;
mod reducer;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Mutex;
use std::{env, fs, thread};

use generator::{Generated, PRELUDE, generate, is_portable};
use judges::{Setting, run_on_host, simulate};

/// So many programs go to the host's compiler at once.
const BATCH: u64 = 50;
/// Failures after these are saved as they are.
const MOST_REDUCED: usize = 8;
/// The judge where the host is none.
const PLAINEST: Setting = Setting { target: "sm_90", level: "-O0" };

/// Each program goes to PTX, to RDNA and to one of four other kinds in turn, and then to any processor at any level.
fn settings(seed: u64) -> Vec<Setting> {
    let in_turn = ["cypress", "gfx942", "amdil", "gfx600"][seed as usize % 4];
    let both_levels = |target| ["-O0", "-O3"].map(|level| Setting { target, level });
    let mut settings: Vec<Setting> = ["sm_90", "gfx1100", in_turn].into_iter().flat_map(both_levels).collect();
    let others = match is_portable(seed) {
        true => ["cayman", "redwood", "cedar", "gfx600"],
        false => ["sm_50", "gfx90a", "gfx1030", "gfx1200"],
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let level = rng.choice(["-O0", "-O1", "-O2", "-O3"]).unwrap();
    settings.push(Setting { target: rng.choice(others).unwrap(), level });
    settings
}

#[derive(Default)]
struct Run {
    host: Option<String>,
    /// How many programs have passed with each setting.
    passes: Mutex<BTreeMap<Setting, usize>>,
    failures: Mutex<Vec<String>>,
}

impl Run {
    fn check_batch(&self, seeds: Range<u64>) {
        let programs: Vec<Generated> = seeds.clone().map(|seed| generate(seed, &BTreeSet::new())).collect();
        let programs: Vec<(u64, &Generated)> = seeds.zip(&programs).collect();
        let mut on_host = self.host.iter().flat_map(|command| run_on_host(command, &programs));
        for &(seed, program) in &programs {
            let mut expected = on_host.next();
            for setting in settings(seed) {
                let cause = match simulate(program, seed, setting) {
                    Ok(output) if *expected.get_or_insert_with(|| output.clone()) == output => {
                        *self.passes.lock().unwrap().entry(setting).or_default() += 1;
                        continue;
                    }
                    Ok(_) => "it gives other values".to_owned(),
                    Err(error) => error,
                };
                self.report(seed, program, setting, &cause);
                break;
            }
        }
    }

    fn report(&self, seed: u64, program: &Generated, setting: Setting, cause: &str) {
        let is_error = simulate(program, seed, setting).is_err();
        let expected = |program: &Generated| match &self.host {
            Some(command) if setting == PLAINEST => run_on_host(command, &[(seed, program)]).pop(),
            _ => simulate(program, seed, PLAINEST).ok(),
        };
        let fails = |program: &Generated| match simulate(program, seed, setting) {
            Ok(output) => !is_error && Some(output) != expected(program),
            Err(_) => is_error,
        };
        let is_early = self.failures.lock().unwrap().len() < MOST_REDUCED;
        let reduced = is_early.then(|| reducer::reduce(seed, fails));
        let path = format!("{}/generated_{seed}.cu", env!("CARGO_TARGET_TMPDIR"));
        fs::write(&path, format!("{PRELUDE}{}", reduced.as_ref().unwrap_or(program).text)).unwrap();
        let failure = format!("{path} {setting} {}: {cause}", program.options.join(" "));
        println!("{failure}");
        self.failures.lock().unwrap().push(failure);
    }
}

#[test]
fn generated_kernels_agree() {
    let seeds = env::var("WARPSMITH_SEEDS").unwrap_or("0..40".to_owned());
    let (first, end) = seeds.split_once("..").expect("WARPSMITH_SEEDS is FIRST..END");
    let (first, end): (u64, u64) = (first.parse().unwrap(), end.parse().unwrap());
    let run = Run { host: env::var("WARPSMITH_HOST_CXX").ok(), ..Run::default() };
    let batch = if run.host.is_some() { BATCH } else { 1 };
    let starts = Mutex::new((first..end).step_by(batch as usize));
    let next_batch = || starts.lock().unwrap().next().map(|start| start..end.min(start + batch));
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| std::iter::from_fn(next_batch).for_each(|seeds| run.check_batch(seeds)));
        }
    });
    for (setting, count) in run.passes.into_inner().unwrap() {
        println!("{count} agree with {setting}");
    }
    let failures = run.failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{} programs fail:\n{}", failures.len(), failures.join("\n"));
}
