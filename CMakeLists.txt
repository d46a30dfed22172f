cmake_minimum_required(VERSION 3.25)
include(cmake/DefaultCompilers.cmake)
project(wastecc VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Processor.cmake)
include(cmake/Dependencies.cmake)
include(cmake/BuildSettings.cmake)
include(cmake/Sanitizers.cmake)

add_subdirectory(devrt)
add_subdirectory(rewriter)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(driver)
endif()

include(cmake/Toolkit.cmake)
add_dependencies(toolkit wastePrecompiledLibraries)
include(cmake/Package.cmake)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING AND NOT CMAKE_CROSSCOMPILING)
  enable_testing()
  add_subdirectory(tests)
endif()
