// RUN: %wastecc %s --extended-lambda -c -o %t.o

#include <type_traits>

template <class F> constexpr int traitsOf() {
  return 100 * __nv_is_extended_device_lambda_closure_type(F) +
         10 * __nv_is_extended_host_device_lambda_closure_type(F) +
         __nv_is_extended_device_lambda_with_preserved_return_type(F);
}

template <class F, class = void> struct OnlyForDevice : std::false_type {};
template <class F>
struct OnlyForDevice<F, std::enable_if_t<__nv_is_extended_device_lambda_closure_type(F)>>
    : std::true_type {};

template <class T> void inHostCode() {
  auto plain = [] {};
  auto device = [] __device__(T x) { return x; };
  auto named = [] __device__(T x) -> T { return x; };
  auto bare = [] __device__ { return 1; };
  auto deduced = [] __device__(T x) -> auto { return x; };
  auto ofParameter = [] __device__(T x) -> decltype(x + 1) { return x; };
  static_assert(traitsOf<decltype(bare)>() == 100 && traitsOf<decltype(deduced)>() == 101);
  static_assert(traitsOf<decltype(ofParameter)>() == 100);
  auto both = [] __host__ __device__(T x) -> T { return x; };
  static_assert(traitsOf<T>() == 0 && traitsOf<decltype(plain)>() == 0);
  static_assert(traitsOf<decltype(device)>() == 100 && traitsOf<const decltype(device)>() == 100);
  static_assert(traitsOf<decltype(named)>() == 101);
  static_assert(traitsOf<decltype(both)>() == 10);
  static_assert(OnlyForDevice<decltype(device)>::value && !OnlyForDevice<T>::value);
}
template void inHostCode<int>();

__global__ void inDeviceCode() {
  auto device = [] __device__() {};
  static_assert(traitsOf<decltype(device)>() == 0);
}
