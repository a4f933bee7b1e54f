//! What AMD code does for the order of accesses. The simulator has no caches, so only the code shows this.

use warpsmith::{Options, Program};

fn assembly(source: &str, target: &str) -> String {
    let options = Options::parse(["--target", target, "--emit=asm"]).unwrap();
    Program::new("k.hip", source).compile(&options).unwrap().text
}

#[test]
fn rdna4_finishes_earlier_accesses_before_a_volatile_store() {
    let source = "__global__ void k(unsigned *count, volatile int *flag) { atomicAdd(count, 1); *flag = 1; }";
    let text = assembly(source, "gfx1200");
    let between = &text[text.find("global_atomic").unwrap()..text.find("global_store").unwrap()];
    assert!(between.contains("s_wait_storecnt 0"), "{text}");
}

#[test]
fn a_load_after_an_acquire_in_shared_memory_avoids_the_scalar_cache() {
    for (ordering, vector_loads) in [("RELAXED", 0), ("ACQUIRE", 1)] {
        let source = format!(
            "__global__ void k(int *p) {{
               __shared__ int is_ready;
               while (!__hip_atomic_load(&is_ready, __ATOMIC_{ordering}, __HIP_MEMORY_SCOPE_WORKGROUP)) {{}}
               p[1] = p[0];
             }}"
        );
        let text = assembly(&source, "gfx1100");
        assert_eq!(text.matches("global_load").count(), vector_loads, "{text}");
    }
}
