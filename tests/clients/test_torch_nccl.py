"""Two processes train with DistributedDataParallel as one does on the CPU."""

import copy
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch
from torch import distributed, nn


def train(model: Any, images: Any) -> None:
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(4):
        optimizer.zero_grad()
        model(images).square().mean().backward()
        optimizer.step()


def run_rank(rank: int, store: str) -> None:
    distributed.init_process_group("nccl", f"file://{store}", rank=rank, world_size=2)
    torch.manual_seed(3)
    on_cpu = nn.Sequential(nn.Conv2d(2, 4, 3), nn.Tanh(), nn.Flatten(), nn.Linear(64, 3))
    images, on_device = torch.randn(8, 2, 6, 6), copy.deepcopy(on_cpu).cuda()
    train(on_cpu, images)
    train(nn.parallel.DistributedDataParallel(on_device), images[rank::2].cuda())
    torch.testing.assert_close(on_device.cpu().state_dict(), on_cpu.state_dict())

    names = [None, None]
    distributed.all_gather_object(names, f"rank {rank}")
    assert [str(name) for name in names] == ["rank 0", "rank 1"]
    token = torch.full([3], rank + 7, device="cuda")
    (distributed.recv if rank else distributed.send)(token, 1 - rank)
    assert token.tolist() == [7] * 3
    distributed.barrier()
    distributed.destroy_process_group()


def test_data_parallel(tmp_path: Path) -> None:
    ranks = [subprocess.Popen([sys.executable, __file__, rank, tmp_path / "store"],
                              env={**os.environ, "NCCL_SOCKET_IFNAME": "lo"}) for rank in "01"]
    assert [each.wait() for each in ranks] == [0, 0]


if __name__ == "__main__":
    run_rank(int(sys.argv[1]), sys.argv[2])
