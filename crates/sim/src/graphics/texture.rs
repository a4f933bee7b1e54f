//! Textures, flat or cube, and how they are sampled.

use super::{Image, Vector, gradients};
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Bilinear,
    /// Bilinear in the two nearest levels, and linear between them.
    Mipmapped,
}

#[derive(Clone, Debug)]
pub struct Texture {
    /// One face or six, each with its levels.
    faces: Vec<Vec<Image>>,
    filter: Filter,
}

/// Where a sample's level of detail comes from.
#[derive(Clone, Copy)]
pub enum Level<'a> {
    Given(f32),
    /// How s and t change along x, and along y.
    Gradients([[f32; 2]; 2]),
    /// The coordinates of the quad's four lanes, and a bias.
    Quad(&'a [[f32; 3]; 4], f32),
}

#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    /// s, t and, for a cube, the face. As on AMD's hardware, a cube's s and t run from 1 to 2.
    pub coordinates: [f32; 3],
    /// Whether s and t are fractions of the texture, and do not count texels.
    pub is_normalized: bool,
    pub level: Level<'a>,
    /// Makes each texel 1 if this is at most its red channel, and otherwise 0.
    pub reference: Option<f32>,
}

fn blend(a: Vector, b: Vector, weight: f32) -> Vector {
    std::array::from_fn(|channel| a[channel] + (b[channel] - a[channel]) * weight)
}

/// The next level: each texel is the mean of four.
fn halved(image: &Image) -> Option<Image> {
    let texel = |x: u32, y: u32| image.pixel(x.min(image.width - 1), y.min(image.height - 1));
    let row = |x: u32, y: u32| blend(texel(2 * x, y), texel(2 * x + 1, y), 0.5);
    let mean = |x: u32, y: u32| blend(row(x, 2 * y), row(x, 2 * y + 1), 0.5);
    (image.pixels.len() > 1).then(|| Image::new((image.width / 2).max(1), (image.height / 2).max(1), mean))
}

/// For each face: the directions of its s and t axes, and of its centre.
const FACES: [[[f32; 3]; 3]; 6] = [
    [[0., 0., -1.], [0., -1., 0.], [1., 0., 0.]],
    [[0., 0., 1.], [0., -1., 0.], [-1., 0., 0.]],
    [[1., 0., 0.], [0., 0., 1.], [0., 1., 0.]],
    [[1., 0., 0.], [0., 0., -1.], [0., -1., 0.]],
    [[1., 0., 0.], [0., -1., 0.], [0., 0., 1.]],
    [[-1., 0., 0.], [0., -1., 0.], [0., 0., -1.]],
];

fn face_of(coordinates: [f32; 3]) -> usize {
    (coordinates[2] as usize).min(FACES.len() - 1)
}

/// A point of one face, as the plane of another sees it.
fn reprojected(point: [f32; 3], onto: usize) -> [f32; 2] {
    let [along_s, along_t, centre] = FACES[face_of(point)];
    let [s, t] = [point[0] - 1.5, point[1] - 1.5];
    let direction = [0, 1, 2].map(|axis| s * along_s[axis] + t * along_t[axis] + 0.5 * centre[axis]);
    let [s, t, depth] = FACES[onto].map(|axis| (0..3).map(|at| axis[at] * direction[at]).sum::<f32>());
    [s, t].map(|part| 0.5 * part / depth.abs() + 1.5)
}

impl Texture {
    /// `faces` is one image or, for a cube, six squares of one size in the order +x, -x, +y, -y, +z, -z.
    pub fn new(faces: Vec<Image>, filter: Filter) -> Result<Texture, Error> {
        let is_like_first = |face: &Image| (face.width, face.height) == (faces[0].width, faces[0].width);
        if faces.len() != 1 && (faces.len() != FACES.len() || !faces.iter().all(is_like_first)) {
            return Err(Error::new("a texture is one image, or six square ones of the same size"));
        }
        if faces.iter().any(|face| {
            face.pixels.is_empty() || face.pixels.len() as u64 != u64::from(face.width) * u64::from(face.height)
        }) {
            return Err(Error::new("an image of a texture has no pixels, or not as many as its size says"));
        }
        let levels = |face| std::iter::successors(Some(face), |it| halved(it).filter(|_| filter == Filter::Mipmapped));
        Ok(Texture { faces: faces.into_iter().map(|face| levels(face).collect()).collect(), filter })
    }

