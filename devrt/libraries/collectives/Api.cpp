// NCCL's entry points.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/collectives/Group.h"
#include "devrt/libraries/collectives/Reduction.h"
#include "headers/cuda_runtime_api.h"

#include <cstring>
#include <numeric>
#include <thread>

using namespace waste;
using namespace waste::collectives;

namespace {

using Communicators = libraries::Handles<ncclComm_t, Communicator>;

constexpr unsigned ConfigMagic = 0xcafebeef;

/// As in NCCL, it is the process's and not a thread's. The texts stay, since programs keep them.
const char *lastError(const std::string &New = "") {
  static std::mutex Lock;
  static auto &Texts = *new std::set<std::string>;
  static const char *Last = "";
  const std::lock_guard Guard(Lock);
  return New.empty() ? Last : Last = Texts.insert(New).first->c_str();
}

/// A failure with no text has been reported already.
ncclResult_t enter(const char *Name, auto Body) try {
  if constexpr (std::is_void_v<decltype(Body())>)
    return Body(), ncclSuccess;
  else
    return Body();
} catch (const Failure &Caught) {
  const bool IsMisuse = Caught.Status == ncclInvalidArgument || Caught.Status == ncclInvalidUsage;
  if (!Caught.Why.empty()) {
    lastError(Name + ((IsMisuse ? " is given " : " ") + Caught.Why));
    if (IsMisuse)
      libraries::LibraryCall(Name, nullptr).reportBadArgument(Caught.Why);
    else
      libraries::sayFailed(Name + (" " + Caught.Why));
  }
  return Caught.Status;
} catch (const std::exception &) {
  return ncclSystemError;
}

template <class To> void give(To *Result, std::type_identity_t<To> Value) {
  require(Result != nullptr, "nowhere to put its result");
  *Result = Value;
}

CommunicatorRef find(ncclComm_t Handle) {
  CommunicatorRef Found = Communicators::find(Handle);
  require(Found != nullptr, "a communicator that does not exist");
  return Found;
}

bool isReady(const Communicator &Own) {
  return !Own.Ready.valid() ||
         Own.Ready.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

CommunicatorRef joined(ncclComm_t Handle) {
  CommunicatorRef Found = find(Handle);
  require(isReady(*Found), "a communicator that is still being made");
  return Found;
}

CommunicatorRef working(ncclComm_t Handle) {
  CommunicatorRef Found = joined(Handle);
  if (const Failure Earlier = Found->failure(); Earlier.Status != ncclSuccess) {
    lastError(Earlier.Why);
    throw Failure{Earlier.Status, ""};
  }
  return Found;
}

bool blocks(const ncclConfig_t *Config, bool Otherwise) {
  require(!Config || Config->magic == ConfigMagic,
          "a configuration without NCCL_CONFIG_INITIALIZER");
  return !Config || Config->blocking == NCCL_CONFIG_UNDEF_INT ? Otherwise : Config->blocking != 0;
}

std::vector<int> ranksUpTo(int Size) {
  std::vector<int> Ranks(Size);
  std::iota(Ranks.begin(), Ranks.end(), 0);
  return Ranks;
}

ncclResult_t joinRank(ncclComm_t *Result, int Size, const ncclUniqueId &Id, int Rank,
                      const ncclConfig_t *Config) {
  give(Result, nullptr);
  require(Rank >= 0 && Rank < Size, "a rank outside the communicator");
  const auto New = std::make_shared<Communicator>(blocks(Config, true));
  *Result = Communicators::add(New);
  return Group::ofThread().add(New, [=] {
    const Rendezvous Meeting(Id, Rank, Size, New->IsAborted);
    New->join(std::make_shared<Endpoint>(Meeting, Rank, Size, New->Device), ranksUpTo(Size), Rank,
              0);
  });
}

void joinAll(ncclComm_t *Results, int Size, const int *Listed) {
  int Known = 0, Before = 0;
  if (cudaGetDeviceCount(&Known) != cudaSuccess || cudaGetDevice(&Before) != cudaSuccess)
    throw Failure{ncclUnhandledCudaError, "has no device"};
  require(Results && Size > 0, "no room for communicators");
  const std::vector<int> Devices = Listed ? std::vector(Listed, Listed + Size) : ranksUpTo(Size);
  require(std::ranges::min(Devices) >= 0 && std::ranges::max(Devices) < Known,
          "a device that does not exist; 'waste --devices=N' makes more");
  if (ssize(std::set(Devices.begin(), Devices.end())) != Size)
    throw Failure{ncclInvalidUsage, "one device for two ranks"};
  std::vector<std::shared_ptr<Inbox>> Inboxes(Size);
  std::ranges::generate(Inboxes, std::make_shared<Inbox>);
  for (int Rank = 0; Rank < Size; ++Rank) {
    cudaSetDevice(Devices[Rank]);
    const auto New = std::make_shared<Communicator>(true);
    New->join(std::make_shared<Endpoint>(Rank, Inboxes), ranksUpTo(Size), Rank, 0);
    Results[Rank] = Communicators::add(New);
  }
  cudaSetDevice(Before);
}

void finishWork(const Communicator &Own) {
  if (Own.Order[0].End)
    cuEventSynchronize(Own.Order[0].End);
}

void release(ncclComm_t Handle, const Communicator &Own) {
  Communicators::remove(Handle);
  for (const Communicator::Latest &Each : Own.Order)
    if (Each.End)
      cuEventDestroy(Each.End);
}

ncclResult_t transfer(Routine Which, const void *Input, void *Output, size_t Count,
                      ncclDataType_t Element, ncclRedOp_t Operator, int Root, ncclComm_t Handle,
                      cudaStream_t Stream) {
  return enter(patternOf(Which).Name, [&] {
    Transfer New(working(Handle), Stream, {Count, Element, Operator, Root, Which}, Input, Output);
    // NCCL drops an empty collective, so other ranks need not make it.
    return Count == 0 && New.Asked.isCollective() ? ncclSuccess
                                                  : Group::ofThread().add(std::move(New));
  });
}

} // namespace

ncclResult_t ncclGetVersion(int *Result) {
  return enter(__func__, [&] { give(Result, NCCL_VERSION_CODE); });
}

const char *ncclGetErrorString(ncclResult_t Status) {
  constexpr const char *InOrder[] = {"no error",
                                     "unhandled cuda error",
                                     "unhandled system error",
                                     "internal error",
                                     "invalid argument",
                                     "invalid usage",
                                     "another rank has ended, or cannot be reached",
                                     "the operation is in progress"};
  return unsigned{Status} < std::size(InOrder) ? InOrder[Status] : "unknown result code";
}

const char *ncclGetLastError(ncclComm_t) { return lastError(); }

ncclResult_t ncclGetUniqueId(ncclUniqueId *Result) {
  return enter(__func__, [&] {
    give(Result, {});
    *Result = startRendezvous();
  });
}

ncclResult_t ncclCommInitRank(ncclComm_t *Result, int Size, ncclUniqueId Id, int Rank) {
  return enter(__func__, [&] { return joinRank(Result, Size, Id, Rank, nullptr); });
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t *Result, int Size, ncclUniqueId Id, int Rank,
                                    ncclConfig_t *Config) {
  return enter(__func__, [&] { return joinRank(Result, Size, Id, Rank, Config); });
}

ncclResult_t ncclCommInitRankScalable(ncclComm_t *Result, int Size, int Rank, int IdCount,
                                      ncclUniqueId *Ids, ncclConfig_t *Config) {
  return enter(__func__, [&] {
    require(Ids && IdCount > 0, "no IDs");
    return joinRank(Result, Size, Ids[0], Rank, Config);
  });
}

ncclResult_t ncclCommInitAll(ncclComm_t *Results, int Size, const int *Devices) {
  return enter(__func__, [&] { joinAll(Results, Size, Devices); });
}

ncclResult_t ncclCommSplit(ncclComm_t Handle, int Colour, int Key, ncclComm_t *Result,
                           ncclConfig_t *Config) {
  return enter(__func__, [&] {
    const CommunicatorRef Parent = working(Handle);
    give(Result, nullptr);
    require(Colour >= NCCL_SPLIT_NOCOLOR, "a negative colour");
    const InContext Current(*Parent);
    const auto Child = std::make_shared<Communicator>(blocks(Config, Parent->Blocks));
    if (Colour != NCCL_SPLIT_NOCOLOR)
      *Result = Communicators::add(Child);
    return Group::ofThread().add(Child,
                                 [Parent, Join = Parent->split(Colour, Key, Child)] { Join(); });
  });
}

ncclResult_t ncclCommFinalize(ncclComm_t Handle) {
  return enter(__func__, [&] { finishWork(*joined(Handle)); });
}

ncclResult_t ncclCommDestroy(ncclComm_t Handle) {
  return !Handle ? ncclSuccess : enter(__func__, [&] {
    const CommunicatorRef Own = joined(Handle);
    finishWork(*Own);
    Own->leave();
    release(Handle, *Own);
  });
}

ncclResult_t ncclCommAbort(ncclComm_t Handle) {
  return !Handle ? ncclSuccess : enter(__func__, [&] {
    const CommunicatorRef Own = find(Handle);
    Own->IsAborted = true;
    release(Handle, *Own);
    // A peer that has stopped must not hold up the caller.
    std::thread([Own] {
      if (Own->Ready.valid())
        Own->Ready.wait();
      Own->leave();
    }).detach();
  });
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t Handle, ncclResult_t *Result) {
  return enter(__func__, [&] {
    const CommunicatorRef Own = find(Handle);
    give(Result, isReady(*Own) ? Own->failure().Status : ncclInProgress);
    lastError(Own->failure().Why);
  });
}

ncclResult_t ncclCommCount(ncclComm_t Handle, int *Result) {
  return enter(__func__, [&] { give(Result, joined(Handle)->size()); });
}
ncclResult_t ncclCommUserRank(ncclComm_t Handle, int *Result) {
  return enter(__func__, [&] { give(Result, joined(Handle)->Rank); });
}
ncclResult_t ncclCommCuDevice(ncclComm_t Handle, int *Result) {
  return enter(__func__, [&] { give(Result, joined(Handle)->Device); });
}

ncclResult_t ncclCommQueryProperties(ncclComm_t Handle, ncclCommProperties_t *Result) {
  return enter(__func__, [&] {
    const CommunicatorRef Own = joined(Handle);
    require(Result && Result->size >= sizeof *Result, "properties without their size");
    std::memset(Result + 1, 0, Result->size - sizeof *Result);
    *Result = {Result->size, Result->magic, Result->version, Own->Rank,
               Own->size(),  Own->Device,   Own->Device};
  });
}

ncclResult_t ncclMemAlloc(void **Result, size_t Size) {
  return cudaMalloc(Result, Size) == cudaSuccess ? ncclSuccess : ncclUnhandledCudaError;
}
ncclResult_t ncclMemFree(void *Memory) {
  return cudaFree(Memory) == cudaSuccess ? ncclSuccess : ncclUnhandledCudaError;
}

// Registering only spares a GPU a copy.
ncclResult_t ncclCommRegister(ncclComm_t Handle, void *Buffer, size_t, void **Result) {
  return enter(__func__, [&] { find(Handle), give(Result, Buffer); });
}
ncclResult_t ncclCommDeregister(ncclComm_t Handle, void *) {
  return enter(__func__, [&] { find(Handle); });
}
ncclResult_t ncclCommWindowRegister(ncclComm_t Handle, void *Buffer, size_t, ncclWindow_t *Result,
                                    int) {
  return enter(__func__, [&] { find(Handle), give(Result, static_cast<ncclWindow_t>(Buffer)); });
}
ncclResult_t ncclCommWindowDeregister(ncclComm_t Handle, ncclWindow_t) {
  return enter(__func__, [&] { find(Handle); });
}

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t *Result, void *Factor, ncclDataType_t Element,
                                      ncclScalarResidence_t Place, ncclComm_t Handle) {
  return enter(__func__, [&, Name = __func__] {
    std::map<int, Scaling> &Known = joined(Handle)->Scalings;
    require(unsigned{Element} < ncclNumTypes, "an unknown type");
    std::shared_ptr<const void> Kept;
    if (Place == ncclScalarDevice) {
      Kept = {Kept, libraries::LibraryCall(Name, nullptr)
                        .operandBytes("scalar", Factor, sizeOf(Element), libraries::Use::Read)};
      require(Kept != nullptr, "");
    } else {
      require(libraries::isOnHost(Factor), "a scalar that the host cannot read");
      Kept = Message::holding({}, Factor, sizeOf(Element)).Bytes;
    }
    const int Code = Known.empty() ? ncclNumOps : Known.rbegin()->first + 1;
    give(Result, static_cast<ncclRedOp_t>(Code));
    Known[Code] = {Element, Kept};
  });
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t Operator, ncclComm_t Handle) {
  return enter(__func__, [&] {
    require(joined(Handle)->Scalings.erase(Operator) != 0, "an operator that it did not make");
  });
}

