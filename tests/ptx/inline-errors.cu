// A fault in an asm statement is an error at its line, but only if a kernel reaches it.
// RUN: %wastecc -c %s -o %t.o
// RUN: for i in 1 2 3 4 5 6; do not %wastecc -c %s -o %t.o -DCASE=$i 2>&1; done | FileCheck %s

template <int Case> __device__ int faulty(int x) {
  // CHECK: inline-errors.cu:[[@LINE+1]]:18: error: inline PTX: there is no instruction 'frob'
  if (Case == 1) asm("frob.u32 %0;" : "+r"(x));
  // CHECK: :[[@LINE+1]]:18: error: inline PTX: wastecc does not support the wide modes of im2col
  if (Case == 2) asm("cp.async.bulk.tensor.3d.im2col::w.shared::cluster.global.mbarrier::complete_tx::bytes;");
  // CHECK: :[[@LINE+1]]:18: error: inline PTX: 'y' is not declared
  if (Case == 3) asm("add.u32 %0, %0, y;" : "+r"(x));
  // CHECK: :[[@LINE+1]]:18: error: inline PTX: expected ';', found the end of the text
  if (Case == 4) asm("add.u32 %0, %0, 1" : "+r"(x));
  // CHECK: :[[@LINE+1]]:18: error: inline PTX: wastecc does not support 'add' with '.wide'
  if (Case == 5) asm("add.wide.u32 %0, %0, 1;" : "+r"(x));
  // CHECK: :[[@LINE+1]]:18: error: inline PTX: 'add' has too few operands
  if (Case == 6) asm("add.u32 %0, %0;" : "+r"(x));
  return x;
}

__device__ int unused(int x) { return faulty<1>(x); }
__device__ int choose(int x, bool wanted) { return wanted ? faulty<2>(x) : x; }
__global__ void dead(int *p) { *p = choose(*p, false); }

#ifdef CASE
__global__ void reached(int *p) { *p = faulty<CASE>(*p); }
#endif
