; Only loads and stores of single numbers are left for the engines to check.
; RUN: %waste-opt --passes=block-moves,split-accesses %s | FileCheck %s --implicit-check-not='call void @llvm.mem'

; CHECK-LABEL: @short_copy(
; CHECK-COUNT-3: load i32
; CHECK-COUNT-3: store i32
define void @short_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 12, i1 false)
  ret void
}

; CHECK-LABEL: @any_length(
; CHECK: icmp ne i64 {{.*}}, 0
; CHECK: phi i64
; CHECK: store i8
define void @any_length(ptr %to, i64 %size) {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: @pair(
; CHECK: load float, {{.*}} align 8
; CHECK: load float, {{.*}} align 4
define <2 x float> @pair(ptr %from) {
  %v = load <2 x float>, ptr %from, align 8
  ret <2 x float> %v
}
