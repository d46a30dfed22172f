; What Clang promises of CPU code does not hold for one thread among many.
; RUN: %waste-opt --passes=normalize %s | FileCheck %s

declare i32 @__waste_shuffle(i32 noundef, i32 noundef, i32 noundef)

; CHECK-LABEL: define internal i32 @restricted(ptr %p, i32 %unset)
; CHECK: call i32 @__waste_shuffle(i32 -1, i32 %unset, i32 0)
define i32 @restricted(ptr noalias dereferenceable(4) %p, i32 noundef %unset) {
  %v = call i32 @__waste_shuffle(i32 noundef -1, i32 noundef %unset, i32 noundef 0)
  ret i32 %v
}

; The hidden copy becomes one that can be checked.
; CHECK-LABEL: define internal i32 @by_value(ptr %s)
; CHECK: [[COPY:%.*]] = alloca [8 x i32]
; CHECK: @llvm.memcpy{{.*}}[[COPY]], {{.*}}%s, i64 32
; CHECK: load i32, ptr [[COPY]]
define i32 @by_value(ptr byval([8 x i32]) %s) {
  %v = load i32, ptr %s
  ret i32 %v
}
