; RUN: %waste-opt --passes=shapes %s | FileCheck %s --check-prefixes=CHECK,WIDE
; RUN: %waste-opt --passes=shapes --rows=16 %s | FileCheck %s --check-prefixes=CHECK,NARROW

declare i32 @__waste_register(i32)

define void @kernel(ptr %data, i32 %n) {
  ; CHECK: x: stride 1
  %x = call i32 @__waste_register(i32 0)
  ; WIDE: y: uniform
  ; NARROW: y: stride 0 by row
  %y = call i32 @__waste_register(i32 1)
  ; WIDE: warp: uniform
  %warp = lshr i32 %x, 5
  ; CHECK: i: stride 1{{$}}
  %i = add i32 %x, %n
  ; CHECK: wide: stride 1 guarded
  %wide = zext i32 %i to i64
  ; CHECK: address: stride 8 guarded
  %address = getelementptr double, ptr %data, i64 %wide
  ; CHECK: loaded: varying
  %loaded = load i32, ptr %address
  ; CHECK: common: uniform
  %common = load i32, ptr %data
  ; CHECK: backwards: stride -1
  %backwards = sub i32 %n, %x
  ; CHECK: scaled: varying
  %scaled = mul i32 %x, %n
  ; CHECK: whole_warps: uniform
  %whole_warps = icmp ult i32 %x, 64
  ; CHECK: splits_a_warp: varying
  %splits_a_warp = icmp ult i32 %x, 10
  ret void
}
