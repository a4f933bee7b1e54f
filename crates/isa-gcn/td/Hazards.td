// Sequences of instructions that the hardware does not interlock. The back end cures them and the simulator looks for
// them, both through `hazards::Tracker`.

// Sorts of instruction. `Valu` includes the matrix instructions, and `Xdl` is an MFMA of anything but f32.
class Group<string name> : Named<name>;
foreach name = ["Salu", "Valu", "NotMfma", "OtherOpcode", "Trans", "NotTrans", "Dot", "Dpp", "DivFmas", "LaneAccess",
                "Permute", "Cmpx", "PartialResult", "Mfma", "Xdl", "SingleMfma", "Wmma", "Relative", "Vmem", "Smem",
                "WideStore", "ValuOrMemory", "Special"] in
  def name # Group : Group<name>;
def : Enumeration<"Group">;

// Some of an instruction's registers. `Reads` has the implicit ones too, but for EXEC.
class Role<string name> : Named<name>;
foreach name = ["Results", "ScalarResults", "VectorResults", "Reads", "ReadsAndExec", "Exec", "Vcc", "M0", "All",
                "First", "Second", "Factors", "Addend", "UnchainedAddend"] in
  def name # Role : Role<name>;
def : Enumeration<"Role">;

// `Nop` counts wait states: one for each instruction, and n + 1 for `s_nop n`. The others count vector instructions.
class Cure<string name> : Named<name>;
foreach name = ["Nop", "VectorNop", "VectorMove", "WaitAlu"] in def name # Cure : Cure<name>;
def : Enumeration<"Cure">;

// After an instruction in `first`, no instruction in `second` may have one of the same registers in the given role
// until `distance` has passed.
class Hazard<string description, list<Generation> generations, Group first, Role exposed, Group second, Role touched,
             int distance, string source> {
  string Description = description;
  int Generations = !foldl(0, !range(Everywhere), set, at,
      !or(set, !shl(!size(!filter(each, generations, !eq(each, Everywhere[at]))), at)));
  list<SubtargetFeature> Needs = [];
  Group First = first;
  Role Exposed = exposed;
  Group Second = second;
  Role Touched = touched;
  int Distance = distance;
  // The first instruction is an MFMA, and its passes less one are added to the distance.
  bit IsByPasses = false;
  Cure Cure = NopCure;
  // The check in LLVM's GCNHazardRecognizer.cpp, or another place where the rule can be read.
  string Source = source;
  // The first release of LLVM that cures it.
  int LlvmSince = 0;
}

//===--- GCN and CDNA ---------------------------------------------------------------------------------------------===//

def ScalarBeforeSmem : Hazard<"a scalar load reads an SGPR that a vector instruction has just written",
    [Gcn1], ValuGroup, ScalarResultsRole, SmemGroup, ReadsRole, 4, "checkSMRDHazards">;
def ScalarBeforeVmem : Hazard<"a memory instruction reads an SGPR that a vector instruction has just written",
    Cdna, ValuGroup, ScalarResultsRole, VmemGroup, ReadsAndExecRole, 5, "checkVMEMHazards">;
// LLVM applies this from gfx8 on only. The wait is kept on gfx6 as a precaution.
let LlvmSince = 1000 in
def ScalarBeforeBuffer : Hazard<ScalarBeforeVmem.Description,
    [Gcn1], ValuGroup, ScalarResultsRole, VmemGroup, ReadsRole, 5, "checkVMEMHazards">;
def VccBeforeDivision : Hazard<"v_div_fmas reads VCC just after a vector instruction wrote it",
    [Gcn1] # Cdna, ValuGroup, ScalarResultsRole, DivFmasGroup, VccRole, 4, "checkDivFMasHazards">;
def ScalarBeforeLaneSelect : Hazard<"a lane is picked by an SGPR that a vector instruction has just written",
    [Gcn1] # Cdna, ValuGroup, ScalarResultsRole, LaneAccessGroup, SecondRole, 4, "checkRWLaneHazards">;
def VectorBeforeDpp : Hazard<"DPP reads a VGPR that has just been written",
    Cdna, ValuGroup, VectorResultsRole, DppGroup, ReadsRole, 2, "checkDPPHazards">;
def ExecBeforeDpp : Hazard<"DPP follows a vector instruction that wrote EXEC",
    Cdna, ValuGroup, ScalarResultsRole, DppGroup, ExecRole, 5, "checkDPPHazards">;
def M0BeforeRelativeMove : Hazard<"a relative move reads M0 just after it was written",
    Cdna, SaluGroup, ResultsRole, RelativeGroup, M0Role, 1, "checkReadM0Hazards">;
foreach cdna3 = [0, 1] in
  def WideStoreDataCdna # !add(2, cdna3) : Hazard<"the data of a store of over 64 bits is overwritten at once",
      [Cdna[cdna3]], WideStoreGroup, SecondRole, ValuGroup, ResultsRole, !add(1, cdna3), "checkVALUHazardsHelper">;
// A page fault replays a whole run of memory instructions, so the run must not overwrite what it reads.
def ReplayedClause : Hazard<"a run of memory instructions that XNACK may replay overwrites its own operands",
    Cdna, SpecialGroup, AllRole, SpecialGroup, AllRole, 1, "checkSoftClauseHazards">;
// LLVM looks only five instructions back.
let LlvmSince = 1000 in
def ReplayedLongClause : Hazard<ReplayedClause.Description,
    Cdna, SpecialGroup, AllRole, SpecialGroup, AllRole, 1, "checkSoftClauseHazards">;

