target_sources(wasteRuntime PRIVATE
  Advice.cpp
  Costs.cpp
  Counter.cpp
  Counts.cpp
  Documents.cpp
  Nvtx.cpp
  Outputs.cpp
  Requests.cpp
  Summary.cpp
  Timeline.cpp)
target_link_libraries(wasteRuntime PRIVATE nlohmann_json::nlohmann_json)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/Page.html)
set_source_files_properties(Documents.cpp TARGET_DIRECTORY wasteRuntime PROPERTIES
  OBJECT_DEPENDS ${page}
  COMPILE_DEFINITIONS "WASTE_PAGE=\"${page}\";WASTE_VERSION=\"${PROJECT_VERSION}\"")
