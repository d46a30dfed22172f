; RUN: %waste-opt --passes=waits %s | FileCheck %s

; CHECK-LABEL: function polls
; CHECK-NEXT: flags: waits yields
; CHECK: %turns = phi i32
; CHECK: call i32 @__waste_wait(
define void @polls(ptr %params) {
entry:
  %flag = load ptr, ptr %params
  br label %loop
loop:
  %seen = load atomic i32, ptr %flag monotonic, align 4
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: function counts
; CHECK-NEXT: flags:{{$}}
; CHECK-NOT: @__waste_wait
define void @counts(ptr %params) {
entry:
  %total = load ptr, ptr %params
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %old = atomicrmw add ptr %total, i32 1 monotonic
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %done
done:
  ret void
}
