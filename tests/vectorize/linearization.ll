; RUN: %waste-opt --passes=shapes %s | FileCheck %s

declare i32 @__waste_register(i32)

; Both arms run in turn, and the lanes that parted are together again afterwards.
; CHECK-LABEL: function divergent
; CHECK: block then, may be empty, else waits{{$}}
; CHECK: block else, may be empty, join waits{{$}}
; CHECK: block join, lanes of entry{{$}}
; CHECK: merged: varying
define void @divergent(i32 %n) {
entry:
  %x = call i32 @__waste_register(i32 0)
  %c = icmp ult i32 %x, %n
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %merged = phi i32 [ 1, %then ], [ 2, %else ]
  ret void
}

; A branch that all lanes take alike stays a branch.
; CHECK-LABEL: function uniform
; CHECK: block then{{$}}
; CHECK: merged: uniform
define void @uniform(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %merged = phi i32 [ 1, %then ], [ 2, %entry ]
  ret void
}

; The counter is the same for all lanes that are in the loop, but not for those that have left.
; CHECK-LABEL: function leaves_one_by_one
; CHECK: block loop, done waits
; CHECK: counter: uniform
; CHECK: block done, lanes of entry
; CHECK: last: varying
define void @leaves_one_by_one() {
entry:
  %x = call i32 @__waste_register(i32 0)
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %counter, 1
  %again = icmp ult i32 %next, %x
  br i1 %again, label %loop, label %done
done:
  %last = phi i32 [ %counter, %loop ]
  ret void
}
