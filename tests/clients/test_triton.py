"""Triton's kernels give PyTorch's results on the CPU."""

from typing import Any

import numpy as np
import pytest
import torch
import triton
import triton.language as tl


def random(*shape: int, dtype: Any = torch.float32) -> Any:
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).to(dtype)


@triton.jit
def add(left, right, out, count, BLOCK: tl.constexpr):  # type: ignore[no-untyped-def]
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    tl.store(out + at, tl.load(left + at, inside) + tl.load(right + at, inside), inside)


@triton.jit
def softmax(rows, out, width, BLOCK: tl.constexpr):  # type: ignore[no-untyped-def]
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + column
    row = tl.load(rows + at, column < width, -float("inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, weights / tl.sum(weights, 0), column < width)


@triton.jit
def matmul(a, b, out, size: tl.constexpr,  # type: ignore[no-untyped-def]
           TILE: tl.constexpr, STEP: tl.constexpr):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, size, STEP):
        inner = start + tl.arange(0, STEP)
        total += tl.dot(tl.load(a + row * size + inner[None, :]),
                        tl.load(b + inner[:, None] * size + column))
    tl.store(out + row * size + column, total)


@triton.jit
def attention(queries, keys, values, out, length, scale,  # type: ignore[no-untyped-def]
              WIDTH: tl.constexpr, TILE: tl.constexpr):
    """Causal, with a running softmax."""
    feature = tl.program_id(1) * length * WIDTH + tl.arange(0, WIDTH)[None, :]
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)
    query = tl.load(queries + row[:, None] * WIDTH + feature)
    peak = tl.full((TILE,), -float("inf"), tl.float32)
    mass = tl.zeros((TILE,), tl.float32)
    total = tl.zeros((TILE, WIDTH), tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * TILE, TILE):
        seen = start + tl.arange(0, TILE)
        at = seen[:, None] * WIDTH + feature
        score = tl.dot(query, tl.trans(tl.load(keys + at))) * scale
        score = tl.where(seen[None, :] <= row[:, None], score, -float("inf"))
        higher = tl.maximum(peak, tl.max(score, 1))
        weights = tl.exp(score - higher[:, None])
        decay = tl.exp(peak - higher)
        mass = mass * decay + tl.sum(weights, 1)
        total = total * decay[:, None] + tl.dot(weights.to(tl.float16), tl.load(values + at))
        peak = higher
    tl.store(out + row[:, None] * WIDTH + feature, total / mass[:, None])


def test_add() -> None:
    left, right, out = random(5000), random(5000).flip(0), torch.empty(5000, device="cuda")
    add[(5,)](left.cuda(), right.cuda(), out, 5000, BLOCK=1024)
    assert torch.equal(out.cpu(), left + right)


def test_softmax() -> None:
    rows, out = random(37, 781), torch.empty(37, 781, device="cuda")
    softmax[(37,)](rows.cuda(), out, 781, BLOCK=1024)
    torch.testing.assert_close(out.cpu(), rows.softmax(1))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32], ids=str)
def test_matmul(dtype: Any) -> None:
    a, b = random(128, 128, dtype=dtype), random(128, 128, dtype=dtype).flip(0)
    out = torch.empty(128, 128, device="cuda")
    matmul[(2, 2)](a.cuda(), b.cuda(), out, 128, TILE=64, STEP=32)
    # Products of floats are made in TF32.
    torch.testing.assert_close(out.cpu(), a.float() @ b.float(), rtol=0,
                               atol=0.1 if dtype == torch.float32 else 1e-3)


def test_attention() -> None:
    inputs = random(3, 2, 128, 64, dtype=torch.float16)
    out = torch.empty(2, 128, 64, device="cuda")
    attention[(2, 2)](*inputs.cuda(), out, 128, 0.125, WIDTH=64, TILE=64)
    expected = torch.nn.functional.scaled_dot_product_attention(*inputs.float(), is_causal=True)
    torch.testing.assert_close(out.cpu(), expected, rtol=0, atol=5e-3)


