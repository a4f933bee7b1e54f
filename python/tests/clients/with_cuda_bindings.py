from cuda.bindings import nvjitlink, nvrtc, nvvm


def checked(result):
    assert result[0] == nvrtc.nvrtcResult.NVRTC_SUCCESS, result
    return result[1] if len(result) > 1 else None


def read(get_size, get, program):
    buffer = bytearray(checked(get_size(program)))
    checked(get(program, buffer))
    return bytes(buffer)


source = b'#include "two.h"\ntemplate <class T> __global__ void twice(T *p) { *p *= TWO; }'
program = checked(nvrtc.nvrtcCreateProgram(source, b"twice.cu", 1, [b"#define TWO 2"], [b"two.h"]))
checked(nvrtc.nvrtcAddNameExpression(program, b"twice<int>"))
checked(nvrtc.nvrtcCompileProgram(program, 1, [b"-arch=sm_90"]))
assert checked(nvrtc.nvrtcGetLoweredName(program, b"twice<int>")) == b"_Z5twiceIiEvPT_"
ptx = read(nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, program)
assert b"warpsmith" in ptx and ptx.endswith(b"\0")
assert read(nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, program) == ptx
assert 90 in checked(nvrtc.nvrtcGetSupportedArchs())
checked(nvrtc.nvrtcDestroyProgram(program))

ir = b"""define void @one(i32* %p) {
  store i32 1, i32* %p
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @one, !"kernel", i32 1}
"""
program = nvvm.create_program()
nvvm.add_module_to_program(program, ir, len(ir), "one.ll")
nvvm.verify_program(program, 0, [])
nvvm.compile_program(program, 2, ["-arch=compute_90", "-gen-lto"])
module = bytearray(nvvm.get_compiled_result_size(program))
nvvm.get_compiled_result(program, module)
nvvm.destroy_program(program)

linker = nvjitlink.create(2, ["-arch=sm_90", "-lto"])
nvjitlink.add_data(linker, nvjitlink.InputType.LTOIR, module, len(module), "one")
nvjitlink.complete(linker)
linked = bytearray(nvjitlink.get_linked_cubin_size(linker))
nvjitlink.get_linked_cubin(linker, linked)
nvjitlink.destroy(linker)
assert b".entry one" in linked
