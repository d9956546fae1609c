"""The choice of floating-point type for matrix products."""

import torch


def fast_dtype(device: torch.device | str) -> torch.dtype:
    """Return bfloat16 where `device` computes it natively, else float32.

    Emulated bfloat16 is several times slower than float32, so it does not count.
    """
    kind = torch.device(device).type
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = kind == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32
