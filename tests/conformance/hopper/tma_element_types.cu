// What an element's type does to tensor copies: NaN fills, rounding to tf32, denormals in reductions; and element strides.
// flags: -lcuda
#include "parts/tma.h"

#define WRITE_KERNEL(kernel, instruction, operands) \
  __global__ void kernel(const __grid_constant__ CUtensorMap map, void* base, const unsigned* image) { \
    __shared__ __align__(128) unsigned tile[8]; \
    for (int i = 0; i < 8; ++i) tile[i] = image[i]; \
    fence_async(); \
    asm volatile(instruction " " operands ";" ::"l"(&map), "r"(shared_address(tile)), "r"(0), "l"(base) : "memory"); \
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory"); \
  }
#define REDUCE_KERNEL(op) WRITE_KERNEL(reduce_##op, "cp.reduce.async.bulk.tensor.1d.global.shared::cta." #op ".bulk_group", "[%0, {%2}], [%1]")
WRITE_KERNEL(store, "cp.async.bulk.tensor.1d.global.shared::cta.bulk_group", "[%0, {%2}], [%1]")
REDUCE_KERNEL(add) REDUCE_KERNEL(min) REDUCE_KERNEL(max)
WRITE_KERNEL(plain_add, "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32", "[%3], [%1], 32")

using Words = std::vector<unsigned>;

void print(const char* label, int type, const void* bytes) {
  printf("%-10s type %2d:", label, type);
  for (int i = 0; i < 8; ++i) printf(" %08x", static_cast<const unsigned*>(bytes)[i]);
  printf("\n");
}

Tensor row(CUtensorMapDataType type, int bytes) { return {type, bytes, {32u / bytes}, {}, {32u / bytes}}; }

void write(const char* label, decltype(store) kernel, CUtensorMapDataType type, int bytes, const Words& old, const Words& image) {
  unsigned* base = upload(old);
  kernel<<<1, 1>>>(encode(row(type, bytes), base), base, upload(image));
  print(label, type, download(base, 8).data());
}

int main() {
  const CUtensorMapDataType singles[] = {CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
                                         CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ};
  const auto half = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, bfloat = CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
  const Words odd = {0x3f801000, 0x3f803000, 0xbf801001, 0x7f7fffff, 0x00003001, 0x80000001, 0xffc12345, 0xff800000};
  Bytes data(32);
  memcpy(data.data(), odd.data(), 32);
  for (auto type : singles) print("load", type, load_on_device(row(type, 4), data, {}).data());
  for (Tensor t : {row(half, 2), row(bfloat, 2), row(singles[0], 4), row(singles[2], 4), row(CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8)}) {
    t.fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA;
    print("fill", t.type, load_on_device(t, data, {-16 / t.element_bytes}).data());
  }
  for (auto type : singles) write("store", store, type, 4, Words(8), odd);

  const Words old = {0x00000005, 0x00800001, 0x00400000, 0x3f800001, 0x7f800000, 0x80000000, 0x7fc12345, 0x3f800000};
  const Words added = {0x00000003, 0x80800000, 0x00400000, 0x3f801003, 0xff800000, 0x80000001, 0x3f800000, 0x33800001};
  for (auto type : singles) write("add", reduce_add, type, 4, old, added);
  write("plain add", plain_add, singles[0], 4, old, added);

  const Words old_pairs = {0x00010002, 0x80000000, 0x7fff3c00, 0x3c007fff, 0x7fff7fff, 0xbc003c00, 0xc000bc00, 0x7bff0400};
  const Words new_pairs = {0x00038001, 0x00008000, 0x3c003c01, 0xbc004000, 0x7fffffff, 0x3c00bc00, 0xbc00c000, 0x7bff8001};
  for (auto type : {half, bfloat}) {
    write("add", reduce_add, type, 2, old_pairs, new_pairs);
    write("min", reduce_min, type, 2, old_pairs, new_pairs);
    write("max", reduce_max, type, 2, old_pairs, new_pairs);
  }

  Tensor t{CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, {16, 11, 9}, {64, 704}, {8, 7, 8}, {1, 2, 3}};
  data = random_bytes(t.bytes());
  for (Corner corner : {Corner{4, 1, 0}, Corner{12, 6, 5}, Corner{0, -3, -4}})
    report("element strides 2 and 3", load_on_device(t, data, corner), load_on_host(t, data, corner));
}
