add_library(wasteJit MODULE DiskCache.cpp Jit.cpp Loader.cpp)
set_target_properties(wasteJit PROPERTIES OUTPUT_NAME wastecc_jit)
# The plug-in calls nothing in SLEEF, but the code that it makes does.
target_link_options(wasteJit PRIVATE LINKER:--no-as-needed)
# The disk cache tells builds apart by it.
target_link_options(wasteJit PRIVATE LINKER:--build-id)
target_link_libraries(wasteJit PRIVATE wasteLower ${WASTE_SLEEF})
