; RUN: %waste-opt --passes=fuse %s | FileCheck %s --check-prefix=FUSE
; RUN: %waste-opt --passes=flush-denormals %s | FileCheck %s --check-prefix=FLUSH

; FUSE-LABEL: @subtracts(
; FUSE: [[NEGATED:%.*]] = fneg float %a
; FUSE: @llvm.fma.f32(float [[NEGATED]], float %b, float %c)
; FLUSH-LABEL: @subtracts(
; FLUSH-COUNT-5: and i32 {{.*}}, 2139095040
define float @subtracts(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fsub contract float %c, %product
  ret float %sum
}

; FUSE-LABEL: @stays_as_it_is(
; FLUSH-LABEL: @stays_as_it_is(
; FUSE-NEXT: fmul double
; FUSE-NEXT: fadd double
; FLUSH-NEXT: fmul double
; FLUSH-NEXT: fadd double
define double @stays_as_it_is(double %a, double %b) {
  %product = fmul double %a, %b
  %sum = fadd double %a, %product
  ret double %sum
}
