// A batch of transforms in one to three dimensions, between two layouts in memory.
#pragma once

#include "devrt/libraries/fft/Engines.h"
#include "headers/library_types.h"

#include <map>
#include <memory>
#include <mutex>

namespace waste::libraries::fft {

class Transform {
public:
  /// Precision is the type of the real numbers: half, bfloat16, float or double.
  Transform(cudaDataType Precision, Side Input, Side Output)
      : Precision(Precision), Input(std::move(Input)), Output(std::move(Output)) {}

  size_t realSize() const { return Precision == CUDA_R_64F ? 8 : Precision == CUDA_R_32F ? 4 : 2; }

  /// The work of one run on real memory.
  std::function<void()> prepare(void *From, void *To, bool IsInPlace, bool IsInverse) const;

  const cudaDataType Precision;
  const Side Input, Output;

private:
  template <class Stored>
  std::function<void()> prepareAs(void *From, void *To, bool IsInPlace, bool IsInverse) const;
  template <class Real> std::shared_ptr<const Runner> planFor(Variant Wanted) const;

  mutable std::mutex Lock;
  mutable std::map<Variant, std::shared_ptr<const Runner>> Plans;
};

} // namespace waste::libraries::fft
