//! Each graphics intrinsic's pixels, against values worked out from its definition.

use warpsmith::sim::Binary;
use warpsmith::sim::graphics::{Filter, Image, Resources, Texture, Vector, render};

use crate::compile;

const TARGETS: [&str; 7] = ["r600", "rs880", "rv770", "cedar", "cypress", "cayman", "gfx600"];
const PRELUDE: &str = "
    typedef float f4 __attribute__((ext_vector_type(4)));
    #define AMD(name) __builtin_amdgpu_##name
    enum { FLAT1 = 1, FLAT = 2, CUBE = 4, RECT = 5, SHADOW = 7 };
    enum { NEAREST, BILINEAR, MIPMAPPED, FACES };
    __device__ inline f4 at(float x, float y, float z = 0, float w = 0) { return f4{x, y, z, w}; }
    __device__ inline f4 bits(int x, int y, int z, int w) {
      return f4{__int_as_float(x), __int_as_float(y), __int_as_float(z), __int_as_float(w)};
    }";
/// The picture. Its sides are odd, so that quads hang over the edges, and a row takes several waves.
const SIZE: (u32, u32) = (37, 5);

/// Red and green are a texel's place. Blue is 1 in the first texel alone, so it is 4^-n there at level n.
fn ramp() -> Image {
    Image::new(16, 16, |x, y| [x as f32, y as f32, f32::from(x + y == 0), 1.0])
}

fn resources() -> Resources {
    let flat = [Filter::Nearest, Filter::Bilinear, Filter::Mipmapped].map(|filter| Texture::new(vec![ramp()], filter));
    let face = |face: u8| Image::new(4, 4, |x, y| [x as f32, y as f32, face.into(), f32::from(x + y == 0)]);
    let cube = Texture::new((0..6).map(face).collect(), Filter::Mipmapped);
    let textures = flat.into_iter().chain([cube]).map(|texture| Some(texture.unwrap())).collect();
    Resources { constants: (0..300).map(|index| index as f32 + 0.25).collect(), textures }
}

fn load(source: &str, target: &str, level: &str) -> Binary {
    let object = compile("shader.cu", &format!("{PRELUDE}\n{source}"), target, level);
    Binary::parse("shader", &object.unwrap_or_else(|log| panic!("{target}: {log}"))).unwrap()
}

/// `body` returns the colour, from the pixel's whole-numbered place `x`, `y`. `expected` may leave a pixel unchecked.
fn check_some(body: &str, expected: impl Fn(f32, f32) -> Option<Vector>) {
    let source = format!(
        "__attribute__((amdgpu_ps)) f4 shader(f4 uv, f4 centre) {{
           float x = centre.x - 0.5f, y = centre.y - 0.5f;
           {body}
         }}"
    );
    for (target, level) in TARGETS.into_iter().flat_map(|target| [(target, "-O0"), (target, "-O3")]) {
        let binary = load(&source, target, level);
        let image = binary.pixel_shader(None).and_then(|shader| render(&*shader, &resources(), SIZE.0, SIZE.1));
        let image = image.unwrap_or_else(|error| panic!("{target} {level}: {error}\n{}", binary.disassemble()));
        for (x, y) in (0..SIZE.1).flat_map(|y| (0..SIZE.0).map(move |x| (x, y))) {
            let (Some(wanted), found) = (expected(x as f32, y as f32), image.pixel(x, y)) else { continue };
            let is_near = wanted.iter().zip(found).all(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().max(1.0));
            assert!(is_near, "{target} {level}: `{body}` gives {found:?} at ({x}, {y}), not {wanted:?}");
        }
    }
}

fn check(body: &str, expected: impl Fn(f32, f32) -> Vector) {
    check_some(body, |x, y| Some(expected(x, y)));
}

/// At (0, 0) of a repeating texture, a bilinear sample is the mean of the four corners of this level.
fn corners(level: i32) -> Vector {
    [7.5, 7.5, 0.25f32.powi(level + 1), 1.0]
}

fn check_origin(body: &str, expected: Vector) {
    check_some(body, |x, y| (x + y == 0.0).then_some(expected));
}

