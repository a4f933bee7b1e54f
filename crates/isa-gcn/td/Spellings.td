// Instructions go by RDNA3's names. These rules give the names on the other generations.

multiclass Formerly<list<string> prefixes, list<list<string>> changes> {
  foreach change = changes in def : Respell<BeforeRdna3, prefixes, change[0], change[1]>;
}
multiclass On<list<Generation> generations, list<string> prefixes, list<list<string>> changes> {
  foreach change = changes in def : Respell<generations, prefixes, change[0], change[1]>;
}

defm : Formerly<["s_"], [
  ["_not1", "n2"], ["_not0", "n1"], ["ctz", "ff1"], ["clz_i32_u", "flbit_i32_b"], ["cls", "flbit"],
  ["set_inst_prefetch_distance", "inst_prefetch"]]>;
defm : Formerly<["v_"], [
  ["clz_i32", "ffbh"], ["ctz_i32", "ffbl"], ["cls", "ffbh"], ["pk_rtz", "pkrtz"], ["dot2acc", "dot2c"],
  ["dx9_zero", "legacy"], ["cvt_floor", "cvt_flr"], ["cvt_nearest", "cvt_rpi"]]>;
defm : Formerly<["ds_"], [
  ["_2addr_stride64", "2st64"], ["_2addr", "2"], ["load", "read"], ["storexchg", "wrxchg"], ["_store", "_write"]]>;
defm : Formerly<["s_load", "s_buffer", "flat_", "global_", "scratch_", "buffer_"], [
  ["atomic_min_i", "atomic_smin_b"], ["atomic_min_u", "atomic_umin_b"], ["atomic_max_i", "atomic_smax_b"],
  ["atomic_max_u", "atomic_umax_b"], ["_u32$", "_b32$"], ["_u64$", "_b64$"]]>;
defm : Formerly<["flat_atomic", "global_atomic", "buffer_atomic"], [["_b32$", "$"], ["_b64$", "_x2$"]]>;
defm : Formerly<["s_load", "s_buffer", "flat_", "global_", "scratch_", "buffer_"], [
  ["_u8$", "_ubyte$"], ["_i8$", "_sbyte$"], ["_u16$", "_ushort$"], ["_i16$", "_sshort$"], ["_b8$", "_byte$"],
  ["_b16$", "_short$"], ["_b32$", "_dword$"], ["_b64$", "_dwordx2$"], ["_b96$", "_dwordx3$"], ["_b128$", "_dwordx4$"],
  ["_b256$", "_dwordx8$"], ["_b512$", "_dwordx16$"]]>;
foreach part = ["d16_hi", "d16"] in
  foreach size = ["ubyte", "sbyte", "byte", "short"] in
    def : Respell<BeforeRdna3, ["flat_", "global_", "scratch_", "buffer_"], part # "_" # size, size # "_" # part>;
defm : On<[Gcn1, Rdna2], ["flat_atomic", "global_atomic", "buffer_atomic"], [
  ["min_f32", "fmin"], ["max_f32", "fmax"], ["min_f64", "fmin_x2"], ["max_f64", "fmax_x2"]]>;

defm : On<[Gcn1], ["v_"], [
  ["add_co_ci", "addc"], ["sub_co_ci", "subb"], ["subrev_co_ci", "subbrev"], ["_co_u32", "_i32"]]>;
defm : On<Cdna, ["v_"], [
  ["add_co_ci", "addc_co"], ["sub_co_ci", "subb_co"], ["subrev_co_ci", "subbrev_co"], ["_nc_", "_"]]>;
defm : On<[Cdna2], ["v_mfma"], [
  ["_bf16$", "bf16_1k$"], ["_f16$", "f16$"], ["_f32$", "f32$"], ["_f64$", "f64$"], ["_i8$", "i8$"]]>;

defm : On<[Rdna4], ["s_"], [
  ["s_add_u32", "s_add_co_u32"], ["s_sub_u32", "s_sub_co_u32"], ["s_add_i32", "s_add_co_i32"],
  ["s_sub_i32", "s_sub_co_i32"], ["addc", "add_co_ci"], ["subb", "sub_co_ci"], ["addk", "addk_co"],
  ["waitcnt_depctr", "wait_alu"]]>;
defm : On<[Rdna4], ["v_"], [["mad_u64", "mad_co_u64"], ["mad_i64", "mad_co_i64"], ["_gfx12$", "$"]]>;
defm : On<[Rdna4], ["s_", "v_", "ds_", "flat_", "global_", "buffer_"], [
  ["min_f", "min_num_f"], ["max_f", "max_num_f"], ["min3_f", "min3_num_f"], ["max3_f", "max3_num_f"],
  ["med3_f", "med3_num_f"], ["min_rtn_f", "min_num_rtn_f"], ["max_rtn_f", "max_num_rtn_f"]]>;
