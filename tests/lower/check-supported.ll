; RUN: not %waste-opt --passes=check-supported %s 2>&1 | FileCheck %s
; CHECK: error: device code calls 'helper(int)', which has no device definition

declare void @_Z6helperi(i32)

define void @caller() {
  call void @_Z6helperi(i32 1)
  ret void
}