#[test]
fn inputs_and_constants_arrive() {
    check("return uv;", |x, y| [(x + 0.5) / 37.0, (y + 0.5) / 5.0, 0.0, 1.0]);
    check("return AMD(load_imm)(2) + AMD(load_const)(299) * x;", |x, _| {
        [8.25, 9.25, 10.25, 11.25].map(|constant| constant + 299.25 * x)
    });
    check(
        "return at(AMD(load_const)(1), AMD(load_const)(130), AMD(load_const)(260), AMD(load_const)(9000));",
        |_, _| [1.25, 130.25, 260.25, 0.0],
    );
}

#[test]
fn the_lowest_output_register_is_the_colour() {
    let body = "AMD(reserve_reg)(0);
                AMD(store_output)(7, 13);
                if (x > 3) AMD(store_output)(8, 13);
                return at(x, y, 2, 3);";
    check(body, |x, y| [x, y, 2.0, 3.0]);
}

#[test]
fn control_flow_diverges() {
    let body = "float sum = 0;
                for (int i = 0; i < int(x); i++) { if (i == 20 && y > 1) return at(-1, sum); sum += i; }
                return at(1, sum);";
    check(
        body,
        |x, y| if x > 20.0 && y > 1.0 { [-1.0, 190.0, 0.0, 0.0] } else { [1.0, x * (x - 1.0) / 2.0, 0.0, 0.0] },
    );
}

#[test]
fn arithmetic_has_instructions_of_its_own() {
    let body = "f4 v = at(x, y, 2, -1);
                return at(AMD(dp4)(v, v.wzyx), AMD(mul)(y, AMD(rcp)(y)), AMD(sin)(x / 8), AMD(lrp)(0.25f, x, y));";
    check(body, |x, y| [4.0 * y - 2.0 * x, f32::from(y != 0.0), (x / 8.0).sin(), 0.25 * x + 0.75 * y]);
    // Along +z, t is -y and s is x. Along -x, t is -y and s is z.
    check(
        "return AMD(cube)(at(-x, y, 10));",
        |x, y| if x <= 10.0 { [-y, -x, 20.0, 4.0] } else { [-y, 10.0, -2.0 * x, 1.0] },
    );
}

#[test]
fn arrays_tables_and_the_maths_library_work() {
    let body = "float own[8];
                for (int i = 0; i < 8; i++) own[i] = x * i;
                own[int(y)] = -1;
                static const float table[] = {2, 3, 5, 7, 11};
                float texel = AMD(txl)(at(0.1f, 0), NEAREST, FLAT)[0];
                return at(own[int(x) % 8], table[int(y)] + texel, sinf(x * 1e6f), powf(x, y / 2));";
    check(body, |x, y| {
        let own = if x % 8.0 == y { -1.0 } else { x * (x % 8.0) };
        [own, [3.0, 4.0, 6.0, 8.0, 12.0][y as usize], (x * 1e6).sin(), x.powf(y / 2.0)]
    });
}

