// Plans for several devices. The data is gathered on the host, transformed there, and dealt out.
//
// Each device holds a slab. In natural order that is a run of the batch, or of a single transform's
// first axis. A single transform leaves its data shuffled, where the slabs are of the second axis,
// and transforming it again undoes that. One axis counts as rows that have an element for each
// device.
#include "devrt/libraries/fft/Plan.h"

#include <algorithm>

using namespace waste::libraries;
using namespace waste::libraries::fft;

namespace {

/// Count runs of Size bytes, which are Pitch apart in the whole and packed on their device.
struct Slab {
  size_t First, Size, Count, Pitch;
};

size_t bytesOf(const Transform &Work) { return Work.Input.elements() * 2 * Work.realSize(); }
bool isSingle(const Transform &Work) { return Work.Input.Counts[0] == 1; }

Slab slabOf(const Plan &Made, int Format, size_t Index) {
  const std::vector<uint64_t> &Counts = Made.Work->Input.Counts;
  const size_t Devices = Made.Devices.size(), Whole = bytesOf(*Made.Work);
  size_t Rows = 1, Length = Counts[isSingle(*Made.Work) ? 1 : 0];
  if (Format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED && isSingle(*Made.Work))
    std::tie(Rows, Length) =
        Counts.size() > 2 ? std::pair(Length, Counts[2]) : std::pair(Length / Devices, Devices);
  const size_t Unit = Whole / Rows / Length, Share = Length / Devices, Spare = Length % Devices;
  return {(Index * Share + std::min(Index, Spare)) * Unit, (Share + (Index < Spare ? 1 : 0)) * Unit,
          Rows, Whole / Rows};
}

class OnDevice {
public:
  explicit OnDevice(int Device) {
    cudaGetDevice(&Before);
    cudaSetDevice(Device);
  }
  ~OnDevice() { cudaSetDevice(Before); }

private:
  int Before = 0;
};

bool move(const Plan &Made, const cudaLibXtDesc &Data, char *Host, cudaMemcpyKind Way) {
  for (size_t Index = 0; Index < Made.Devices.size(); ++Index) {
    const OnDevice Current(Made.Devices[Index]);
    const auto [First, Size, Count, Pitch] = slabOf(Made, Data.subFormat, Index);
    void *Own = Data.descriptor->data[Index];
    if (cudaDeviceSynchronize() != cudaSuccess ||
        (Way == cudaMemcpyHostToDevice
             ? cudaMemcpy2D(Own, Size, Host + First, Pitch, Size, Count, Way)
             : cudaMemcpy2D(Host + First, Pitch, Own, Size, Size, Count, Way)) != cudaSuccess)
      return false;
  }
  return true;
}

template <class Function> cufftResult withSeveral(cufftHandle Handle, Function Body) {
  return with(Handle, [&](const Plan &Made) {
    if (!Made.Work || Made.Devices.empty())
      return CUFFT_INVALID_PLAN;
    const Side &Input = Made.Work->Input;
    const bool IsDense = Input.Apart == Made.Work->Output.Apart &&
                         Input.span(false) == 2 * Input.elements() &&
                         std::ranges::is_sorted(Input.Apart, std::greater());
    if (Input.IsReal || Made.Work->Output.IsReal || !IsDense)
      return refuse("a real or strided FFT on several devices");
    const bool IsLine = isSingle(*Made.Work) && Input.Counts.size() == 2;
    return IsLine && Input.Counts[1] % Made.Devices.size() != 0 ? CUFFT_INVALID_SIZE : Body(Made);
  });
}

} // namespace

