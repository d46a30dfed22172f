; A pointer that walks through one object gets an offset that walks with it.
; RUN: %waste-opt --passes=offsets %s | FileCheck %s

; CHECK-LABEL: @walks(
; CHECK: [[OFFSET:%.*]] = phi i64 [ 0, %entry ]
; CHECK: [[ADDRESS:%.*]] = getelementptr i8, ptr %array, i64 [[OFFSET]]
; CHECK: store i32 0, ptr [[ADDRESS]]
; CHECK: store i32 1, ptr %either
define void @walks(ptr %other, i1 %again) {
entry:
  %array = alloca [8 x i32]
  br label %loop
loop:
  %p = phi ptr [ %array, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %either = select i1 %again, ptr %next, ptr %other
  store i32 1, ptr %either
  br i1 %again, label %loop, label %done
done:
  ret void
}
