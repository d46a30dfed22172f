#include "driver/DeviceCode.h"

#include "devrt/base/abi/ModuleFileFormat.h"
#include "devrt/core/binary/ElfFile.h"
#include "devrt/core/binary/FatBinary.h"

namespace waste {

DeviceCode findDeviceCode(std::string_view Bytes) {
  if (binary::isFatBinary(Bytes))
    return {binary::containersOfSection(Bytes), {}};
  if (!Bytes.starts_with(ELFMAG))
    return {{}, {}, Bytes.starts_with(abi::modulefile::StartMark)};
  constexpr std::string_view OurMark = "__waste_link_with_the_cudart_of_wastecc_not_that_of_NVIDIA";
  const binary::ElfFile File(Bytes);
  return {binary::containersOfSection(File.section(".nv_fatbin")),
          binary::containersOfSection(File.section("__nv_relfatbin")),
          File.symbols(SHT_DYNSYM).mentions(OurMark) || File.symbols(SHT_SYMTAB).mentions(OurMark)};
}

} // namespace waste
