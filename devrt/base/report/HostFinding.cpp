#include "devrt/base/report/HostFinding.h"

namespace waste::report {

static thread_local uint64_t Count = 0;

void submitFromHost(Kind What, std::string Text, std::vector<Note> Notes, const CallSite &Known) {
  ++Count;
  submitAt(Known.locate().File.empty() ? CallSite::here() : Known, {What,
                                                                    {},
                                                                    std::move(Text),
                                                                    "",
                                                                    std::move(Notes),
                                                                    /*GpuReports=*/true,
                                                                    /*IsWarning=*/false,
                                                                    /*IsRefusedCall=*/true});
}

uint64_t hostFindingCount() { return Count; }

void submitAt(const CallSite &Site, Finding Found) {
  Found.Place = Site.locate();
  if (Site && Found.Place.File.empty())
    Found.Notes.push_back({{}, "compile the host code with -g to see the source line"});
  submit(Found);
}

} // namespace waste::report
