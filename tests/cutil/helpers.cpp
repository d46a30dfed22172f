// The host functions of cutil and shrUtils, under their old link names.
// RUN: g++ -Wall -I%toolkit/include %s -L%toolkit/lib64 -lcutil_x86_64 -lshrutil_x86_64 -o %t
// RUN: rm -rf %t.in && mkdir -p %t.in/data && cd %t.in
// RUN: printf '\357\273\277# three\r\n1 2.5\r\n-3\r\n' > data/numbers.dat
// RUN: not %t plain --n=12 -name=x -list=a,b -qatest 2>&1 | FileCheck %s
// RUN: grep -x 'logged 7' SdkConsoleLog.txt
#include <cutil_inline.h>
#include <cutil_math.h>
#include <multithreading.h>
#include <nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>
#include <shrQATest.h>
#include <shrUtils.h>

void *increment(void *number) { return ++*static_cast<int *>(number), nullptr; }

int main(int argc, const char **argv) {
  NVTX3_FUNC_RANGE();
  nvtx3::scoped_range whole("main", nvtx3::rgb(0, 0, 255));
  nvtxRangePush("checks");
  // CHECK: &&&& RUNNING {{.*}} plain --n=12
  shrQAStart(argc, argv);

  int n = 0;
  char *items[2];
  unsigned count = 0;
  cutilCheckError(cutGetCmdLineArgumenti(argc, argv, "n", &n));
  cutilCheckError(cutGetCmdLineArgumentListstr(argc, argv, "list", items, &count));
  cutilCondition(n == 12 && count == 2 && strcmp(items[1], "b") == 0);
  cutilCondition(shrCheckCmdLineFlag(argc, argv, "name") && !cutCheckCmdLineFlag(argc, argv, "na"));
  cutEndThread(cutStartThread(increment, &n));
  shrCheckError(n, 13);

  float *read = nullptr, again[3], *into = again;
  const float wanted[] = {1, 2.5f, -3}, near[] = {1, 2.6f, -3};
  cutilCheckError(cutReadFilef(cutFindFilePath("numbers.dat", argv[0]), &read, &count));
  cutilCheckError(cutWriteFilef("again.dat", read, count, 0.1f));
  cutilCheckError(cutReadFilef("again.dat", &into, &count));
  cutilCondition(count == 3 && cutComparef(wanted, again, 3) && !cutComparef(wanted, near, 3));
  cutilCondition(cutComparefe(wanted, near, 3, 0.2f) && !cutComparefe(wanted, near, 3, 0.05f));
  cutilCondition(cutComparefet(wanted, near, 3, 0, 0.4f) && !cutComparefet(wanted, near, 3, 0, 0.3f));
  cutilCondition(cutCompareL2fe(wanted, near, 3, 0.03f) && !cutCompareL2fe(wanted, near, 3, 0.02f));

  unsigned char colors[] = {10, 2, 3, 0, 4, 5, 6, 0}, *loaded = nullptr;
  unsigned width = 0, height = 0;
  cutilCheckError(cutSavePPM4ub("two.ppm", colors, 2, 1));
  cutilCheckError(cutLoadPPM4ub("two.ppm", &loaded, &width, &height));
  cutilCondition(width == 2 && height == 1 && cutCompareub(colors, loaded, 8));

  const float3 up = normalize(cross(make_float3(2, 0, 0), make_float3(make_float2(0, 3))));
  cutilCondition(dot(up, 2 * make_float3(1) - 1) == 1 && clamp(-make_int2(5, -5), 0, 3).y == 3);

  // CHECK: logged 7
  shrLog("logged %d\n", 7);
  // CHECK: helpers.cpp:[[@LINE+1]]: error: {{.*}} (cudaErrorInvalidDevice)
  cutilSafeCall(cudaSetDevice(99));
}
