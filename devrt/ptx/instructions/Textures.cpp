// Fetches from texture objects, accesses to surface objects, and questions about both.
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
  bool HasSamples = false;
};

Geometry takeGeometry(Expansion &E) {
  constexpr Geometry Table[] = {
      {Plane, 1, false}, {Plane, 2, false},       {Volume, 3, false},
      {Lines, 1, true},  {Planes, 2, true},       {Cube, 3, false},
      {Cube, 3, true},   {Plane, 2, false, true}, {Planes, 2, true, true}};
  return Table[E.needOneOf({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube", "2dms", "a2dms"})];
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

/// The object is the first of Count parts in brackets.
Value readObject(Expansion &E, size_t Position, size_t Count) {
  const syntax::Operand &Written = E.operand(Position);
  if (Written.Kind != syntax::Operand::Form::Brackets || Written.Parts.size() < Count)
    E.fail("expected a texture or a surface in brackets");
  if (Written.Parts.size() > Count)
    E.refuse("samplers apart from their textures");
  if (std::optional<Symbol> Named = E.Known.find(Written.Parts[0].Name);
      Named && Named->Kind != Symbol::Category::Register)
    E.refuse("texture and surface references in PTX");
  return E.read(Written.Parts[0], U64);
}

/// `[object, {sample, layer, x, y}]`
struct Target {
  Target(Expansion &E, size_t Position, Geometry Of, Type Coordinates)
      : Object(readObject(E, Position, 2)), Layer(E.constant(32, 0)) {
    const syntax::Operand &List = E.operand(Position).Parts[1];
    At = readPoint(E, List, Coordinates, Of.IsLayered + Of.HasSamples, Of.Dimensions);
    if (Of.IsLayered)
      Layer = E.readAll(List, U32)[Of.HasSamples];
    // A texture object has one sample, and any other is outside it.
    if (Of.HasSamples)
      At[0] = E.select(equals(E.readAll(List, U32)[0], 0), At[0], INT32_MAX / 2);
  }

  Value Object, Layer;
  Values At;
};

/// Reads what may end a fetch: the offsets, which it packs for a Sampler, and a depth. A GPU
/// ignores the depth, since no texture object has a comparison.
Value readOffsets(Expansion &E, size_t Position, Geometry Of) {
  Value Packed = E.constant(32, 0);
  if (E.operandCount() <= Position)
    return Packed;
  const syntax::Operand &First = E.operand(Position);
  bool HasDepth = E.operandCount() > Position + 1;
  if (HasDepth)
    E.read(Position + 1, F32);
  else if (First.Kind != syntax::Operand::Form::Braces && E.readAll(First, F32).size() == 1)
    return Packed;
  Values Offsets = readPoint(E, First, S32, 0, Of.Dimensions);
  // On a GPU, the sign of a line's offset spills into the row.
  if (Of.Shape == Plane && Of.Dimensions == 1)
    return Offsets[0] & 0xff;
  for (unsigned Axis = 0; Axis < Of.Dimensions; ++Axis)
    Packed = Packed | (Offsets[Axis] & 15) << 4 * Axis;
  return Packed;
}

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

/// `sust.p` and `sured.p` count in texels, and the surface's format says what their data is.
void expandFormattedAccess(Expansion &E, Value Object, Value Found, unsigned Count, Type Element) {
  if (E.opcode() == "sust") {
    Values Data = E.readAll(1, Element, Count);
    Data.insert(Data.end(), 4 - std::min(Count, 4U), E.constant(32, 0));
    Value Texel = E.compute(Op::EncodeTexel, U32, {Object, Data[0], Data[1], Data[2], Data[3]});
    Value Size = E.compute(Op::TexelSize, U32, {Object});
    for (unsigned Bytes = 1; Bytes <= 16; Bytes *= 2)
      E.when(equals(Size, Bytes), [&] {
        E.store({Found}, E.unpack(Texel.resized(8 * Bytes), std::min(8 * Bytes, 32U)));
      });
    return;
  }
  const Address At{Found, {0, Space::Global, Order::Relaxed}};
  Value Data = E.read(1, Element);
  std::optional<size_t> IsMax = E.takeOneOf({"min", "max"});
  if (!IsMax) {
    takeAtomicUpdate(E, Element)(At, Data);
    return;
  }
  Value IsSigned = E.compute(Op::HoldsSigned, U32, {Object});
  E.when(IsSigned, [&] { E.atomic(*IsMax ? Update::SignedMax : Update::SignedMin, At, {Data}); });
  E.when(~IsSigned,
         [&] { E.atomic(*IsMax ? Update::UnsignedMax : Update::UnsignedMin, At, {Data}); });
}

} // namespace

void expandTexture(Expansion &E) {
  enum Detail : uint8_t { Base, Level, Slopes };
  size_t Wanted = E.takeOneOf({"base", "level", "grad"}).value_or(Base);
  Geometry Of = takeGeometry(E);
  E.vectorLength();
  Type Result = E.type(), Coordinates = E.type();
  auto [Object, Layer, At] = Target(E, 1, Of, Coordinates);
  Value Offsets = readOffsets(E, 2 + Wanted, Of);
  // With slopes, a GPU takes the bits of integers for floats.
  if (Coordinates != F32 && Wanted != Slopes) {
    if (Of.Shape == Plane && Of.Dimensions == 1 && Wanted == Base)
      return writeTexel(E, E.compute(Op::FetchElement, U32, {Object, At[0]}), Result);
    Value Chosen = Wanted == Level ? E.read(2, S32) : E.constant(32, 0);
    return writeTexel(E,
                      E.compute(Op::FetchTexel, U32,
                                {Object, Offsets, At[0], At[1], Of.IsLayered ? Layer : At[2],
                                 Chosen, Wanted == Level}),
                      Result);
  }
  if (Wanted == Base)
    return writeTexel(
        E, E.compute(Op::Sample, U32, {Object, Offsets, Of.Shape, At[0], At[1], At[2], Layer}),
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
  writeTexel(E,
             E.compute(Op::SampleLevel, U32,
                       {Object, Offsets, Of.Shape, At[0], At[1], At[2], Layer, Fineness}),
             Result);
}

void expandGather(Expansion &E) {
  size_t Channel = E.needOneOf({"r", "g", "b", "a"});
  Geometry Of = takeGeometry(E);
  E.vectorLength();
  Type Result = E.type();
  auto [Object, Layer, At] = Target(E, 1, Of, E.type());
  Value Offsets = readOffsets(E, 2, Of);
  writeTexel(
      E,
      E.compute(Op::Gather, U32, {Object, Offsets, Of.Shape, At[0], At[1], At[2], Layer, Channel}),
      Result);
}

void expandSizeQuery(Expansion &E) {
  namespace tex = __waste::tex;
  std::optional<size_t> Axis = E.takeOneOf({"width", "height", "depth"});
  if (!Axis)
    E.refuse("queries other than of sizes, which a GPU's driver refuses too");
  E.type();
  bool IsTexture = E.opcode() == "txq";
  Address Size = Address{readObject(E, 1, 1)} +
                 (IsTexture ? offsetof(tex::Texture, sizes) : offsetof(tex::Surface, size));
  if (IsTexture && E.take("level"))
    Size = Size + E.compute(Op::Min, U32, {E.read(2, U32), tex::MaxLevels}) * sizeof(tex::Size);
  E.write(0, E.load(Size + *Axis * sizeof(int), 32));
}

/// An object is none of these.
void expandIsReference(Expansion &E) {
  E.needOneOf({"texref", "samplerref", "surfref"});
  E.read(1, U64);
  E.write(0, E.constant(1, 0));
}

void expandSurfaceAccess(Expansion &E) {
  constexpr cudaSurfaceBoundaryMode Boundaries[] = {cudaBoundaryModeTrap, cudaBoundaryModeClamp,
                                                    cudaBoundaryModeZero};
  bool Loads = E.opcode() == "suld";
  bool IsFormatted = Loads ? E.needOneOf({"b"}) : E.needOneOf({"b", "p"});
  E.ignore({"ca", "cg", "cs", "cv", "wb", "wt"});
  Geometry Of = takeGeometry(E);
  unsigned Count = E.vectorLength();
  Type Element = E.type();
  Target Place(E, Loads, Of, S32);
  Value Size = E.constant(32, Count * Element.bits() / 8), Column = Place.At[0];
  if (IsFormatted) {
    // The product must not wrap round into the surface.
    Size = E.compute(Op::TexelSize, U32, {Place.Object});
    Column = clampToRange(Column, S32, S32.resized(24)) * Size;
  }
  Value Found =
      E.compute(Op::LocateInSurface, U32,
                {Place.Object, Size, Column, Place.At[1], Of.IsLayered ? Place.Layer : Place.At[2],
                 Of.IsLayered, Boundaries[E.needOneOf({"trap", "clamp", "zero"})]});
  Values Data;
  for (unsigned I = 0; Loads && I < Count; ++I)
    Data.push_back(E.variable(E.constant(Element.bits(), 0)));
  E.when(differs(Found, 0), [&] {
    if (IsFormatted)
      return expandFormattedAccess(E, Place.Object, Found, Count, Element);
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
