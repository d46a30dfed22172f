// Findings about the thread that is running.
#pragma once

#include "devrt/base/report/Finding.h"
#include "devrt/engine/exec/Observer.h"

namespace waste::exec {

/// The headline is "SUBJECT in kernel 'NAME'", and the caret says "ACTION by thread ... of ...".
struct KernelFinding {
  report::Kind What;
  std::string Subject, Action;
  std::vector<report::Note> Notes;
  bool GpuReports;
  bool IsWarning = false;
};

void reportFromKernel(const BlockRunner &Self, const abi::Site &Site, KernelFinding Found);
/// The same for one lane of an event. The caret goes at Place, or else at the event's own site.
void reportEvent(const Event &Raised, unsigned Lane, KernelFinding Found,
                 const abi::EventSite *Place = nullptr);

/// The same for any thread of the launch, by its number and its block's.
void reportThread(const Grid &Whole, uint64_t Block, uint32_t Thread, const abi::EventSite &Site,
                  KernelFinding Found);

/// Counts one more finding about Block and returns true, if one like it stands for this line.
bool countIfRepeat(const Grid &Whole, uint64_t Block, report::Kind What, const char *File,
                   uint32_t Line, bool IsWarning = false);
/// The same for the block that is running.
bool countIfRepeat(report::Kind What, const abi::EventSite &Site, bool IsWarning = false);

inline report::Location placeOf(const abi::EventSite &Site) {
  return {Site.File, Site.Line, Site.Column};
}

/// One for each call that leads to a site, the kernel's own coming last.
std::vector<report::Note> noteCallers(const abi::InlinedCall *Call);

/// Such as "thread (5,0,0) of block (2,0,0)", from their numbers.
std::string describeThread(const Launch &Work, uint64_t Block, uint32_t Thread);

/// Such as "read" or "atomic update".
std::string describeAccess(const abi::EventSite &Site);

/// Where a valid address lies, such as "in shared 'tile' at offset 148", and where that was made.
struct Whereabouts {
  std::string Text;
  std::vector<report::Note> Notes;
};
Whereabouts locate(const BlockRunner &Self, const KernelRegion &Region, uint64_t Address,
                   uint32_t Size);
Whereabouts locateGlobal(uint64_t Address);

/// Reports a stack overflow of the running thread, and ends the launch.
[[noreturn]] void failForStack(BlockRunner &Self, report::Location Place);

} // namespace waste::exec
