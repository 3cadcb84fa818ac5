"""The optimiser and the resumable loop that the networks train with."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

# The rate climbs for WARM_UP steps, stays level, and falls over the last DECAY_SHARE of the steps.
WARM_UP = 100
DECAY_SHARE = 0.5
REPORT_EVERY = 250
# Where the processor has bfloat16 instructions they nearly halve a step. Elsewhere they are slow.
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _orthogonalise(updates: Tensor) -> Tensor:
    """Return a stack of updates, each made nearly orthogonal as Muon does (Jordan et al., 2024)."""
    x = updates.flatten(2).to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    tall = x.shape[1] > x.shape[2]
    x = (x.mT if tall else x) / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(4):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return (x.mT if tall else x).reshape(updates.shape).float() * x.shape[2] ** 0.5


def _muon_step(weights: list[nn.Parameter], momenta: list[Tensor], rate: float) -> None:
    """Update the weights. Those of one shape go together, which is far quicker for small ones."""
    by_shape = defaultdict(list)
    for weight, momentum in zip(weights, momenta, strict=True):
        assert weight.grad is not None
        momentum.lerp_(weight.grad, 0.07)
        by_shape[weight.shape].append((weight, weight.grad.lerp(momentum, 0.93)))
    for alike in by_shape.values():
        updates = _orthogonalise(torch.stack([update for _, update in alike]))
        for (weight, _), update in zip(alike, updates, strict=True):
            weight.mul_(1 - 0.08 * rate).add_(update, alpha=-0.2 * rate)


def steps_done(checkpoint: Path) -> int:
    """Return the step at which a checkpoint was saved, or 0 if there is none."""
    return torch.load(checkpoint)["step"] if checkpoint.exists() else 0


def fit(
    network: nn.Module, loss_at: Callable[[int], Tensor], steps: int, rate: float, checkpoint: Path
) -> None:
    """Train with Muon on the inner layers and Adam on the rest, resuming from the checkpoint.

    The checkpoint's "average" holds a running mean of the weights, which is what gets exported.
    """
    inner = [p for p in network.parameters() if p.ndim > 1 and min(p.shape[:2]) >= 16][:-1]
    rest = [p for p in network.parameters() if all(p is not q for q in inner)]
    adam = torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=0, fused=True)
    momenta = [torch.zeros_like(p) for p in inner]
    average, first = copy.deepcopy(network.state_dict()), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        adam.load_state_dict(saved["adam"])
        momenta, average, first = saved["momenta"], saved["average"], saved["step"]
    checkpoint.parent.mkdir(exist_ok=True)
    total, started = 0.0, time.monotonic()
    for step in range(first + 1, steps + 1):
        step_rate = rate * min(step / WARM_UP, 1, 0.02 + (steps - step) / (DECAY_SHARE * steps))
        adam.param_groups[0]["lr"] = step_rate
        network.zero_grad()
        loss = loss_at(step)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        adam.step()
        with torch.no_grad():
            _muon_step(inner, momenta, step_rate)
            if step % 5 == 0:
                for name, value in network.state_dict().items():
                    if value.is_floating_point():
                        average[name].lerp_(value, max(0.025, 25 / (step + 20)))
        total += loss.item()
        if step % REPORT_EVERY == 0 or step == steps:
            state = {"network": network.state_dict(), "adam": adam.state_dict(), "step": step}
            torch.save(state | {"momenta": momenta, "average": average}, f"{checkpoint}.part")
            Path(f"{checkpoint}.part").replace(checkpoint)
            seconds = time.monotonic() - started
            print(f"step {step}: loss {total / REPORT_EVERY:.4f}, {seconds:.0f} s", flush=True)
            total = 0.0
