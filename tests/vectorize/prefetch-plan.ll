; RUN: %waste-opt --passes=prefetches %s | FileCheck %s --implicit-check-not='fetches ahead'

declare i32 @__waste_register(i32)

; Four blocks of 256 floats ahead, and once for each cache line.
; CHECK-LABEL: function by_block
; CHECK: fetches ahead by 4096: store float 1.0
; CHECK: fetches ahead by 4096: store float 3.0
define void @by_block(ptr %params) {
  %data = load ptr, ptr %params
  %block = call i32 @__waste_register(i32 3)
  %first = shl i32 %block, 8
  %at = getelementptr float, ptr %data, i32 %first
  store float 1.0, ptr %at
  %near = getelementptr float, ptr %at, i64 15
  store float 2.0, ptr %near
  %far = getelementptr float, ptr %at, i64 16
  store float 3.0, ptr %far
  ret void
}

; CHECK-LABEL: function column
; CHECK: fetches ahead by [[AHEAD:%.*]]: store
; CHECK: [[STEP:%.*]] = mul i64 %n, 4
; CHECK-NEXT: [[AHEAD]] = mul i64 [[STEP]], 16
define void @column(ptr %params, i64 %n) {
entry:
  %data = load ptr, ptr %params
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr float, ptr %data, i64 %i
  store float 0.0, ptr %at
  %next = add i64 %i, %n
  %again = icmp ult i64 %next, 100000
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The CPU follows a fixed step by itself.
; CHECK-LABEL: function row
define void @row(ptr %params, i64 %n) {
entry:
  %data = load ptr, ptr %params
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr float, ptr %data, i64 %i
  store float 0.0, ptr %at
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 100000
  br i1 %again, label %loop, label %done
done:
  ret void
}