@triton.jit
def described_matmul(a, b, out, size,  # type: ignore[no-untyped-def]
                     TILE: tl.constexpr, STEP: tl.constexpr, MAKES_MAPS: tl.constexpr):
    if MAKES_MAPS:
        a = tl.make_tensor_descriptor(a, [size, size], [size, 1], [TILE, STEP])
        b = tl.make_tensor_descriptor(b, [size, size], [size, 1], [STEP, TILE])
        out = tl.make_tensor_descriptor(out, [size, size], [size, 1], [TILE, TILE])
    row, column = tl.program_id(0) * TILE, tl.program_id(1) * TILE
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, size, STEP):
        total = tl.dot(a.load([row, start]), b.load([start, column]), total)
    out.store([row, column], total)


@pytest.mark.parametrize("makes_maps", [False, True], ids=["host", "device"])
def test_tensor_descriptors(makes_maps: bool) -> None:
    """The size is no multiple of the tiles, so the edges are filled and clipped."""
    tools = pytest.importorskip("triton.tools.tensor_descriptor")
    triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
    a, b = random(200, 200, dtype=torch.float16), random(200, 200, dtype=torch.float16).flip(0)
    out = torch.empty(200, 200, device="cuda")
    operands = [a.cuda(), b.cuda(), out]
    if not makes_maps:
        boxes = [64, 32], [32, 64], [64, 64]
        operands = list(map(tools.TensorDescriptor.from_tensor, operands, boxes))
    described_matmul[(4, 4)](*operands, 200, TILE=64, STEP=32, MAKES_MAPS=makes_maps)
    torch.testing.assert_close(out.cpu(), a.float() @ b.float(), rtol=0, atol=1e-3)


@triton.jit
def scaled_matmul(a, a_scales, b, b_scales, out,  # type: ignore[no-untyped-def]
                  SIZE: tl.constexpr, STEP: tl.constexpr, FORMAT: tl.constexpr):
    IN_BYTE: tl.constexpr = 2 if FORMAT == "e2m1" else 1
    row = tl.program_id(0) * 128 + tl.arange(0, 128)[:, None]
    column = tl.program_id(1) * 128 + tl.arange(0, 128)
    total = tl.zeros((128, 128), tl.float32)
    for start in range(0, SIZE, STEP):
        inner = start // IN_BYTE + tl.arange(0, STEP // IN_BYTE)
        block = start // 32 + tl.arange(0, STEP // 32)[None, :]
        total = tl.dot_scaled(
            tl.load(a + row * (SIZE // IN_BYTE) + inner[None, :]),
            tl.load(a_scales + row * (SIZE // 32) + block), FORMAT,
            tl.load(b + column[None, :] * (SIZE // IN_BYTE) + inner[:, None]),
            tl.load(b_scales + column[:, None] * (SIZE // 32) + block), FORMAT, total)
    tl.store(out + row * SIZE + column[None, :], total)


@pytest.mark.skipif(not hasattr(tl, "dot_scaled"), reason="this Triton has no scaled products")
@pytest.mark.parametrize("kind", ["e4m3", "e2m1"])
def test_scaled_dot(kind: str) -> None:
    generator = np.random.default_rng(0)
    codes = generator.integers(0, 16, (2, 256, 256), np.uint8)
    scales = generator.integers(124, 130, (2, 256, 8), np.uint8)
    values = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6])[codes % 8] * np.where(codes < 8, 1, -1)
    stored = torch.from_numpy(codes[..., ::2] | codes[..., 1::2] << 4)
    if kind == "e4m3":
        stored = torch.from_numpy(values).to(torch.float8_e4m3fn)
    (a, b), (a_scales, b_scales) = stored.cuda(), torch.from_numpy(scales).cuda()
    out = torch.empty(256, 256, device="cuda")
    scaled_matmul[(2, 2)](a, a_scales, b, b_scales, out, SIZE=256, STEP=128, FORMAT=kind)
    left, right = values * np.repeat(2.0 ** (scales - 127.0), 32, 2)
    np.testing.assert_array_equal(out.cpu().numpy(), left @ right.T)
