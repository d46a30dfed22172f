; RUN: %waste-opt --passes=library-calls %s | FileCheck %s

declare float @sqrtf(float)
declare i64 @lrintf(float)
declare ptr @malloc(i64)
declare i32 @printf(ptr, ...)

; CHECK-LABEL: @exact(
; CHECK: @llvm.sqrt.f32
; CHECK: @llvm.rint.f32
; CHECK: fptosi
define i64 @exact(float %x) {
  %root = call float @sqrtf(float %x)
  %whole = call i64 @lrintf(float %root)
  ret i64 %whole
}

; CHECK-LABEL: @services(
; CHECK: alloca [2 x i64]
; CHECK: call i64 @__wasteMalloc(i64 16)
; CHECK: call i32 @__wastePrintf({{.*}}, i32 2)
define void @services(ptr %format) {
  %block = call ptr @malloc(i64 16)
  call i32 (ptr, ...) @printf(ptr %format, ptr %block, double 1.0)
  ret void
}
