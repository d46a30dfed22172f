// A flat block that divides itself into rows of 16 needs no gather, and neither does a struct.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %wastecc -c --keep %s
// RUN: FileCheck %s --implicit-check-not=masked.gather --implicit-check-not=masked.scatter < rows-of-its-own.lowered.ll

// CHECK-DAG: define {{.*}}tiles{{.*}}rows32
__global__ void tiles(const float *in, float *out, int pitch) {
  int row = threadIdx.x / 16, column = threadIdx.x % 16;
  out[row * pitch + column] = in[row] * in[column];
}

struct Particle {
  float x, y, z, dx, dy, dz;
};

// CHECK-DAG: define {{.*}}move{{.*}}rows32
__global__ void move(Particle *all) { all[threadIdx.x].x += all[threadIdx.x].dx; }
