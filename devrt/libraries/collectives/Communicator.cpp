// Ranks whose calls do not meet are found by passing notices along the waits.
//
// A rank that has waited a while tells all the others: first itself, and then the chain that the
// rank which it waits for has told. Messages between two ranks keep their order, and a rank has
// sent everything of its call before it waits. So one that has read its peer's notice, and still
// lacks the message, will lack it as long as that peer waits. If it finds its own wait in the
// chain, no rank on the way will ever go on.
#include "devrt/libraries/collectives/Communicator.h"

#include "headers/cuda_runtime_api.h"

#include <sstream>
#include <utility>

namespace waste::collectives {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto PatienceBeforeNotice = 100ms, PatienceForPlace = 3000ms;

uint64_t derivedTag(uint64_t Parent, uint64_t Number) {
  return (std::rotl(Parent, 23) + Number + 1) * 0x9e3779b97f4a7c15;
}

std::string rankName(int Rank) { return "rank " + std::to_string(Rank); }

} // namespace

Communicator::Communicator(bool Blocks) : Blocks(Blocks) {
  if (cudaFree(nullptr) != cudaSuccess || cudaGetDevice(&Device) != cudaSuccess ||
      cuCtxGetCurrent(&Context) != CUDA_SUCCESS)
    throw Failure{ncclUnhandledCudaError, "has no device"};
}

void Communicator::join(std::shared_ptr<const Endpoint> Through, std::vector<int> Ranks,
                        int OwnRank, uint64_t NewTag) {
  Way = std::move(Through);
  Members = std::move(Ranks);
  Rank = OwnRank;
  Tag = NewTag;
}

void Communicator::tellAll(const Message &Out) const {
  for (int Peer = 0; Peer < size(); ++Peer)
    send(Peer, Out);
}

std::optional<Failure> Communicator::absenceOf(int Peer) const {
  if (take(Peer, Topic::Left))
    return Failure{ncclRemoteError, rankName(Peer) + " has given up its communicator"};
  if (Way->inbox().hasLost(Members[Peer]))
    return Failure{ncclRemoteError, rankName(Peer) + " has ended, or cannot be reached"};
  return std::nullopt;
}

std::function<void()> Communicator::split(int Colour, int Key, CommunicatorRef Child) {
  const uint64_t Round = derivedTag(Tag, ++Splits);
  const int Choice[] = {Colour, Key};
  tellAll(Message::holding({Round, Topic::Split}, Choice, sizeof Choice));
  return [=, this] {
    std::vector<std::pair<int, int>> Chosen;
    uint64_t Seen = 0;
    for (int Peer = 0; Peer < size();) {
      const std::optional<Failure> Absence = absenceOf(Peer);
      if (const auto Said = Way->inbox().take(Round, Members[Peer], Topic::Split)) {
        if (Said->as<int>()[0] == Colour)
          Chosen.emplace_back(Said->as<int>()[1], Peer);
        ++Peer;
      } else if (Absence || IsAborted || Child->IsAborted) {
        throw Absence.value_or(Failure{ncclInvalidUsage, ""});
      } else {
        Way->inbox().nap(Seen);
      }
    }
    std::ranges::sort(Chosen);
    std::vector<int> Ranks(Chosen.size());
    std::ranges::transform(Chosen, Ranks.begin(), [&](auto Each) { return Members[Each.second]; });
    const auto Own = std::ranges::find(Ranks, Members[Rank]) - Ranks.begin();
    Child->join(Way, Ranks, static_cast<int>(Own), derivedTag(Round, Colour));
  };
}

void Communicator::leave() const { tellAll(message(Topic::Left, {}, nullptr, 0)); }

Message Communicator::receive(int Peer, Topic About, const Signature &Own,
                              const libraries::LibraryCall &Site) {
  const Stall Self{++Waits, Rank, Own};
  std::vector<Stall> Told;
  const Clock::time_point Start = Clock::now();
  for (uint64_t Seen = 0;; Way->inbox().nap(Seen)) {
    // Whatever was sent before these has come too.
    const std::optional<Failure> Absence = absenceOf(Peer);
    const std::optional<Message> Disagreed = take(Peer, Topic::Disagreed),
                                 Stalled = take(Peer, Topic::Stalled);
    if (const std::optional<Message> Found = take(Peer, About))
      return *Found;
    if (IsAborted || !libraries::showWaiting(Way->isNeighbour(Members[Peer])))
      throw Failure{ncclInvalidUsage, ""};
    if (Disagreed)
      disagree(Peer, Own, Disagreed->Call, Site, /*IsStalled=*/true);
    if (Absence) {
      const std::string Text =
          rankName(Rank) + " calls " + Own.describe() + ", but " + Absence->Why;
      Site.reportDeadlock(Text, {});
      throw Failure{Absence->Status, Text};
    }
    if (Clock::now() - Start < PatienceBeforeNotice)
      continue;
    std::vector<Stall> Chain = Stalled ? Stalled->as<Stall>() : std::vector<Stall>();
    const auto Return = std::ranges::find(Chain, Rank, &Stall::Rank);
    if (Return != Chain.end() && *Return == Self)
      disagree(Peer, Own, Chain.front().Call, Site, /*IsStalled=*/true);
    Chain.erase(Return, Chain.end());
    Chain.insert(Chain.begin(), Self);
    if (std::exchange(Told, Chain) != Chain)
      tellAll(message(Topic::Stalled, {}, Chain.data(), Chain.size() * sizeof(Stall)));
  }
}

/// Lines are slow to look up, so the ranks tell each other theirs only now.
void Communicator::disagree(int Peer, const Signature &Own, const Signature &Theirs,
                            const libraries::LibraryCall &Site, bool IsStalled) {
  const report::Location Here = Site.place();
  const std::string Place =
      std::to_string(Here.Line) + ' ' + std::to_string(Here.Column) + ' ' + Here.File;
  tellAll(message(Topic::Disagreed, Own, Place.data(), Place.size()));
  std::optional<Message> Answer;
  uint64_t Seen = 0;
  for (const auto End = Clock::now() + PatienceForPlace; !Answer && Clock::now() < End;
       Way->inbox().nap(Seen)) {
    libraries::showWaiting(false);
    Answer = take(Peer, Topic::Disagreed);
  }
  report::Location There;
  if (Answer) {
    std::istringstream Parts({Answer->Bytes.get(), Answer->Size});
    std::getline(Parts >> There.Line >> There.Column >> std::ws, There.File);
  }
  const std::string Text = rankName(Rank) + " calls " + Own.describe() + ", but " + rankName(Peer) +
                           " calls " + Theirs.describe();
  std::vector<report::Note> Notes;
  if (!There.File.empty())
    Notes.push_back({There, rankName(Peer) + " makes its call here"});
  if (IsStalled && !(Own.isCollective() && Theirs.isCollective()))
    Notes.push_back({{},
                     "each waits for the other; calls that must overlap belong between "
                     "ncclGroupStart and ncclGroupEnd"});
  Site.reportDeadlock(Text, std::move(Notes));
  throw Failure{ncclInvalidUsage, Text};
}

void Communicator::fail(const Failure &Why) {
  const std::lock_guard Guard(Lock);
  if (First.Status == ncclSuccess)
    First = Why;
}

Failure Communicator::failure() const {
  const std::lock_guard Guard(Lock);
  return First;
}

} // namespace waste::collectives
