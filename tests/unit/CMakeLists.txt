# The shared library hides what these test, so they link its objects.
waste_add_unit_tests(runtime-unit-tests
  SOURCES
    AddressArenaTest.cpp
    BackingTest.cpp
    ClockTest.cpp
    KernelABITest.cpp
    KnowledgeTest.cpp
    LedgerTest.cpp
    MemoryTest.cpp
    OccupancyTest.cpp
    OptionsTest.cpp
    PageTableTest.cpp
    PlatformTest.cpp
    RaceShadowTest.cpp
    ReportTest.cpp
    SchedulerTest.cpp
    WorkersTest.cpp
    $<TARGET_OBJECTS:wasteRuntime>
  LIBRARIES wasteRuntimeCore $<TARGET_PROPERTY:wasteRuntime,LINK_LIBRARIES>)

set_tests_properties(runtime-unit-tests PROPERTIES LABELS runtime ENVIRONMENT "${WASTE_TEST_ENVIRONMENT}")

add_subdirectory(fuzz)
