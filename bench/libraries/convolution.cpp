// oneDNN 2, called directly, with filters that are in its own layout already.
#include "convolution.h"

#include <dnnl.hpp>

int main() {
  using dnnl::memory;
  using tag = memory::format_tag;
  bench::Array<float> x = images(), w = filters(), y(x.size());
  const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  dnnl::stream queue(cpu);
  const memory::desc image({batch, channels, edge, edge}, memory::data_type::f32, tag::nhwc);
  const auto filter = [](tag layout) {
    return memory::desc({channels, channels, 3, 3}, memory::data_type::f32, layout);
  };
  const dnnl::convolution_forward::primitive_desc chosen({dnnl::prop_kind::forward_inference,
                                                          dnnl::algorithm::convolution_direct,
                                                          image,
                                                          filter(tag::any),
                                                          image,
                                                          {1, 1},
                                                          {1, 1},
                                                          {1, 1}},
                                                         cpu);
  memory given(filter(tag::ohwi), cpu, w.data()), blocked(chosen.weights_desc(), cpu);
  dnnl::reorder(given, blocked).execute(queue, given, blocked);
  const dnnl::convolution_forward convolve(chosen);
  const double ms = bench::best_ms([&] {
    convolve.execute(queue, {{DNNL_ARG_SRC, {image, cpu, x.data()}},
                             {DNNL_ARG_WEIGHTS, blocked},
                             {DNNL_ARG_DST, {image, cpu, y.data()}}});
    queue.wait();
  });
  bench::report("convolution", ms, y);
}
