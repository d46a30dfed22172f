target_sources(wasteLower PRIVATE Lower.cpp)