#[test]
fn bits_are_counted_on_every_generation() {
    let body = "unsigned long long wide = unsigned(x) * 0x9e3779b97f4a7c15 >> int(y);
                return at(__popcll(wide), __clzll(wide), __brevll(wide) >> 50, __brev(wide) >> 20 | wide % 7 << 12);";
    check(body, |x, y| {
        let wide = (x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> y as u32;
        let mixed = (wide as u32).reverse_bits() >> 20 | ((wide % 7) as u32) << 12;
        [wide.count_ones(), wide.leading_zeros(), (wide.reverse_bits() >> 50) as u32, mixed].map(|it| it as f32)
    });
}

#[test]
fn derivatives_are_those_of_the_quad() {
    let first = |place: f32| place - place % 2.0;
    check("return AMD(ddx)(at(x, y, x * x, x * y), 0, FLAT);", |x, y| [1.0, 0.0, 2.0 * first(x) + 1.0, first(y)]);
    check("return AMD(ddy)(at(x, y, y * y, x * y), 0, FLAT);", |x, y| [0.0, 1.0, 2.0 * first(y) + 1.0, first(x)]);
}

#[test]
fn kills_discard_and_leave_derivatives_alone() {
    let unless = |is_killed: bool, colour: Vector| if is_killed { [0.0; 4] } else { colour };
    check("AMD(kill)(x - 3); return AMD(ddx)(at(x, 2 * x), 0, FLAT);", |x, _| unless(x < 3.0, [1.0, 2.0, 0.0, 0.0]));
    check("if (x > y) AMD(kilp)(); return at(1, 1, 1, 1);", |x, y| unless(x > y, [1.0; 4]));
    check("for (int i = 0; i < int(y); i++) AMD(kill)(x - i); return at(1, 1, 1, 1);", |x, y| {
        unless(x < y - 1.0, [1.0; 4])
    });
}

#[test]
fn tex_filters_and_repeats() {
    let blue = |x: f32, y: f32| f32::from(x + y == 0.0);
    check("return AMD(tex)(at((x + 0.9f) / 16, (y + 0.1f) / 16), NEAREST, FLAT);", |x, y| {
        [x % 16.0, y, blue(x % 16.0, y), 1.0]
    });
    check("return AMD(tex)(at((x / 4 + 2.5f) / 16, (y + 3.25f) / 16), BILINEAR, FLAT);", |x, y| {
        [x / 4.0 + 2.0, y + 2.75, 0.0, 1.0]
    });
    check("return AMD(tex)(at(x + 0.5f, y + 0.5f), NEAREST, RECT);", |x, y| [x.min(15.0), y, blue(x, y), 1.0]);
    check("return AMD(tex)(at((x + 0.5f) / 16, 0.7f), NEAREST, FLAT1);", |x, _| {
        [x % 16.0, 0.0, blue(x % 16.0, 0.0), 1.0]
    });
    check("return AMD(tex)(at((x + 0.5f) / 16, 0, 4.5f), NEAREST, SHADOW);", |x, _| [f32::from(x % 16.0 > 4.5); 4]);
}

#[test]
fn levels_come_from_the_quad_a_bias_a_number_or_gradients() {
    check_origin("return AMD(tex)(at(x / 16, y / 16), MIPMAPPED, FLAT);", corners(0));
    check_origin("return AMD(tex)(at(x / 16, y / 4), MIPMAPPED, FLAT);", corners(2));
    check_origin("return AMD(txb)(at(x / 8, y / 16, 0, 2), MIPMAPPED, FLAT);", corners(3));
    check_origin("return AMD(txb)(at(x / 4, y / 16, 0, -1), MIPMAPPED, FLAT);", corners(1));
    check_some("return AMD(txl)(at(0, 0, 0, y), MIPMAPPED, FLAT);", |_, y| (y < 4.0).then(|| corners(y as i32)));
    check("return AMD(txl)(at(0, 0, 0, 0.5f), MIPMAPPED, FLAT);", |_, _| [7.5, 7.5, (0.25 + 0.0625) / 2.0, 1.0]);
    // A step of (3, 4) fifths of 2^y texels.
    let body = "f4 step = at(0.6f, 0.8f) * exp2f(y) / 16;
                return AMD(txd)(at(0, 0), x > 5 ? step : at(0, 0), x > 5 ? at(0, 0) : step, MIPMAPPED, FLAT);";
    check_some(body, |_, y| (y < 4.0).then(|| corners(y as i32)));
}

#[test]
fn txf_fetches_and_txq_measures() {
    check("return AMD(txf)(bits(x, y, 0, 0), 2, -1, 0, MIPMAPPED, FLAT);", |x, y| {
        if x < 14.0 && y > 0.0 { [x + 2.0, y - 1.0, 0.0, 1.0] } else { [0.0; 4] }
    });
    check_some("return AMD(txf)(bits(x, y, 0, 1), 0, 0, 0, MIPMAPPED, FLAT);", |x, y| {
        (x < 8.0).then(|| [2.0 * x + 0.5, 2.0 * y + 0.5, 0.25 * f32::from(x + y == 0.0), 1.0])
    });
    let body = "f4 size = AMD(txq)(bits(y, 0, 0, 0), MIPMAPPED, FLAT);
                return at(__float_as_int(size.x), __float_as_int(size.y), 0, __float_as_int(size.w));";
    check(body, |_, y| [16.0 / y.exp2(), 16.0 / y.exp2(), 0.0, 5.0]);
}

#[test]
fn cubes_are_sampled_along_a_direction() {
    // Each points at the centre of texel (2, 3) of its face, by OpenGL's table: s is 1/4 and t is 3/4 of the way out.
    let directions = ["4, -3, -1", "-4, -3, 1", "1, 4, 3", "1, -4, -3", "1, -3, 4", "-1, -3, -4"];
    for (face, direction) in (0u8..).zip(directions) {
        let body = format!("return AMD(txl)(at({direction}) * (x + 1), FACES, CUBE);");
        check(&body, |_, _| [2.0, 3.0, face.into(), 0.0]);
    }
    // The corner of +z stays in the first texel. A step of 1 in x is two of that face's four texels: level 1.
    check_origin("return AMD(tex)(at(x - 1, 1, 1), FACES, CUBE);", [0.5, 0.5, 4.0, 0.25]);
    check("return AMD(txd)(at(-1, 1, 1), at(1, 0, 0), at(0, 0, 0), FACES, CUBE);", |_, _| [0.5, 0.5, 4.0, 0.25]);
}

#[test]
fn vertex_shaders_export_a_position_and_parameters() {
    let source = "__attribute__((amdgpu_vs)) void shader(f4 place, f4 normal) {
        for (int i = 0; i < 4; i++) normal += place;
        AMD(store_output)(AMD(dp4)(place, AMD(load_imm)(0)), 4);
        AMD(store_output)(1, 7);
        AMD(store_output)(normal.z, 21);
        AMD(store_output)(AMD(txl)(at(place.x / 16, 0), NEAREST, FLAT)[0], 22);
    }";
    let inputs: Vec<_> = (0..5).map(|index| vec![[index as f32, 1.0, 2.0, 0.0], [0.0, 0.0, 0.5, 0.0]]).collect();
    let outputs = |x: f32| vec![[0.25 * x + 5.75, 0.0, 0.0, 1.0], [0.0, 8.5, x, 0.0]];
    let expected: Vec<_> = inputs.iter().map(|input| outputs(input[0][0])).collect();
    for target in TARGETS {
        let binary = load(source, target, "-O3");
        assert_eq!(binary.vertex_shader(None).unwrap().run(&resources(), &inputs).unwrap(), expected, "{target}");
        assert!(binary.pixel_shader(None).err().unwrap().to_string().contains("has no pixel shader"));
    }
}

