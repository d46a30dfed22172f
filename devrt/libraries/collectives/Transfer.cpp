#include "devrt/libraries/collectives/Transfer.h"

#include "devrt/libraries/collectives/Reduction.h"

namespace waste::collectives {

using libraries::Use;

Transfer::Transfer(CommunicatorRef Of, cudaStream_t Stream, Signature Given, const void *Input,
                   void *Output)
    : Among(std::move(Of)), Stream(Stream), Asked(Given),
      Site(libraries::LibraryCall(patternOf(Asked.Which).Name, Stream).forItsWork()) {
  require(Asked.Root >= 0 && Asked.Root < Among->size(), "a rank that the communicator lacks");
  require(unsigned{Asked.Element} < ncclNumTypes, "an unknown type");
  if (unsigned{Asked.Operator} >= ncclNumOps) {
    const auto Found = Among->Scalings.find(Asked.Operator);
    require(Found != Among->Scalings.end() && Found->second.Element == Asked.Element,
            "an operator that is unknown, or made for another type");
    Factor = Found->second.Factor;
    Asked.Operator = ncclNumOps;
  }
  const Pattern &How = patternOf(Asked.Which);
  const size_t Ranks = Among->size();
  require(Asked.Count <= SIZE_MAX / sizeof(double) / Ranks, "a count that no device can hold");
  PartSize = Asked.Count * sizeOf(Asked.Element);
  InputSize = gives(Among->Rank) ? PartSize * (How.Deals ? Ranks : 1) : 0;
  const bool Joins = Asked.isCollective() && !How.Reduces && !How.OnlyRootGives;
  OutputSize = takes(Among->Rank) ? PartSize * (Joins ? Ranks : 1) : 0;
  From = Site.operandBytes("sendbuff", Input, InputSize, Use::Read);
  To = static_cast<char *>(Site.operandBytes("recvbuff", Output, OutputSize, Use::Write));
  require((From || InputSize == 0) && (To || OutputSize == 0), "");
}

bool Transfer::gives(int Rank) const {
  return Asked.Which != Routine::Recv &&
         (!patternOf(Asked.Which).OnlyRootGives || Rank == Asked.Root);
}

bool Transfer::takes(int Rank) const {
  return Asked.Which != Routine::Send &&
         (!patternOf(Asked.Which).OnlyRootTakes || Rank == Asked.Root);
}

void Transfer::checkAgainst(const Transfer &Other) const {
  const auto Read = reinterpret_cast<uintptr_t>(From),
             Written = reinterpret_cast<uintptr_t>(Other.To);
  if (&Other != this && Read < Written + Other.OutputSize && Written < Read + InputSize)
    Site.warnOfArgument("a buffer that " + Other.Asked.describe() +
                        " writes in the same group, whose calls have no order");
}

void Transfer::post() const {
  const Topic About = Asked.isCollective()           ? Topic::Collective
                      : Asked.Which == Routine::Send ? Topic::Sent
                                                     : Topic::Wanted;
  Message Whole{};
  libraries::LibraryCall(Site).submit(
      [&] { Whole = Among->message(About, Asked, From, InputSize); });
  if (Factor)
    scale(Whole.Bytes.get(), InputSize / sizeOf(Asked.Element), Asked.Element, Factor.get());
  if (!Asked.isCollective())
    return Among->send(Asked.Root, Whole);
  for (int Turn = 0; Turn < Among->size(); ++Turn) {
    const int Peer = (Among->Rank + Turn) % Among->size();
    const bool HasData = InputSize != 0 && takes(Peer);
    Among->send(Peer, Whole.part(HasData && patternOf(Asked.Which).Deals ? Peer * PartSize : 0,
                                 HasData ? PartSize : 0));
  }
}

void Transfer::finishPair() const {
  const bool Sends = Asked.Which == Routine::Send;
  const Message Other =
      Among->receive(Asked.Root, Sends ? Topic::Wanted : Topic::Sent, Asked, Site);
  if (Other.Call.Count != Asked.Count || Other.Call.Element != Asked.Element)
    Among->disagree(Asked.Root, Asked, Other.Call, Site);
  std::copy_n(Other.Bytes.get(), Other.Size, To);
}

void Transfer::finish() const {
  if (!Asked.isCollective())
    return finishPair();
  std::vector<Message> Parts;
  std::vector<const void *> Terms;
  for (int Peer = 0; Peer < Among->size(); ++Peer) {
    const Message &Other = Parts.emplace_back(Among->receive(Peer, Topic::Collective, Asked, Site));
    if (Other.Call != Asked)
      Among->disagree(Peer, Asked, Other.Call, Site);
    if (Other.Size != 0)
      Terms.push_back(Other.Bytes.get());
  }
  if (patternOf(Asked.Which).Reduces && !Terms.empty())
    return reduce(To, Terms, Asked.Count, Asked.Element, Asked.Operator);
  for (size_t I = 0; I < Terms.size(); ++I)
    std::copy_n(static_cast<const char *>(Terms[I]), PartSize, To + I * PartSize);
}

} // namespace waste::collectives
