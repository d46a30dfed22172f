// If, if-else, while and switch nodes, nested bodies, and user objects.
#include "parts/show.h"
#include <atomic>
#include <chrono>
#include <thread>

__global__ void decide(cudaGraphConditionalHandle c, const int* p) { cudaGraphSetConditional(c, p[0]); }
__global__ void add(int* p, int x) { p[1] += x; }
__global__ void countDown(cudaGraphConditionalHandle c, int* p) { cudaGraphSetConditional(c, --p[0] > 0); }
int* d;
cudaStream_t s;

template <class Work> void captureInto(cudaGraph_t g, Work work) {
  cudaStreamBeginCaptureToGraph(s, g, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(s, &g);
}

cudaError_t addConditional(cudaGraph_t g, cudaGraphConditionalHandle c, cudaGraphConditionalNodeType type, unsigned size, cudaGraph_t** bodies) {
  cudaGraphNode_t before[4], node;
  size_t count = 4;
  cudaGraphGetNodes(g, before, &count);
  cudaGraphNodeParams p = {cudaGraphNodeTypeConditional};
  p.conditional.handle = c;
  p.conditional.type = type;
  p.conditional.size = size;
  cudaError_t error = cudaGraphAddNode(&node, g, before, nullptr, count, &p);
  *bodies = p.conditional.phGraph_out;
  return error;
}

void run(const char* what, cudaGraph_t g) {
  cudaGraphExec_t e;
  cudaGraphInstantiate(&e, g, 0);
  printf("%s:", what);
  for (int input : {0, 1, 2, 5}) {
    int h[2] = {input, 0};
    cudaMemcpy(d, h, 8, cudaMemcpyHostToDevice);
    cudaGraphLaunch(e, s);
    cudaMemcpy(h, d, 8, cudaMemcpyDeviceToHost);
    printf(" %d", h[1]);
  }
  printf("\n");
  cudaGraphExecDestroy(e);
}

std::atomic<int> destroyed;
int destroyedWithin(int milliseconds) {
  for (int i = 0; i < milliseconds && !destroyed; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return destroyed;
}

int main() {
  cudaMalloc(&d, 8);
  cudaStreamCreate(&s);
  cudaGraph_t g, *bodies, *inner, clone;
  cudaGraphConditionalHandle c, second;
  struct { const char* name; cudaGraphConditionalNodeType type; unsigned size; } kinds[] = {
      {"if", cudaGraphCondTypeIf, 1}, {"if-else", cudaGraphCondTypeIf, 2}, {"switch", cudaGraphCondTypeSwitch, 3}};
  for (auto kind : kinds) {
    cudaGraphCreate(&g, 0);
    cudaGraphConditionalHandleCreate(&c, g);
    captureInto(g, [&] { decide<<<1, 1, 0, s>>>(c, d); });
    addConditional(g, c, kind.type, kind.size, &bodies);
    for (unsigned i = 0; i < kind.size; ++i) captureInto(bodies[i], [&] { add<<<1, 1, 0, s>>>(d, 10 + i); });
    run(kind.name, g);
  }

  cudaGraphCreate(&g, 0);
  cudaGraphConditionalHandleCreate(&c, g, 1, cudaGraphCondAssignDefault);
  addConditional(g, c, cudaGraphCondTypeWhile, 1, &bodies);
  cudaGraphConditionalHandleCreate(&second, bodies[0]);
  captureInto(bodies[0], [&] { countDown<<<1, 1, 0, s>>>(c, d); add<<<1, 1, 0, s>>>(d, 1); decide<<<1, 1, 0, s>>>(second, d); });
  addConditional(bodies[0], second, cudaGraphCondTypeIf, 1, &inner);
  captureInto(inner[0], [&] { add<<<1, 1, 0, s>>>(d, 100); });
  run("while with an if", g);

  cudaGraphExec_t e, another;
  cudaGraphNode_t n;
  SHOW(cudaGraphClone(&clone, g));
  SHOW(cudaGraphInstantiate(&e, g, 0));
  SHOW(cudaGraphInstantiate(&another, g, 0));
  SHOW(cudaGraphDestroy(bodies[0]));
  cudaGraphExecDestroy(e);
  cudaHostNodeParams host = {[](void*) {}, nullptr};
  SHOW(cudaGraphAddHostNode(&n, inner[0], nullptr, 0, &host));
  SHOW(cudaGraphInstantiate(&e, g, 0));
  SHOW(addConditional(g, c, cudaGraphCondTypeIf, 1, &bodies));
  cudaGraph_t parent = g;
  cudaGraphCreate(&g, 0);
  SHOW(cudaGraphAddChildGraphNode(&n, g, nullptr, 0, parent));
  SHOW(cudaGraphConditionalHandleCreate(&c, g, 0, 2));
  cudaGraphConditionalHandleCreate(&c, g);
  cudaGraphInstantiateParams ip = {};
  SHOW(cudaGraphInstantiateWithParams(&e, g, &ip));
  printf("an unused handle gives %d\n", ip.result_out);
  SHOW(addConditional(g, c, cudaGraphCondTypeWhile, 2, &bodies));
  SHOW(addConditional(g, c, cudaGraphCondTypeIf, 0, &bodies));
  SHOW(addConditional(g, 0, cudaGraphCondTypeIf, 1, &bodies));

  cudaUserObject_t object;
  cudaHostFn_t destroy = [](void*) { ++destroyed; };
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 0, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, nullptr, nullptr, 1, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, &object, destroy, 2, cudaUserObjectNoDestructorSync));
  cudaGraphCreate(&g, 0);
  captureInto(g, [&] { add<<<1, 1, 0, s>>>(d, 1); });
  SHOW(cudaUserObjectRetain(object, 0));
  SHOW(cudaGraphRetainUserObject(g, object, 1, cudaGraphUserObjectMove));
  SHOW(cudaUserObjectRelease(object));
  cudaGraphInstantiate(&e, g, 0);
  cudaGraphDestroy(g);
  printf("destroyed with the graph %d\n", destroyedWithin(30));
  cudaGraphLaunch(e, s);
  cudaGraphExecDestroy(e);
  cudaStreamSynchronize(s);
  printf("destroyed with the executable graph %d\n", destroyedWithin(5000));
}
