target_sources(wasteRuntime PRIVATE
  Cubin.cpp ElfFile.cpp FatBinary.cpp Load.cpp ModuleFile.cpp Objects.cpp)
target_link_libraries(wasteRuntime PRIVATE wastePtx ${WASTE_LZ4} ${WASTE_ZSTD})
