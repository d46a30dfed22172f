#include "devrt/libraries/LibraryCall.h"

#include "devrt/api/Handles.h"
#include "devrt/check/Contents.h"
#include "devrt/memory/Memory.h"
#include "devrt/report/HostFinding.h"
#include "devrt/report/Wording.h"
#include "devrt/stream/Submit.h"

namespace waste::libraries {

void *LibraryCall::operandBytes(const char *Name, const void *Pointer, uint64_t Bytes, Use How) {
  if (Bytes == 0)
    return nullptr;
  const uint64_t Address = memory::addressOf(Pointer);
  if (const auto Range = memory::findRegion(Address);
      Range && memory::contains(*Range, Address, Bytes)) {
    Operands.push_back({Address, Bytes, How});
    return Range->Memory + (Address - Range->Begin);
  }

  memory::Stray Why = memory::explainStray(Address, Bytes);
  const std::string Text = std::string(Routine) + (How == Use::Read ? " reads " : " writes ") +
                           report::counted(Bytes, "byte") + " of '" + Name + "' " + Why.Where;
  report::submitAt(report::CallSite::here(),
                   {Why.Kind, {}, Text, "", std::move(Why.Notes), /*GpuReports=*/false});
  // As in a kernel, a small overrun goes on.
  char *Padded = memory::findPadding(Address, Bytes);
  IsSound &= Padded != nullptr;
  return Padded;
}

bool LibraryCall::submit(std::function<void()> Work) {
  const stream::StreamRef Target = api::findStream(Stream);
  auto Watched = [Work = std::move(Work), Used = Operands] {
    for (const Range &Each : Used) {
      if (Each.How != Use::Write)
        check::noteRead(Each.Address, Each.Bytes);
      if (Each.How != Use::Read)
        check::noteWrite(Each.Address, Each.Bytes);
    }
    Work();
  };
  return IsSound && Target && api::checkDevice() == cudaSuccess &&
         stream::submitTask(Target, Routine, std::move(Watched)) == cudaSuccess;
}

bool LibraryCall::submitAndWait(std::function<void()> Work) {
  return submit(std::move(Work)) && stream::synchronize(api::findStream(Stream)) == cudaSuccess;
}

void sayUnsupported(const std::string &What) { api::unsupported(What); }

unsigned threadCount() { return workerCount(); }

} // namespace waste::libraries
