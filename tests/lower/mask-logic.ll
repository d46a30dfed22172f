; Code generation ends where two masks and their `xor` meet in one block.
; RUN: %waste-opt --passes=finish %s | timeout 60 llc -O3 | FileCheck %s

; CHECK: xorl
; CHECK: retq
target triple = "x86_64-pc-linux-gnu"

define void @arms(i32 %all, i32 %then, ptr %p, ptr %q, ptr %r, <32 x i32> %v) "target-cpu"="x86-64-v4" {
  %else = xor i32 %all, %then
  %all.lanes = bitcast i32 %all to <32 x i1>
  %then.lanes = bitcast i32 %then to <32 x i1>
  %else.lanes = bitcast i32 %else to <32 x i1>
  call void @llvm.masked.store.v32i32.p0(<32 x i32> %v, ptr %p, i32 4, <32 x i1> %all.lanes)
  call void @llvm.masked.store.v32i32.p0(<32 x i32> %v, ptr %q, i32 4, <32 x i1> %then.lanes)
  call void @llvm.masked.store.v32i32.p0(<32 x i32> %v, ptr %r, i32 4, <32 x i1> %else.lanes)
  ret void
}
