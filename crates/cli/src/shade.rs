//! `warpsmith shade`: runs a pixel shader over an image, and writes that as a PNG file.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use warpsmith::Options;
use warpsmith::launch::Error;
use warpsmith::sim::graphics::{self, Image, Resources, Texture};
use warpsmith_base::conventions::TEXTURE_UNITS;

use crate::{Outcome, input, output, refuse_command_line};

#[derive(Args)]
pub struct Arguments {
    /// A source file with a pixel shader, or what was compiled from one (.o, .hsaco)
    file: PathBuf,
    /// The PNG file to write; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "256x256", value_parser = parse_size)]
    size: (u32, u32),
    /// The shader to run, where the file has several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The next constant register: up to four numbers, and zero for the rest
    #[arg(long = "constant", value_name = "X,Y,Z,W", allow_hyphen_values = true, value_parser = parse_constant)]
    constants: Vec<[f32; 4]>,
    /// The next texture unit: a PNG file or, for a cube, six in the order +x, -x, +y, -y, +z, -z
    #[arg(long = "texture", value_name = "FILE[,FILE...]")]
    textures: Vec<String>,
    /// How textures are filtered: once for all units, or once for each
    #[arg(long = "filter", value_enum, default_value = "mipmapped")]
    filters: Vec<Filter>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Filter {
    Nearest,
    Bilinear,
    /// Bilinear in the two nearest levels, and linear between them
    Mipmapped,
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=Image::LARGEST).contains(side));
    let size = text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| format!("a size is two numbers from 1 to {}, such as 640x480", Image::LARGEST))
}

fn parse_constant(text: &str) -> Result<[f32; 4], String> {
    let mut numbers = text.split(',').map(|number| number.trim().parse::<f32>().map_err(|cause| cause.to_string()));
    let [x, y, z, w] = [(); 4].map(|()| numbers.next().unwrap_or(Ok(0.0)));
    numbers.next().map_or(Ok([x?, y?, z?, w?]), |_| Err("a register has four channels".to_owned()))
}

pub fn main(arguments: &Arguments, options: &Options) -> Outcome {
    let Arguments { textures, filters, .. } = arguments;
    if textures.len() > TEXTURE_UNITS as usize || (filters.len() > 1 && filters.len() != textures.len()) {
        refuse_command_line(format!("give up to {TEXTURE_UNITS} textures, and one `--filter` for all or for each"));
    }
    if options.target().is_ptx() {
        refuse_command_line("NVIDIA's targets have no shaders");
    }
    let code = input::code(&arguments.file, options)?;
    let images = textures.iter().flat_map(|list| list.split(',')).map(PathBuf::from);
    output::refuse_overwriting(images.chain(code.files), [&arguments.output]);
    let binary = options.target().load(&code.name, &code.bytes)?;
    let shader = binary.pixel_shader(arguments.entry.as_deref())?;
    let textures =
        textures.iter().zip(filters.iter().cycle()).map(|(list, &filter)| read_texture(list, filter).map(Some));
    let resources =
        Resources { constants: arguments.constants.concat(), textures: textures.collect::<Result<_, _>>()? };
    let image = graphics::render(&*shader, &resources, arguments.size.0, arguments.size.1)?;
    output::save(&arguments.output, &to_png(&image)?)
}

fn read_texture(list: &str, filter: Filter) -> Result<Texture, Error> {
    let read = |file: &str| read_png(file).map_err(|cause| Error::new(format!("cannot read {file}: {cause}")));
    let filter = match filter {
        Filter::Nearest => graphics::Filter::Nearest,
        Filter::Bilinear => graphics::Filter::Bilinear,
        Filter::Mipmapped => graphics::Filter::Mipmapped,
    };
    Texture::new(list.split(',').map(read).collect::<Result<_, _>>()?, filter)
}

/// Samples count from 0 to 1 as they are stored: no gamma is undone.
fn read_png(file: &str) -> Outcome<Image> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(file)?));
    decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    if width.max(height) > Image::LARGEST {
        return Err(format!("a side has over {} pixels", Image::LARGEST).into());
    }
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    let sample = |index: usize| match frame.bit_depth {
        png::BitDepth::Sixteen => f32::from(u16::from_be_bytes([bytes[2 * index], bytes[2 * index + 1]])) / 65535.0,
        _ => f32::from(bytes[index]) / 255.0,
    };
    let samples = frame.color_type.samples();
    let is_grey = frame.color_type == png::ColorType::GrayscaleAlpha;
    let channels = if is_grey { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
    Ok(Image::new(frame.width, frame.height, |x, y| {
        channels.map(|it| sample((y * frame.width + x) as usize * samples + it))
    }))
}

fn to_png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    // The cast clamps, and makes 0 of a NaN.
    let samples: Vec<u8> = image.pixels.as_flattened().iter().map(|channel| (channel * 255.0).round() as u8).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(bytes)
}
