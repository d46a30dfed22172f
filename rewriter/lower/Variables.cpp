#include "rewriter/lower/Variables.h"

#include "rewriter/ir/DeviceModule.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral IndexKey = "waste.variable";

/// Each part that uses a constant has a copy, for the sake of reads at known places.
constexpr uint64_t MostBytesToFold = 64 << 10;

abi::VariableKind kindOf(const std::optional<SymbolInfo> &Info) {
  if (!Info)
    return abi::VariableKind::Literal;
  switch (Info->Space) {
  case SymbolSpace::Constant:
    return abi::VariableKind::Constant;
  case SymbolSpace::Managed:
    return abi::VariableKind::Managed;
  case SymbolSpace::HostFunction:
    return abi::VariableKind::Host;
  default:
    return abi::VariableKind::Global;
  }
}

/// Replaces the addresses in an initializer with addends, and notes where they were.
class Relocator {
public:
  Relocator(const VariableTable &Table, const DataLayout &Layout, RecordBuilder &Records)
      : Table(Table), Layout(Layout), Records(Records) {}

  Constant *strip(Constant *Contents, uint64_t Offset) {
    if (!Contents->needsRelocation())
      return Contents;
    if (isa<ConstantAggregate>(Contents))
      return stripElements(Contents, Offset);

    GlobalValue *Base = nullptr;
    APInt Addend(64, 0);
    std::optional<unsigned> Index;
    if (IsConstantOffsetFromGlobal(Contents, Base, Addend, Layout))
      Index = Table.indexOf(Base);
    // What remains is type information in virtual tables, which device code cannot use.
    if (!Index)
      return Constant::getNullValue(Contents->getType());
    Relocations.push_back(Records.record<abi::Relocation>(Offset, uint64_t{*Index}));
    return Constant::getIntegerValue(Contents->getType(), Addend);
  }

  SmallVector<Constant *> Relocations;

private:
  Constant *stripElements(Constant *Contents, uint64_t Offset) {
    auto *Struct = dyn_cast<StructType>(Contents->getType());
    SmallVector<Constant *> Elements;
    for (unsigned I = 0; I < Contents->getNumOperands(); ++I) {
      Constant *Element = Contents->getAggregateElement(I);
      uint64_t At = Struct ? Layout.getStructLayout(Struct)->getElementOffset(I)
                           : I * Layout.getTypeAllocSize(Element->getType());
      Elements.push_back(strip(Element, Offset + At));
    }
    if (Struct)
      return ConstantStruct::get(Struct, Elements);
    if (auto *Array = dyn_cast<ArrayType>(Contents->getType()))
      return ConstantArray::get(Array, Elements);
    return ConstantVector::get(Elements);
  }

  const VariableTable &Table;
  const DataLayout &Layout;
  RecordBuilder &Records;
};

} // namespace

VariableTable::VariableTable(Module &M) {
  for (GlobalObject &Symbol : M.global_objects()) {
    std::optional<SymbolInfo> Info = symbolInfo(Symbol);
    bool IsPlaced = isa<Function>(Symbol)
                        ? Info.has_value()
                        : !Symbol.isDeclaration() && !(Info && Info->Space == SymbolSpace::Shared);
    if (IsPlaced) {
      const MDNode *Recorded = Symbol.getMetadata(IndexKey);
      Indices[&Symbol] =
          Recorded ? mdconst::extract<ConstantInt>(Recorded->getOperand(0))->getZExtValue()
                   : Symbols.size();
      Symbols.push_back(&Symbol);
    }
  }
}

std::optional<unsigned> VariableTable::indexOf(const Value *Symbol) const {
  auto Found = Indices.find(Symbol);
  return Found == Indices.end() ? std::nullopt : std::optional(Found->second);
}

SmallVector<Constant *> VariableTable::describe(RecordBuilder &Records) const {
  SmallVector<Constant *> Descriptions;
  for (GlobalObject *Symbol : Symbols) {
    const DataLayout &Layout = Symbol->getDataLayout();
    std::optional<SymbolInfo> Info = symbolInfo(*Symbol);
    Relocator Addresses(*this, Layout, Records);
    Constant *Initial = Records.null();
    uint64_t Size = 0;
    uint32_t Alignment = 1;
    if (auto *Variable = dyn_cast<GlobalVariable>(Symbol)) {
      Constant *Contents = Addresses.strip(Variable->getInitializer(), 0);
      if (!Contents->isNullValue() && !isa<UndefValue>(Contents))
        Initial = Records.data(Contents);
      Size = Layout.getTypeAllocSize(Variable->getValueType());
      Alignment = Layout.getPreferredAlign(Variable).value();
    }
    Descriptions.push_back(Records.record<abi::Variable>(
        Records.string(Symbol->getName()), Records.string(Info ? Info->DisplayName : ""), Initial,
        Records.array(Addresses.Relocations), Size, Alignment, countOf(Addresses.Relocations),
        kindOf(Info)));
  }
  return Descriptions;
}

void VariableTable::prepareForParts() const {
  for (auto [Index, Symbol] : enumerate(Symbols)) {
    LLVMContext &Context = Symbol->getContext();
    Symbol->setMetadata(IndexKey, MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                                           Type::getInt32Ty(Context), Index))));
    auto *Variable = dyn_cast<GlobalVariable>(Symbol);
    if (!Variable || (Variable->isConstant() && Variable->getDataLayout().getTypeAllocSize(
                                                    Variable->getValueType()) <= MostBytesToFold))
      continue;
    Variable->setInitializer(Constant::getNullValue(Variable->getValueType()));
    Variable->setExternallyInitialized(true);
  }
}

} // namespace waste
