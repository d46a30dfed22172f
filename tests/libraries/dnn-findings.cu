// cuDNN's operands are checked at the caller's line, and what it lacks has no engine.
// RUN: %wastecc -g %s -lcudnn -o %t
// RUN: not %t 2>&1 | FileCheck %s
#include <cstdio>
#include <cudnn.h>

cudnnBackendDescriptor_t create(cudnnBackendDescriptorType_t type) {
  cudnnBackendDescriptor_t made;
  cudnnBackendCreateDescriptor(type, &made);
  return made;
}

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  cudnnHandle_t handle;
  cudnnCreate(&handle);
  cudnnTensorDescriptor_t small, large;
  cudnnCreateTensorDescriptor(&small);
  cudnnCreateTensorDescriptor(&large);
  cudnnSetTensor4dDescriptor(small, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 4, 1, 1);
  cudnnSetTensor4dDescriptor(large, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, 8, 4, 32, 32);
  float *data, results[4];
  const float one = 1, zero = 0;
  cudaMalloc(&data, sizeof results);
  auto show = [](cudnnStatus_t status) { std::puts(cudnnGetErrorString(status)); };

  // The calls are captured, and run with the graph.
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cudnnSetStream(handle, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudnnSetTensor(handle, small, data, &one);
  cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, small, data, &zero, small, data);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, stream);
  cudaMemcpy(results, data, sizeof results, cudaMemcpyDeviceToHost);
  // CHECK: 0.25 0.25
  std::printf("%g %g\n", results[0], results[3]);

  // CHECK: dnn-findings.cu:[[@LINE+2]]:{{.*}} error: cudnnAddTensor writes 131072 bytes of 'y' {{.*}} [out-of-bounds]
  // CHECK: CUDNN_STATUS_EXECUTION_FAILED
  show(cudnnAddTensor(handle, &one, small, data, &zero, large, data));
  // CHECK: dnn-findings.cu:[[@LINE+2]]:{{.*}} error: cudnnTransformTensor is given tensors of different sizes [bad-argument]
  // CHECK: CUDNN_STATUS_BAD_PARAM
  show(cudnnTransformTensor(handle, &one, small, data, &zero, large, data));

  cudnnBackendDescriptor_t operation = create(CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR),
                           operations = create(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
  cudnnBackendFinalize(operation);
  cudnnBackendSetAttribute(operations, CUDNN_ATTR_OPERATIONGRAPH_OPS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &operation);
  // CHECK: a cuDNN graph with an operation of type 41 is not supported
  cudnnBackendFinalize(operations);
  int64_t engines = -1;
  cudnnBackendGetAttribute(operations, CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT, CUDNN_TYPE_INT64, 1, nullptr, &engines);
  // CHECK: 0 engines
  std::printf("%d engines\n", int(engines));
}
