# What ./dev needs to build and test wastecc on any x86-64 Linux, without root; see docs/installing.md.
name: wastecc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangdev 21.1.*
  - compiler-rt 21.1.*
  - llvm-openmp 21.1.*
  - gxx 14.*
  - sysroot_linux-64 2.28.*
  - cmake
  - ninja
  - ccache
  - python
  - cccl ==3.0.1
  - eigen 3.4.*
  - libboost-devel
  - lz4-c
  - nlohmann_json
  - onednn >=3 omp*
  - openblas * openmp*
  - _openmp_mutex * *_llvm
  - sleef
  - valgrind
  - zstd
  # For the tests.
  - actionlint
  - fftw
  - gmock
  - ipykernel
  - lit
  - make
  - meson
  - mpfr
  - pip
  - pytest
