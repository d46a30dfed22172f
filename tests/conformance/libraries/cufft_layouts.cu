// cuFFT in two and three dimensions, in place, strided, in doubles and in a graph, and its statuses.
// flags: -lcufft
#include <cmath>
#include <cstdio>
#include <cufft.h>

constexpr int Count = 1 << 14;
void *in, *out;

template <class T> void fill() {
  cudaDeviceSynchronize();
  for (int i = 0; i < Count; ++i) ((T *)in)[i] = i * i % 13 - 5.5, ((T *)out)[i] = 1;
}

// A weighted sum, which an element that is wrong, misplaced or wrongly written would change.
template <class T> void show(const char *what, cufftHandle plan, cufftResult status, void *data, int count = Count) {
  cudaDeviceSynchronize();
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += ((T *)data)[i] * (i % 7 + 1.0);
  printf(sizeof(T) == 4 ? "%s %d: %.2f %.2f sum %.4g\n" : "%s %d: %.7f %.7f sum %.10g\n", what, status, ((T *)data)[0], ((T *)data)[3], sum);
  cufftDestroy(plan);
  fill<T>();
}

int main() {
  cudaMallocManaged(&in, Count * 8), cudaMallocManaged(&out, Count * 8);
  auto ci = (cufftComplex *)in, co = (cufftComplex *)out;
  auto zi = (cufftDoubleComplex *)in, zo = (cufftDoubleComplex *)out;
  cufftHandle p, q;
  size_t work;

  fill<float>();
  cufftPlan2d(&p, 6, 10, CUFFT_C2C), show<float>("2D", p, cufftExecC2C(p, ci, co, CUFFT_FORWARD), out);
  cufftPlan3d(&p, 3, 4, 5, CUFFT_R2C), show<float>("3D real", p, cufftExecR2C(p, (float *)in, co), out);
  cufftPlan2d(&p, 5, 8, CUFFT_R2C), show<float>("2D in place", p, cufftExecR2C(p, (float *)in, ci), in);
  cufftPlan1d(&p, 6, CUFFT_R2C, 3), show<float>("batch in place", p, cufftExecR2C(p, (float *)in, ci), in);
  int n[] = {4, 6}, inembed[] = {5, 7}, onembed[] = {4, 9};
  cufftPlanMany(&p, 2, n, inembed, 2, 80, onembed, 3, 120, CUFFT_C2C, 3), show<float>("strided", p, cufftExecC2C(p, ci, co, CUFFT_INVERSE), out);
  cufftPlanMany(&p, 1, n, inembed, 5, 1, onembed, 5, 1, CUFFT_R2C, 5), show<float>("interleaved", p, cufftExecR2C(p, (float *)in, co), out);
  cufftPlanMany(&p, 2, n, nullptr, 9, 9, nullptr, 9, 9, CUFFT_R2C, 2), show<float>("no embedding", p, cufftExecR2C(p, (float *)in, co), out);

  fill<double>();
  cufftPlan1d(&p, 1009, CUFFT_Z2Z, 2), show<double>("prime", p, cufftExecZ2Z(p, zi, zo, CUFFT_FORWARD), out);
  cufftPlan3d(&p, 8, 1, 9, CUFFT_Z2Z), show<double>("3D in place", p, cufftExecZ2Z(p, zi, zi, CUFFT_INVERSE), in);
  cufftPlan3d(&q, 4, 3, 7, CUFFT_D2Z), cufftExecD2Z(q, (double *)in, zo), cufftDestroy(q);
  cufftPlan3d(&p, 4, 3, 7, CUFFT_Z2D), show<double>("round trip", p, cufftExecZ2D(p, zo, (double *)in), in);
  cufftPlan2d(&q, 4, 6, CUFFT_D2Z), cufftExecD2Z(q, (double *)in, zi), cufftDestroy(q);
  cufftPlan2d(&p, 4, 6, CUFFT_Z2D), show<double>("round trip in place", p, cufftExecZ2D(p, zi, (double *)in), in, 6);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cufftCreate(&p), cufftMakePlan1d(p, 16, CUFFT_Z2Z, 1, &work), cufftSetStream(p, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cufftResult captured = cufftExecZ2Z(p, zi, zi, CUFFT_FORWARD);
  cudaStreamEndCapture(stream, &graph), cudaGraphInstantiate(&ready, graph, 0);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(ready, stream);
  show<double>("graph", p, captured, in);

#define STATUS(call) printf("%s: %d\n", #call, call)
  STATUS(cufftPlan1d(&p, 0, CUFFT_C2C, 1));
  STATUS(cufftPlan1d(&p, 8, CUFFT_C2C, 0));
  STATUS(cufftPlan2d(&p, 8, 0, CUFFT_C2C));
  STATUS(cufftPlan1d(&p, 8, cufftType(1), 1));
  STATUS(cufftPlanMany(&p, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&p, 2, inembed, n, 1, 99, n, 1, 99, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&p, 2, n, inembed, 0, 99, inembed, 1, 99, CUFFT_C2C, 1));
  STATUS(cufftExecC2C(12345, ci, co, CUFFT_FORWARD));
  STATUS(cufftSetStream(12345, stream));
  STATUS(cufftDestroy(12345));
  STATUS(cufftCreate(&p));
  STATUS(cufftExecC2C(p, ci, co, CUFFT_FORWARD));
  STATUS(cufftMakePlan1d(p, 8, CUFFT_C2C, 1, &work));
  STATUS(cufftMakePlan1d(p, 8, CUFFT_C2C, 1, &work));
  STATUS(cufftExecC2C(p, ci, co, 0));
  STATUS(cufftPlan1d(&q, 8, CUFFT_R2C, 1));
  STATUS(cufftExecR2C(q, (float *)in + 1, co));
  STATUS(cufftDestroy(p));
  STATUS(cufftDestroy(p));
  STATUS(cufftEstimate1d(8, CUFFT_C2C, 1, &work));
}
