; RUN: %waste-opt --passes=parting %s | FileCheck %s --implicit-check-not='may part'

declare i32 @__waste_register(i32)
declare i32 @__waste_ballot(i32, i32)

; The lanes of one arm wait for those of the other.
; CHECK-LABEL: function across_arms
; CHECK-NEXT: flags: yields
; CHECK: block then, {{.*}}, may part
; CHECK: block else, {{.*}}, may part
define void @across_arms(ptr %params) {
entry:
  %x = call i32 @__waste_register(i32 0)
  %low = icmp ult i32 %x, 10
  br i1 %low, label %then, label %else
then:
  %a = call i32 @__waste_ballot(i32 -1, i32 1)
  br label %join
else:
  %b = call i32 @__waste_ballot(i32 -1, i32 0)
  br label %join
join:
  ret void
}

; Meetings with different masks do not wait for each other.
; CHECK-LABEL: function within_arms
; CHECK-NEXT: flags: observes-warps
define void @within_arms(ptr %params) {
entry:
  %x = call i32 @__waste_register(i32 0)
  %low = icmp ult i32 %x, 10
  br i1 %low, label %then, label %else
then:
  %a = call i32 @__waste_ballot(i32 1023, i32 1)
  br label %join
else:
  %b = call i32 @__waste_ballot(i32 -1024, i32 0)
  br label %join
join:
  ret void
}
