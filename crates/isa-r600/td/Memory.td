// Fetches, and the operations on LDS and on global memory.

//===--- Fetches --------------------------------------------------------------------------------------------------===//

class Fetch<int number> : Machine<InFetch, Kept<number>.Numbers>;
def Vfetch : Fetch<0x00>;
def ReadScratch : Machine<InFetch, [__, 0x02, 0x02, 0x02]>;
def Ld : Fetch<0x03>;
def GetTextureResinfo : Fetch<0x04>;
def GetGradientsH : Fetch<0x07>;
def GetGradientsV : Fetch<0x08>;
def SetGradientsH : Fetch<0x0b>;
def SetGradientsV : Fetch<0x0c>;
// The level comes from the quad, from w, from the quad plus w, is zero, or comes from the gradients that were set.
// With `C`, w is compared with the texel, and z has the level or bias.
defvar Levels = ["", "L", "Lb", "Lz", "G"];
foreach index = !range(Levels) in {
  def !strconcat("Sample", Levels[index]) : Fetch<!add(0x10, index)>;
  def !strconcat("SampleC", Levels[index]) : Fetch<!add(0x18, index)>;
}

//===--- LDS ------------------------------------------------------------------------------------------------------===//
// The first source is an address in bytes. What an operation gives back joins a queue, which a later source pops.

class Lds<int sources, int number, bit returns = !ge(number, 0x20)> : Machine<InLds, New<number>.Numbers> {
  let Sources = sources;
  let IsReturning = returns;
  let UnitOnVliw5 = VectorSlot;
  let UnitOnVliw4 = VectorSlot;
}
multiclass LdsAtomic<int number, int sources = 2> {
  def NAME : Lds<sources, number>;
  def Ret : Lds<sources, !add(number, 0x20)>;
}
defvar LdsCombiners = ["Add", "Sub", "Rsub", "Inc", "Dec", "MinInt", "MaxInt", "MinUint", "MaxUint", "And", "Or",
                       "Xor"];
foreach index = !range(LdsCombiners) in defm !strconcat("Lds", LdsCombiners[index]) : LdsAtomic<index>;
defm LdsMskor : LdsAtomic<0x0c, 3>;
def LdsWrite : Lds<2, 0x0d>;
def LdsCmpStore : Lds<3, 0x10>;
def LdsByteWrite : Lds<2, 0x12>;
def LdsShortWrite : Lds<2, 0x13>;
def LdsXchgRet : Lds<2, 0x2d>;
def LdsCmpXchgRet : Lds<3, 0x30>;
def LdsReadRet : Lds<1, 0x32>;
def LdsByteReadRet : Lds<1, 0x36>;
def LdsUbyteReadRet : Lds<1, 0x37>;
def LdsShortReadRet : Lds<1, 0x38>;
def LdsUshortReadRet : Lds<1, 0x39>;

//===--- Random-access targets ------------------------------------------------------------------------------------===//
// The index is in dwords. The operand is in x, and y says where in the return buffer an old value goes.

class Rat<int number> : Machine<InRat, New<number>.Numbers> { let IsReturning = !ge(number, 0x20); }
multiclass RatAtomic<int number> {
  def NAME : Rat<number>;
  def Rtn : Rat<!add(number, 0x20)>;
}
def RatStoreTyped : Rat<0x01>;
def RatStoreRaw : Machine<InRat, [__, __, 0x02, __]>;
def RatStoreDword : Machine<InRat, [__, __, __, 0x14]>;
def RatXchgRtn : Rat<0x22>;
defm RatCmpxchgInt : RatAtomic<0x04>;
defvar RatCombiners = ["Add", "Sub", "Rsub", "MinInt", "MinUint", "MaxInt", "MaxUint", "And", "Or", "Xor"];
foreach index = !range(RatCombiners) in defm !strconcat("Rat", RatCombiners[index]) : RatAtomic<!add(7, index)>;
// Clears the bits of w and sets those of x.
def RatMskor : Rat<0x11>;
defm RatIncUint : RatAtomic<0x12>;
defm RatDecUint : RatAtomic<0x13>;
