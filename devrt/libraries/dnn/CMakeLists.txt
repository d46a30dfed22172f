waste_add_algebra_library(cudnn
  Activation.cpp Api.cpp Backend.cpp Call.cpp Convolution.cpp ConvolutionApi.cpp Ctc.cpp
  Descriptor.cpp Graph.cpp Normalization.cpp Pointwise.cpp Pooling.cpp Recurrent.cpp
  RecurrentApi.cpp Sampler.cpp Softmax.cpp Tensor.cpp Unsupported.cpp Window.cpp)
set_property(SOURCE Api.cpp Unsupported.cpp PROPERTY COMPILE_OPTIONS -O1)

waste_add_plugin(onednn dnnl dnnl.hpp "convolutions are slower" OneDnn.cpp)
