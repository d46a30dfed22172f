// The host's warnings stay out of a kernel that ends the file.
// RUN: %wastecc -c %s -o %t.o -Xcompiler -Wall,-Werror
__global__ void twice(int *cell) {
  int unused;
  *cell *= 2;
}
