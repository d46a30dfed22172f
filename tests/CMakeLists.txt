find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_file(WASTE_LIT NAMES lit.py lit NO_DEFAULT_PATH REQUIRED
  HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})

# Test programs stay out of the toolkit's bin folder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

# waste_add_unit_tests(NAME SOURCES file... LIBRARIES target...) builds one GoogleTest program.
function(waste_add_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(unit)

add_subdirectory(tools)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND Python3::Interpreter ${WASTE_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})

set(bin ${PROJECT_BINARY_DIR}/bin)
add_test(NAME conformance
  COMMAND Python3::Interpreter run.py --compiler "'${bin}/wastecc'"
          --launcher= --launcher "'${bin}/waste' --engine=scalar"
          --launcher "'${bin}/waste' --check=race,init,sync" --timeout 100
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/conformance)
set_tests_properties(conformance PROPERTIES
  ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_test(NAME bugs
  COMMAND Python3::Interpreter run.py --compiler "'${bin}/wastecc'"
          --launcher "'${bin}/waste' --check=all -d h100"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/bugs)
set_tests_properties(bugs PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

if(WASTE_SANITIZE)
  add_test(NAME runtime-lit COMMAND Python3::Interpreter ${WASTE_LIT} -sv checks nested runtime streams textures)
  add_test(NAME runtime-conformance
    COMMAND Python3::Interpreter run.py --compiler "'${bin}/wastecc'" --timeout 300
            --only runtime/* --only execution/*
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/conformance)
  set_tests_properties(runtime-lit runtime-conformance PROPERTIES LABELS runtime
    ENVIRONMENT "${WASTE_TEST_ENVIRONMENT};XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endif()
