# An ordinary CUDA Makefile. Build it with: make CUDA_PATH=/path/to/wastecc/build

CUDA_PATH ?= /usr/local/cuda
NVCC ?= $(CUDA_PATH)/bin/nvcc
NVCCFLAGS ?= -O2 -std=c++17 -arch=sm_75

objects := main.o histogram.o

histogram: $(objects)
	$(CXX) -o $@ $^ -L$(CUDA_PATH)/lib64 -lcudart

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -MMD -MP -c -o $@ $<

%.o: %.cpp
	$(CXX) $(CXXFLAGS) -MMD -MP -c -o $@ $<

clean:
	$(RM) histogram $(objects) $(objects:.o=.d)

.PHONY: clean
-include $(objects:.o=.d)