#[test]
fn what_a_stage_or_target_lacks_is_an_error() {
    let refused = |target: &str, stage: &str, body: &str, cause: &str| {
        let source = format!("{PRELUDE}\n{stage} void shader(f4 v) {{\n{body}; }}");
        let log = compile("shader.cu", &source, target, "-O3").expect_err(body);
        assert!(log.starts_with("shader.cu:") && log.lines().next().unwrap().contains(cause), "{target}: {log}");
    };
    let [pixel, vertex] = ["ps", "vs"].map(|stage| format!("__attribute__((amdgpu_{stage}))"));
    for target in ["rv770", "cayman", "gfx600"] {
        refused(target, &vertex, "AMD(kill)(v.x)", "kill");
        refused(target, &vertex, "AMD(store_output)(AMD(tex)(v, 0, FLAT)[0], 0)", "tex");
        refused(target, &vertex, "AMD(store_output)(AMD(ddx)(v, 0, FLAT)[0], 0)", "ddx");
        refused(target, &pixel, "AMD(store_output)(AMD(txl)(v, 18, FLAT)[0], 0)", "txl");
        refused(target, &pixel, "AMD(store_output)(AMD(txl)(v, 0, 99)[0], 0)", "txl");
        refused(target, &pixel, "AMD(store_output)(AMD(load_const)(v.x), 0)", "load_const");
        refused(target, &pixel, "AMD(store_output)(v.x, 128)", "store_output");
        refused(target, &pixel, "AMD(store_output)(threadIdx.x, 0)", "not supported");
        refused(target, "__global__", "AMD(kill)(v.x)", if target == "rv770" { "runs no kernels" } else { "kill" });
    }
    for target in ["gfx1100", "amdil", "sm_90"] {
        refused(target, &pixel, "", "shader");
    }
}
