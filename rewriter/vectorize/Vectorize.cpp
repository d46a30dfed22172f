#include "rewriter/vectorize/Vectorize.h"

namespace waste {

Vectorized vectorize(KernelCopy &, unsigned) {
  return SourceMessage{"", 0, 0, "there is no vectorizer"};
}

llvm::SmallVector<unsigned> defaultRowWidths(const KernelCopy &) { return {abi::WarpSize}; }

} // namespace waste
