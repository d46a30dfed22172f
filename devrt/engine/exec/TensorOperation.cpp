#include "devrt/engine/exec/TensorOperation.h"

#include "devrt/engine/exec/ClusterRunner.h"

namespace waste::exec {
namespace {

using abi::MatrixForm, abi::ProductKind, matrix::TileLines;
using Element = abi::MatrixElement;

/// Those that hold 32 bytes of a lane.
constexpr unsigned WideColumns = 8;

constexpr unsigned field(uint64_t Word, unsigned Shift, unsigned Bits) {
  return Word >> Shift & ((1U << Bits) - 1);
}

struct FactorType {
  ProductKind Kind;
  unsigned Code;
  Element Is;
  uint8_t PackedBits = 0;
};

/// A number of 4 bits in the middle of a byte is one of 6 bits.
constexpr FactorType FactorTypes[] = {{ProductKind::F16, 0, Element::F16},
                                      {ProductKind::F16, 1, Element::Bf16},
                                      {ProductKind::Tf32, 2, Element::Tf32},
                                      {ProductKind::I8, 0, Element::U8},
                                      {ProductKind::I8, 1, Element::S8},
                                      {ProductKind::F8f6f4, 0, Element::E4m3},
                                      {ProductKind::F8f6f4, 1, Element::E5m2},
                                      {ProductKind::F8f6f4, 3, Element::E2m3, 6},
                                      {ProductKind::F8f6f4, 4, Element::E3m2, 6},
                                      {ProductKind::F8f6f4, 5, Element::E2m3, 4},
                                      {ProductKind::ScaledF4ByHalves, 1, Element::E2m1}};

class Decoder {
public:
  Decoder(const AsyncCall &Call, unsigned Lane, TensorOperation &Made)
      : Call(Call), Lane(Lane), Made(Made) {}

  void run() {
    require(Made.Blocks == 1 || (Call.Block.rank() | 1) < Call.Block.cluster().size(),
            "for a pair of blocks, by a block that has no peer in its cluster,");
    if (Made.isProduct())
      return decodeProduct();
    const TensorAddress To(operand(abi::To));
    if (Made.Op == abi::AsyncOp::CopyToColumns)
      return decodeCopy(To);
    require(To.Lane % abi::WarpSize == 0, "at a lane that is not a multiple of 32");
    Made.Target = {To, WideColumns, abi::WarpSize, 1};
  }

private:
  uint64_t operand(unsigned Which) const { return Call.operand(Which, Lane); }

  void require(bool Holds, const char *Otherwise) const {
    if (!Holds)
      Call.report(Lane, report::Kind::BadInstruction, std::string(Made.name()) + " " + Otherwise,
                  Outcome::IllegalInstruction);
  }

  SharedMatrix matrixOf(uint64_t Descriptor, unsigned Bands, unsigned Depth) const {
    const unsigned Swizzle = field(Descriptor, 61, 3);
    require(Swizzle == 1 || Swizzle % 2 == 0, "with a matrix descriptor whose swizzle is unknown");
    require(!field(Descriptor, 52, 1),
            "with an absolute leading address, which only sm_103 takes and wastecc lacks,");
    return {Descriptor, false, 0, Bands, Depth, 1, 0, Swizzle == 1};
  }

  void decodeCopy(TensorAddress To) const {
    constexpr uint8_t Bands[] = {16, 1, 16, 8, 8, 4};
    Made.Shape = static_cast<abi::CopyShape>(Call.Site.Form.Detail);
    const unsigned Depth = Made.Shape <= abi::CopyShape::Wide4 ? 2 : 1;
    Made.A = matrixOf(operand(abi::From), Bands[Call.Site.Form.Detail], Depth);
    Made.A.PackedBits = operand(abi::Amount);
    Made.Target = {To, Depth * matrix::QuadSize,
                   Made.Shape == abi::CopyShape::Wide4 ? 1 : abi::WarpSize};
  }

