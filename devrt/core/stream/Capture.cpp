#include "devrt/core/stream/Capture.h"

#include "devrt/core/device/Properties.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <unordered_set>

namespace waste::stream {

class Capture {
public:
  uint64_t Id;
  cudaStreamCaptureMode Mode;
  std::thread::id Thread;
  const Stream *Origin;
  std::unique_ptr<Recorder> Into; ///< Null once it has ended.
  bool IsValid = true;

  cudaError_t invalidate(cudaError_t Error) {
    IsValid = false;
    return Error;
  }
};

namespace {

/// A stream that is being captured.
struct Member {
  StreamRef Self;
  std::shared_ptr<Capture> Within;
  Frontier Nodes; ///< May name a node twice.
  // The frontier as the program last asked for it.
  std::vector<cudaGraphNode_t> ShownNodes{};
  std::vector<cudaGraphEdgeData> ShownData{};

  /// Names each node once.
  const Frontier &frontier() {
    if (std::unordered_set<cudaGraphNode_t> Seen; Nodes.size() > 1)
      std::erase_if(Nodes, [&](const Dependency &Each) { return !Seen.insert(Each.Node).second; });
    return Nodes;
  }
};

/// Spares programs that capture nothing the lock.
std::atomic<unsigned> CaptureCount = 0;

/// Holds the lock of all captures while it lives.
class Captures {
public:
  std::unordered_map<const Stream *, Member> &Members = state().Members;

  Member *find(const Stream &Target) const {
    const auto Found = Members.find(&Target);
    return Found == Members.end() ? nullptr : &Found->second;
  }

  /// Invalidates the captures that have a member which Offends, and says whether there was one.
  template <class Predicate> bool invalidateIf(Predicate Offends) const {
    bool Any = false;
    for (const auto &[Key, Each] : Members)
      if (Offends(Each)) {
        Each.Within->IsValid = false;
        Any = true;
      }
    return Any;
  }

  /// For a stream that is not captured. The legacy stream would wait for work that does not exist.
  std::optional<cudaError_t> refuseImplicitWait(const Stream &Target) const {
    if (Target.Ordering == Stream::Mode::Legacy &&
        invalidateIf([&](const Member &Each) { return Target.follows(*Each.Self); }))
      return cudaErrorStreamCaptureImplicit;
    return std::nullopt;
  }

  /// Takes the streams out of a capture, and returns its recorder.
  std::unique_ptr<Recorder> dissolve(const std::shared_ptr<Capture> &Ended) const {
    std::erase_if(Members, [&](const auto &Entry) { return Entry.second.Within == Ended; });
    --CaptureCount;
    return std::move(Ended->Into);
  }

private:
  struct State {
    std::mutex Lock;
    std::unordered_map<const Stream *, Member> Members;
  };
  static State &state() {
    static State &TheState = *new State;
    return TheState;
  }