    fn is_cube(&self) -> bool {
        self.faces.len() > 1
    }

    /// A level's width, height and depth, which are 0 if there is no such level, and the number of levels.
    pub fn size(&self, level: u32) -> [u32; 4] {
        let (levels, count) = (&self.faces[0], self.faces[0].len() as u32);
        levels.get(level as usize).map_or([0, 0, 0, count], |image| [image.width, image.height, 1, count])
    }

    /// One texel, or zero if there is none there.
    pub fn fetch(&self, x: i32, y: i32, level: u32) -> Vector {
        let image = self.faces[0].get(level as usize).filter(|it| (x as u32) < it.width && (y as u32) < it.height);
        image.map_or([0.0; 4], |image| image.pixel(x as u32, y as u32))
    }

    pub fn sample(&self, sampling: &Sampling) -> Vector {
        let levels = &self.faces[if self.is_cube() { face_of(sampling.coordinates) } else { 0 }];
        // A level that is not a number becomes the first.
        let level = self.level(sampling).max(0.0).min(levels.len() as f32 - 1.0);
        let [finer, coarser] = [level.floor(), level.ceil()].map(|at| self.filtered(&levels[at as usize], sampling));
        blend(finer, coarser, level.fract())
    }

    fn level(&self, sampling: &Sampling) -> f32 {
        let (slopes, bias) = match sampling.level {
            Level::Given(level) => return level,
            Level::Gradients(slopes) => (slopes, 0.0),
            Level::Quad(quad, bias) => {
                let place = |point: [f32; 3]| match self.is_cube() {
                    true => reprojected(point, face_of(quad[0])),
                    false => [point[0], point[1]],
                };
                let [of_s, of_t] = [0, 1].map(|axis| gradients(0, |lane| place(quad[lane])[axis]));
                ([[of_s[0], of_t[0]], [of_s[1], of_t[1]]], bias)
            }
        };
        let [width, height, ..] = self.size(0).map(|size| if sampling.is_normalized { size as f32 } else { 1.0 });
        let [along_x, along_y] = slopes.map(|[s, t]| (s * width).hypot(t * height));
        along_x.max(along_y).log2() + bias
    }

    /// Flat textures repeat. A cube's faces, and coordinates that count texels, stop at the edge.
    fn filtered(&self, image: &Image, sampling: &Sampling) -> Vector {
        let (sizes, whole) = ([image.width, image.height], self.size(0));
        let [x, y] = [0, 1].map(|axis| {
            let coordinate = sampling.coordinates[axis] - f32::from(u8::from(self.is_cube()));
            coordinate * (sizes[axis] as f32 / if sampling.is_normalized { 1.0 } else { whole[axis] as f32 })
        });
        let repeats = sampling.is_normalized && !self.is_cube();
        let inside = |at: f32, size: u32| match repeats {
            true => (at as i64).rem_euclid(size.into()) as u32,
            false => (at as u32).min(size - 1),
        };
        let texel = |x: f32, y: f32| {
            let texel = image.pixel(inside(x, image.width), inside(y, image.height));
            sampling.reference.map_or(texel, |reference| [f32::from(u8::from(reference <= texel[0])); 4])
        };
        if self.filter == Filter::Nearest {
            return texel(x.floor(), y.floor());
        }
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let row = |top: f32| blend(texel(left, top), texel(left + 1.0, top), x - 0.5 - left);
        blend(row(top), row(top + 1.0), y - 0.5 - top)
    }
}
