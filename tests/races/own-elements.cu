// Accesses to a thread's own element are not watched. None of these may pass for one.
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=race %t 2>&1 | FileCheck %s --implicit-check-not=error:

#define OWN (blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: error: data race {{.*}} 'two_dimensions'
__global__ void two_dimensions(int *data) { data[OWN] = threadIdx.y; }

// CHECK: error: data race {{.*}} 'overlapping_arguments'
__global__ void overlapping_arguments(int *to, const int *from) { to[OWN] = from[OWN] + 1; }

// CHECK: error: data race {{.*}} 'next_element'
__global__ void next_element(int *data) { data[OWN] = (data + OWN)[1] + 1; }

// CHECK: error: data race {{.*}} 'two_sizes'
__global__ void two_sizes(int *data) { data[OWN] = ((short *)data)[OWN] + 1; }

__global__ void stride_of_a_block(int *data) {
  // CHECK: error: data race {{.*}} 'stride_of_a_block'
  for (int i = OWN; i < 128; i += blockDim.x)
    data[i] = blockIdx.x;
}

__global__ void through_a_table(int *data, int **table) {
  // CHECK: error: data race {{.*}} 'through_a_table'
  data[OWN] = (*table)[0] + 1;
}

__global__ void stride_of_the_grid(int2 *data) {
  for (int i = OWN; i < 512; i += gridDim.x * blockDim.x)
    data[i].y += data[i].x;
}

int main() {
  int *data, **table;
  cudaMalloc(&data, 4096);
  cudaMalloc(&table, sizeof data);
  cudaMemcpy(table, &data, sizeof data, cudaMemcpyHostToDevice);
  two_dimensions<<<2, dim3(32, 2)>>>(data);
  overlapping_arguments<<<2, 64>>>(data, data + 1);
  next_element<<<2, 64>>>(data);
  two_sizes<<<2, 64>>>(data);
  stride_of_a_block<<<2, 64>>>(data);
  through_a_table<<<2, 64>>>(data, table);
  stride_of_the_grid<<<2, 64>>>((int2 *)data);
  return cudaDeviceSynchronize();
}
