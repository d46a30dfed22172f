// Code for the checks raises an event for each access as it was written. Default code raises none.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code --events %t/events.device.ll | FileCheck %s
// RUN: %waste-opt --passes=code %t/events.device.ll | not grep Event

// CHECK-LABEL: define {{.*}}.rows32(
// CHECK-COUNT-4: call void @__wasteAccessEvent
// CHECK-NOT: call void @__wasteAccessEvent
// CHECK-COUNT-2: call void @__wasteWarpEvent
// CHECK-NOT: call void @__waste{{.*}}Event
__global__ void kernel(int *data) {
  int own[2] = {};
  own[threadIdx.x % 2] = data[0] + data[0]; // Two reads, and nothing for the local array.
  data[1] = 0;                              // A write, although the next one undoes it.
  data[1] = own[0];
  __syncthreads(); // Arriving and leaving.
}