  void decodeProduct() {
    Kind = static_cast<ProductKind>(Call.Site.Form.Detail);
    Shape = operand(abi::SumsAndShape) >> 32;
    const bool IsScaled = Kind >= ProductKind::ScaledF8f6f4, IsSparse = Call.has(abi::AIsSparse);
    Made.Form.Traits = (IsSparse ? MatrixForm::IsSparse : 0) |
                       (field(Shape, 13, 1) != field(Shape, 14, 1) ? MatrixForm::Negates : 0) |
                       (field(Shape, 3, 1) ? MatrixForm::Saturates : 0);
    require(field(Shape, 2, 1) == IsSparse, "whose descriptor does not say so of its sparsity");
    const unsigned Input = operand(abi::MetadataAndInput) >> 32;
    Made.AddsC = Input != 0;
    Made.Halvings = Input ? Input - 1 : 0;
    Made.ShiftsA = Call.has(abi::ShiftsA);
    if (Call.has(abi::KeepsWeights))
      Made.ZeroColumns = operand(abi::ProductExtras);
    else if (!IsScaled)
      for (unsigned Slab = 0; Slab < Made.KeptLanes.size(); ++Slab)
        Made.KeptLanes[Slab] = operand(abi::ProductExtras + Slab / 4) >> Slab % 4 * SlabLanes;

    const unsigned Columns = 8 * field(Shape, 17, 6);
    placeSums(16 * field(Shape, 24, 5), Columns);
    placeFactors(Columns);
    typeSums(IsScaled ? 1 : field(Shape, 4, 2));
    if (IsSparse)
      placeMetadata();
    if (IsScaled)
      placeScales();
  }

  void placeSums(unsigned AllRows, unsigned Columns) const {
    const bool KeepsWeights = Call.has(abi::KeepsWeights);
    const unsigned Rows = Made.Rows = AllRows / Made.Blocks;
    require(Rows == 128 || Rows == 64 || (Rows == 32 && KeepsWeights),
            "whose descriptor has an M that it does not take");
    require(Columns != 0 && Columns <= 256 && Columns % (KeepsWeights ? 64 : 8 * Made.Blocks) == 0,
            "whose descriptor has an N that it does not take");
    const bool IsInParts = KeepsWeights || (Made.Blocks == 2 && !Call.has(abi::AIsSparse));
    Made.Parts = IsInParts ? abi::TensorLanes / Rows : 1;
    Made.Target = {TensorAddress(operand(abi::SumsAndShape)), Columns / Made.Parts,
                   Rows * Made.Parts / Quarters};
    require(Made.Target.First.Lane == 0 || Made.Target.First.Lane + Made.Target.Lanes == 32,
            "whose sums start at a lane that its shape does not allow");
    Made.Form.Bands = SlabLanes / TileLines;
    Made.Form.Strips = Made.Target.Columns / TileLines;
    Made.Form.Depth = Call.has(abi::AIsSparse) ? 4 : 2;
  }

  /// In the lanes of the sums.
  Cells besideSums(TensorAddress At, unsigned Columns) const {
    require(At.Lane == Made.Target.First.Lane, "whose operands start at different lanes");
    return {At, Columns, Made.Target.Lanes};
  }

  Element typeFactor(SharedMatrix &Matrix, unsigned Code, bool IsTransposed) const {
    const ProductKind Family = Kind == ProductKind::ScaledF8f6f4
                                   ? ProductKind::F8f6f4
                                   : std::min(Kind, ProductKind::ScaledF4ByHalves);
    const auto *Found = std::ranges::find_if(FactorTypes, [&](const FactorType &Each) {
      return Each.Kind == Family && Each.Code == Code;
    });
    require(Found != std::end(FactorTypes), "whose descriptor has a type that its kind lacks");
    Matrix.IsTransposed = IsTransposed;
    Matrix.ElementBytes = std::max(1U, bitsOf(Found->Is) / 8);
    Matrix.PackedBits = Found->PackedBits;
    require(!IsTransposed || (Matrix.Bands && Found->Is != Element::E2m1 &&
                              Matrix.HasWideAtoms == (Found->Is == Element::Tf32) &&
                              Matrix.Bands * Matrix.ElementBytes % 2 == 0),
            "that transposes a matrix of a type, size, swizzle or place that does not allow it");
    return Found->Is;
  }

  void placeFactors(unsigned Columns) const {
    if (Call.has(abi::AIsInColumns))
      Made.AInColumns = besideSums(TensorAddress(operand(abi::FirstFactor)), WideColumns);
    else
      Made.A = matrixOf(operand(abi::FirstFactor), Made.Rows / TileLines, Made.Form.depthOfA());
    require(Made.firstColumnOfB() <= 32, "that shifts B by more than 32 columns");
    const unsigned Beyond = (Made.firstColumnOfB() + 15) / 16 * 16;
    Made.B = matrixOf(operand(abi::SecondFactor), (Columns / Made.Blocks + Beyond) / TileLines,
                      Made.Form.Depth);
    Made.Form.A = typeFactor(Made.A, field(Shape, 7, 3), field(Shape, 15, 1));
    Made.Form.B = typeFactor(Made.B, field(Shape, 10, 3), field(Shape, 16, 1));
    require(Kind != ProductKind::F16 || Made.Form.A == Made.Form.B,
            "whose descriptor mixes f16 with bf16");
    require(Kind != ProductKind::I8 || !field(Shape, 13, 2), "that negates integers");
  }