cufftResult cufftXtSetGPUs(cufftHandle Handle, int Count, int *Devices) {
  return with(Handle, [&](Plan &Made) {
    if (Made.Work)
      return CUFFT_INVALID_PLAN;
    if (!Devices || Count < 2 || Count > MAX_CUDA_DESCRIPTOR_GPUS)
      return CUFFT_INVALID_VALUE;
    int Known = 0;
    cudaGetDeviceCount(&Known);
    if (std::any_of(Devices, Devices + Count, [&](int Each) { return Each < 0 || Each >= Known; }))
      return CUFFT_INVALID_DEVICE;
    Made.Devices.assign(Devices, Devices + Count);
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftXtSetWorkArea(cufftHandle Handle, void **Areas) {
  return with(Handle, [&](const Plan &) { return require(Areas != nullptr); });
}

cufftResult cufftXtMalloc(cufftHandle Handle, cudaLibXtDesc **Result, cufftXtSubFormat Format) {
  return withSeveral(Handle, [&](const Plan &Made) {
    if (!Result || unsigned{Format} >= CUFFT_FORMAT_UNDEFINED)
      return CUFFT_INVALID_VALUE;
    if (Format > CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
      return refuse("a shuffled input or a distributed format in cufftXtMalloc");
    auto *Parts = new cudaXtDesc{CUDA_XT_DESCRIPTOR_VERSION, 0, {}, {}, {}, nullptr};
    *Result =
        new cudaLibXtDesc{CUDA_XT_DESCRIPTOR_VERSION, Parts, LIB_FORMAT_CUFFT, Format, nullptr};
    for (const int Device : Made.Devices) {
      const int Index = Parts->nGPUs++;
      const OnDevice Current(Parts->GPUs[Index] = Device);
      for (const int Each : {CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE_SHUFFLED}) {
        const Slab Own = slabOf(Made, Each, Index);
        Parts->size[Index] = std::max(Parts->size[Index], Own.Size * Own.Count);
      }
      if (cudaMalloc(&Parts->data[Index], Parts->size[Index]) != cudaSuccess) {
        cufftXtFree(*Result);
        return CUFFT_ALLOC_FAILED;
      }
    }
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftXtFree(cudaLibXtDesc *Data) {
  if (!Data)
    return CUFFT_SUCCESS;
  for (int Index = 0; Index < Data->descriptor->nGPUs; ++Index) {
    const OnDevice Current(Data->descriptor->GPUs[Index]);
    cudaFree(Data->descriptor->data[Index]);
  }
  delete Data->descriptor;
  delete Data;
  return CUFFT_SUCCESS;
}

/// Between descriptors, it puts the data in natural order.
cufftResult cufftXtMemcpy(cufftHandle Handle, void *To, void *From, cufftXtCopyType Way) {
  return withSeveral(Handle, [&](const Plan &Made) {
    if (!To || !From || unsigned{Way} >= CUFFT_COPY_UNDEFINED)
      return CUFFT_INVALID_VALUE;
    const bool IsUpload = Way == CUFFT_COPY_HOST_TO_DEVICE,
               IsDownload = Way == CUFFT_COPY_DEVICE_TO_HOST;
    std::vector<char> Between(IsUpload || IsDownload ? 0 : bytesOf(*Made.Work));
    char *Host = IsUpload     ? static_cast<char *>(From)
                 : IsDownload ? static_cast<char *>(To)
                              : Between.data();
    auto *Target = static_cast<cudaLibXtDesc *>(To);
    if (!IsUpload && !move(Made, *static_cast<cudaLibXtDesc *>(From), Host, cudaMemcpyDeviceToHost))
      return CUFFT_INTERNAL_ERROR;
    if (!Between.empty() && Target->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
      Target->subFormat = CUFFT_XT_FORMAT_INPLACE;
    return IsDownload || move(Made, *Target, Host, cudaMemcpyHostToDevice) ? CUFFT_SUCCESS
                                                                           : CUFFT_INTERNAL_ERROR;
  });
}

cufftResult cufftXtExecDescriptor(cufftHandle Handle, cudaLibXtDesc *Input, cudaLibXtDesc *Output,
                                  int Direction) {
  return withSeveral(Handle, [&](const Plan &Made) {
    const Transform &Work = *Made.Work;
    if (!Input || !Output || std::abs(Direction) != 1 || (isSingle(Work) && Input != Output))
      return CUFFT_INVALID_VALUE;
    const bool IsShuffled = isSingle(Work) && Input->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
    if (IsShuffled && Work.Input.Counts.size() == 2)
      return refuse("an FFT of one dimension whose input is shuffled");
    std::vector<char> Whole(bytesOf(Work));
    if (!move(Made, *Input, Whole.data(), cudaMemcpyDeviceToHost))
      return CUFFT_EXEC_FAILED;
    if (!LibraryCall("cufftXtExecDescriptor", nullptr)
             .submitAndWait(
                 Work.prepare(Whole.data(), Whole.data(), true, Direction == CUFFT_INVERSE)))
      return CUFFT_EXEC_FAILED;
    if (isSingle(Work))
      Output->subFormat = IsShuffled ? CUFFT_XT_FORMAT_INPLACE : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
    return move(Made, *Output, Whole.data(), cudaMemcpyHostToDevice) ? CUFFT_SUCCESS
                                                                     : CUFFT_EXEC_FAILED;
  });
}

cufftResult cufftXtExecDescriptorC2C(cufftHandle Handle, cudaLibXtDesc *Input,
                                     cudaLibXtDesc *Output, int Direction) {
  return cufftXtExecDescriptor(Handle, Input, Output, Direction);
}

cufftResult cufftXtExecDescriptorZ2Z(cufftHandle Handle, cudaLibXtDesc *Input,
                                     cudaLibXtDesc *Output, int Direction) {
  return cufftXtExecDescriptor(Handle, Input, Output, Direction);
}