ncclResult_t ncclGroupStart() {
  Group::ofThread().open();
  return ncclSuccess;
}
ncclResult_t ncclGroupEnd() {
  return enter(__func__, [] { return Group::ofThread().close(); });
}

#define WASTE_TRANSFER(Name, Operator, Root, ...)                                                  \
  ncclResult_t nccl##Name(const void *Input, void *Output, size_t Count, ncclDataType_t Element,   \
                          __VA_ARGS__ __VA_OPT__(, ) ncclComm_t Handle, cudaStream_t Stream) {     \
    return transfer(Routine::Name, Input, Output, Count, Element, Operator, Root, Handle, Stream); \
  }
WASTE_TRANSFER(AllReduce, Operator, 0, ncclRedOp_t Operator)
WASTE_TRANSFER(ReduceScatter, Operator, 0, ncclRedOp_t Operator)
WASTE_TRANSFER(Reduce, Operator, Root, ncclRedOp_t Operator, int Root)
WASTE_TRANSFER(Broadcast, ncclSum, Root, int Root)
WASTE_TRANSFER(Gather, ncclSum, Root, int Root)
WASTE_TRANSFER(Scatter, ncclSum, Root, int Root)
WASTE_TRANSFER(AllGather, ncclSum, 0)
WASTE_TRANSFER(AlltoAll, ncclSum, 0)

ncclResult_t ncclBcast(void *Data, size_t Count, ncclDataType_t Element, int Root,
                       ncclComm_t Handle, cudaStream_t Stream) {
  return ncclBroadcast(Data, Data, Count, Element, Root, Handle, Stream);
}

ncclResult_t ncclSend(const void *Input, size_t Count, ncclDataType_t Element, int Peer,
                      ncclComm_t Handle, cudaStream_t Stream) {
  return transfer(Routine::Send, Input, nullptr, Count, Element, ncclSum, Peer, Handle, Stream);
}

ncclResult_t ncclRecv(void *Output, size_t Count, ncclDataType_t Element, int Peer,
                      ncclComm_t Handle, cudaStream_t Stream) {
  return transfer(Routine::Recv, nullptr, Output, Count, Element, ncclSum, Peer, Handle, Stream);
}
