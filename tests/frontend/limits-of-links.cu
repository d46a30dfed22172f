// The files of a device link share one constant memory.
// RUN: %wastecc -dc %s -o %t.a.o -DTABLE=a -DKERNEL=useA
// RUN: %wastecc -dc %s -o %t.b.o -DTABLE=b -DKERNEL=useB
// RUN: %wastecc -dlink %t.a.o -o %t.o
// RUN: not %wastecc -dlink %t.a.o %t.b.o -o %t.o 2>&1 | FileCheck %s
// RUN: %wastecc -dc %s -o %t.b.o -DTABLE=b -DKERNEL=useB -deviceemu
// RUN: %wastecc -dlink %t.a.o %t.b.o -o %t.o

// CHECK: error: the __constant__ variables of this link take 80000 bytes, and the limit is 65536
__constant__ char TABLE[40000];
__global__ void KERNEL(char *out) { *out = TABLE[threadIdx.x]; }
