; All is inlined, whatever the program asks for, except what is recursive.
; RUN: %waste-opt --passes=inline %s | FileCheck %s

define i32 @leaf(i32 %x) noinline {
  %r = mul i32 %x, 7
  ret i32 %r
}

define i32 @recursive(i32 %x) {
  %r = call i32 @recursive(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: define i32 @caller(
; CHECK-NEXT: mul i32 %x, 7
; CHECK-NEXT: call i32 @recursive
define i32 @caller(i32 %x) {
  %a = call i32 @leaf(i32 %x)
  %b = call i32 @recursive(i32 %a)
  ret i32 %b
}
