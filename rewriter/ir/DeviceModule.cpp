#include "rewriter/ir/DeviceModule.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral OptionsKey = "waste.options";
constexpr StringLiteral KernelKey = "waste.kernel";
constexpr StringLiteral RowWidthsKey = "waste.rows";
constexpr StringLiteral BlockKey = "waste.block";
constexpr StringLiteral SymbolKey = "waste.symbol";

/// Every record is a text followed by numbers.
MDNode *makeRecord(LLVMContext &Context, StringRef Text, ArrayRef<unsigned> Numbers) {
  SmallVector<Metadata *> Fields{MDString::get(Context, Text)};
  for (unsigned Number : Numbers)
    Fields.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), Number)));
  return MDNode::get(Context, Fields);
}

std::string textOf(const MDNode &Record) {
  return cast<MDString>(Record.getOperand(0))->getString().str();
}

/// Gives 0 for a number that is newer than the record.
unsigned numberOf(const MDNode &Record, unsigned Index) {
  if (Index + 1 >= Record.getNumOperands())
    return 0;
  return mdconst::extract<ConstantInt>(Record.getOperand(Index + 1))->getZExtValue();
}

} // namespace

void setDeviceOptions(Module &Device, const DeviceOptions &Options) {
  NamedMDNode *Node = Device.getOrInsertNamedMetadata(OptionsKey);
  Node->clearOperands();
  Node->addOperand(makeRecord(Device.getContext(), Options.Architectures,
                              {Options.Architecture, Options.Debug, Options.FlushDenormals,
                               Options.FastMath, Options.MaxSharedSize}));
  Node->addOperand(makeRecord(Device.getContext(), Options.Served, {}));
}

DeviceOptions deviceOptions(const Module &Device) {
  const NamedMDNode *Node = Device.getNamedMetadata(OptionsKey);
  if (!Node)
    return {};
  const MDNode &Record = *Node->getOperand(0);
  return {numberOf(Record, 0),
          textOf(Record),
          numberOf(Record, 1) != 0,
          numberOf(Record, 2) != 0,
          numberOf(Record, 3) != 0,
          numberOf(Record, 4),
          Node->getNumOperands() > 1 ? textOf(*Node->getOperand(1)) : ""};
}

void markKernel(Function &Entry, const KernelInfo &Info) {
  SmallVector<unsigned> Numbers{Info.MaxThreads, Info.Cluster.X, Info.Cluster.Y, Info.Cluster.Z};
  for (const abi::Parameter &Parameter : Info.Parameters)
    Numbers.append({Parameter.Offset, Parameter.Size});
  Numbers.push_back(Info.MaxClusterSize);
  Entry.setMetadata(KernelKey, makeRecord(Entry.getContext(), Info.DisplayName, Numbers));
  Entry.addFnAttr(RowWidthsKey, std::to_string(Info.RowWidths));
  Entry.setMetadata(BlockKey,
                    makeRecord(Entry.getContext(), "", {Info.Block.X, Info.Block.Y, Info.Block.Z}));
}

std::optional<KernelInfo> kernelInfo(const Function &Entry) {
  const MDNode *Record = Entry.getMetadata(KernelKey);
  if (!Record)
    return std::nullopt;
  KernelInfo Info{textOf(*Record),
                  {},
                  numberOf(*Record, 0),
                  {numberOf(*Record, 1), numberOf(*Record, 2), numberOf(*Record, 3)}};
  for (unsigned I = 4; I + 2 < Record->getNumOperands(); I += 2)
    Info.Parameters.push_back({numberOf(*Record, I), numberOf(*Record, I + 1)});
  Info.MaxClusterSize = numberOf(*Record, 4 + 2 * Info.Parameters.size());
  Info.RowWidths = Entry.getFnAttributeAsParsedInteger(RowWidthsKey);
  if (const MDNode *Block = Entry.getMetadata(BlockKey))
    Info.Block = {numberOf(*Block, 0), numberOf(*Block, 1), numberOf(*Block, 2)};
  return Info;
}

void markSymbol(GlobalObject &Symbol, const SymbolInfo &Info) {
  Symbol.setMetadata(SymbolKey, makeRecord(Symbol.getContext(), Info.DisplayName,
                                           {static_cast<unsigned>(Info.Space)}));
}

std::optional<SymbolInfo> symbolInfo(const GlobalObject &Symbol) {
  const MDNode *Record = Symbol.getMetadata(SymbolKey);
  if (!Record)
    return std::nullopt;
  return SymbolInfo{static_cast<SymbolSpace>(numberOf(*Record, 0)), textOf(*Record)};
}

bool isDeviceLibraryFunction(StringRef Name) {
  static const StringSet<> Names = {
#define LIBRARY_FUNCTION(Symbol, Meaning) #Symbol,
#define MATH_FUNCTION(Name) #Name, #Name "f",
#include "rewriter/ir/DeviceLibrary.def"
  };
  return Names.contains(Name);
}

} // namespace waste
