// What shaders use, on Southern Islands alone: images and exports.

class OnlyGcn1<int number> { list<int> Numbers = [number] # !listsplat(__, 5); }

// It turns on all four lanes of each quad that has one on.
def s_wqm_b64 : Sop1Inst<OnlyGcn1<10>.Numbers, B64, [WritesScc]>;

// The hardware reads as many words of the address as the image's kind has. These are the most for any kind.
class Image<int number, int words, bit samples = true>
    : GcnInstruction<ImageUnit, ImageSpace, OnlyGcn1<number>.Numbers, [Vgpr<B32, 4>],
                     [Vgpr<B32, words>, Nothing, Sgpr<B32, 8>, !if(samples, Sgpr<B32, 4>, Nothing)], []> {
  let Access = LoadAccess;
}
def image_load_mip : Image<1, 4, samples = false>;
def image_get_resinfo : Image<14, 1, samples = false>;
// An address is a bias, a value to compare with, gradients, coordinates and a level, or some of them in that order.
foreach compares = [0, 1] in {
  defvar name = !if(compares, "image_sample_c", "image_sample");
  defvar first = !if(compares, 40, 32);
  def name # "" : Image<first, !add(3, compares)>;
  def name # _d : Image<!add(first, 2), !add(9, compares)>;
  def name # _l : Image<!add(first, 4), !add(4, compares)>;
  def name # _b : Image<!add(first, 5), !add(4, compares)>;
}

def exp : GcnInstruction<ExportUnit, ExportSpace, OnlyGcn1<0>.Numbers, [], !listsplat(Vgpr<F32>, 4), []>;
