; RUN: %waste-opt --passes=spare-locks %s | FileCheck %s

; CHECK-LABEL: @marks(
; CHECK: [[SEEN:%.*]] = load atomic i32, ptr %p monotonic
; CHECK: icmp eq i32 [[SEEN]], 0
; CHECK: br i1
; CHECK: cmpxchg
; CHECK: phi { i32, i1 }
define { i32, i1 } @marks(ptr %p) {
  %old = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  ret { i32, i1 } %old
}

; CHECK-LABEL: @raises(
; CHECK: load atomic i64
; CHECK: br i1
; CHECK: atomicrmw max
define i64 @raises(ptr %p, i64 %x) {
  %old = atomicrmw max ptr %p, i64 %x monotonic
  ret i64 %old
}

; CHECK-LABEL: @releases(
; CHECK-NOT: load
define i32 @releases(ptr %p) {
  %old = atomicrmw or ptr %p, i32 0 release
  ret i32 %old
}
