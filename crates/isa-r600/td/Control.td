// The instructions of the control-flow program, which starts clauses, branches, stores and exports.

class Flow<Moved numbers> : Machine<InFlow, numbers.Numbers>;

def Nop : Flow<Kept<0x00>>;
// A clause of fetches through the texture cache, or through the vertex cache.
def Tex : Flow<Kept<0x01>>;
def Vtx : Machine<InFlow, [0x02, 0x02, 0x02, __]>;

def LoopEnd : Flow<Kept<0x05>>;
def LoopStartDx10 : Flow<Kept<0x06>>;
def LoopContinue : Flow<Kept<0x08>>;
def LoopBreak : Flow<Kept<0x09>>;
def Jump : Flow<Kept<0x0a>>;
def Push : Flow<Kept<0x0b>>;
def Else : Flow<Kept<0x0d>>;
def Pop : Flow<Kept<0x0e>>;
// Runs the driver's fetch shader, which puts a vertex's attributes in GPRs from 1 on.
def CallFs : Flow<Kept<0x13>>;
def WaitAck : Machine<InFlow, [__, 0x1a, 0x1a, 0x1a]>;
def Halt : Flow<New<0x1f>>;
def CfEnd : Machine<InFlow, [__, __, __, 0x20]>;

def MemScratch : Flow<Moved<0x24, 0x50>>;
def Export : Flow<Moved<0x27, 0x53>>;
def ExportDone : Flow<Moved<0x28, 0x54>>;
def MemRat : Flow<New<0x56>>;
def MemRatCacheless : Flow<New<0x57>>;

class AluClause<int number> : Machine<InAluClause, Kept<number>.Numbers>;
def Alu : AluClause<0x8>;
def AluPushBefore : AluClause<0x9>;
def AluPopAfter : AluClause<0xa>;
def AluPop2After : AluClause<0xb>;
