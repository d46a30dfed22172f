target_sources(wasteLower PRIVATE AArch64.cpp Target.cpp X86.cpp)
target_link_libraries(wasteLower PRIVATE wasteCpu)
