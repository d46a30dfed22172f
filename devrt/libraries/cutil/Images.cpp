// Binary PGM and PPM images with a byte a channel.
#include "devrt/libraries/cutil/Twins.h"

#include <cstdint>
#include <fstream>
#include <limits>
#include <optional>
#include <vector>

using namespace waste::cutil;

namespace {

struct Image {
  unsigned Width = 0, Height = 0, Channels = 0;
  std::vector<unsigned char> Bytes;
};

unsigned readField(std::istream &File) {
  while ((File >> std::ws).peek() == '#')
    File.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  unsigned Value = 0;
  File >> Value;
  return Value;
}

std::optional<Image> readImage(const char *Path) {
  const std::string Name = Path ? Path : "";
  auto Refuse = [&](const char *Why) {
    complain("the image '" + Name + "' " + Why);
    return std::nullopt;
  };
  std::ifstream File(Name, std::ios::binary);
  if (!File)
    return Refuse("cannot be opened");
  const int Letter = File.get(), Digit = File.get();
  Image Result{readField(File), readField(File), Digit == '5' ? 1U : 3U, {}};
  if (Letter != 'P' || (Digit != '5' && Digit != '6') || readField(File) - 1 > 254)
    return Refuse("is not a binary PGM or PPM file with 8-bit channels");
  const bool MayEndInLineFeed = File.get() == '\r';
  Result.Bytes.assign(std::istreambuf_iterator<char>(File), {});
  const uint64_t Pixels = uint64_t{Result.Width} * Result.Height;
  if (Result.Bytes.size() / Result.Channels < Pixels)
    return Refuse("is cut short");
  if (MayEndInLineFeed && Result.Bytes.size() > Pixels * Result.Channels && Result.Bytes[0] == '\n')
    Result.Bytes.erase(Result.Bytes.begin());
  Result.Bytes.resize(Pixels * Result.Channels);
  return Result;
}

/// A float is 1 where a byte is 255.
template <class Element> constexpr Element Scale = std::is_floating_point_v<Element> ? 255 : 1;

/// Stride is the elements of a pixel in memory. Programs load color images as gray ones too, and
/// then get all three channels.
template <class Element>
bool load(const char *Path, Element **Pixels, unsigned *Width, unsigned *Height, unsigned Stride) {
  const std::optional<Image> Read = readImage(Path);
  if (!Read || !Pixels || !Width || !Height)
    return false;
  *Width = Read->Width;
  *Height = Read->Height;
  Stride = std::max(Stride, Read->Channels);
  std::vector<Element> Converted(size_t{*Width} * *Height * Stride);
  for (size_t I = 0; I < Read->Bytes.size(); ++I)
    Converted[I / Read->Channels * Stride + I % Read->Channels] = Read->Bytes[I] / Scale<Element>;
  return handOver<Element>(*Pixels, Converted);
}

template <class Element>
bool save(const char *Path, const Element *Pixels, unsigned Width, unsigned Height,
          unsigned Channels, unsigned Stride) {
  std::ofstream File(Path ? Path : "", std::ios::binary);
  File << (Channels == 1 ? "P5\n" : "P6\n") << Width << '\n' << Height << "\n255\n";
  for (size_t I = 0; I < size_t{Width} * Height * Channels; ++I) {
    const Element Pixel = Pixels[I / Channels * Stride + I % Channels];
    const double Value = Pixel * Scale<Element>;
    File.put(static_cast<char>(static_cast<int>(Value > 0 ? std::min(Value, 255.0) : 0)));
  }
  return File.flush() || complain("cannot write '" + std::string(Path ? Path : "") + "'");
}

bool compare(const char *GotPath, const char *WantedPath, float Tolerance, float Misses) {
  const std::optional<Image> Got = readImage(GotPath), Wanted = readImage(WantedPath);
  if (!Got || !Wanted)
    return false;
  if (Got->Width != Wanted->Width || Got->Bytes.size() != Wanted->Bytes.size())
    return complain("'" + std::string(GotPath) + "' and '" + WantedPath + "' differ in size");
  return cutCompareubt(Wanted->Bytes.data(), Got->Bytes.data(), Got->Bytes.size(), Tolerance,
                       Misses);
}

} // namespace

#define WASTE_IMAGE_FILES(Suffix, Element, Channels, Stride)                                       \
  WASTE_TWINS(Load##Suffix,                                                                        \
              (const char *Path, Element **Pixels, unsigned *Width, unsigned *Height),             \
              load(Path, Pixels, Width, Height, Stride))                                           \
  WASTE_TWINS(Save##Suffix,                                                                        \
              (const char *Path, const Element *Pixels, unsigned Width, unsigned Height),          \
              save(Path, Pixels, Width, Height, Channels, Stride))

WASTE_IMAGE_FILES(PGMub, unsigned char, 1, 1)
WASTE_IMAGE_FILES(PGMs, unsigned short, 1, 1)
WASTE_IMAGE_FILES(PGMi, unsigned, 1, 1)
WASTE_IMAGE_FILES(PGMf, float, 1, 1)
WASTE_IMAGE_FILES(PPMub, unsigned char, 3, 3)
WASTE_IMAGE_FILES(PPM4ub, unsigned char, 3, 4)

WASTE_TWINS(ComparePPM, (const char *Got, const char *Wanted, float Tolerance, float Misses, bool),
            compare(Got, Wanted, Tolerance, Misses))
WASTE_TWINS(ComparePGM, (const char *Got, const char *Wanted, float Tolerance, float Misses, bool),
            compare(Got, Wanted, Tolerance, Misses))
