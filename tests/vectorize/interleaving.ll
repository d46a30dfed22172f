; RUN: %waste-opt --passes=interleave-grid-strides %s | FileCheck %s --check-prefixes=CHECK,GRID --implicit-check-not=__waste_interleave
; RUN: %waste-opt --passes=prefetches,interleave-columns %s | FileCheck %s --check-prefixes=CHECK,COLUMN
; Fibers would have to switch at every turn.
; RUN: %waste-opt --passes=interleave-grid-strides --fibers %s | not grep __waste_interleave

declare i32 @__waste_register(i32)

; CHECK-LABEL: function grid_stride
; GRID-NEXT: flags: barriers
; GRID: %i = phi
; GRID-NEXT: call void @__waste_interleave()
define void @grid_stride(ptr %params, i64 %n) {
entry:
  %data = load ptr, ptr %params
  %blocks = call i32 @__waste_register(i32 9)
  %step = zext i32 %blocks to i64
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr float, ptr %data, i64 %i
  store float 0.0, ptr %at
  %next = add i64 %i, %step
  %again = icmp ult i64 %next, 100000
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: function column
; GRID-NEXT: flags:{{$}}
; COLUMN-NEXT: flags: barriers
; COLUMN: [[TURN:%.*]] = and i32 {{.*}}, 15
; COLUMN-NEXT: icmp eq i32 [[TURN]], 0
; COLUMN: call void @__waste_interleave()
define void @column(ptr %params, i64 %n) {
entry:
  %data = load ptr, ptr %params
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr float, ptr %data, i64 %i
  store float 0.0, ptr %at
  %next = add i64 %i, %n
  %again = icmp ult i64 %next, 100000
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: function row
; CHECK-NEXT: flags:{{$}}
; COLUMN-NOT: __waste_interleave
define void @row(ptr %params, i64 %n) {
entry:
  %data = load ptr, ptr %params
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr float, ptr %data, i64 %i
  store float 0.0, ptr %at
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 100000
  br i1 %again, label %loop, label %done
done:
  ret void
}
