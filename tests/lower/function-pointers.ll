; An indirect call becomes a choice among the functions of its type whose address is taken.
; RUN: %waste-opt --passes=function-pointers %s | FileCheck %s

@table = global [3 x ptr] [ptr @twice, ptr @thrice, ptr @other_type]

define i32 @twice(i32 %x) { ret i32 2 }
define i32 @thrice(i32 %x) { ret i32 3 }
define i32 @never_taken(i32 %x) { ret i32 4 }
define float @other_type(float %x) { ret float %x }

; CHECK-LABEL: define i32 @caller(
; CHECK-NOT: call {{.*}}@never_taken
; CHECK-NOT: call {{.*}}@other_type
; CHECK-DAG: call i32 @twice
; CHECK-DAG: call i32 @thrice
; CHECK-DAG: call void @__wasteBadCall
define i32 @caller(ptr %f) {
  %r = call i32 %f(i32 1)
  ret i32 %r
}
