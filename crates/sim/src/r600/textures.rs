//! Texture fetches and derivatives.

use warpsmith_isa_r600::abi::FIRST_TEXTURE;
use warpsmith_isa_r600::{Opcode, Swizzle, TextureFetch};

use super::wave::Wave;
use crate::graphics::{Level, Sampling, Texture, gradients};
use crate::wave::{Lanes, Step, UNWRITTEN, in_lane, lanes_of};

impl Wave<'_> {
    pub fn fetch_texture(&mut self, opcode: Opcode, word: &TextureFetch) -> Step<[Lanes; 4]> {
        let source = self.swizzled(word.source_gpr, Swizzle(word.source_swizzle));
        let mut components = [UNWRITTEN; 4];
        if let Opcode::SetGradientsH | Opcode::SetGradientsV = opcode {
            self.gradients[usize::from(opcode == Opcode::SetGradientsV)] = source;
            return Ok(components);
        }
        for lane in lanes_of(self.masks.active) {
            let texel = match opcode {
                Opcode::GetGradientsH | Opcode::GetGradientsV => source.each_ref().map(|channel| {
                    let both = gradients(lane, |lane| f32::from_bits(channel[lane]));
                    both[usize::from(opcode == Opcode::GetGradientsV)].to_bits()
                }),
                _ => self.read_texture(in_lane(lane, self.texture(word))?, (opcode, word), &source, lane),
            };
            components.iter_mut().zip(texel).for_each(|(component, bits)| component[lane] = bits);
        }
        Ok(components)
    }

    fn texture(&self, word: &TextureFetch) -> Result<&Texture, String> {
        let unit = word.resource.checked_sub(FIRST_TEXTURE).ok_or("it reads a constant buffer as a texture")?;
        self.context.resources.ok_or("a kernel has no textures")?.texture(unit)
    }

    fn read_texture(
        &self,
        texture: &Texture,
        (opcode, word): (Opcode, &TextureFetch),
        source: &[Lanes; 4],
        lane: usize,
    ) -> [u32; 4] {
        use Opcode::*;
        let float = |channel: usize, lane: usize| f32::from_bits(source[channel][lane]);
        let [right, down, _] = word.texel_offsets();
        let is_normalized = word.normalized & 1 == 1;
        let [width, height, ..] = texture.size(0).map(|size| if is_normalized { size as f32 } else { 1.0 });
        let point =
            |lane| [float(0, lane) + right as f32 / width, float(1, lane) + down as f32 / height, float(2, lane)];
        let quad = [0, 1, 2, 3].map(|corner| point(lane & !3 | corner));
        let compares = matches!(opcode, SampleC | SampleCL | SampleCLb | SampleCLz | SampleCG);
        let given = float(if compares { 2 } else { 3 }, lane);
        let level = match opcode {
            GetTextureResinfo => return texture.size(source[0][lane]),
            Ld => {
                let [x, y] =
                    [(0, right), (1, down)].map(|(axis, offset)| (source[axis][lane] as i32).wrapping_add(offset));
                return texture.fetch(x, y, source[3][lane]).map(f32::to_bits);
            }
            SampleL | SampleCL => Level::Given(given),
            SampleLz | SampleCLz => Level::Given(0.0),
            SampleLb | SampleCLb => Level::Quad(&quad, given),
            SampleG | SampleCG => {
                Level::Gradients(self.gradients.each_ref().map(|it| [0, 1].map(|axis| f32::from_bits(it[axis][lane]))))
            }
            _ => Level::Quad(&quad, 0.0),
        };
        let reference = compares.then(|| float(3, lane));
        texture.sample(&Sampling { coordinates: point(lane), is_normalized, level, reference }).map(f32::to_bits)
    }
}
