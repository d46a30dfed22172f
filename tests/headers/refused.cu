// What the device library lacks is an error that names it.
// RUN: not %wastecc -c %s -o %t 2>&1 | FileCheck %s

// CHECK: refused.cu:[[@LINE+1]]:{{.*}} error: '__barrier_sync_count' {{.*}} part of a block
__global__ void kernel() { __barrier_sync_count(1, 64); }
