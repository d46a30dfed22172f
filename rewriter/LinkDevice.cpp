// The device link joins the bitcode of every relocatable object into one module and lowers it
// whole, so a call across files costs a kernel nothing.
//
// Which members of an archive the host's linker will take is not known yet, so all are taken. The
// symbols that the output defines are weak, because one object may be in several device links.
#include "rewriter/Compile.h"

#include "devrt/base/options/Targets.h"
#include "rewriter/Backend.h"
#include "rewriter/frontend/DeviceSide.h"
#include "rewriter/frontend/Editing.h"
#include "rewriter/frontend/Relocatable.h"
#include "rewriter/job/TimeTrace.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral LinkedImage = "__waste_linked_image";

struct InputCode {
  RelocatableCode Code;
  std::string Origin;
  bool InArchive;
};

/// Finds the device code in the link's inputs, and what earlier device links have covered.
class InputScanner {
public:
  Error scanFile(StringRef Path) {
    ErrorOr<std::unique_ptr<MemoryBuffer>> File =
        MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!File)
      return createFileError(Path, File.getError());
    MemoryBufferRef Contents = *Buffers.emplace_back(std::move(*File));
    Error Failure = identify_magic(Contents.getBuffer()) == file_magic::archive
                        ? scanArchive(Contents)
                        : scanObject(Contents, Path.str(), /*InArchive=*/false);
    return Failure ? createFileError(Path, std::move(Failure)) : Error::success();
  }

  bool needsLink() const {
    return any_of(Found,
                  [&](const InputCode &Input) { return !Linked.contains(Input.Code.FileId); });
  }

  std::vector<InputCode> Found;

private:
  Error scanArchive(MemoryBufferRef Contents) {
    Expected<std::unique_ptr<object::Archive>> Opened = object::Archive::create(Contents);
    if (!Opened)
      return Opened.takeError();
    // A thin archive owns the contents of its members.
    const object::Archive &Archive = *Archives.emplace_back(std::move(*Opened));
    Error Iteration = Error::success();
    for (const object::Archive::Child &Member : Archive.children(Iteration)) {
      Expected<MemoryBufferRef> Object = Member.getMemoryBufferRef();
      if (!Object)
        return Object.takeError();
      StringRef Name = Contents.getBufferIdentifier();
      if (Error Failure =
              scanObject(*Object, (Name + "(" + Object->getBufferIdentifier() + ")").str(),
                         /*InArchive=*/true))
        return Failure;
    }
    return Iteration;
  }

  Error scanObject(MemoryBufferRef Contents, const std::string &Origin, bool InArchive) {
    if (identify_magic(Contents.getBuffer()) != file_magic::elf_relocatable)
      return Error::success();
    Expected<std::unique_ptr<object::ObjectFile>> Object =
        object::ObjectFile::createELFObjectFile(Contents);
    if (!Object)
      return Object.takeError();

    for (const object::SymbolRef &Symbol : (*Object)->symbols()) {
      StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
      if (Name.consume_front(LinkedImagePrefix) &&
          !(expectedToOptional(Symbol.getFlags()).value_or(0) & object::SymbolRef::SF_Undefined))
        Linked.insert(Name);
    }
    for (const object::SectionRef &Section : (*Object)->sections()) {
      if (expectedToOptional(Section.getName()) != StringRef(RelocatableSection))
        continue;
      Expected<StringRef> Bytes = Section.getContents();
      if (!Bytes)
        return Bytes.takeError();
      Expected<std::vector<RelocatableCode>> Files = readRelocatableSection(*Bytes);
      if (!Files)
        return Files.takeError();
      for (const RelocatableCode &Code : *Files)
        if (Seen.insert(Code.FileId).second)
          Found.push_back({Code, Origin, InArchive});
    }
    return Error::success();
  }

  std::vector<std::unique_ptr<MemoryBuffer>> Buffers;
  std::vector<std::unique_ptr<object::Archive>> Archives;
  StringSet<> Seen, Linked;
};

/// An image has one set of options, so a file's licence holds only if every file gives it.
/// Functions that are marked as flushing do so whatever the image's option.
void mergeOptions(DeviceOptions &Whole, const DeviceOptions &Part) {
  Whole.Debug |= Part.Debug;
  Whole.FlushDenormals &= Part.FlushDenormals;
  Whole.FastMath &= Part.FastMath;
  if (Whole.MaxSharedSize != Part.MaxSharedSize)
    Whole.MaxSharedSize = 0;
}

