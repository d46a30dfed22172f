# The readers are built again with coverage and AddressSanitizer. To guide the fuzzer through the
# instructions too, configure with -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link,address.
set(devrt ${PROJECT_SOURCE_DIR}/devrt)
add_executable(fuzz-ptx FuzzPtx.cpp ${devrt}/ptx/Lexer.cpp ${devrt}/ptx/OperandParser.cpp ${devrt}/ptx/Parser.cpp)
target_link_libraries(fuzz-ptx PRIVATE wastePtx)
add_executable(fuzz-fat-binary FuzzFatBinary.cpp ${devrt}/core/binary/ElfFile.cpp
  ${devrt}/base/options/Targets.cpp ${devrt}/core/binary/FatBinary.cpp ${devrt}/core/binary/Objects.cpp)
target_link_libraries(fuzz-fat-binary PRIVATE ${WASTE_LZ4} ${WASTE_ZSTD})

foreach(fuzzer fuzz-ptx fuzz-fat-binary)
  target_compile_options(${fuzzer} PRIVATE -O1 -fsanitize=fuzzer,address)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer,address)
endforeach()
