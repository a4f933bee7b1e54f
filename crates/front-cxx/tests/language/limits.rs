//! Input that is very long or very deep, or cut off anywhere, gets a result or an error, and never a crash.

use warpsmith_front_cxx::Options;

use super::compile_text;

fn errors_of(text: &str) -> Vec<String> {
    compile_text(text, &Options::default()).1.into_iter().map(|(_, message)| message).collect()
}

fn kernel(body: &str) -> String {
    format!("__global__ void k(int *p, int x) {{ {body} }}")
}

#[test]
fn long_chains_compile() {
    let long = 10_000;
    let bodies = [
        format!("*p = x{};", " + x".repeat(long)),
        format!("*p = x{};", " && p[1]".repeat(long)),
        format!("x++{};", ", x++".repeat(long)),
        format!("constexpr int n = 1{}; *p = n;", " + 1".repeat(long)),
        format!("if (x) *p = 1;{}", " else if (p[1]) *p = 2;".repeat(long / 2)),
        format!("*p = *(p{});", " + 1".repeat(long)),
    ];
    for body in bodies {
        assert_eq!(errors_of(&kernel(&body)), Vec::<String>::new(), "{}", &body[..40]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = 20_000;
    let nested = |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(deep), close.repeat(deep));
    let programs = [
        kernel(&format!("*p = {};", nested("(", "x", ")"))),
        kernel(&format!("*p = {};", nested("-~", "x", ""))),
        kernel(&format!("*p = {};", nested("x ? 1 : ", "x", ""))),
        kernel(&nested("{", "", "}")),
        kernel(&nested("while (x) ", ";", "")),
        kernel(&nested("[] {", "", "}();")),
        kernel(&nested("[&] {", "x++;", "}();")),
        kernel(&nested("[&](auto) {", "x++;", "}(1);")),
        format!("int {};", nested("(", "x", ")")),
        format!("int {};", nested("*", "x", "")),
        format!("int x{};", nested("[1]", "", "")),
        nested("namespace a {", "", "}"),
        nested("struct a { struct b {", "", "}; };"),
        format!("template <class T> struct A {{}}; {} x;", nested("A<", "int", ">")),
        format!("struct A {{}}; {} x;", nested("A::", "A", "")),
    ];
    for program in programs {
        let errors = errors_of(&program);
        assert!(
            errors.first().is_some_and(|first| first.contains(" deep")),
            "{}: {:?}",
            &program[..60],
            errors.first()
        );
    }
}

#[test]
fn endless_work_is_stopped() {
    let programs = [
        (
            "template <int N> struct A : A<N + 1> {}; A<0> *p; int n = sizeof(*p); constexpr int m = sizeof(A<0>);",
            " deep",
        ),
        ("template <int N> __device__ void f() { f<N + 1>(); } __global__ void k() { f<0>(); }", " deep"),
        ("template <class T> auto f(T t) -> decltype(f(&t)); struct S {}; decltype(f(S())) x;", " deep"),
        ("constexpr int f(int n) { return f(n + 1); } constexpr int x = f(0);", "nest deeper"),
        ("constexpr int f() { for (;;) { char b[1 << 20] = {}; } } constexpr int x = f();", "more steps"),
    ];
    for (program, cause) in programs {
        assert!(errors_of(program).iter().any(|error| error.contains(cause)), "{program}");
    }
}

#[test]
fn a_program_with_any_word_missing_does_not_crash() {
    let words: Vec<_> = include_str!("accepted/mixture.cu").split(' ').collect();
    let without = |index| [&words[..index], &words[index + 1..]].concat().join(" ");
    let refused = (0..words.len()).filter(|&index| !errors_of(&without(index)).is_empty()).count();
    assert!(refused > words.len() / 2, "only {refused} of {} were refused", words.len());
}

#[test]
fn what_doubles_on_each_line_is_refused() {
    let doubled = |line: fn(u32, u32) -> String| (0..60).map(|n| line(n, n + 1)).collect::<String>();
    let members = doubled(|n, next| format!("struct S{next} {{ S{n} a, b; }};"));
    let bases = doubled(|n, next| {
        format!("struct L{n} : S{n} {{}}; struct R{n} : S{n} {{}}; struct S{next} : L{n}, R{n} {{}};")
    });
    for classes in [members, bases] {
        assert!(errors_of(&format!("struct S0 {{}}; {classes}"))[0].contains("counting theirs"));
    }
    let quoted = format!("#define G(x) #x\n#define F(x) G(x)\n{}a{}", "F(".repeat(60), ")".repeat(60));
    assert!(errors_of(&quoted)[0].contains("passes the limit"));
}

#[test]
fn too_many_instantiations_are_refused() {
    let program = "template <int N, class T> struct A { static const int n = A<N - 1, T *>::n + A<N - 1, T[1]>::n; };
        template <class T> struct A<0, T> { static const int n = 1; };
        constexpr int all = A<60, int>::n;";
    assert!(errors_of(program)[0].contains("types and functions"));
}

#[test]
fn a_substitution_that_fails_twice_at_each_depth_is_refused() {
    let program = "template <int N> struct I {};
        template <> struct I<0>;
        template <int N> auto f(I<N>) -> decltype(f(I<N - 1>()));
        template <int N> auto f(I<N>, int = 0) -> decltype(f(I<N - 1>()));
        decltype(f(I<60>())) x;";
    assert!(errors_of(program)[0].contains("one substitution"));
}

#[test]
fn the_limit_on_steps_is_passed_only_once() {
    let uses: String = (0..40).map(|n| format!("constexpr int x{n} = f();")).collect();
    assert_eq!(errors_of(&format!("constexpr int f() {{ for (;;) {{ char b[1 << 20] = {{}}; }} }} {uses}")).len(), 1);
}

#[test]
fn nesting_within_the_limit_compiles_on_a_small_stack() {
    let deep = 1000;
    let nested = |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(deep), close.repeat(deep));
    let deduced = |pattern: String, actual: String| {
        let call = kernel(&format!("f(({actual})p);"));
        format!("template <class T> struct A {{}}; template <class T> __device__ void f({pattern}) {{}} {call}")
    };
    let directives: String = (0..deep).map(|n| format!("namespace n{} {{ using namespace n{n}; }}", n + 1)).collect();
    let programs = [
        deduced(nested("A<", "T", ">") + "*", nested("A<", "int", ">") + "*"),
        deduced(nested("", "T", "*"), nested("", "int", "*")),
        format!("__device__ int a{} = {{1}};", "[1]".repeat(deep)),
        format!("void f({}int{});", "void (*)(".repeat(deep / 2), ")".repeat(deep / 2)),
        format!("namespace n0 {{ typedef int T; }} {directives} typedef n{deep}::T U;"),
    ];
    let compile = move || programs.iter().flat_map(|program| errors_of(program)).collect::<Vec<_>>();
    let errors = std::thread::Builder::new().stack_size(512 << 10).spawn(compile).unwrap().join().unwrap();
    assert_eq!(errors, Vec::<String>::new());
}
