#!/usr/bin/env bash
# The toolkit gets a folder of its own, so that its nvcc and headers hide none of NVIDIA's.
set -euo pipefail

toolkit=$PREFIX/libexec/wastecc
read -ra options <<<"${CMAKE_ARGS:-}"
# Clang compiles, with GCC's C++ library. Its flags must leave out what only GCC knows.
export CC=$BUILD_PREFIX/bin/clang CXX=$BUILD_PREFIX/bin/clang++
export CFLAGS=${CFLAGS//-fno-merge-constants/} CXXFLAGS=${CXXFLAGS//-fno-merge-constants/}
# With no prefix in its assertions, a binary need not be rewritten as it is installed.
CXXFLAGS+=" -fmacro-prefix-map=$PREFIX/= -fmacro-prefix-map=$BUILD_PREFIX/= -fmacro-prefix-map=$SRC_DIR/="

cmake -G Ninja -S . -B build "${options[@]}" -DCMAKE_BUILD_TYPE= -DCMAKE_INSTALL_PREFIX="$toolkit" \
  -DCMAKE_PREFIX_PATH="$PREFIX" -DPython3_EXECUTABLE="$BUILD_PREFIX/bin/python" \
  -DWASTE_CCCL="$PREFIX/include" -DWASTE_SELF_CONTAINED=ON -DBUILD_TESTING=OFF
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip >/dev/null

"$BUILD_PREFIX/bin/python" packaging/licences.py build "$toolkit"
cp -r "$toolkit/share/doc/wastecc/licences" licences

mkdir -p "$PREFIX/bin" "$PREFIX/share/man/man1"
for program in wastecc waste; do
  ln -sr "$toolkit/bin/$program" "$PREFIX/bin"
  ln -sr "$toolkit/share/man/man1/$program.1" "$PREFIX/share/man/man1"
done
