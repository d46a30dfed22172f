// Every way to name a kernel, and chevrons that touch other angle brackets.
// RUN: %wastecc -cuda %s -o %t.ii
// RUN: sed -n '/^void launch/,$p' %t.ii | grep -v '^#' | tr -d ' ' | sed s/__cudaPushCallConfiguration/push/g | FileCheck %s
// RUN: clang++ -fsyntax-only -w %t.ii

template <class T> struct Box {};
template <class T> constexpr int width = sizeof(T);
template <class T> int threads() { return 1; }
__global__ void plain(int) {}
namespace inner {
template <class T> __global__ void generic() {}
} // namespace inner
using Kernel = void (*)(int);
struct Stage {
  Kernel kernel;
  Kernel pick(int) { return kernel; }
};

// clang-format off
void launch(Kernel pointer, Stage *stages, int n) {
  // CHECK: (push(1,2)?(void)0:(void)plain(3));
  plain<<<1, 2>>>(3);
  // CHECK: (push(n>>1,n<<1,0,0)?(void)0:(void)::plain(n));
  ::plain << < n >> 1, n << 1, 0, 0 >> > (n);
  // CHECK: (push(1,width<Box<int>>)?(void)0:(void)inner::generic<Box<Box<int>>>());
  inner::generic<Box<Box<int>>><<<1, width<Box<int>>>>>();
  // CHECK: (push(1,threads<Box<Box<int>>>())?(void)0:(void)plain(0));
  plain<<<1, threads<Box<Box<int>>>()>>>(0);
  // CHECK: if(n)(push(1,1)?(void)0:(void)(*pointer)(0));
  if (n) (*pointer)<<<1, 1>>>(0);
  // CHECK: else(push(1,1)?(void)0:(void)stages[n].pick(n)(0));
  else stages[n].pick(n)<<<1, 1>>>(0);
  // CHECK: (push(1,1)?(void)0:(void)static_cast<Kernel>(plain)(0)),(push(2,2)?(void)0:(void)plain(1));
  static_cast<Kernel>(plain)<<<1, 1>>>(0), plain<<<2, 2>>>(1);
  // CHECK: (push(1,1)?(void)0:(void)plain([]{(push(2,2)?(void)0:(void)plain(1));return0;}()));
  plain<<<1, 1>>>([] { plain<<<2, 2>>>(1); return 0; }());
  // CHECK: "plain<<<1,1>>>()";
  const char *text = "plain<<<1, 1>>>()";
  // CHECK: return(push(1,1)?(void)0:(void)stages->kernel(0));
  return stages->kernel<<<1, 1>>>(0);
}
