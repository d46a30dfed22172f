// Fetches from texture objects, and accesses to surface objects.
#include "devrt/ptx/instructions/Instructions.h"

#include "headers/surface_types.h"
#include "headers/waste/texture/sampler.h"

namespace waste::ptx {
namespace {

using enum __waste::tex::Geometry;

struct Geometry {
  __waste::tex::Geometry Shape;
  unsigned Dimensions;
  bool IsLayered;
};

Geometry takeGeometry(Expansion &E) {
  constexpr Geometry Table[] = {{Plane, 1, false}, {Plane, 2, false}, {Volume, 3, false},
                                {Lines, 1, true},  {Planes, 2, true}, {Cube, 3, false},
                                {Cube, 3, true}};
  if (E.takeOneOf({"2dms", "a2dms"}))
    E.refuse("multi-sample textures");
  return Table[E.needOneOf({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"})];
}

/// The first Count of a list, and then zeros up to three.
Values readPoint(Expansion &E, const syntax::Operand &List, Type As, size_t First, size_t Count) {
  Values Given = E.readAll(List, As);
  if (Given.size() < First + Count)
    E.fail("there are too few coordinates");
  Values Point(Given.begin() + First, Given.begin() + First + Count);
  Point.insert(Point.end(), 3 - Count, E.constant(32, 0));
  return Point;
}

/// `[object, {layer, x, y}]`
struct Target {
  Target(Expansion &E, size_t Position, Geometry Of, Type Coordinates)
      : Object(E.constant(64, 0)), Layer(E.constant(32, 0)) {
    const syntax::Operand &Written = E.operand(Position);
    if (Written.Kind != syntax::Operand::Form::Brackets || Written.Parts.size() != 2)
      E.refuse("samplers apart from their textures");
    if (std::optional<Symbol> Named = E.Known.find(Written.Parts[0].Name);
        Named && Named->Kind != Symbol::Category::Register)
      E.refuse("texture and surface references in PTX");
    Object = E.read(Written.Parts[0], U64);
    At = readPoint(E, Written.Parts[1], Coordinates, Of.IsLayered, Of.Dimensions);
    if (Of.IsLayered)
      Layer = E.readAll(Written.Parts[1], U32)[0];
  }

  Value Object, Layer;
  Values At;
};

/// No texture is sparse, so all of it is resident.
void writeTexel(Expansion &E, Value Texel, Type As) {
  Values Channels = E.unpack(Texel, 32);
  for (Value &Channel : Channels)
    Channel = As.element() == F16 ? narrowFloat(Channel, F16) : Channel;
  if (As.Count == 2)
    Channels = E.unpack(E.pack(Channels), 32);
  const syntax::Operand &To = E.operand(0);
  bool HasFlag = To.Kind == syntax::Operand::Form::Pair;
  E.writeAll(HasFlag ? To.Parts[0] : To, Channels);
  if (HasFlag)
    E.write(To.Parts[1], E.constant(1, 1));
}

} // namespace

void expandTexture(Expansion &E) {
  enum Detail : uint8_t { Base, Level, Slopes };
  size_t Wanted = E.takeOneOf({"base", "level", "grad"}).value_or(Base);
  Geometry Of = takeGeometry(E);
  E.vectorLength();
  Type Result = E.type(), Coordinates = E.type();
  auto [Object, Layer, At] = Target(E, 1, Of, Coordinates);
  if (E.operandCount() > 2 + Wanted ||
      (Coordinates != F32 && (Of.Shape != Plane || Of.Dimensions > 1 || Wanted != Base)))
    E.refuse("offsets, depth comparisons and integer coordinates in textures");
  if (Coordinates != F32)
    return writeTexel(E, E.compute(Op::FetchElement, U32, {Object, At[0]}), Result);
  if (Wanted == Base)
    return writeTexel(E, E.compute(Op::Sample, U32, {Object, Of.Shape, At[0], At[1], At[2], Layer}),
                      Result);

  Value Fineness = [&] {
    if (Wanted == Level)
      return E.compute(Op::LevelOfReal, F32, {E.read(2, F32)});
    Values Across = readPoint(E, E.operand(2), F32, 0, Of.Dimensions);
    Values Down = readPoint(E, E.operand(3), F32, 0, Of.Dimensions);
    return E.compute(Op::LevelOfSlopes, F32,
                     {Object, Of.Shape, At[0], At[1], At[2], Across[0], Across[1], Across[2],
                      Down[0], Down[1], Down[2]});
  }();
  writeTexel(
      E, E.compute(Op::SampleLevel, U32, {Object, Of.Shape, At[0], At[1], At[2], Layer, Fineness}),
      Result);
}

void expandGather(Expansion &E) {
  size_t Channel = E.needOneOf({"r", "g", "b", "a"});
  Geometry Of = takeGeometry(E);
  if (Of.Shape != Plane || E.operandCount() > 2)
    E.refuse("'tld4' other than from a plain 2D texture");
  E.vectorLength();
  Type Result = E.type();
  auto [Object, Layer, At] = Target(E, 1, Of, E.type());
  writeTexel(E, E.compute(Op::Gather, U32, {Object, At[0], At[1], Channel}), Result);
}

void expandSurfaceAccess(Expansion &E) {
  constexpr cudaSurfaceBoundaryMode Boundaries[] = {cudaBoundaryModeTrap, cudaBoundaryModeClamp,
                                                    cudaBoundaryModeZero};
  if (!E.take("b"))
    E.refuse("formatted surface accesses");
  E.ignore({"ca", "cg", "cs", "cv", "wb", "wt"});
  bool Loads = E.opcode() == "suld";
  Geometry Of = takeGeometry(E);
  unsigned Count = E.vectorLength();
  Type Element = E.type();
  Target Place(E, Loads, Of, S32);
  Value Found = E.compute(Op::LocateInSurface, U32,
                          {Place.Object, Count * Element.bits() / 8, Place.At[0], Place.At[1],
                           Of.IsLayered ? Place.Layer : Place.At[2], Of.IsLayered,
                           Boundaries[E.needOneOf({"trap", "clamp", "zero"})]});
  Values Data;
  for (unsigned I = 0; Loads && I < Count; ++I)
    Data.push_back(E.variable(E.constant(Element.bits(), 0)));
  E.when(differs(Found, 0), [&] {
    if (E.opcode() == "sust")
      return E.store({Found}, E.readAll(1, Element, Count));
    if (!Loads) {
      takeAtomicUpdate(E, Element)({Found, {0, Space::Global, Order::Relaxed}}, E.read(1, Element));
      return;
    }
    Values Loaded = E.load({Found}, Element.bits(), Count);
    for (unsigned I = 0; I < Count; ++I)
      E.assign(Data[I], Loaded[I]);
  });
  if (Loads)
    E.writeAll(E.operand(0), Data);
}

} // namespace waste::ptx
