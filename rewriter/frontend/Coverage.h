// --coverage: counts the arcs of host and device functions, for gcov.
#pragma once

#include "rewriter/frontend/Unit.h"
#include "rewriter/job/Job.h"

#include <map>

namespace waste {

/// Of one source file. A function that is the same on both sides has one set of counters.
class Coverage {
public:
  explicit Coverage(const CoverageJob &Job) : Job(Job) {}

  /// Returns the host function that F now calls to count, or null if F is not the user's.
  llvm::Function *instrument(llvm::Function &F, const Declarations &Declared);

  /// Gives Host that function, the counters, and a destructor that saves them.
  void finish(llvm::Module &Host) const;

  /// The contents of the .gcno file.
  std::string notes() const;

private:
  struct Counted {
    uint32_t Checksum, FirstCounter, CounterCount;
  };

  uint32_t stamp() const;

  const CoverageJob &Job;
  std::map<std::string, Counted> Known; ///< By name and graph.
  std::vector<Counted> Functions;
  std::string FunctionNotes;
  uint32_t CounterCount = 1; ///< The first counts runs.
};

} // namespace waste
