# `./dev package conda` builds this with rattler-build. A feedstock would give the version here, and
# the URL and hash of a release as the source.
context:
  version: ${{ env.get("WASTE_VERSION") }}
  llvm: "19.1"

package:
  name: wastecc
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  skip: not (linux and x86_64)
  dynamic_linking:
    # These are the toolkit's own, and some have no soname.
    missing_dso_allowlist: ["**/libwastecc_*.so", "libwastecc_*.so"]

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - clangxx ${{ llvm }}.*
    - cmake
    - ninja
    - python
  host:
    - clangdev ${{ llvm }}.*
    - llvm-openmp ${{ llvm }}.*
    - cccl ==3.0.1
    - eigen 3.4.*
    - libboost-devel
    - lz4-c
    - nlohmann_json
    - onednn >=3 omp*
    - openblas * openmp*
    - sleef
    - valgrind
    - zlib
    - zstd
  run:
    # These must run on the threads that kernels use.
    - libopenblas * openmp*
    - onednn * omp*
    - _openmp_mutex * *_llvm
  ignore_run_exports:
    # LLVM is linked statically; cmake/SelfContained.cmake says why.
    from_package: [cccl, clangdev]

tests:
  - script: bash packaging/check.sh
    requirements:
      run: [cmake, gxx, make]
    files:
      source: [packaging/check.sh]

about:
  summary: A stand-in for nvcc that runs CUDA programs on the CPU
  description: |
    Builds unmodified CUDA programs for the CPU, with no GPU and no NVIDIA software, and checks their
    memory accesses as they run. It needs a C++ compiler: the system's, or conda's gxx.
  license: Apache-2.0 AND Apache-2.0 WITH LLVM-exception AND BSD-3-Clause AND BSL-1.0 AND MIT AND MPL-2.0 AND GPL-3.0-or-later WITH GCC-exception-3.1
  license_file:
    - LICENSE
    - licences/
