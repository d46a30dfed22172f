; RUN: %waste-opt --passes=builtin-variables %s | FileCheck %s

@blockIdx = external constant [3 x i32]

; CHECK-LABEL: define i32 @reads_y(
; CHECK: [[LOCAL:%.*]] = alloca [3 x i32]
; CHECK: @__waste_register(i32 3)
; CHECK: @__waste_register(i32 4)
; CHECK: @__waste_register(i32 5)
; CHECK-NOT: @blockIdx
; CHECK: ret i32
define i32 @reads_y() {
  %y = load i32, ptr getelementptr ([3 x i32], ptr @blockIdx, i64 0, i64 1)
  ret i32 %y
}
