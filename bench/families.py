#!/usr/bin/env python3
"""Write a CUDA program that grows in one way, to measure the time that it takes to compile."""

import argparse
from dataclasses import dataclass
from typing import Callable


def repeat(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(index) + "\n" for index in range(count))


def main_function(launches: str) -> str:
    return f"""int main() {{
float *p, first;
cudaMalloc(&p, 1 << 22);
cudaMemset(p, 0, 1 << 22);
{launches}
int status = cudaMemcpy(&first, p, 4, cudaMemcpyDeviceToHost);
printf("%g %d\\n", first, status);
cudaFree(p);
}}
"""


def program(body: str, before: str = "", threads: int = 64) -> str:
    """Body works on x and y, and may use p, m and t."""
    return f"""{before}
__global__ void k(float *p, int m) {{
int t = threadIdx.x;
float x = p[t], y = x + 1;
{body}
p[t] = x + y;
}}
{main_function(f"k<<<1, {threads}>>>(p, 3);")}"""


def lines(line: str, start: str = "", end: str = "") -> Callable[[int], str]:
    """A kernel of many copies of a line, in which # stands for the copy's number."""
    return lambda n: program(f"{start}\n{repeat(n, lambda i: line.replace('#', str(i)))}{end}")


def kernels(body: str, launch: str) -> Callable[[int], str]:
    def write(n: int) -> str:
        kernel = f"__global__ void k#(float *p, int n) {{ {body} }}"
        launches = repeat(n, lambda i: f"k{i}{launch};")
        return repeat(n, lambda i: kernel.replace("#", str(i))) + main_function(launches)

    return write


def nested_ifs(n: int) -> str:
    opening = repeat(n, lambda i: f"if (p[t + {i}] + t >= {i % 5}) {{ x += 1;")
    return program(opening + "y += x; }\n" * n)


def nested_loops(n: int) -> str:
    loops = repeat(n, lambda i: f"for (int i{i} = 0; i{i} < m - 2 + (t > 100); i{i}++)")
    return program(f"{loops}x += p[t{''.join(f' + i{i}' for i in range(n))}];")


def local_array(n: int) -> str:
    return program(
        f"""float a[{n}];
for (int i = 0; i < {n}; i++) a[i] = i + x;
__syncthreads();
for (int i = 0; i < m; i++) x += a[(i * 977 + t) % {n}];""",
        threads=1024,
    )


def unrolled(n: int) -> str:
    return f"\n#pragma unroll\nfor (int i = 0; i < {n}; i++)"


def unrolled_array(n: int) -> str:
    return program(f"""float a[{n}];
{unrolled(n)} a[i] = p[i * 64 + t];
for (int r = 0; r < m; r++) {{ {unrolled(n)} a[i] = a[i] * 0.5f + a[(i + 1) % {n}]; }}
{unrolled(n)} p[i * 64 + t] = a[i];""")


def unrolled_gather(n: int) -> str:
    return f"""__global__ void k(int *p) {{
int s = 0;
{unrolled(n)} s += p[(i * threadIdx.x) & 1023] ^ i;
p[1024 + threadIdx.x] = s;
}}
{main_function("k<<<1, 64>>>((int *)p);")}"""


def guarded_loads(n: int) -> str:
    return f"""
__global__ void k(const float *table, const long *limits, float *out, long stride, long depth) {{
__shared__ float staged[{n}][{min(64, 8192 // n)}];
long me = blockIdx.x * 64 + threadIdx.x;
float total = 0;
for (long base = 0; base < depth; base += {n}) {{
{unrolled(n)} staged[i][threadIdx.x] =
    me + i < limits[0] && base + i < depth ? table[(me + i) * stride + base] : 0;
__syncthreads();
{unrolled(n)} total += staged[i][(threadIdx.x + i) % {min(64, 8192 // n)}];
__syncthreads();
}}
out[me] = total;
}}
{main_function("k<<<1, 1>>>(p, (long *)p, p, 1, 1);")}"""


def texture_reads(n: int) -> str:
    return f"""__global__ void k(cudaTextureObject_t picture, float *out) {{
float x = threadIdx.x, y = blockIdx.x, total = 0;
{unrolled(n)} total += tex2D<float>(picture, x + i, y) * i;
out[blockIdx.x * blockDim.x + threadIdx.x] = total;
}}
{main_function("")}"""


def table(n: int) -> str:
    values = ",".join(f"{i % 977}.5f" for i in range(n))
    return program("x = table[t * m];", f"__device__ float table[] = {{{values}}};")


def large_variables(n: int) -> str:
    return program(
        "x = z[t * m] + s[t].b;",
        f"""struct S {{ int a = 1; float b = 2; }};
__device__ float z[{n}] = {{1}};
__device__ S s[{n}];""",
    )


def many_variables(n: int) -> str:
    variables = repeat(n, lambda i: f"__device__ float v{i} = {i};")
    return program(repeat(n, lambda i: f"x += v{i};"), variables)


def doubling_template(n: int) -> str:
    return program(
        f"x = f<{n}>(x, p);",
        """template <int N> __device__ __forceinline__ float f(float x, float *p) {
if constexpr (N == 0) return x * 0.5f + p[threadIdx.x];
else return f<N - 1>(f<N - 1>(x, p), p + 1);
}""",
    )


