; What later releases add to bitcode. After a change:
;   llvm-as-22 opaque.ll -o opaque.22.bc
target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(4) constant [4 x bfloat] [bfloat 1.0, bfloat 2.0, bfloat 4.0, bfloat 8.0]

define range(i32 0, 100) i32 @bounded(ptr captures(none) initializes((0, 4), (8, 12)) %p, i128 range(i128 1, 36893488147419103232) %wide) {
  store i32 1, ptr %p, align 4
  %low = trunc nuw i128 %wide to i32
  %r = urem i32 %low, 100
  ret i32 %r
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %p, ptr addrspace(4) byref(<4 x i32>) align 16 %v) !reqd_work_group_size !0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %private = alloca i32, i32 4, align 4, addrspace(5)
  %odd = or disjoint i32 %t, 64
  %own = getelementptr inbounds nuw i32, ptr addrspace(1) %p, i32 %odd
  %lanes = load <4 x i32>, ptr addrspace(4) %v, align 16
  %more = add <4 x i32> %lanes, splat (i32 3)
  store <4 x i32> %more, ptr addrspace(5) %private, align 4
  %chosen = getelementptr i32, ptr addrspace(5) %private, i32 %t
  %x = load i32, ptr addrspace(5) %chosen, align 4
  %factor = load bfloat, ptr addrspace(4) getelementptr inbounds nuw inrange(-2, 4) (i8, ptr addrspace(4) @table, i64 2), align 2
  %number = fptoui bfloat %factor to i32
  %y = mul i32 %x, %number
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %p, i64 4) ]
  %old = atomicrmw usub_sat ptr addrspace(1) %own, i32 %y syncscope("agent") monotonic, align 4
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
