// cuSOLVER's dense Cholesky, LU, QR, singular values and symmetric eigenvalues.
// flags: -lcusolver
#include "parts/operands.h"
#include <cusolverDn.h>

using Z = cuDoubleComplex;
constexpr auto Lower = CUBLAS_FILL_MODE_LOWER, Upper = CUBLAS_FILL_MODE_UPPER;
constexpr auto Vectors = CUSOLVER_EIG_MODE_VECTOR;

template <class T> T* definite() { return upload<T>({4, 2, -1, 2, 5, 1, -1, 1, 7}); }
template <class T> T* room(int count) { return upload(std::vector<T>(count + 1)); }

// The sign of an eigenvector or a singular vector is open.
template <class T> void showMagnitudes(const char* what, const T* device, int count) {
  printf("%s:", what);
  for (T x : download(device, count)) put(std::abs(x));
  puts("");
}

int main() {
  cusolverDnHandle_t h;
  cusolverDnCreate(&h);
  int size = 0, *info = numbers<int>(1), *pivots = numbers<int>(1);

  double* a = definite<double>();
  cusolverDnDpotrf_bufferSize(h, Lower, 3, a, 3, &size);
  show("potrf", cusolverDnDpotrf(h, Lower, 3, a, 3, room<double>(size), size, info), a, 9);
  show("info", 0, info, 1);
  CHANGES(double, 7, cusolverDnDpotrs, h, Lower, 3, 2, a, 3, out, 3, info);
  cusolverDnDpotri_bufferSize(h, Lower, 3, a, 3, &size);
  show("potri", cusolverDnDpotri(h, Lower, 3, a, 3, room<double>(size), size, info), a, 3);
  float* s = upload<float>({1, 2, 2, 1});
  cusolverDnSpotrf_bufferSize(h, Upper, 2, s, 2, &size);
  show("indefinite", cusolverDnSpotrf(h, Upper, 2, s, 2, room<float>(size), size, info), info, 1);
  show("bad lda", cusolverDnSpotrf(h, Upper, 2, s, 1, room<float>(size), size, info), info, 0);

  Z* z = upload<Z>({{1, 1}, {9, -2}, {3, 0}, {2, 2}, {1, 0}, {-7, 1}, {0, 4}, {5, 1}, {2, 3}});
  cusolverDnZgetrf_bufferSize(h, 3, 3, z, 3, &size);
  show("getrf", cusolverDnZgetrf(h, 3, 3, z, 3, room<Z>(size), pivots, info), z, 9);
  show("pivots", 0, pivots, 3);
  CHANGES(Z, 3, cusolverDnZgetrs, h, CUBLAS_OP_C, 3, 1, z, 3, pivots, out, 3, info);
  s = numbers<float>(2);
  cusolverDnSgetrf_bufferSize(h, 3, 2, s, 3, &size);
  show("no pivoting", cusolverDnSgetrf(h, 3, 2, s, 3, room<float>(size), nullptr, info), s, 6);

  a = numbers<double>(3);
  double* tau = room<double>(3);
  cusolverDnDgeqrf_bufferSize(h, 4, 3, a, 4, &size);
  show("geqrf", cusolverDnDgeqrf(h, 4, 3, a, 4, tau, room<double>(size), size, info), a, 12);
  show("tau", 0, tau, 3);
  cusolverDnDormqr_bufferSize(h, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, 4, 1, 3, a, 4, tau, a, 4, &size);
  CHANGES(double, 4, cusolverDnDormqr, h, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, 4, 1, 3, a, 4, tau, out, 4, room<double>(size), size, info);
  cusolverDnDorgqr_bufferSize(h, 4, 3, 3, a, 4, tau, &size);
  show("orgqr", cusolverDnDorgqr(h, 4, 3, 3, a, 4, tau, room<double>(size), size, info), a, 12);

  double *u = room<double>(16), *v = room<double>(9);
  cusolverDnDgesvd_bufferSize(h, 4, 3, &size);
  CHANGES(double, 3, cusolverDnDgesvd, h, 'S', 'A', 4, 3, numbers<double>(3), 4, out, u, 4, v, 3, room<double>(size), size, nullptr, info);
  showMagnitudes("u", u, 12);
  showMagnitudes("vt", v, 9);
  CHANGES(double, 0, cusolverDnDgesvd, h, 'N', 'N', 2, 3, numbers<double>(3), 2, out, u, 4, v, 3, room<double>(size), size, nullptr, info);
  gesvdjInfo_t sweeps;
  cusolverDnCreateGesvdjInfo(&sweeps);
  cusolverDnDgesvdj_bufferSize(h, Vectors, 1, 2, 3, a, 2, tau, u, 2, v, 3, &size, sweeps);
  CHANGES(double, 2, cusolverDnDgesvdj, h, Vectors, 1, 2, 3, numbers<double>(3), 2, out, u, 2, v, 3, room<double>(size), size, info, sweeps);
  showMagnitudes("v", v, 6);

  a = definite<double>();
  cusolverDnDsyevd_bufferSize(h, Vectors, Upper, 3, a, 3, tau, &size);
  CHANGES(double, 3, cusolverDnDsyevd, h, Vectors, Upper, 3, a, 3, out, room<double>(size), size, info);
  showMagnitudes("vectors", a, 9);
  z = upload<Z>({{2, 0}, {1, -2}, {9, 9}, {-1, 0}});
  cusolverDnZheevd_bufferSize(h, CUSOLVER_EIG_MODE_NOVECTOR, Lower, 2, z, 2, tau, &size);
  CHANGES(double, 2, cusolverDnZheevd, h, CUSOLVER_EIG_MODE_NOVECTOR, Lower, 2, z, 2, out, room<Z>(size), size, info);
  syevjInfo_t rotations;
  cusolverDnCreateSyevjInfo(&rotations);
  cusolverDnSsyevjBatched_bufferSize(h, Vectors, Lower, 2, s, 2, s, &size, rotations, 2);
  CHANGES(float, 4, cusolverDnSsyevjBatched, h, Vectors, Lower, 2, numbers<float>(2), 2, out, room<float>(size), size, info, rotations, 2);
  cusolverDnDsygvd_bufferSize(h, CUSOLVER_EIG_TYPE_1, Vectors, Lower, 3, a, 3, a, 3, tau, &size);
  CHANGES(double, 3, cusolverDnDsygvd, h, CUSOLVER_EIG_TYPE_1, Vectors, Lower, 3, numbers<double>(2), 3, definite<double>(), 3, out, room<double>(size), size, info);

  cusolverDnParams_t params;
  cusolverDnCreateParams(&params);
  size_t onDevice = 0, onHost = 0;
  int64_t* widePivots = room<int64_t>(3);
  a = upload<double>({1, 4, 2, 3, 8, -2, 5, 1, 7});
  cusolverDnXgetrf_bufferSize(h, params, 3, 3, CUDA_R_64F, a, 3, CUDA_R_64F, &onDevice, &onHost);
  std::vector<char> hostRoom(onHost);
  show("Xgetrf", cusolverDnXgetrf(h, params, 3, 3, CUDA_R_64F, a, 3, widePivots, CUDA_R_64F, room<char>(onDevice), onDevice, hostRoom.data(), onHost, info), widePivots, 3);
  CHANGES(double, 3, cusolverDnXgetrs, h, params, CUBLAS_OP_N, 3, 1, CUDA_R_64F, a, 3, widePivots, CUDA_R_64F, out, 3, info);
  STATUS(cusolverDnDestroy(h));
}
