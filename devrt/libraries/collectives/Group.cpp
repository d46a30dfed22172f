// A group's calls for one device are one operation, which posts them all before it waits for any.
// It goes to the first of their streams, and events tie the others to that.
#include "devrt/libraries/collectives/Group.h"

#include <thread>
#include <utility>

namespace waste::collectives {
namespace {

void check(CUresult Result) {
  if (Result != CUDA_SUCCESS)
    throw Failure{ncclUnhandledCudaError, "cannot use its stream or device"};
}

void orderAfter(CUstream Later, CUstream Earlier) {
  CUevent Mark = nullptr;
  check(cuEventCreate(&Mark, CU_EVENT_DISABLE_TIMING));
  const std::unique_ptr<CUevent_st, decltype(&cuEventDestroy)> Owner(Mark, cuEventDestroy);
  check(cuEventRecord(Mark, Earlier));
  check(cuStreamWaitEvent(Later, Mark, 0));
}

/// The work of a communicator that has failed does nothing, and the others are told not to wait.
void run(const std::vector<Transfer> &Calls) {
  for (const auto Half : {&Transfer::post, &Transfer::finish})
    for (const Transfer &Each : Calls)
      try {
        if (Each.Among->failure().Status == ncclSuccess)
          (Each.*Half)();
      } catch (const Failure &Why) {
        Each.Among->fail(Why);
        Each.Among->leave();
      }
}

void launch(const std::vector<Transfer> &Calls) {
  const InContext Current(*Calls.front().Among);
  CUstream Main = Calls.front().Stream;
  CUstreamCaptureStatus Status = CU_STREAM_CAPTURE_STATUS_NONE;
  cuuint64_t Capture = 0;
  check(cuStreamGetCaptureInfo(Main, &Status, &Capture, nullptr, nullptr, nullptr, nullptr));
  const bool IsCaptured = Status != CU_STREAM_CAPTURE_STATUS_NONE;
  std::set<CUstream> Others;
  std::set<Communicator::Latest *> Orders;
  for (const Transfer &Each : Calls) {
    for (const Transfer &Another : Calls)
      Each.checkAgainst(Another);
    Others.insert(Each.Stream);
    Orders.insert(&Each.Among->Order[IsCaptured ? 1 : 0]);
  }
  Others.erase(Main);

  for (CUstream Each : Others)
    orderAfter(Main, Each);
  for (Communicator::Latest *Each : Orders)
    if (!Each->End)
      check(cuEventCreate(&Each->End, CU_EVENT_DISABLE_TIMING));
    else if (!IsCaptured || Each->Capture == Capture)
      check(cuStreamWaitEvent(Main, Each->End, 0));
  if (!libraries::LibraryCall(patternOf(Calls.front().Asked.Which).Name, Main).submit([Calls] {
        run(Calls);
      }))
    check(CUDA_ERROR_LAUNCH_FAILED);
  for (Communicator::Latest *Each : Orders) {
    check(cuEventRecord(Each->End, Main));
    Each->Capture = Capture;
  }
  for (CUstream Each : Others)
    orderAfter(Each, Main);
}

} // namespace

InContext::InContext(const Communicator &Of) { check(cuCtxPushCurrent(Of.Context)); }
InContext::~InContext() {
  CUcontext Popped = nullptr;
  cuCtxPopCurrent(&Popped);
}

Group &Group::ofThread() {
  static thread_local Group Own;
  return Own;
}

ncclResult_t Group::close() {
  if (Depth == 0)
    throw Failure{ncclInvalidUsage, "no group to end"};
  --Depth;
  return finish();
}

ncclResult_t Group::add(Transfer New) {
  Transfers.push_back(std::move(New));
  return finish();
}

ncclResult_t Group::add(const CommunicatorRef &New, std::function<void()> Join) {
  std::promise<void> Done;
  New->Ready = Done.get_future();
  std::thread([New, Join = std::move(Join), Done = std::move(Done)]() mutable {
    try {
      Join();
    } catch (const Failure &Why) {
      New->fail(Why);
    }
    Done.set_value();
  }).detach();
  Joining.push_back(New);
  return finish();
}

ncclResult_t Group::finish() {
  if (Depth != 0)
    return ncclSuccess;
  const std::vector<CommunicatorRef> New = std::exchange(Joining, {});
  std::map<int, std::vector<Transfer>> ByDevice;
  for (Transfer &Each : std::exchange(Transfers, {}))
    ByDevice[Each.Among->Device].push_back(std::move(Each));
  for (const auto &[Device, Calls] : ByDevice)
    launch(Calls);
  if (std::ranges::any_of(New, [](const CommunicatorRef &Each) { return !Each->Blocks; }))
    return ncclInProgress;
  for (const CommunicatorRef &Each : New) {
    Each->Ready.wait();
    if (Each->failure().Status != ncclSuccess)
      throw Each->failure();
  }
  return ncclSuccess;
}

} // namespace waste::collectives
