// mma.m8n8k4 on halves, in which each pair of quads makes its own product: all layouts and types of sums.
#include "parts/matrix.h"

struct Registers { unsigned d[8], a[2], b[2]; };

#define HALVES "{%0, %1, %2, %3}"
#define FLOATS "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define KERNEL(kernel, name, d_list, c_list) \
  __global__ void kernel(Registers* all) { \
    Registers& r = all[threadIdx.x]; \
    asm volatile("mma.sync.aligned.m8n8k4." name " " d_list ", {%8, %9}, {%10, %11}, " c_list ";" \
                 : "+r"(r.d[0]), "+r"(r.d[1]), "+r"(r.d[2]), "+r"(r.d[3]), "+r"(r.d[4]), "+r"(r.d[5]), "+r"(r.d[6]), "+r"(r.d[7]) \
                 : "r"(r.a[0]), "r"(r.a[1]), "r"(r.b[0]), "r"(r.b[1])); \
  }
KERNEL(row_col, "row.col.f32.f16.f16.f32", FLOATS, FLOATS)
KERNEL(row_row, "row.row.f32.f16.f16.f32", FLOATS, FLOATS)
KERNEL(col_col, "col.col.f32.f16.f16.f32", FLOATS, FLOATS)
KERNEL(col_row, "col.row.f16.f16.f16.f16", HALVES, HALVES)
KERNEL(widening, "row.col.f32.f16.f16.f16", FLOATS, HALVES)

void test(const char* label, void (*kernel)(Registers*), Format c) {
  printf("%s:", label);
  for (int unit : {1, 777}) {
    auto number = [&](Format f) { return f.encode(draw(-7 * unit, 7 * unit) / double(unit)); };
    auto word = [&](Format f) { unsigned low = number(f); return f.bytes == 4 ? low : low | number(f) << 16; };
    std::vector<Registers> all(64);
    for (Registers& r : all) {
      for (unsigned& each : r.d) each = word(c);
      for (int i = 0; i < 2; ++i) r.a[i] = word(F16), r.b[i] = word(F16);
    }
    Registers* device = upload(all);
    kernel<<<1, 64>>>(device);
    std::vector<unsigned> bits;
    for (Registers& r : download(device, 64)) bits.insert(bits.end(), r.d, r.d + 8);
    CHECK(cudaFree(device));
    printf(" %s %08x", unit == 1 ? "whole numbers" : "fractions", checksum(bits));
  }
  printf("\n");
}

int main() {
  test("row, col", row_col, F32);
  test("row, row", row_row, F32);
  test("col, col", col_col, F32);
  test("col, row, in halves", col_row, F16);
  test("halves into floats", widening, F16);
}
