// Two fields that lie 16 bits apart are taken out of their word at once, by shifts of its halves.
// One instruction then multiplies two such pairs and adds the products:
//
//   x.byte0 * y.byte0 + x.byte2 * y.byte2    =>    pairedProducts(halves(x) << 8 >> 8,
//                                                                 halves(y) << 8 >> 8)
//
// The sum is read from the arithmetic, so it may come from an intrinsic, PTX or the user's shifts.
#include "rewriter/vectorize/DotProducts.h"

#include "llvm/IR/PatternMatch.h"

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

constexpr unsigned WordBits = 32, HalfBits = 16;

/// Some bits of a word, widened.
struct Field {
  Value *Word;
  unsigned Low = 0, Width = WordBits;
  bool IsSigned = false;

  bool fitsInLowHalf() const { return Low + Width <= HalfBits && (IsSigned || Width < HalfBits); }
  auto operator<=>(const Field &) const = default;
};

std::optional<Field> fieldOf(Value *V, unsigned Steps = 5);

/// What I makes of the field that its operand is.
std::optional<Field> fieldAfter(Instruction &I, unsigned Steps) {
  const APInt *Fixed = nullptr, *Raised = nullptr;
  Value *Word = nullptr;
  const bool IsSigned = I.getOpcode() == Instruction::AShr || isa<SExtInst>(I);
  if (match(&I, m_Shr(m_Shl(m_Value(Word), m_APInt(Raised)), m_APInt(Fixed))) &&
      I.getType()->isIntegerTy(WordBits) && Raised->ule(*Fixed) && Fixed->ult(WordBits))
    return Field{Word, static_cast<unsigned>((*Fixed - *Raised).getZExtValue()),
                 WordBits - static_cast<unsigned>(Fixed->getZExtValue()), IsSigned};
  const bool Shifts = match(&I, m_Shr(m_Value(), m_APInt(Fixed)));
  const bool Masks = !Shifts && match(&I, m_And(m_Value(), m_APInt(Fixed))) && Fixed->isMask();
  if (!Shifts && !Masks && !isa<TruncInst, SExtInst, ZExtInst>(I))
    return std::nullopt;
  std::optional<Field> Own = fieldOf(I.getOperand(0), Steps);
  if (!Own)
    return std::nullopt;
  if (Masks || isa<TruncInst>(I)) {
    const unsigned Kept = Masks ? Fixed->countr_one() : I.getType()->getIntegerBitWidth();
    return Kept <= Own->Width ? std::optional(Field{Own->Word, Own->Low, Kept}) : std::nullopt;
  }
  if (Own->Width == I.getOperand(0)->getType()->getIntegerBitWidth())
    Own->IsSigned = IsSigned;
  const uint64_t Dropped = Shifts ? Fixed->getLimitedValue() : 0;
  if ((Own->IsSigned && !IsSigned) || Dropped >= Own->Width)
    return std::nullopt;
  Own->Low += Dropped;
  Own->Width -= Dropped;
  return Own;
}

std::optional<Field> fieldOf(Value *V, unsigned Steps) {
  if (auto *I = dyn_cast<Instruction>(V); I && Steps != 0)
    if (std::optional<Field> Found = fieldAfter(*I, Steps - 1))
      return Found;
  return V->getType()->isIntegerTy(WordBits) ? std::optional(Field{V}) : std::nullopt;
}

bool isInnerSum(const Value &V) {
  const auto *Sum = dyn_cast<Instruction>(&V);
  return Sum && Sum->getOpcode() == Instruction::Add && Sum->hasOneUse() &&
         Sum->user_back()->getOpcode() == Instruction::Add &&
         Sum->user_back()->getParent() == Sum->getParent();
}

SmallVector<Value *> termsOf(Instruction &Sum) {
  SmallVector<Value *> Terms, Pending(Sum.operand_values());
  while (!Pending.empty())
    if (Value *Next = Pending.pop_back_val(); isInnerSum(*Next))
      append_range(Pending, cast<User>(Next)->operand_values());
    else
      Terms.push_back(Next);
  return Terms;
}

/// The field, and the one 16 bits above it.
Value *emitPair(WarpBuilder &B, const Field &Lower) {
  Value *Halves = B.CreateBitCast(B.vectorOf(Lower.Word),
                                  FixedVectorType::get(B.getInt16Ty(), 2 * abi::WarpSize));
  Halves = B.CreateShl(Halves, HalfBits - Lower.Low - Lower.Width);
  return Lower.IsSigned ? B.CreateAShr(Halves, HalfBits - Lower.Width)
                        : B.CreateLShr(Halves, HalfBits - Lower.Width);
}

} // namespace

Value *widenDotProduct(WarpBuilder &B, Instruction &I) {
  if (I.getOpcode() != Instruction::Add || !I.getType()->isIntegerTy(WordBits) || isInnerSum(I))
    return nullptr;
  SmallVector<Value *> Terms = termsOf(I);
  using Factors = std::pair<Field, Field>;
  SmallVector<std::pair<Factors, size_t>> Products;
  std::map<Factors, size_t> Places;
  for (auto [Index, Term] : enumerate(Terms))
    if (Value *X = nullptr, *Y = nullptr; match(Term, m_Mul(m_Value(X), m_Value(Y)))) {
      const Factors Both{*fieldOf(X), *fieldOf(Y)};
      Products.emplace_back(Both, Index);
      Places[Both] = Places[{Both.second, Both.first}] = Index;
    }

  SmallVector<Value *> Vectors;
  for (const auto &[Lower, Index] : Products) {
    Factors Upper = Lower;
    Upper.first.Low += HalfBits;
    Upper.second.Low += HalfBits;
    const auto Partner = Places.find(Upper);
    if (!Lower.first.fitsInLowHalf() || !Lower.second.fitsInLowHalf() || Partner == Places.end() ||
        !Terms[Partner->second])
      continue;
    Value *First = emitPair(B, Lower.first);
    if (!Vectors.emplace_back(B.cpu().emitPairedProducts(B, First, emitPair(B, Lower.second))))
      return nullptr;
    Terms[Index] = Terms[Partner->second] = nullptr;
  }
  if (Vectors.empty())
    return nullptr;
  for (Value *Term : Terms)
    if (Term)
      Vectors.push_back(B.vectorOf(Term));
  Value *Sum = Vectors.front();
  for (Value *Next : drop_begin(Vectors))
    Sum = B.CreateAdd(Sum, Next);
  return Sum;
}

} // namespace waste
