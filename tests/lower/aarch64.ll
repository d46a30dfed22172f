; What LLVM 19 gets wrong for AArch64, or what that processor does unlike a GPU.
; RUN: %waste-opt --triple=aarch64-linux-gnu --cpu=armv8-a --passes=finish %s | llc -O3 | FileCheck %s
; RUN: not %waste-opt --triple=aarch64-linux-gnu --cpu=x86-64-v3 %s 2>&1 | FileCheck %s --check-prefix=MIXED
; MIXED: the CPU 'x86-64-v3' cannot run code for aarch64

target triple = "aarch64-unknown-linux-gnu"

; CHECK-LABEL: negated:
; CHECK:       fmadd
; CHECK-NEXT:  {{^.*}}ARITH_FENCE
; CHECK:       fneg
define float @negated(float %x, float %y, float %z) {
  %sum = call float @llvm.fma.f32(float %x, float %y, float %z)
  %result = fneg float %sum
  ret float %result
}

; CHECK-LABEL:   least:
; CHECK-COUNT-2: fcsel
; CHECK:         fminnm
define float @least(float %x, float %y) {
  %result = call float @llvm.minnum.f32(float %x, float %y)
  ret float %result
}

; CHECK-LABEL: everyEighth:
; CHECK:       ret
define void @everyEighth(ptr %p, <64 x i32> %v, <32 x i1> %lanes) {
  %wanted = shufflevector <32 x i1> %lanes, <32 x i1> zeroinitializer, <64 x i32> <
    i32 0, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32,
    i32 1, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32,
    i32 2, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32,
    i32 3, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32,
    i32 4, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32,
    i32 5, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32,
    i32 6, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32,
    i32 7, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32, i32 32>
  call void @llvm.masked.store.v64i32.p0(<64 x i32> %v, ptr %p, i32 4, <64 x i1> %wanted)
  ret void
}