/// As for the host's linker, a second definition is no error in an archive, where it is not used.
void checkDuplicates(Module &Part, const InputCode &Input, StringMap<std::string> &Definers,
                     Diagnostics &Diags) {
  for (GlobalObject &Symbol : Part.global_objects()) {
    if (Symbol.isDeclaration() || !Symbol.hasExternalLinkage())
      continue;
    auto [First, IsNew] = Definers.try_emplace(Symbol.getName(), Input.Origin);
    if (IsNew)
      continue;
    Symbol.setLinkage(GlobalValue::WeakAnyLinkage);
    if (!Input.InArchive)
      Diags.error(unplaced("device symbol " + quotedName(Symbol) + " is defined in both " +
                           First->second + " and " + Input.Origin));
  }
}

/// Counts only what a link by nvcc surely keeps: the variables that kernels use, outside archives.
void checkConstantMemory(const Module &Whole, const StringSet<> &OfObjects, Diagnostics &Diags) {
  uint64_t Total = 0;
  for (const GlobalVariable &Variable : Whole.globals())
    if (std::optional<SymbolInfo> Info = symbolInfo(Variable);
        Info && Info->Space == SymbolSpace::Constant && Variable.isConstantUsed() &&
        OfObjects.contains(Variable.getName()))
      Total += Whole.getDataLayout().getTypeAllocSize(Variable.getValueType());
  if (Total > MaxConstantBytes)
    Diags.error(unplaced("the __constant__ variables of this link take " + Twine(Total) +
                         " bytes, and the limit is " + Twine(MaxConstantBytes)));
}

/// Which module of each input goes into one image, and the architectures that it is then for.
struct Selection {
  std::vector<size_t> Modules;
  std::string Architectures, Served;
};

/// The first is for the default card. Each file gives what a card of an architecture would pick.
Expected<std::vector<Selection>> selectModules(ArrayRef<InputCode> Inputs, LLVMContext &Context) {
  std::vector<std::vector<DeviceOptions>> ByInput;
  SetVector<StringRef> Targets;
  for (const InputCode &Input : Inputs) {
    std::vector<DeviceOptions> &Own = ByInput.emplace_back();
    for (StringRef Bitcode : Input.Code.Modules) {
      Expected<std::unique_ptr<Module>> Head =
          getLazyBitcodeModule({Bitcode, Input.Origin}, Context);
      if (!Head)
        return createFileError(Input.Origin, Head.takeError());
      Own.push_back(deviceOptions(**Head));
    }
    for (const CodeTarget &Each : splitTargets(Own[0].Architectures))
      Targets.insert(Each.Text);
  }
  const std::string List = join(Targets, ",");
  std::vector<Selection> All{{std::vector<size_t>(Inputs.size()), List, ""}};
  for (const CodeTarget &Target : splitTargets(List)) {
    std::vector<size_t> Chosen;
    for (const std::vector<DeviceOptions> &Own : ByInput) {
      const std::string_view Picked = pickTarget(Own[0].Architectures, Target.Number).Text;
      const auto Found = find_if(Own, [&](const DeviceOptions &Each) {
        return Picked.empty() || Each.Served.empty() || listsTarget(Each.Served, Picked);
      });
      if (Found != Own.end())
        Chosen.push_back(Found - Own.begin());
    }
    if (Chosen.size() != Inputs.size())
      continue;
    const auto Same = std::ranges::find(All, Chosen, &Selection::Modules);
    std::string &Served =
        (Same != All.end() ? *Same : All.emplace_back(Selection{Chosen, List, ""})).Served;
    Served.append(Served.empty() ? "" : ",").append(Target.Text);
  }
  return All;
}

