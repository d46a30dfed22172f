; With constant operands, each definition folds to what a GPU gives.
; RUN: %waste-opt --passes=arithmetic %s | FileCheck %s

; CHECK-LABEL: @shifts_everything_out(
; CHECK-NEXT: ret i32 0
define i32 @shifts_everything_out() {
  %r = shl i32 1, 32
  ret i32 %r
}

; CHECK-LABEL: @keeps_the_sign(
; CHECK-NEXT: ret i32 -1
define i32 @keeps_the_sign() {
  %r = ashr i32 -8, 40
  ret i32 %r
}

; CHECK-LABEL: @divides_by_zero(
; CHECK-NEXT: ret i32 -1
define i32 @divides_by_zero() {
  %r = udiv i32 5, 0
  ret i32 %r
}

; CHECK-LABEL: @saturates(
; CHECK-NEXT: ret i32 2147483647
define i32 @saturates() {
  %r = fptosi float 0x4202A05F20000000 to i32
  ret i32 %r
}

; CHECK-LABEL: @needs_no_guard(
; CHECK-NEXT: sdiv i32 %x, 3
define i32 @needs_no_guard(i32 %x) {
  %r = sdiv i32 %x, 3
  ret i32 %r
}