  const std::lock_guard<std::mutex> Guard{state().Lock};
};

/// Runs Body(Member &) if Target is in a valid capture.
template <class Function>
std::optional<cudaError_t> whileCaptured(const Stream &Target, Function Body) {
  if (CaptureCount == 0)
    return std::nullopt;
  const Captures All{};
  Member *Own = All.find(Target);
  if (!Own)
    return All.refuseImplicitWait(Target);
  return Own->Within->IsValid ? Body(*Own) : cudaErrorStreamCaptureInvalidated;
}

void merge(Frontier &Into, const Frontier &More) {
  Into.insert(Into.end(), More.begin(), More.end());
}

cudaError_t findFlawAtEnd(const Captures &All, const Member &Origin) {
  const Capture &Whole = *Origin.Within;
  if (Whole.Mode != cudaStreamCaptureModeRelaxed && Whole.Thread != std::this_thread::get_id())
    return cudaErrorStreamCaptureWrongThread;
  if (!Whole.IsValid)
    return cudaErrorStreamCaptureInvalidated;
  Frontier Ends;
  for (const auto &[Key, Each] : All.Members)
    if (Each.Within == Origin.Within)
      merge(Ends, Each.Nodes);
  return Whole.Into->joins(Ends, Origin.Nodes) ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
}

} // namespace

cudaError_t beginCapture(const StreamRef &Origin, cudaStreamCaptureMode Mode,
                         std::unique_ptr<Recorder> Into, Frontier Start) {
  const Captures All{};
  if (Origin->Ordering == Stream::Mode::Legacy)
    return cudaErrorStreamCaptureUnsupported;
  if (All.find(*Origin))
    return cudaErrorIllegalState;
  auto New = std::make_shared<Capture>(
      Capture{Stream::newId(), Mode, std::this_thread::get_id(), Origin.get(), std::move(Into)});
  All.Members.emplace(Origin.get(), Member{Origin, std::move(New), std::move(Start)});
  ++CaptureCount;
  return cudaSuccess;
}

cudaError_t endCapture(const Stream &Origin, cudaGraph_t &Result) {
  Result = nullptr;
  const Captures All{};
  const Member *Own = All.find(Origin);
  if (!Own)
    return cudaErrorIllegalState;
  const std::shared_ptr<Capture> Whole = Own->Within;
  if (Whole->Origin != &Origin)
    return Whole->invalidate(cudaErrorStreamCaptureUnmatched);
  const cudaError_t Flaw = findFlawAtEnd(All, *Own);
  const std::unique_ptr<Recorder> Into = All.dissolve(Whole);
  if (Flaw == cudaSuccess)
    Result = Into->release();
  return Flaw;
}

void abandonCapture(const Stream &Origin) {
  if (CaptureCount == 0)
    return;
  if (const Captures All{}; const Member *Own = All.find(Origin))
    if (const std::shared_ptr<Capture> Whole = Own->Within; Whole->Origin == &Origin)
      All.dissolve(Whole);
}

cudaError_t describeCapture(const Stream &Target, CaptureInfo &Result) {
  Result = {};
  if (CaptureCount == 0)
    return cudaSuccess;
  const Captures All{};
  Member *Own = All.find(Target);
  if (!Own) {
    const auto IsAwaited = [&](const auto &Entry) { return Target.follows(*Entry.first); };
    return std::ranges::any_of(All.Members, IsAwaited) ? cudaErrorStreamCaptureImplicit
                                                       : cudaSuccess;
  }
  if (!Own->Within->IsValid) {
    Result.Status = cudaStreamCaptureStatusInvalidated;
    return cudaSuccess;
  }
  Own->ShownNodes.clear();
  Own->ShownData.clear();
  for (const Dependency &Each : Own->frontier()) {
    Own->ShownNodes.push_back(Each.Node);
    Own->ShownData.push_back(Each.Data);
  }
  Result = {cudaStreamCaptureStatusActive, Own->Within->Id, Own->Within->Into->graph(),
            Own->ShownNodes, Own->ShownData};
  return cudaSuccess;
}

cudaError_t updateFrontier(const Stream &Target, const Frontier &Nodes, bool Replaces) {
  const auto Update = [&](Member &Own) {
    if (Replaces)
      Own.Nodes.clear();
    merge(Own.Nodes, Nodes);
    return cudaSuccess;
  };
  return whileCaptured(Target, Update).value_or(cudaErrorIllegalState);
}

bool isCaptured(const Stream &Target) { return CaptureCount != 0 && Captures().find(Target); }

std::optional<cudaError_t> capture(const Stream &Target, const OperationRef &Work) {
  return whileCaptured(Target, [&](Member &Own) {
    cudaGraphNode_t Node = nullptr;
    if (const cudaError_t Error = Own.Within->Into->add(Work, Target, Own.frontier(), Node))
      return Own.Within->invalidate(Error);
    Own.Nodes = {{Node}};
    return cudaSuccess;
  });
}

std::optional<cudaError_t> markCapturePoint(const Stream &Target, CapturePoint &Result) {
  return whileCaptured(Target, [&](Member &Own) {
    Result = {Own.Within, Own.frontier()};
    return cudaSuccess;
  });
}

std::optional<cudaError_t> waitInCapture(const StreamRef &Target, const CapturePoint *From) {
  if (!From)
    return whileCaptured(*Target, [](const Member &Own) {
      return Own.Within->invalidate(cudaErrorStreamCaptureIsolation);
    });

  const Captures All{};
  Capture &Source = *From->Within;
  if (!Source.Into)
    return cudaErrorInvalidValue;
  if (!Source.IsValid)
    return cudaErrorStreamCaptureInvalidated;
  if (Target->Ordering == Stream::Mode::Legacy)
    return Source.invalidate(cudaErrorStreamCaptureImplicit);
  Member &Own =
      All.Members.try_emplace(Target.get(), Member{Target, From->Within, {}}).first->second;
  if (Own.Within != From->Within)
    return Source.invalidate(Own.Within->invalidate(cudaErrorStreamCaptureMerge));
  merge(Own.Nodes, From->Nodes);
  return cudaSuccess;
}

cudaError_t refuseIfCaptured(const Stream &Target) {
  const auto Refuse = [](const Member &Own) {
    return Own.Within->invalidate(cudaErrorStreamCaptureUnsupported);
  };
  return whileCaptured(Target, Refuse).value_or(cudaSuccess);
}

cudaError_t refuseIfContextIsCaptured(device::Context &Own) {
  const auto IsInContext = [&](const Member &Each) { return Each.Self->Owner.get() == &Own; };
  return CaptureCount != 0 && Captures().invalidateIf(IsInContext)
             ? cudaErrorStreamCaptureUnsupported
             : cudaSuccess;
}

cudaError_t refuseCapturedEvent(const CapturePoint &Recorded) {
  const Captures All{};
  return Recorded.Within->Into ? Recorded.Within->invalidate(cudaErrorCapturedEvent)
                               : cudaErrorInvalidValue;
}

cudaError_t refuseIfUnsafeForCapture() {
  if (CaptureCount == 0 || threadsCaptureMode() == cudaStreamCaptureModeRelaxed)
    return cudaSuccess;
  const auto Forbids = [](const Member &Each) {
    const Capture &Whole = *Each.Within;
    if (Whole.Thread == std::this_thread::get_id())
      return Whole.Mode != cudaStreamCaptureModeRelaxed;
    return Whole.Mode == cudaStreamCaptureModeGlobal &&
           threadsCaptureMode() == cudaStreamCaptureModeGlobal;
  };
  return Captures().invalidateIf(Forbids) ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaError_t refuseIfCapturedOrUnsafe(const Stream &Target) {
  const cudaError_t Error = refuseIfCaptured(Target);
  return Error != cudaSuccess ? Error : refuseIfUnsafeForCapture();
}

cudaStreamCaptureMode &threadsCaptureMode() {
  thread_local cudaStreamCaptureMode Mode = cudaStreamCaptureModeGlobal;
  return Mode;
}

} // namespace waste::stream
