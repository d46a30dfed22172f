#include "gemm_openmp.h"

int main() { run_gemm("gemm_wgmma"); }
