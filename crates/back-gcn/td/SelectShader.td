// What is left of the graphics intrinsics after `src/legalize/shader.rs`.

def : Plain<amdgpu_mul, v_mul_dx9_zero_f32>;

def ReadTexture : Pseudo;
foreach intrinsic = [amdgpu_tex, amdgpu_txb, amdgpu_txl, amdgpu_txd, amdgpu_txf, amdgpu_txq] in
  def : Pat<(intrinsic variable_ops), (ReadTexture)>;
