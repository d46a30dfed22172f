add_library(wasteHostHeap MODULE HostHeap.cpp)
set_target_properties(wasteHostHeap PROPERTIES OUTPUT_NAME wastecc_hostheap)
target_link_libraries(wasteHostHeap PRIVATE ${CMAKE_DL_LIBS})
