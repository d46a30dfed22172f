// What NVRTC says of good and bad sources and options. It leaves no temporary file.

// RUN: %wastecc %s -lnvrtc -o %t && rm -rf %t.tmp && mkdir %t.tmp
// RUN: TMPDIR=%t.tmp NVCC_APPEND_FLAGS=--nonsense %t | FileCheck %s && rmdir %t.tmp

#define NVRTC_GET_TYPE_NAME 1
#include <nvrtc.h>

#include <cstdio>
#include <vector>

static void compile(const char *source, std::vector<const char *> options,
                    std::vector<std::string> names = {}, const char *headerName = "sub/pair.h") {
  const char *header = "template <class A, class B> struct Pair { A a; B b; };";
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "given.cu", 1, &header, &headerName);
  for (const std::string &name : names)
    nvrtcAddNameExpression(program, name.c_str());
  std::puts(nvrtcGetErrorString(nvrtcCompileProgram(program, options.size(), options.data())));

  size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(program, log.data());
  std::fputs(log.data(), stdout);
  for (const std::string &name : names) {
    const char *lowered = nullptr;
    nvrtcResult status = nvrtcGetLoweredName(program, name.c_str(), &lowered);
    std::puts(lowered ? lowered : nvrtcGetErrorString(status));
  }
  nvrtcDestroyProgram(&program);
}

int main() {
  std::string type;
  nvrtcGetTypeName<const short>(&type);
  compile("#include <sub/pair.h>\n"
          "static_assert(__CUDA_ARCH__ == 800 && __CUDACC_RTC__);\n"
          "namespace n { __constant__ int table[4]; }\n"
          "int unmarked(TYPE pair) { return pair.a; }\n"
          "template <class T> __global__ void read(T *) { unmarked({}); }\n",
          {"-arch=compute_80", "-DTYPE=Pair<int, char>", "--std=c++20", "-default-device"},
          {"read<" + type + ">", "&n::table[2]", "unmarked"});
  // CHECK:      NVRTC_SUCCESS
  // CHECK-NEXT: _Z4readIKsEvPT_
  // CHECK-NEXT: _ZN1n5tableE
  // CHECK-NEXT: NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID

  compile("\n__global__ void kernel() { missing(); }", {}, {"kernel"});
  // CHECK-NEXT: NVRTC_ERROR_COMPILATION
  // CHECK:      given.cu:2:28: error: use of undeclared identifier 'missing'
  // CHECK:      NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION

  compile("", {"--run"});
  // CHECK-NEXT: NVRTC_ERROR_INVALID_OPTION
  // CHECK-NEXT: the option '--run' is unknown

  compile("", {}, {}, "../outside.h");
  // CHECK-NEXT: NVRTC_ERROR_COMPILATION
  // CHECK-NEXT: a header named '../outside.h' is not supported
}
