// The entry points of the graph API.
//
// There is one engine, with no knobs, for each graph that we can run. Any other graph can be built
// too, and then has no engines, which is how a framework learns to do without.
#include "devrt/libraries/dnn/Graph.h"

#include <span>

using namespace waste::dnn;

namespace {

using Descriptors = waste::libraries::Handles<void *, Descriptor>;

std::shared_ptr<Descriptor> find(const Call &C, void *Handle) {
  std::shared_ptr<Descriptor> Found = Descriptors::find(Handle);
  C.require(Found != nullptr, "a descriptor that does not exist");
  return Found;
}

DescriptorRef findFinal(const Call &C, void *Handle) {
  DescriptorRef Found = find(C, Handle);
  C.require(Found->IsFinal, "a descriptor that is not finalized",
            CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED);
  return Found;
}

Attribute scalar(int64_t Value, cudnnBackendAttributeType_t Type = CUDNN_TYPE_INT64) {
  const auto *Bytes = reinterpret_cast<const char *>(&Value);
  return {Type, {Bytes, Bytes + sizeOf(Type)}};
}

Attribute holding(std::vector<DescriptorRef> Parts) {
  return {CUDNN_TYPE_BACKEND_DESCRIPTOR, {}, std::move(Parts)};
}

void complete(const Call &C, Descriptor &Own);

DescriptorRef completed(const Call &C, Descriptor Own) {
  complete(C, Own);
  return std::make_shared<Descriptor>(std::move(Own));
}

void findEngines(const Call &C, Descriptor &Own) {
  constexpr AttributeName Subject = CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH;
  std::vector<DescriptorRef> Choices;
  if (Own.part(C, Subject, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR).Work) {
    const DescriptorRef Engine =
        completed(C, {CUDNN_BACKEND_ENGINE_DESCRIPTOR,
                      {{CUDNN_ATTR_ENGINE_OPERATION_GRAPH, Own.Attributes[Subject]},
                       {CUDNN_ATTR_ENGINE_GLOBAL_INDEX, scalar(0)}}});
    Choices = {completed(C, {CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
                             {{CUDNN_ATTR_ENGINECFG_ENGINE, holding({Engine})}}})};
  }
  Own.Attributes[CUDNN_ATTR_ENGINEHEUR_RESULTS] = holding(Choices);
}

/// Checks it, and adds the attributes that only the library can know.
void complete(const Call &C, Descriptor &Own) {
  switch (Own.Kind) {
  case CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR:
    Own.requireSet(C, {CUDNN_ATTR_OPERATIONGRAPH_OPS});
    Own.Work = Graph::of(C, Own.Attributes[CUDNN_ATTR_OPERATIONGRAPH_OPS].Descriptors);
    Own.Attributes[CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT] = scalar(Own.Work ? 1 : 0);
    break;
  case CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR:
    findEngines(C, Own);
    break;
  case CUDNN_BACKEND_ENGINE_DESCRIPTOR:
    Own.Work =
        Own.part(C, CUDNN_ATTR_ENGINE_OPERATION_GRAPH, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
            .Work;
    // Frameworks try the engines that they know from a GPU.
    if (!Own.Work)
      throw Refusal{CUDNN_STATUS_NOT_SUPPORTED};
    break;
  case CUDNN_BACKEND_ENGINECFG_DESCRIPTOR:
    Own.Work = Own.part(C, CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR).Work;
    Own.Attributes[CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE] = scalar(0);
    Own.Attributes[CUDNN_ATTR_ENGINECFG_SHARED_MEMORY_USED] = scalar(0, CUDNN_TYPE_INT32);
    break;
  case CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR:
    Own.Work =
        Own.part(C, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR)
            .Work;
    Own.Attributes[CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE] = scalar(0);
    break;
  case CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR:
    C.require(Own.integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS).size() ==
                  Own.integers(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS).size(),
              "different numbers of identifiers and pointers");
    if (!Own.integers(CUDNN_ATTR_VARIANT_PACK_OVERRIDE_UNIQUE_IDS).empty())
      C.unsupported("shapes that override those of the graph");
    break;
  default:
    Graph::checkPart(C, Own);
  }
  Own.IsFinal = true;
}

void createDescriptor(Call &C, cudnnBackendDescriptorType_t Kind, void **Result) {
  if (unsigned{Kind} > CUDNN_BACKEND_OPERATION_SDPA_BWD_DESCRIPTOR)
    C.unsupported("descriptors of type " + std::to_string(Kind));
  C.give(Result, nullptr);
  *Result = Descriptors::add(std::make_shared<Descriptor>(Descriptor{Kind}));
}

void destroyDescriptor(Call &C, void *Handle) {
  C.require(!Handle || Descriptors::remove(Handle), "a descriptor that does not exist");
}

void finalize(Call &C, void *Handle) { complete(C, *find(C, Handle)); }

void refuseJson(const Call &C, AttributeName Name) {
  if (Name == CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION ||
      Name == CUDNN_ATTR_KERNEL_CACHE_JSON_REPRESENTATION ||
      Name == CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION)
    C.unsupported("a descriptor as JSON");
}

void setAttribute(Call &C, void *Handle, AttributeName Name, cudnnBackendAttributeType_t Type,
                  int64_t Count, In Elements) {
  Descriptor &Own = *find(C, Handle);
  refuseJson(C, Name);
  C.require(!Own.IsFinal, "a descriptor that is finalized", CUDNN_STATUS_NOT_INITIALIZED);
  C.require(sizeOf(Type) != 0, "an unknown type", CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE);
  C.require(Count == 0 || (Count > 0 && Elements), "no elements");
  Attribute New{Type};
  if (const auto *Bytes = static_cast<const char *>(Elements);
      Type != CUDNN_TYPE_BACKEND_DESCRIPTOR)
    New.Bytes.assign(Bytes, Bytes + Count * sizeOf(Type));
  else
    for (void *Part : std::span(static_cast<void *const *>(Elements), Count))
      New.Descriptors.push_back(std::make_shared<Descriptor>(*findFinal(C, Part)));
  Own.Attributes[Name] = std::move(New);
}

/// One that is not set, such as an engine's knobs and notes, has no elements.
void getAttribute(Call &C, void *Handle, AttributeName Name, cudnnBackendAttributeType_t Type,
                  int64_t Room, int64_t *Count, Out Elements) {
  const DescriptorRef Own = find(C, Handle);
  refuseJson(C, Name);
  C.require(Own->IsFinal, "a descriptor that is not finalized", CUDNN_STATUS_NOT_INITIALIZED);
  const Attribute Found = Own->has(Name) ? Own->Attributes.at(Name) : Attribute{Type};
  C.require(Found.Type == Type && sizeOf(Type) != 0, "the wrong type for an attribute",
            CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE);
  const auto Known =
      static_cast<int64_t>(Found.Descriptors.size() + Found.Bytes.size() / sizeOf(Type));
  const int64_t Given = Elements ? std::clamp<int64_t>(Room, 0, Known) : 0;
  if (Count)
    *Count = Given > 0 ? Given : Known;
  if (Type != CUDNN_TYPE_BACKEND_DESCRIPTOR)
    std::copy_n(Found.Bytes.begin(), Given * sizeOf(Type), static_cast<char *>(Elements));
  else
    for (int64_t I = 0; I < Given; ++I)
      *find(C, static_cast<void **>(Elements)[I]) = *Found.Descriptors[I];
}

void execute(Call &C, void *PlanHandle, void *PackHandle) {
  const DescriptorRef Plan = findFinal(C, PlanHandle), Pack = findFinal(C, PackHandle);
  C.require(Plan->Kind == CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR &&
                Pack->Kind == CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR,
            "descriptors that are not a plan and a variant pack");
  const Shape Names = Pack->integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS),
              Pointers = Pack->integers(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS);
  std::map<int64_t, In> Addresses;
  for (size_t I = 0; I < Names.size(); ++I)
    Addresses[Names[I]] = reinterpret_cast<In>(Pointers[I]);
  Plan->Work->submit(C, Addresses);
}

} // namespace

WASTE_DNN(BackendCreateDescriptor, createDescriptor)
WASTE_DNN(BackendDestroyDescriptor, destroyDescriptor)
WASTE_DNN(BackendFinalize, finalize)
WASTE_DNN(BackendSetAttribute, setAttribute)
WASTE_DNN(BackendGetAttribute, getAttribute)
WASTE_DNN(BackendExecute, execute)
