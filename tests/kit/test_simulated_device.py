"""What the simulated device accepts and refuses. With a GPU, the same lists are run on CUDA."""

from contextlib import nullcontext

import pytest
import torch

from autograder.kit.recording.device import simulated_device

LEGAL = [
    "x + torch.tensor(2.0)",
    "x * x.sum().item()",
    "x[x > 0]",
    "x[torch.tensor([0, 1])]",
    "x[torch.tensor([0, 1])] + x[:2]",
    "x[torch.tensor([True, False, True])]",
    "x + torch.ones(3, device=x.device)",
    "x + torch.ones(3).to(x.device)",
    "x + torch.ones(3).to(x)",
    "x + torch.ones(3).type_as(x)",
    "x + torch.ones(3).cuda()",
    "x + torch.tensor([1.0, 2.0, 3.0], device=x.device)",
    "x + x.new_ones(3) + torch.ones_like(x) + x.new_tensor([1.0, 2.0, 3.0])",
    "x + torch.from_numpy(x.cpu().numpy()).to(x.device)",
    "x.clone().copy_(torch.ones(3, 3))",
    "torch.where(x > 0, x, torch.tensor(0.0))",
    "x.masked_fill(x > 0, torch.tensor(1.0))",
    "x * torch.rand(3, device=x.device, generator=torch.Generator(x.device))",
    "torch.nn.Linear(3, 2).to(x.device)(x)",
    "torch.nn.TransformerEncoderLayer(3, 1, 4).to(x.device)(x)",
]
ILLEGAL = [
    "x + torch.ones(3)",
    "x @ torch.eye(3)",
    "x.masked_fill(torch.eye(3, dtype=torch.bool), 0)",
    "x > torch.arange(3)",
    "torch.cat([x, torch.zeros(1, 3)])",
    "torch.ones(3)[x.argmax(0)]",
    "x.gather(0, torch.zeros(1, 3, dtype=torch.long))",
    "x.numpy()",
    "x + x.cpu()",
    "x + x.type(torch.FloatTensor)",
    "torch.nn.Linear(3, 2)(x)",
]


@pytest.fixture(params=["simulated", pytest.param("cuda", marks=pytest.mark.gpu)])
def run(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")

    def device_of(expression):
        real = nullcontext(torch.device("cuda", 0))
        with simulated_device() if request.param == "simulated" else real as device:
            x = torch.linspace(-1, 1, 9, device=device).view(3, 3)
            return eval(expression, {"torch": torch, "x": x}).device.type

    return device_of


@pytest.mark.parametrize("expression", LEGAL)
def test_what_cuda_accepts(run, expression):
    assert run(expression) == "cuda"


@pytest.mark.parametrize("expression", ILLEGAL)
def test_what_cuda_refuses(run, expression):
    with pytest.raises((RuntimeError, TypeError), match="(?i)cuda|device"):
        run(expression)