def virtual_calls(n: int) -> str:
    derived = "struct D# : B { __device__ float f(float x) override { return x * 0.5f + #; } };"
    return program(
        f"B *b = make(t % {n});\n" + "x = b->f(x);\n" * 20 + "free(b);",
        "struct B { __device__ virtual float f(float) = 0; };\n"
        + repeat(n, lambda i: derived.replace("#", str(i)))
        + "__device__ B *make(int i) { switch (i) {\n"
        + repeat(n, lambda i: f"case {i}: return new D{i};")
        + "} return 0; }",
    )


def large_argument(n: int) -> str:
    return program(
        "x = g(*(S *)p).v[0];",
        f"""struct S {{ float v[{n}]; }};
__device__ __noinline__ S g(S a) {{ a.v[threadIdx.x % {n}] += 1; return a; }}""",
    )


@dataclass(frozen=True)
class Family:
    size: int  # the one at which it is measured
    write: Callable[[int], str]
    is_exponential: bool = False

    def source(self, size: int) -> str:
        return "#include <cstdio>\n" + self.write(size)

    def larger_size(self) -> int:
        """Of a program that is four times as large."""
        return self.size + 2 if self.is_exponential else self.size * 4


FAMILIES = {
    "arith": Family(1000, lines("x = x * 0.5f + y; y = y * 0.25f - x + #.f;")),
    "asm": Family(2000, lines(
        'asm volatile("mad.lo.cc.u32 %0,%0,%1,#; madc.hi.u32 %1,%0,%1,%0;" : "+r"(a), "+r"(b));',
        "unsigned a = t, b = m;", "x = a ^ b;",
    )),
    "atomics": Family(500, lines("atomicAdd(p + 64 + # + (t & 3), x + #);")),
    "barriers": Family(900, lines(
        "s[t] = x; __syncthreads(); x = x * 0.5f + s[(t + # + 1) & 63] * 0.25f + 1;"
        " __syncthreads();",
        "__shared__ float s[64];",
    )),
    "elseif": Family(500, lines("if (c < #) x = p[t + #] + #; else", "int c = t * m;", "y = 0;")),
    "gather": Family(500, lines("x += p[q[t + #] + #];", "int *q = (int *)p;")),
    "guarded": Family(128, guarded_loads),
    "ifs": Family(500, lines(
        "if (x > float(# % 7) * t) { p[t + 64 * (# + 1)] = y; x -= 1; } else y += 1;"
    )),
    "init": Family(200_000, table),
    "kernels": Family(300, kernels(
        "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i] = p[i] * 0.5f + #;",
        "<<<1, 64>>>(p, 64)",
    )),
    "kernels2d": Family(100, kernels(
        "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;"
        " if (x > 0 && y > 0 && x < n - 1 && y < n - 1) p[y * n + x + 4096] ="
        " p[y * n + x - 1] + p[y * n + x + 1] + p[y * n + x - n] + p[y * n + x + n] + #;",
        "<<<1, dim3(16, 16)>>>(p, 16)",
    )),
    "local": Family(2000, local_array),
    "loopnest": Family(8, nested_loops),
    "loops": Family(100, lines("for (int i = 0; i < m + (t & 1); i++) x += p[i + #];")),
    "math": Family(50, lines(
        "x += expf(-y * #.f) * powf(y, 0.#1f) + logf(y + #); y += float(sin(double(x))) * 1e-3f;"
    )),
    "mem": Family(500, lines("p[t + 64 * (# + 1)] = p[t + 64 * #] * 0.5f + x;")),
    "nest": Family(100, nested_ifs),
    "printfs": Family(200, lines('if (x > # + 5) printf("%d %f\\n", #, x);')),
    "shatomics": Family(200, lines(
        "atomicAdd(s + ((t * # + m) & 255), 1);",
        "__shared__ int s[256]; for (int i = t; i < 256; i += 64) s[i] = 0; __syncthreads();",
        "__syncthreads(); x = s[t];",
    )),
    "shfl": Family(200, lines(
        "x = x * 0.5f + __shfl_xor_sync(~0u, y, # % 31 + 1);"
        " y = y * 0.5f + __shfl_sync(~0u, x, (t * #) & 31) * 0.1f;"
    )),
    "soa": Family(500, lines("x += p[t + m * #] * y; y += x * 0.001f;")),
    "struct": Family(256, large_argument),
    "switch": Family(500, lines(
        "case #: x = x * #.5f + p[# + 64]; break;",
        "for (int i = 0; i < m; i++) switch (t * m + i) {", "}",
    )),
    "texture": Family(32, texture_reads),
    "tmpl": Family(9, doubling_template, is_exponential=True),
    "unroll": Family(128, unrolled_array),
    "unrolled_gather": Family(1024, unrolled_gather),
    "vars": Family(2000, many_variables),
    "virt": Family(100, virtual_calls),
    "zeros": Family(2_000_000, large_variables),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("size", type=int, nargs="?")
    args = parser.parse_args()
    family = FAMILIES[args.family]
    print(family.source(args.size or family.size))


if __name__ == "__main__":
    main()
