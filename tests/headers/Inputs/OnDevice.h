// Applies a function to many inputs, a thread each.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

template <class Function, class Input, class Output>
__global__ void applyToEach(const Input *Inputs, Output *Outputs, unsigned Count) {
  unsigned Index = blockIdx.x * blockDim.x + threadIdx.x;
  if (Index < Count)
    Outputs[Index] = Function::onDevice(Inputs[Index]);
}

template <class Function, class Output, class Input>
std::vector<Output> mapOnDevice(const std::vector<Input> &Inputs) {
  unsigned Count = Inputs.size();
  Input *DeviceInputs;
  Output *DeviceOutputs;
  cudaMalloc(&DeviceInputs, Count * sizeof(Input));
  cudaMalloc(&DeviceOutputs, Count * sizeof(Output));
  cudaMemcpy(DeviceInputs, Inputs.data(), Count * sizeof(Input), cudaMemcpyHostToDevice);
  applyToEach<Function><<<(Count + 255) / 256, 256>>>(DeviceInputs, DeviceOutputs, Count);

  std::vector<Output> Outputs(Count);
  cudaMemcpy(Outputs.data(), DeviceOutputs, Count * sizeof(Output), cudaMemcpyDeviceToHost);
  cudaFree(DeviceInputs);
  cudaFree(DeviceOutputs);
  if (cudaError_t Error = cudaGetLastError()) {
    std::puts(cudaGetErrorName(Error));
    std::exit(1);
  }
  return Outputs;
}
