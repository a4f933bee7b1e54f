//! Wrong and oversized input gets an error with its place and cause.

use warpsmith::{ErrorKind, Program};

use crate::{compile, on_small_stack};

#[track_caller]
fn refuses(text: &str, line: usize, cause: &str) {
    let error = compile(&Program::new("bad.ll", text), "").expect_err(cause);
    let first = error.log.lines().next().unwrap_or("");
    assert!(
        error.kind == ErrorKind::Input && first.starts_with(&format!("bad.ll:{line}:")) && first.contains(cause),
        "{first}"
    );
}

/// The statements start on line 2.
fn function(statements: &str) -> String {
    format!("define void @f(i32 %x, ptr %p, i1 %c) {{\n{statements}\nret void\n}}")
}

#[test]
fn faults_in_a_function() {
    for (statements, line, cause) in [
        ("%y = add i32 %x, %z", 2, "`%z` is used, but never defined"),
        ("br label %nowhere\nrest:", 2, "`%nowhere` is used, but never defined"),
        ("%y = add i64 %x, 1", 2, "has the type `i32`, but is used as `i64`"),
        ("%x = add i32 1, 1", 2, "`%x` is defined twice"),
        ("%y = fadd i32 %x, %x", 2, "cannot take `i32`, `i32`"),
        ("%y = zext i32 %x to i8", 2, "cannot make `i32` into `i8`"),
        ("%y = add i32 %x, 1.5", 2, "not a constant of type `i32`"),
        ("%y = extractvalue {i32} undef, 1", 2, "these indices do not fit"),
        ("%y = load i32, ptr %p, align 3", 2, "must be a power of two"),
        ("%y = load atomic i32, ptr %p syncscope(\"galaxy\") acquire, align 4", 2, "\"galaxy\" is not a known scope"),
        ("%y = load i32, ptr addrspace(9) null", 2, "reaching memory through `ptr addrspace(9)` is not supported"),
        ("%y = fadd fp128 undef, undef", 2, "float arithmetic on `fp128` is not supported"),
        ("call void @llvm.nvvm.frobnicate()", 2, "the intrinsic `llvm.nvvm.frobnicate` is not supported"),
        ("call void @llvm.nvvm.barrier0.typo()", 2, "the intrinsic `llvm.nvvm.barrier0.typo` is not supported"),
        ("%y = call float @llvm.sqrt.f32(i32 %x)", 2, "`llvm.sqrt.f32` cannot take (i32) and give `float`"),
        ("call void @llvm.nvvm.cp.async.wait.group(i32 %x)", 2, "must be a constant"),
        (
            "call void @llvm.nvvm.wgmma.fence.sync.aligned()",
            2,
            "`llvm.nvvm.wgmma.fence.sync.aligned` is not supported on sm_90",
        ),
        ("call void @g()", 2, "`@g` is used, but never declared"),
        ("call void asm \"$1\", \"r,r\"(i32 %x)", 2, "not one constraint for each"),
        ("invoke void @f() to label %a unwind label %b", 2, "`invoke` is not supported"),
        ("ret i32 1\nrest:", 2, "must return `void`"),
        ("switch i32 %x, label %a [i32 1, label %a i32 1, label %a]\na:", 2, "two cases"),
        ("br label %a\na:\n%y = phi i32 [1, %a]", 4, "lacks a value for one of its block's predecessors"),
        (
            "br i1 %c, label %a, label %b\na:\n%y = load i32, ptr %p\nbr label %b\nb:\nstore i32 %y, ptr %p",
            7,
            "not defined on every path",
        ),
    ] {
        refuses(&function(statements), line, cause);
    }
}

#[test]
fn faults_in_a_module() {
    for (text, line, cause) in [
        ("\ntarget triple = \"x86_64-linux-gnu\"", 2, "is not of nvptx64, amdgcn or r600"),
        ("target datalayout = \"E\"", 1, "big-endian"),
        (
            "target datalayout = \"p:32:32\"\n@g = global i32 ptrtoint (ptr @g to i32)",
            2,
            "the target's addresses have 64",
        ),
        ("@g = global i32 1\n@g = global i32 2", 2, "`@g` is declared twice"),
        ("@g = global %missing undef", 1, "the type `%missing` is not defined"),
        ("%t = type { %t }\n@g = global %t undef", 2, "has no size"),
        ("@g = addrspace(3) global i32 1", 1, "shared memory cannot have an initial value"),
        ("@a = internal alias i8, ptr @a\n@g = global ptr @a", 2, "refers to itself"),
        ("@g = global [2 x i8] c\"abc", 1, "this string has no end"),
        ("define void @f() {\nentry:", 2, "expected an instruction, and found the end of the file"),
        ("define ptx_kernel i32 @f() { ret i32 0 }", 1, "a kernel must return `void`"),
    ] {
        refuses(text, line, cause);
    }
}

