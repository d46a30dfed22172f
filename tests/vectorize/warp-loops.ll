; The functions are those of one warp, as the pass `emit` makes them.
; RUN: %waste-opt --passes=barrier-loops %s | FileCheck %s

declare void @__waste_barrier()

; A warp's own value crosses the barrier in its frame.
; CHECK-LABEL: function uniform
; CHECK-NEXT: flags: loops-over-warps
; CHECK: alloca [8 x i8], i64
; CHECK: %own{{.*}} = load i32
; CHECK: store i32 %own
; CHECK: [[KEPT:%.*]] = load i32
; CHECK-NEXT: store i32 [[KEPT]]
; CHECK-NOT: @__waste_barrier
define void @uniform(ptr %block, ptr %warp, ptr %end) {
  %own = load i32, ptr %warp
  call void @__waste_barrier()
  store i32 %own, ptr %warp
  ret void
}

; CHECK-LABEL: function divergent
; CHECK-NEXT: flags: barriers
; CHECK-COUNT-2: call void @__waste_barrier()
define void @divergent(ptr %block, ptr %warp, ptr %end) {
  %own = load i1, ptr %warp
  br i1 %own, label %left, label %right
left:
  call void @__waste_barrier()
  ret void
right:
  call void @__waste_barrier()
  ret void
}
