#include "rewriter/ir/SourcePlace.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace waste {
namespace {

std::string pathOf(const DIScope &Scope) {
  if (sys::path::is_absolute(Scope.getFilename()))
    return Scope.getFilename().str();
  SmallString<128> Path = Scope.getDirectory();
  sys::path::append(Path, Scope.getFilename());
  sys::path::remove_dots(Path);
  return std::string(Path);
}

bool isUsersLine(const DILocation &Location) {
  std::string Path = pathOf(*Location.getScope());
  return Location.getLine() && !Path.starts_with("/usr/include/") &&
         !Path.starts_with("/usr/lib/") && !StringRef(Path).contains("/include/c++/") &&
         !StringRef(Path).contains("/sysroot/usr/include/");
}

const DILocation *usersLocation(const Instruction &I) {
  for (const DILocation *At = I.getDebugLoc(); At; At = At->getInlinedAt())
    if (isUsersLine(*At))
      return At;
  return nullptr;
}

const DILocation *locationOf(const Instruction &I) {
  const DILocation *At = usersLocation(I);
  // An instruction that the optimizer moved or merged has lost its line, but not its neighbours.
  for (const User *Neighbour : I.users())
    if (!At)
      At = usersLocation(*cast<Instruction>(Neighbour));
  for (const Instruction *Next = I.getNextNode(); Next && !At; Next = Next->getNextNode())
    At = usersLocation(*Next);
  return At ? At : I.getDebugLoc().get();
}

} // namespace

SourceMessage messageAt(const Instruction &I, const Twine &Text) {
  if (const DILocation *At = locationOf(I))
    return {pathOf(*At->getScope()), At->getLine(), At->getColumn(), Text.str()};
  return messageAt(*I.getFunction(), Text);
}

std::vector<SourceMessage> callersOf(const Instruction &I) {
  std::vector<SourceMessage> Callers;
  for (const DILocation *At = locationOf(I); At && (At = At->getInlinedAt());)
    // A kernel's entry calls its body, at no column.
    if (isUsersLine(*At) &&
        !(At->getColumn() == 0 && At->getScope()->getSubprogram()->isArtificial()))
      Callers.push_back({pathOf(*At->getScope()), At->getLine(), At->getColumn(), ""});
  return Callers;
}

SourceMessage messageAt(const Function &F, const Twine &Text) {
  if (const DISubprogram *Function = F.getSubprogram())
    return {pathOf(*Function), Function->getLine(), 1, Text.str()};
  return {"", 0, 0, Text.str()};
}

void LoweringError::log(raw_ostream &Out) const {
  if (!Message.File.empty())
    Out << Message.File << ':' << Message.Line << ':' << Message.Column << ": ";
  Out << Message.Text;
}

} // namespace waste