def DotResult : Hazard<"another instruction uses the result of a dot product at once",
    Cdna, DotGroup, ResultsRole, OtherOpcodeGroup, AllRole, 3, "checkMAIVALUHazards">;
def DotResultAsFactor : Hazard<"a dot product multiplies the result of the one before",
    Cdna, DotGroup, ResultsRole, DotGroup, FactorsRole, 3, "checkMAIVALUHazards">;

def TransForwarding : Hazard<"the result of a transcendental instruction is read at once",
    [Cdna3], TransGroup, ResultsRole, NotTransGroup, ReadsRole, 1, "checkVALUHazards">;
def PartialResultForwarding : Hazard<"a register is read just after a part of it was written",
    [Cdna3], PartialResultGroup, VectorResultsRole, ValuGroup, ReadsRole, 1, "checkVALUHazards">;
def ScalarBeforeValu : Hazard<"a vector instruction reads an SGPR that another has just written",
    [Cdna3], ValuGroup, ScalarResultsRole, ValuGroup, ReadsRole, 2, "checkVALUHazards">;
def VectorBeforeLaneRead : Hazard<"a lane is read from a VGPR that has just been written",
    [Cdna3], ValuGroup, VectorResultsRole, LaneAccessGroup, FirstRole, 1, "checkVALUHazards">;
def ExecBeforeLaneAccess : Hazard<"a lane is read or written just after a vector instruction wrote EXEC",
    [Cdna3], ValuGroup, ScalarResultsRole, LaneAccessGroup, ExecRole, 4, "checkVALUHazards">;

//===--- MFMA -----------------------------------------------------------------------------------------------------===//

def VectorBeforeMfma : Hazard<"an MFMA reads a register that has just been written",
    Cdna, NotMfmaGroup, VectorResultsRole, MfmaGroup, ReadsRole, 2, "checkMAIHazards90A">;
def ExecBeforeMfma : Hazard<"an MFMA follows a vector instruction that wrote EXEC",
    Cdna, NotMfmaGroup, ScalarResultsRole, MfmaGroup, ExecRole, 4, "checkMAIHazards90A">;

// A result is ready `late` wait states after the passes, and `lateAddend` for an addend. An addend that is exactly
// the result before it needs no wait.
multiclass MfmaResult<Generation generation, Group group, int late, int lateAddend, list<SubtargetFeature> needs = []> {
  let IsByPasses = true, Needs = needs in {
    def Result : Hazard<"the result of an MFMA is used before it is ready",
        [generation], group, ResultsRole, ValuOrMemoryGroup, AllRole, !add(late, 1), "checkMAIVALUHazards">;
    def Factor : Hazard<"an MFMA multiplies the result of another before it is ready",
        [generation], group, ResultsRole, MfmaGroup, FactorsRole, !add(late, 1), "checkMAIHazards90A">;
    def Addend : Hazard<"an MFMA adds a part of the result of another before it is ready",
        [generation], group, ResultsRole, MfmaGroup, UnchainedAddendRole, !add(lateAddend, 1), "checkMAIHazards90A">;
  }
}
defm Cdna2Mfma : MfmaResult<Cdna2, MfmaGroup, 3, 0>;
defm SingleMfma : MfmaResult<Cdna3, SingleMfmaGroup, 2, 0>;
defm Xdl : MfmaResult<Cdna3, XdlGroup, 3, 1>;
defm Gfx950Xdl : MfmaResult<Cdna3, XdlGroup, 4, 2, [Gfx950]>;
let IsByPasses = true in
foreach cdna3 = [0, 1] in
  def AddendOverwrittenCdna # !add(2, cdna3) : Hazard<"the addend of an MFMA is overwritten while it is being read",
      [Cdna[cdna3]], !if(cdna3, XdlGroup, MfmaGroup), AddendRole, ValuOrMemoryGroup, ResultsRole, 0,
      "checkMAIVALUHazards">;

//===--- RDNA -----------------------------------------------------------------------------------------------------===//

// Two more transcendental instructions end it too, as does any instruction for vector memory or LDS.
let Needs = [TransUseHazard], Cure = WaitAluCure in
def TransUse : Hazard<"the result of a transcendental instruction is read too soon",
    [Rdna3], TransGroup, VectorResultsRole, ValuGroup, ReadsRole, 6, "fixVALUTransUseHazard">;
let Cure = VectorNopCure in
def WmmaResultAsFactor : Hazard<"a WMMA multiplies the result of the one before",
    SinceRdna3, WmmaGroup, ResultsRole, WmmaGroup, FactorsRole, 1, "fixWMMAHazards">;
let Cure = VectorMoveCure, LlvmSince = 20 in
def ExecBeforePermute : Hazard<"v_permlane follows v_cmpx",
    SinceRdna3, CmpxGroup, ScalarResultsRole, PermuteGroup, ExecRole, 1, "fixVcmpxPermlaneHazards">;
// Once a vector instruction has read one of a pair of SGPRs, a later write to the pair must be waited for.
let Cure = WaitAluCure, LlvmSince = 20 in
def StaleScalar : Hazard<"an SGPR that the vector unit has read before is read again with no wait for its new value",
    [Rdna4], SpecialGroup, AllRole, SpecialGroup, AllRole, 1, "AMDGPUWaitSGPRHazards.cpp">;

def : Enumeration<"Hazard", [
  "Description", "Generations", "Needs", "First", "Exposed", "Second", "Touched", "Distance", "IsByPasses", "Cure",
  "Source", "LlvmSince"
]>;
