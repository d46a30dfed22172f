target_sources(wasteRuntime PRIVATE
  Accesses.cpp
  Decoder.cpp
  Flow.cpp
  LaneFunctions.cpp
  Products.cpp
  Services.cpp
  SumTickets.cpp
  UndefinedValues.cpp
  WaitingLoops.cpp
  WarpRunner.cpp
  Work.cpp)
# A register is written as one type and read as another.
set_property(SOURCE Accesses.cpp LaneFunctions.cpp Services.cpp WarpRunner.cpp TARGET_DIRECTORY wasteRuntime
  PROPERTY COMPILE_OPTIONS -fno-strict-aliasing -ffp-contract=off -fno-math-errno ${WASTE_WIDE_ATOMICS})
