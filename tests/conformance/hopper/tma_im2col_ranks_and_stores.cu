// im2col in three and five dimensions, with a swizzle, and as a store.
// flags: -lcuda
#include "parts/tma.h"

constexpr int channels = 8, pixels = 20;
struct Taps { short at[3]; };

__global__ void gather(unsigned char* out, const __grid_constant__ CUtensorMap map, int rank, Corner c, Taps tap) {
  dump_window(out, pixels * channels * 4, [&](unsigned char* window, uint64_t* barrier) {
#define GATHER(rank, coordinates, offsets) \
    asm volatile("cp.async.bulk.tensor." #rank "d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes" \
                 " [%0], [%1, " coordinates "], [%2], " offsets ";" ::"r"(shared_address(window)), "l"(&map), "r"(shared_address(barrier)), \
                 "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), "r"(c.at[3]), "r"(c.at[4]), "h"(tap.at[0]), "h"(tap.at[1]), "h"(tap.at[2]) : "memory")
    if (rank == 3) GATHER(3, "{%3, %4, %5}", "{%8}");
    if (rank == 5) GATHER(5, "{%3, %4, %5, %6, %7}", "{%8, %9, %10}");
  });
}

__global__ void scatter(const __grid_constant__ CUtensorMap map, Corner c) {
  __shared__ __align__(128) unsigned tile[pixels * channels];
  for (int i = 0; i < pixels * channels; ++i) tile[i] = i / channels + 1;
  fence_async();
  asm volatile("cp.async.bulk.tensor.4d.global.shared::cta.im2col_no_offs.bulk_group [%0, {%2, %3, %4, %5}], [%1];"
               ::"l"(&map), "r"(shared_address(tile)), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), "r"(c.at[3]) : "memory");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

CUtensorMap describe(unsigned* base, std::vector<cuuint64_t> size, std::vector<int> lower, std::vector<int> upper,
                     std::vector<cuuint32_t> step, CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE) {
  std::vector<cuuint64_t> pitch;
  for (cuuint64_t length : size) pitch.push_back(length * (pitch.empty() ? 4 : pitch.back()));
  CUtensorMap map;
  CHECK(cuTensorMapEncodeIm2col(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, size.size(), base, size.data(), pitch.data(), lower.data(), upper.data(),
                                channels, pixels, step.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
  return map;
}

// Prints the first channel of each pixel.
void print(const char* label, const std::vector<unsigned>& words, int count) {
  printf("%-24s %08x:", label, checksum(words));
  for (int p = 0; p < count; ++p) printf(" %u", words[p * channels]);
  printf("\n");
}

void load(const char* label, CUtensorMap map, int rank, Corner start, Taps tap) {
  unsigned char* out = upload(Bytes(window_bytes));
  gather<<<1, 32>>>(out, map, rank, start, tap);
  print(label, download(reinterpret_cast<unsigned*>(out), window_bytes / 4), pixels);
}

void store(const char* label, std::vector<int> lower, std::vector<int> upper, std::vector<cuuint32_t> step, Corner start) {
  unsigned* tensor = upload(std::vector<unsigned>(channels * 36));
  scatter<<<1, 1>>>(describe(tensor, {channels, 4, 3, 3}, lower, upper, step), start);
  print(label, download(tensor, channels * 36), 36);
}

int main() {
  std::vector<unsigned> values(4096);
  for (int i = 0; i < 4096; ++i) values[i] = i + 1000;
  unsigned* tensor = upload(values);
  load("3D", describe(tensor, {8, 7, 4}, {-1}, {-1}, {1, 1, 1}), 3, {0, 2, 0}, {2});
  load("3D, stride 3", describe(tensor, {8, 7, 9}, {-2}, {1}, {1, 3, 1}), 3, {0, 1, 1}, {1});
  load("3D, image stride 2", describe(tensor, {8, 7, 9}, {0}, {0}, {1, 1, 2}), 3, {0, 1, 1}, {0});
  load("3D, few channels", describe(tensor, {12, 7, 4}, {0}, {0}, {1, 1, 1}), 3, {8, 2, 0}, {0});
  load("3D, swizzled", describe(tensor, {8, 7, 4}, {0}, {0}, {1, 1, 1}, CU_TENSOR_MAP_SWIZZLE_32B), 3, {0, 2, 0}, {0});
  load("5D", describe(tensor, {8, 4, 3, 3, 3}, {-1, 0, -1}, {-2, -1, -1}, {1, 1, 1, 1, 1}), 5, {0, 0, 1, 0, 0}, {2, 1, 0});
  load("5D, strides", describe(tensor, {8, 4, 3, 5, 3}, {0, 0, 0}, {0, 0, 0}, {1, 2, 1, 3, 1}), 5, {0, 2, 1, 0, 0}, {0, 0, 1});
  store("store", {0, 0}, {0, 0}, {1, 1, 1, 1}, {0, 2, 1, 0});
  store("store past the end", {0, 0}, {0, 0}, {1, 1, 1, 1}, {0, 1, 0, 2});
  store("store in a window", {1, 0}, {-1, -1}, {1, 1, 1, 1}, {0, 1, 0, 0});
  store("store with a stride", {0, 0}, {0, 0}, {1, 2, 1, 1}, {0, 0, 1, 0});
}
