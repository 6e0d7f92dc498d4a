"""Where training runs: on an NVIDIA GPU if there is one, or else, some hundred times slower, on the processor."""

from collections.abc import Callable
from typing import Any

import torch
from numba import njit

from briscola_client.env.simulator import compiled

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")
# What the nets' hidden layers compute in. Most processors have no instructions for bfloat16.
NUMBER = torch.bfloat16 if ON_GPU else torch.float32
# How many rounds are played in step, and how many positions make one step of learning.
ROUNDS, BATCH = (32_768, 16_384) if ON_GPU else (512, 4096)

_THREADS = 64


def row_by_row(step: Callable[..., None]) -> Callable[..., None]:
    """Compile `step(row, *arrays)` into a function of tensors, which calls it for each row of the first."""
    step = compiled(step)
    if ON_GPU:
        return _on_the_gpu(step)

    @njit(error_model="numpy")
    def loop(arrays: Any) -> None:
        for row in range(len(arrays[0])):
            step(row, *arrays)

    return lambda *tensors: loop(tuple(tensor.numpy() for tensor in tensors))


def _on_the_gpu(step: Callable[..., None]) -> Callable[..., None]:
    from numba import cuda

    @cuda.jit
    def kernel(arrays: Any) -> None:
        row = cuda.grid(1)
        if row < len(arrays[0]):
            step(row, *arrays)

    def launch(*tensors: torch.Tensor) -> None:
        # numba and torch queue their work on the same stream, so neither need wait for the other.
        arrays = tuple(cuda.as_cuda_array(tensor, sync=False) for tensor in tensors)
        kernel[-(-len(tensors[0]) // _THREADS), _THREADS](arrays)

    return launch


def recorded(work: Callable[[], None]) -> Callable[[], None]:
    """`work`, which must use the same tensors each time, as one order to the GPU in place of hundreds of small ones.

    Recording does the work once.
    """
    if not ON_GPU:
        return work
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        work()
    with torch.cuda.graph(graph, stream=stream):
        work()
    return graph.replay