#[test]
fn limits_hold_on_a_small_stack() {
    on_small_stack(|| {
        let nested =
            |open: &str, inner: &str, close: &str, depth: usize| open.repeat(depth) + inner + &close.repeat(depth);
        let constant =
            |depth| format!("@g = global ptr {}", nested("getelementptr (i8, ptr ", "@g", ", i32 1)", depth));
        let stored = |depth| function(&format!("store {} zeroinitializer, ptr %p", nested("{", "i8", "}", depth)));
        for (accepted, refused) in [(constant(250), constant(100_000)), (stored(250), stored(100_000))] {
            compile(&Program::new("deep.ll", &accepted), "").unwrap();
            refuses(&refused, accepted.lines().count().min(2), "nested past the limit");
        }
        refuses(&format!("!0 = {}", nested("!{", "", "}", 100_000)), 1, "nested past the limit");
        refuses(
            &(1..300).fold("%t0 = type i8".to_owned(), |text, n| text + &format!(" %t{n} = type [1 x %t{}]", n - 1)),
            1,
            "nested past",
        );
        refuses("@g = global i99999 0", 1, "1 to 4096 bits");
        refuses("@g = global [99999999999 x [99999999999 x i8]] undef", 1, "over the limit");
        refuses(
            "@g = global {[999999999 x i8], i8} {[999999999 x i8] zeroinitializer, i8 1}",
            1,
            "initial values are over the limit",
        );
        refuses(&function("%y = load [9999999 x i32], ptr %p"), 2, "over the limit of 65536 scalars");
        refuses(&function("%y = alloca [9999999999 x i8]"), 2, "on the stack is over the limit");
        let square = "%y = load <1024 x i4096>, ptr %p %z = mul <1024 x i4096> %y, %y";
        refuses(&function(square), 2, "over the limit of 2097152");
        refuses(&function(&"freeze [65536 x i8] undef ".repeat(300)), 2, "over the limit of");
    });
}

#[test]
fn long_chains_of_blocks_need_no_stack() {
    on_small_stack(|| {
        let link = |n: usize| {
            format!(
                "%y{n} = load volatile i8, ptr %p\n%c{n} = trunc i8 %y{n} to i1
                br i1 %c{n}, label %b{n}, label %end\nb{n}:\n"
            )
        };
        let ptx = compile(
            &Program::new("long.ll", &function(&((0..3000).map(link).collect::<String>() + "br label %end\nend:"))),
            "",
        );
        assert_eq!(ptx.unwrap().matches("ld.volatile").count(), 3000);
    });
}

#[test]
fn an_alloca_in_a_loop_is_one_slot_only_if_no_trip_keeps_its_address() {
    let options = warpsmith::Options::parse(["--target=gfx1100"]).unwrap();
    for (before, after, outlives) in [
        ("", "store volatile i32 %x, ptr %a", false),
        ("", "call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %a, i32 4, i1 false)", false),
        ("", "call void @other(ptr byval(i32) %a)", false),
        (
            "",
            "br label %inner\ninner:\n%q = phi ptr [%a, %loop], [%q, %inner]\nbr i1 %c, label %inner, label %end\nend:",
            false,
        ),
        ("%old = phi ptr [%p, %0], [%a, %loop]", "", true),
        ("", "%b = getelementptr i8, ptr %a, i32 1\nstore ptr %b, ptr %p", true),
        ("", "%n = ptrtoint ptr %a to i64\nstore i64 %n, ptr %p", true),
        ("", "call void @other(ptr %a)", true),
    ] {
        // The last `alloca` is in no loop.
        let rest = "br i1 %c, label %loop, label %out\nout:\n%z = alloca i32\nstore ptr %z, ptr %p";
        let text = function(&format!("br label %loop\nloop: {before}\n%a = alloca i32\n{after}\n{rest}"))
            + "\ndeclare void @other(ptr)\ndeclare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)";
        let log = Program::new("loop.ll", &text).compile(&options).err().map(|error| error.log).unwrap_or_default();
        let is_refused = log.starts_with("loop.ll:4:") && log.contains("may outlive a trip");
        assert!(if outlives { is_refused } else { log.is_empty() }, "{text}\n{log}");
    }
}