Expected<std::unique_ptr<Module>> joinModules(ArrayRef<InputCode> Inputs, const Selection &Chosen,
                                              LLVMContext &Context, Diagnostics &Diags) {
  std::unique_ptr<Module> Whole;
  DeviceOptions Options;
  StringMap<std::string> Definers;
  StringSet<> VariablesOfObjects;
  for (const auto &[Input, Index] : zip(Inputs, Chosen.Modules)) {
    Expected<std::unique_ptr<Module>> Part =
        parseBitcodeFile(MemoryBufferRef(Input.Code.Modules[Index], Input.Origin), Context);
    if (!Part)
      return createFileError(Input.Origin, Part.takeError());
    checkDuplicates(**Part, Input, Definers, Diags);
    // A file under -deviceemu has no limit on shared memory either.
    if (!Input.InArchive && deviceOptions(**Part).MaxSharedSize != 0)
      for (const GlobalVariable &Variable : (*Part)->globals())
        if (!Variable.isDeclaration())
          VariablesOfObjects.insert(Variable.getName());
    if (!Whole) {
      Options = deviceOptions(**Part);
      Whole = std::move(*Part);
      continue;
    }
    mergeOptions(Options, deviceOptions(**Part));
    if (Linker::linkModules(*Whole, std::move(*Part)))
      return Whole;
  }
  Options.Architectures = Chosen.Architectures;
  Options.Served = Chosen.Served;
  setDeviceOptions(*Whole, Options);
  closeDeviceModule(*Whole, "no object of this link that was built with -rdc=true defines it",
                    Diags);
  checkConstantMemory(*Whole, VariablesOfObjects, Diags);
  return Whole;
}

void defineImageSymbols(Module &Lowered, ArrayRef<InputCode> Inputs) {
  GlobalVariable &Image = *Lowered.getNamedGlobal(LinkedImage);
  makeInternal(Image);
  for (const InputCode &Input : Inputs)
    GlobalAlias::create(GlobalValue::WeakAnyLinkage, LinkedImagePrefix + Input.Code.FileId, &Image)
        ->setVisibility(GlobalValue::HiddenVisibility);
}

/// Its Code is null after an error that went to Diags.
Expected<LoweredImage> linkAndLower(ArrayRef<InputCode> Inputs, const DeviceLinkJob &Job,
                                    LLVMContext &Context, Diagnostics &Diags) {
  Expected<std::vector<Selection>> Selections = selectModules(Inputs, Context);
  if (!Selections)
    return Selections.takeError();
  std::vector<std::unique_ptr<Module>> Joined;
  for (const Selection &Chosen : *Selections) {
    Diagnostics Said = Diags.deferred();
    Expected<std::unique_ptr<Module>> Whole =
        joinModules(Inputs, Chosen, Context, Joined.empty() ? Diags : Said);
    if (!Whole)
      return Whole.takeError();
    if (Diags.hasErrors())
      return LoweredImage();
    Diags.leaveOut(deviceOptions(**Whole).Architecture, Said);
    if (!Said.hasErrors())
      Joined.push_back(std::move(*Whole));
  }
  Expected<LoweredImage> Lowered =
      lowerDevice(std::move(Joined), LinkedImage, Job.Kernels, /*AsOneModule=*/false, Diags);
  if (Lowered && Lowered->Code)
    defineImageSymbols(*Lowered->Code, Inputs);
  return Lowered;
}

Expected<bool> runLink(const DeviceLinkJob &Job) {
  InputScanner Inputs;
  for (const std::string &Path : Job.Inputs)
    if (Error Failure = Inputs.scanFile(Path))
      return Failure;

  Diagnostics Diags;
  Invocation Settings = makePlainInvocation(Job.Triple, Diags);
  if (!Settings)
    return false;
  LLVMContext Context;
  reportThrough(Context, Diags);
  Expected<LoweredImage> Image = Inputs.needsLink()
                                     ? linkAndLower(Inputs.Found, Job, Context, Diags)
                                     : LoweredImage{makeEmptyModule(Settings, Context), {}, {}};
  if (!Image)
    return Image.takeError();
  if (!Image->Code)
    return false;
  Expected<std::string> Object =
      generateObject(*Image->Code, std::move(Image->Objects), Settings, Job.Kernels, Diags);
  if (!Object)
    return Object.takeError();
  if (Diags.hasErrors())
    return false;
  if (Error Failure = writeFile(Job.Output, *Object))
    return Failure;
  return true;
}

} // namespace

Expected<bool> linkDevice(const DeviceLinkJob &Job) {
  return runTraced(Job.TimeTrace, [&] { return runLink(Job); });
}

} // namespace waste
