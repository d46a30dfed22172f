// Under nvcc with GCC, `__clang__` is not defined, and programs use it to tell Clang's CUDA mode or
// a host compiler that their other files are not built with. But Clang is what parses the text, and
// the standard library must know that. So its macros are defined only while the headers of the
// system and of the toolkit are read. Where that makes a program use what only GCC has, the whole
// compilation is tried again with CompileJob::ShowsClang.
//
// CCCL has no code for the oldest architectures, so it is told the oldest that it knows.
#include "rewriter/source/Identity.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral ClangMacros[] = {"__clang__",         "__clang_major__",
                                         "__clang_minor__",   "__clang_patchlevel__",
                                         "__clang_version__", "__llvm__"};
/// NVRTC has neither nvcc nor a host compiler, but our headers and CCCL are built as for those.
constexpr StringLiteral MacrosThatNvrtcLacks[] = {"__NVCC__", "__GNUC__"};
constexpr StringLiteral CcclFolders[] = {"/cccl/", "/cub/", "/cuda/", "/nv/", "/thrust/"};
constexpr unsigned OldestOfCccl = 50;

class MacroAdapter : public PPCallbacks {
public:
  MacroAdapter(Preprocessor &PP, const CompileJob &Job, bool &HidClang)
      : PP(PP), Job(Job), HidClang(HidClang) {
    for (const auto &Entry : PP.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
      if (Entry.Path == Job.ToolkitInclude ||
          (Entry.Group >= frontend::System && !is_contained(Job.CompilerArguments, Entry.Path)))
        SystemFolders.push_back(Entry.Path + "/");
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind,
                        FileID, SourceLocation) override {
    const SourceManager &Sources = PP.getSourceManager();
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    StringRef Path = Entry ? Entry->getName() : "";
    SourceLocation Place = Sources.getLocForStartOfFile(File);
    bool IsOfProgram =
        File == Sources.getMainFileID() || (Entry && none_of(SystemFolders, [&](StringRef Folder) {
                                              return Path.starts_with(Folder);
                                            }));
    if (!Job.ShowsClang) {
      for (StringRef Name : ClangMacros)
        if (IsOfProgram)
          replace(Name, nullptr, Place);
        else
          restore(Name, Place);
      if (IsOfProgram && !HidClang && Reason == LexedFileChangeReason::EnterFile)
        HidClang = Sources.getBufferData(File).contains("__clang");
    }
    for (StringRef Name : MacrosThatNvrtcLacks)
      if (IsOfProgram && PP.isMacroDefined("__CUDACC_RTC__"))
        replace(Name, nullptr, Place);
      else
        restore(Name, Place);
    if (Job.Device.Architecture < OldestOfCccl)
      adaptArchitecture(Path, Place);
  }

private:
  void adaptArchitecture(StringRef Path, SourceLocation Place) {
    constexpr StringLiteral Name = "__CUDA_ARCH__";
    if (!Path.consume_front(Job.ToolkitInclude) ||
        none_of(CcclFolders, [&](StringRef Folder) { return Path.starts_with(Folder); }))
      return restore(Name, Place);
    MacroInfo *Real = PP.getMacroInfo(PP.getIdentifierInfo(Name));
    if (!Real || Replaced.contains(Name))
      return;
    Real->setIsUsed(true);
    clang::Token Number;
    Number.startToken();
    Number.setKind(tok::numeric_constant);
    PP.CreateString(std::to_string(OldestOfCccl * 10), Number);
    MacroInfo *Raised = PP.AllocateMacroInfo(Place);
    Raised->setTokens(Number, PP.getPreprocessorAllocator());
    replace(Name, Raised, Place);
  }

  /// Only a macro that is defined is replaced. Null undefines it.
  void replace(StringRef Name, MacroInfo *New, SourceLocation Place) {
    IdentifierInfo *Id = PP.getIdentifierInfo(Name);
    MacroInfo *Old = PP.getMacroInfo(Id);
    if (!Old || !Replaced.try_emplace(Name, Old).second)
      return;
    if (New)
      PP.appendDefMacroDirective(Id, New, Place);
    else
      PP.appendMacroDirective(Id, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Place));
  }

  void restore(StringRef Name, SourceLocation Place) {
    if (MacroInfo *Old = Replaced.lookup(Name))
      PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), Old, Place);
    Replaced.erase(Name);
  }

  Preprocessor &PP;
  const CompileJob &Job;
  bool &HidClang;
  std::vector<std::string> SystemFolders;
  StringMap<MacroInfo *> Replaced;
};

} // namespace

void adaptMacrosToFiles(Preprocessor &PP, const CompileJob &Job, bool &HidClang) {
  PP.addPPCallbacks(std::make_unique<MacroAdapter>(PP, Job, HidClang));
}

} // namespace waste
