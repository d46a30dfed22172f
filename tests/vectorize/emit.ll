; RUN: %waste-opt --passes=emit %s | FileCheck %s
; RUN: %waste-opt --passes=emit,fiber-switches %s | FileCheck %s --check-prefix=FIBERS

declare i32 @__waste_register(i32)
declare void @__waste_barrier()

; What varies becomes a vector, and the barrier is left to a later pass.
; CHECK-LABEL: define {{.*}}@squares.rows32(
; CHECK: mul {{.*}}<32 x i32>
; CHECK: call void @__waste_barrier()
; CHECK: @llvm.masked.store.v32i32
; FIBERS-NOT: @__waste_barrier
; FIBERS: asm sideeffect {{.*}}jmpq
define void @squares(ptr %params) {
  %out = load ptr, ptr %params, align 8
  %x = call i32 @__waste_register(i32 0)
  %square = mul i32 %x, %x
  call void @__waste_barrier()
  %index = zext i32 %x to i64
  %at = getelementptr i32, ptr %out, i64 %index
  store i32 %square, ptr %at
  ret void
}
