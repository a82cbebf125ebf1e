"""The precision in which the networks' heavy layers run."""

import torch


def fast_while_training(network: torch.nn.Module) -> torch.autocast:
    """Bfloat16 during training, on processors that have it; elsewhere it is slower than float32."""
    supported = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", torch.bfloat16, enabled=network.training and supported)
