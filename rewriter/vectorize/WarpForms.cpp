// A warp form takes the active lanes as a mask, and each argument in the shape that its caller has
// it in: a scalar for each row, or a vector. So a function may have several forms.
//
//   float f(float *p, int i)    =>    {kept, <32 x float>} f.warp(block, warp, mask, p, i's base)
//
// Lanes may exit in it, and the warp may be forked there (Parting.h). So it is also told which
// lanes are parked in its callers, and it returns those of the whole warp that are kept.
#include "rewriter/vectorize/WarpForms.h"

#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/Callees.h"
#include "rewriter/vectorize/Parting.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace waste {
namespace {

/// Further calls of a function share one more form, which takes only vectors.
constexpr size_t MaxForms = 3;

/// A copy of a callee with one return, ready for its shapes to be found.
struct Prepared {
  Prepared(Function &Source, Target &Cpu) {
    ValueToValueMapTy Map;
    Body = CloneFunction(&Source, Map);
    Cpu.runPasses(*Body, "mergereturn");
    canonicalizeControlFlow(*Body, Cpu);
    Loops = LoopInfo(DominatorTree(*Body));
  }
  Prepared(const Prepared &) = delete;
  ~Prepared() { Body->eraseFromParent(); }

  Function *Body;
  LoopInfo Loops;
};

SmallVector<Shape> allVarying(const Function &F) {
  return SmallVector<Shape>(F.arg_size(), Shape::varying());
}

} // namespace

bool mayPartLanesInCallees(const KernelCopy &Kernel, bool KernelWaits) {
  return any_of(Kernel.callees(), [&](Function *Callee) {
    if (!(traitsOf(*Callee) & (MayMeet | MayWait)))
      return false;
    const Prepared Copy(*Callee, Kernel.program().Cpu);
    Linearization Flow(*Copy.Body, Copy.Loops);
    const Shapes Worst(*Copy.Body, Flow, 1, 1, allVarying(*Callee));
    return mayPartLanes(Copy.Loops, Flow, KernelWaits);
  });
}

const WarpForms::Form &WarpForms::formFor(Function &Source, SmallVector<Shape> Parameters) {
  SmallVector<const Form *, 1> &Known = FormsBySource[&Source];
  auto Find = [&] {
    return find_if(Known, [&](const Form *Each) { return Each->Parameters == Parameters; });
  };
  if (Find() == Known.end() && Known.size() >= MaxForms)
    Parameters = allVarying(Source);
  if (Find() != Known.end())
    return **Find();

  IRBuilder<> B(Source.getContext());
  SmallVector<Type *> Types{B.getPtrTy(), B.getPtrTy(), B.getInt32Ty()};
  Types.append(Common.PartsLanes ? 3 : 0, B.getInt32Ty());
  for (auto [Parameter, Given] : zip(Source.args(), Parameters)) {
    if (Given.IsVarying)
      Types.push_back(wideTypeOf(Parameter.getType()));
    else
      Types.append(Given.RowsDiffer ? abi::WarpSize * Common.SubRows / Common.RowWidth : 1,
                   Parameter.getType());
  }
  SmallVector<Type *> Results{B.getInt32Ty()};
  if (!Source.getReturnType()->isVoidTy())
    Results.push_back(wideTypeOf(Source.getReturnType()));
  Function *Code = createHelper(
      Source, "warp", FunctionType::get(StructType::get(B.getContext(), Results), Types, false));
  return *Known.emplace_back(&Forms.emplace_back(&Source, Code, std::move(Parameters)));
}

void WarpForms::emitCall(WarpBuilder &B, CallInst &Call) {
  SmallVector<Shape> Given;
  for (const Value *Argument : Call.args()) {
    const Shape Own = B.Values.of(Argument);
    // The rows of a warp that is one row cannot differ.
    Given.push_back(Own.IsGuarded || (Own.RowsDiffer && !B.Values.knowsThreadIndices())
                        ? Shape::varying()
                        : Own);
  }
  const Form &Chosen = formFor(*Call.getCalledFunction(), std::move(Given));

  SmallVector<Value *> Arguments{B.Block, B.Warp, B.Mask};
  if (Common.PartsLanes)
    Arguments.append({B.Parked.All, B.Parked.Staying, B.Parked.Eager});
  for (auto [Argument, Taken] : zip(Call.args(), Chosen.Parameters)) {
    if (Taken.IsVarying)
      Arguments.push_back(B.vectorOf(Argument));
    else
      for (unsigned Row = 0; Row < B.rowsOf(Argument); ++Row)
        Arguments.push_back(B.rowOf(Argument, Row));
  }
  if (traitsOf(Call) & MayRecurse) {
    selectThread(B, B.firstLane(B.Mask));
    WASTE_CALL(B, __wasteCheckStack, Kernel.site(Call));
  }
  Value *Results = B.CreateCall(Chosen.Code, Arguments);
  B.Kept = B.CreateExtractValue(Results, 0);
  if (!Call.getType()->isVoidTy())
    B.defineVarying(&Call, B.CreateExtractValue(Results, 1));
}

void WarpForms::define(const Form &Wanted) {
  Target &Cpu = Kernel.program().Cpu;
  Prepared Copy(*Wanted.Source, Cpu);
  Function &Body = *Copy.Body;
  Prefetches Ahead = planPrefetches(Body, Copy.Loops);
  Linearization Flow(Body, Copy.Loops, cutWhereLanesDrop(Body, Copy.Loops, Common.PartsLanes));
  const Shapes Values(Body, Flow, Common.RowWidth, Common.SubRows, Wanted.Parameters);
  Wanted.Code->setSubprogram(Body.getSubprogram());
  Body.setSubprogram(nullptr);

  WarpBuilder B(*this, Values, *Wanted.Code);
  B.Ahead = std::move(Ahead);
  Argument *Next = Wanted.Code->getArg(1);
  B.Warp = Next++;
  B.Mask = Next++;
  if (Common.PartsLanes)
    for (Value **Lanes : {&B.Parked.All, &B.Parked.Staying, &B.Parked.Eager})
      *Lanes = Next++;
  for (Argument &Parameter : Body.args()) {
    WarpValue Passed;
    if (Values.of(&Parameter).IsVarying)
      Passed.Vector = Next++;
    else
      for (unsigned Row = 0; Row < B.rowsOf(&Parameter); ++Row)
        Passed.Rows.push_back(Next++);
    B.define(&Parameter, std::move(Passed));
  }
  emitControlFlow(B, Body, Copy.Loops, Flow);
  switchFibersAtBarriers(*Wanted.Code, Cpu);
}

void WarpForms::finish() {
  // A form may add others.
  for (size_t Next = 0; Next < Forms.size(); ++Next) // NOLINT(modernize-loop-convert)
    define(Forms[Next]);
}

} // namespace waste
