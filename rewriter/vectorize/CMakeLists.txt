target_sources(wasteLower PRIVATE
  Computations.cpp
  ControlFlow.cpp
  LaneLoops.cpp
  Legality.cpp
  Linearization.cpp
  Parts.cpp
  Shapes.cpp
  Vectorize.cpp
  WarpAccesses.cpp
  WarpBuilder.cpp
  WarpPrimitives.cpp)