  void typeSums(unsigned Code) const {
    const bool MayBeHalves = Made.Form.A == Element::F16 || Kind == ProductKind::F8f6f4;
    require(Kind == ProductKind::I8 ? Code == 2 : Code == 1 || (Code == 0 && MayBeHalves),
            "whose descriptor has a type of sums that its factors do not take");
    Made.Form.C = Made.Form.D = Code == 0 ? Element::F16 : Code == 1 ? Element::F32 : Element::S32;
  }

  void placeMetadata() const {
    TensorAddress At(operand(abi::MetadataAndInput));
    const bool IsNarrow = bitsOf(Made.Form.A) > 8;
    At.Column += IsNarrow ? field(Shape, 0, 2) : 0;
    Made.Metadata = besideSums(At, IsNarrow ? 1 : 2);
  }

  void placeScales() const {
    MatrixForm &Form = Made.Form;
    Form.Traits |= MatrixForm::IsScaled | (field(Shape, 23, 1) ? 0 : MatrixForm::ScalesAreE4m3);
    Form.ScalesLog2 = Call.Site.Form.Detail - static_cast<unsigned>(ProductKind::ScaledF8f6f4);
    Made.FirstScaleOfA = field(Shape, 29, 2);
    Made.FirstScaleOfB = field(Shape, 4, 2);
    require(!field(Shape, 31, 1), "with a K of 96, which only sm_103 takes and wastecc lacks,");
    require(field(Shape, 23, 1) || Kind == ProductKind::ScaledF4ByQuarters,
            "whose descriptor has a type of scales that its kind lacks");
    require((Made.FirstScaleOfA | Made.FirstScaleOfB) % (1U << Form.ScalesLog2) == 0,
            "whose scales start at a byte that their number does not allow");
    auto CellsFor = [](uint32_t Address, unsigned Lines) {
      return Cells{TensorAddress(Address), (Lines + abi::WarpSize - 1) / abi::WarpSize};
    };
    Made.ScalesOfA = CellsFor(operand(abi::ProductExtras), Made.Rows);
    Made.ScalesOfB = CellsFor(operand(abi::ProductExtras) >> 32, Made.Target.Columns);
  }

  const AsyncCall &Call;
  const unsigned Lane;
  TensorOperation &Made;
  ProductKind Kind{};
  uint32_t Shape = 0; ///< The instruction's descriptor.
};

} // namespace

TensorOperation::TensorOperation(const AsyncCall &Call, unsigned Lane)
    : Op(Call.Site.Form.Op), Blocks(Call.has(abi::InPairs) ? 2 : 1) {
  Decoder(Call, Lane, *this).run();
}

const char *TensorOperation::name() const {
  if (isProduct())
    return "'tcgen05.mma'";
  return Op == abi::AsyncOp::CopyToColumns ? "'tcgen05.cp'" : "'tcgen05.shift'";
}

/// Each part has a pattern of its own: stretches that are zero and that are not take turns.
bool TensorOperation::isZeroColumn(unsigned Column) const {
  const unsigned Part = Column / Target.Columns;
  const unsigned Zeros = field(ZeroColumns, 40, 8) + 1, Others = field(ZeroColumns, 48, 8) + 1;
  const unsigned Phase =
      (Column % Target.Columns + field(ZeroColumns, 8 * Part, 8)) % (Zeros + Others);
  return field(ZeroColumns, 39, 1) &&
         (field(ZeroColumns, 32 + Part, 1) ? Phase < Zeros : Phase >= Others);
}

bool TensorOperation::isContinuedBy(const TensorOperation &Next) const {
  return isProduct() && Next.isProduct() && Target == Next.Target && Blocks == Next.Blocks &&
         Form.D == Next.Form.D && KeptLanes == Next.KeptLanes && !ShiftsA && Next.Halvings == 0;
}

} // namespace waste::exec
