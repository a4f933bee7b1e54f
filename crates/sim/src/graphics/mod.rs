//! Runs a pixel shader over an image in 2x2 quads. It knows no instruction set: each is a [`Shader`].

mod texture;

pub use texture::{Filter, Level, Sampling, Texture};

use crate::Error;

/// The four channels of a register, or of a texel.
pub type Vector = [f32; 4];

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Row after row, from the top.
    pub pixels: Vec<Vector>,
}

impl Image {
    /// The most pixels along a side.
    pub const LARGEST: u32 = 8192;

    pub fn new(width: u32, height: u32, pixel: impl Fn(u32, u32) -> Vector) -> Image {
        Image { width, height, pixels: (0..width * height).map(|at| pixel(at % width, at / width)).collect() }
    }

    pub fn pixel(&self, x: u32, y: u32) -> Vector {
        self.pixels[(y * self.width + x) as usize]
    }
}

/// What every run of a shader shares.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// Constant buffer 0. What lies past its end is zero.
    pub constants: Vec<f32>,
    /// By texture unit.
    pub textures: Vec<Option<Texture>>,
}

impl Resources {
    pub fn texture(&self, unit: u32) -> Result<&Texture, String> {
        let texture = self.textures.get(unit as usize).and_then(Option::as_ref);
        texture.ok_or_else(|| format!("the shader reads texture unit {unit}, which has no texture"))
    }
}

/// The registers that one pixel or vertex starts with, or those that it exports.
pub type Registers = Vec<Vector>;

pub trait Shader: Sync {
    /// How many pixels or vertices one wave takes: a multiple of 4.
    fn lanes(&self) -> usize;

    /// Runs one wave. A quad is four lanes: top left, top right, bottom left, bottom right. Inputs that are not given
    /// are zero. A pixel that is discarded has no outputs.
    fn run(&self, resources: &Resources, inputs: &[Registers]) -> Result<Vec<Registers>, Error>;
}

/// Of a file's shaders of one stage, the one called `name`, or the only one.
pub(crate) fn choose_shader<'a, T>(
    file: &str,
    stage: &str,
    name: Option<&str>,
    shaders: impl Iterator<Item = (&'a str, T)>,
) -> Result<T, Error> {
    let mut wanted = shaders.filter(|(own, _)| name.is_none_or(|name| name == *own));
    let named = name.map_or(String::new(), |name| format!(" called '{name}'"));
    match (wanted.next(), wanted.next()) {
        (Some((_, shader)), None) => Ok(shader),
        (None, _) => Err(Error::new(format!("{file} has no {stage} shader{named}"))),
        _ => Err(Error::new(format!("{file} has more than one {stage} shader: name the one to run"))),
    }
}

/// For a lane: how a value changes across its quad, along x and along y. All four lanes get the same.
pub fn gradients(lane: usize, value: impl Fn(usize) -> f32) -> [f32; 2] {
    let first = lane & !3;
    [1, 2].map(|step| value(first + step) - value(first))
}

/// Input 0 is the pixel's centre as a fraction of the image, `(u, v, 0, 1)`, and input 1 the same in pixels.
/// A pixel that is discarded stays transparent black.
pub fn render(shader: &dyn Shader, resources: &Resources, width: u32, height: u32) -> Result<Image, Error> {
    if !(1..=Image::LARGEST).contains(&width) || !(1..=Image::LARGEST).contains(&height) {
        return Err(Error::new(format!("each side of an image has from 1 to {} pixels", Image::LARGEST)));
    }
    let mut image = Image::new(width, height, |_, _| [0.0; 4]);
    let inputs = |&(x, y): &(u32, u32)| {
        let (x, y) = (x as f32 + 0.5, y as f32 + 0.5);
        vec![[x / width as f32, y / height as f32, 0.0, 1.0], [x, y, 0.0, 1.0]]
    };
    for top in (0..height).step_by(2) {
        // A quad that hangs over the edge still runs whole, for the sake of its derivatives.
        let quad = |left: u32| [(left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)];
        let row: Vec<_> = (0..width).step_by(2).flat_map(quad).collect();
        for wave in row.chunks(shader.lanes()) {
            let outputs = shader.run(resources, &wave.iter().map(inputs).collect::<Vec<_>>())?;
            for (&(x, y), outputs) in wave.iter().zip(outputs).filter(|((x, y), _)| *x < width && *y < height) {
                image.pixels[(y * width + x) as usize] = outputs.first().copied().unwrap_or_default();
            }
        }
    }
    Ok(image)
}
