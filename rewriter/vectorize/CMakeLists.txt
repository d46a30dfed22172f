target_sources(wasteLower PRIVATE
  BarrierLoops.cpp
  Computations.cpp
  Conditions.cpp
  ControlFlow.cpp
  Interior.cpp
  Intervals.cpp
  LaneLoops.cpp
  Legality.cpp
  Linearization.cpp
  Parts.cpp
  Prefetches.cpp
  Shapes.cpp
  Stretches.cpp
  Vectorize.cpp
  WarpAccesses.cpp
  WarpBuilder.cpp
  WarpPrimitives.cpp)
