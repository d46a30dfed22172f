#include "rewriter/ir/ModuleFile.h"

#include "devrt/base/abi/ModuleFileFormat.h"
#include "rewriter/ir/DeviceModule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace waste::abi::modulefile;

namespace waste {
namespace {

std::string formatVersion() { return utostr(Revision) + "." + utostr(abi::Version); }

/// Only bitcode is stored, so no change to the running state makes a module out of date.
bool isReadable(StringRef Format) {
  unsigned Abi = 0;
  return Format.consume_front(utostr(Revision) + ".") && !Format.getAsInteger(10, Abi) &&
         Abi <= abi::Version;
}

std::string hashOf(StringRef Bitcode) { return utohexstr(xxh3_64bits(Bitcode)); }

/// The hash keeps damaged bitcode from LLVM's reader, which does not survive all damage.
Expected<std::unique_ptr<Module>> parseOne(StringRef Text, LLVMContext &Context) {
  std::string Hash, Encoded;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.trim();
    if (Line.consume_front(StartMark)) {
      if (StringRef Found = Line.split(' ').first; !isReadable(Found))
        return createStringError("the module has format " + Found + ", and this wastecc reads " +
                                 formatVersion() + "; compile it again");
    } else if (Line.consume_front(HashMark)) {
      Hash = Line;
    } else if (!Line.starts_with("// ")) { // Base64 has slashes too, but no spaces.
      Encoded += Line;
    }
  }
  std::vector<char> Bytes;
  bool IsUnreadable = errorToBool(decodeBase64(Encoded, Bytes));
  StringRef Bitcode(Bytes.data(), Bytes.size());
  if (IsUnreadable || hashOf(Bitcode) != Hash)
    return createStringError("the module is damaged");
  return parseBitcodeFile({Bitcode, "module"}, Context);
}

/// Without a handler, LLVM ends the process at the linker's first error.
Error link(Module &Whole, std::unique_ptr<Module> Part) {
  std::string Problem;
  auto Record = [](const DiagnosticInfo *Info, void *Text) {
    raw_string_ostream Out(*static_cast<std::string *>(Text));
    DiagnosticPrinterRawOStream Printer(Out);
    Info->print(Printer);
  };
  Whole.getContext().setDiagnosticHandlerCallBack(Record, &Problem);
  bool Failed = Linker::linkModules(Whole, std::move(Part));
  Whole.getContext().setDiagnosticHandlerCallBack(nullptr);
  return Failed ? createStringError(Problem) : Error::success();
}

} // namespace

std::string printModuleFile(const Module &Device, ArrayRef<std::string> Names) {
  std::string Bitcode, Text;
  raw_string_ostream BitcodeOut(Bitcode), Out(Text);
  WriteBitcodeToFile(Device, BitcodeOut);

  Out << StartMark << formatVersion() << " for CPUs; this is not PTX\n";
  for (const std::string &Name : Names)
    Out << NameMark << Name << '\n';
  Out << HashMark << hashOf(Bitcode) << '\n';
  constexpr size_t BytesInLine = 72;
  for (size_t Offset = 0; Offset < Bitcode.size(); Offset += BytesInLine)
    Out << encodeBase64(StringRef(Bitcode).substr(Offset, BytesInLine)) << '\n';
  Out << EndMark << '\n';
  return Text;
}

Expected<std::unique_ptr<Module>> parseModuleFile(StringRef Text, LLVMContext &Context) {
  std::unique_ptr<Module> Whole;
  for (StringRef One : split(Text, ContinuedMark)) {
    Expected<std::unique_ptr<Module>> Part = parseOne(One, Context);
    if (!Part)
      return Part;
    if (!Whole)
      Whole = std::move(*Part);
    else if (Error Failure = link(*Whole, std::move(*Part)))
      return Failure;
  }
  return Whole;
}

} // namespace waste
