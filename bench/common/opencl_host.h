// The OpenCL host, shaped like cuda_host.h. A NAME.cl file is compiled twice: as C++, which sees
// its main(), and at run time as OpenCL C, which sees prelude.clh followed by its kernels.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "bench.h"

namespace bench {

[[noreturn]] inline void fail(const std::string &message) {
  std::fprintf(stderr, "OpenCL error: %s\n", message.c_str());
  std::exit(1);
}

inline void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS)
    fail(std::string(call) + " returned " + std::to_string(status));
}

// Calls an OpenCL function that reports its status through its last parameter.
template <class Function, class... Args>
auto create(const char *call, Function function, Args... args) {
  cl_int status;
  auto object = function(args..., &status);
  check(status, call);
  return object;
}

// The first CPU device, with an in-order queue and this workload's kernels built for it.
class Device {
public:
  static const Device &get() {
    static const Device instance;
    return instance;
  }

  cl_device_id id = first_cpu();
  cl_context context =
      create("clCreateContext", clCreateContext, nullptr, 1, &id, nullptr, nullptr);
  cl_command_queue queue = create("clCreateCommandQueue", clCreateCommandQueue, context, id, 0);
  cl_program program = build();

private:
  static cl_device_id first_cpu() {
    cl_uint count = 0;
    check(clGetPlatformIDs(0, nullptr, &count), "clGetPlatformIDs");
    std::vector<cl_platform_id> platforms(count);
    check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
    for (cl_platform_id platform : platforms) {
      cl_device_id cpu;
      if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &cpu, nullptr) == CL_SUCCESS)
        return cpu;
    }
    fail("no CPU device");
  }

  static std::string read(const std::filesystem::path &path) {
    std::ifstream file(path);
    if (!file)
      fail("cannot read " + path.string());
    return {std::istreambuf_iterator<char>(file), {}};
  }

  cl_program build() const {
    std::string source = read(std::filesystem::path(__FILE__).replace_filename("prelude.clh")) +
                         "#line 1\n" + read(__BASE_FILE__);
    const char *text = source.c_str();
    cl_program built =
        create("clCreateProgramWithSource", clCreateProgramWithSource, context, 1, &text, nullptr);
    if (clBuildProgram(built, 1, &id, std::getenv("BENCH_CL_OPTIONS"), nullptr, nullptr) ==
        CL_SUCCESS)
      return built;
    size_t size = 0;
    clGetProgramBuildInfo(built, id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    clGetProgramBuildInfo(built, id, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    fail(log);
  }
};

inline void synchronize() { check(clFinish(Device::get().queue), "clFinish"); }

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t size)
      : data_(create("clCreateBuffer", clCreateBuffer, Device::get().context, CL_MEM_READ_WRITE,
                     size * sizeof(T), nullptr)),
        size_(size) {}
  explicit DeviceArray(const Array<T> &host) : DeviceArray(host.size()) { upload(host); }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { clReleaseMemObject(data_); }

  cl_mem get() const { return data_; }

  // Overwrites the first host.size() elements.
  void upload(const Array<T> &host) {
    check(clEnqueueWriteBuffer(Device::get().queue, data_, CL_TRUE, 0, host.size() * sizeof(T),
                               host.data(), 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }

  Array<T> download() const {
    Array<T> host(size_);
    check(clEnqueueReadBuffer(Device::get().queue, data_, CL_TRUE, 0, size_ * sizeof(T),
                              host.data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
    return host;
  }

private:
  cl_mem data_;
  size_t size_;
};

struct Dim {
  Dim(int x, int y = 1) : x(x), y(y) {}
  size_t x, y;
};

class Kernel {
public:
  explicit Kernel(const char *name)
      : kernel_(create("clCreateKernel", clCreateKernel, Device::get().program, name)) {}
  Kernel(const Kernel &) = delete;
  Kernel &operator=(const Kernel &) = delete;
  ~Kernel() { clReleaseKernel(kernel_); }

  // The counterpart of kernel<<<grid, block>>>(args...).
  template <class... Args> void launch(Dim grid, Dim block, Args... args) {
    cl_uint index = 0;
    (check(clSetKernelArg(kernel_, index++, sizeof args, &args), "clSetKernelArg"), ...);
    const size_t global[] = {grid.x * block.x, grid.y * block.y}, local[] = {block.x, block.y};
    check(clEnqueueNDRangeKernel(Device::get().queue, kernel_, global[1] > 1 ? 2 : 1, nullptr,
                                 global, local, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  }

private:
  cl_kernel kernel_;
};

} // namespace bench
