# The toolchain for `./dev aarch64`. WASTE_PACKAGES is where Debian's arm64 packages are unpacked.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_PREFIX_PATH ${WASTE_PACKAGES}/usr ${WASTE_PACKAGES}/usr/lib/llvm-19)
