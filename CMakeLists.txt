cmake_minimum_required(VERSION 3.25)
include(cmake/DefaultCompilers.cmake)
project(wastecc VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Dependencies.cmake)
include(cmake/BuildSettings.cmake)

add_subdirectory(devrt)
add_subdirectory(devrt/ptx)
add_subdirectory(rewriter)
add_subdirectory(rewriter/ptx)
add_subdirectory(driver)
add_subdirectory(devrt/cutil)
add_subdirectory(devrt/texture)
target_sources(wasteRewriter PRIVATE rewriter/source/References.cpp)

include(cmake/Toolkit.cmake)
include(cmake/Package.cmake)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
