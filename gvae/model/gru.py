"""A GRU over packed time steps. torch's own is fused only on a GPU; on a CPU this one is several times faster."""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence


def run_gru(gru: nn.GRU, inputs: Tensor, widths: list[int]) -> Tensor:
    """Return the last layer's states, [rows, hidden], for inputs in `TimeSteps` order. Filler rows give zeros."""
    return (fused_gru if inputs.is_cuda else looped_gru)(gru, inputs, widths)


def fused_gru(gru: nn.GRU, inputs: Tensor, widths: list[int]) -> Tensor:
    """Run torch's GRU in the weights' own type. Under any autocast cuDNN takes float16, and small gradients vanish."""
    n_rows = sum(widths)
    with torch.autocast(inputs.device.type, enabled=False):
        packed = PackedSequence(inputs[:n_rows].to(next(gru.parameters()).dtype), torch.tensor(widths, device="cpu"))
        states = gru(packed)[0].data
    return functional.pad(states.to(inputs.dtype), (0, 0, 0, len(inputs) - n_rows))


def looped_gru(gru: nn.GRU, inputs: Tensor, widths: list[int]) -> Tensor:
    for input_weight, hidden_weight, input_bias, hidden_bias in gru.all_weights:
        gates = functional.linear(inputs, input_weight, input_bias)
        inputs = _Recurrence.apply(gates, hidden_weight.to(gates.dtype), hidden_bias.to(gates.dtype), widths)
    return inputs


def step_gru(gru: nn.GRU, inputs: Tensor, states: Tensor) -> Tensor:
    """Advance `states`, [batch, layers, hidden], by one time step."""
    advanced = []
    for state, (input_weight, hidden_weight, input_bias, hidden_bias) in zip(
        states.unbind(1), gru.all_weights, strict=True
    ):
        gates = functional.linear(inputs, input_weight, input_bias)
        inputs = _cell(gates, functional.linear(state, hidden_weight, hidden_bias), state)
        advanced.append(inputs)
    return torch.stack(advanced, 1)


def _cell(gates: Tensor, recurrent: Tensor, state: Tensor) -> Tensor:
    """Return the next state, and leave the reset gate, the update gate and the candidate in `gates`."""
    size = state.shape[1]
    reset, update = gates[:, : 2 * size].add_(recurrent[:, : 2 * size]).sigmoid_().chunk(2, 1)
    # tanh(x) = 2 sigmoid(2x) - 1, and on a CPU torch's sigmoid is up to ten times faster than its tanh.
    candidate = gates[:, 2 * size :].addcmul_(reset, recurrent[:, 2 * size :]).mul_(2).sigmoid_().mul_(2).sub_(1)
    return torch.lerp(candidate, state, update)


class _Recurrence(torch.autograd.Function):
    """Back-propagation through time, with all that does not depend on the next step done at once."""

    @staticmethod
    def forward(ctx: Any, gates: Tensor, weight: Tensor, bias: Tensor, widths: list[int]) -> Tensor:
        size = weight.shape[1]
        gates, recurrent = gates.clone(), torch.zeros_like(gates)
        before, after = gates.new_zeros(len(gates), size), gates.new_zeros(len(gates), size)
        state, transposed = before, weight.t()
        for end, width in zip(accumulate(widths), widths, strict=True):
            rows = slice(end - width, end)
            before[rows] = state = state[:width]
            torch.addmm(bias, state, transposed, out=recurrent[rows])
            after[rows] = state = _cell(gates[rows], recurrent[rows], state)
        ctx.save_for_backward(gates, recurrent, before, weight)
        ctx.widths = widths
        return after

    @staticmethod
    def backward(ctx: Any, output_grad: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        gates, recurrent, before, weight = ctx.saved_tensors
        reset, update, candidate = gates.chunk(3, 1)
        # The derivative of the new state by each recurrent term, which the loop scales by the state's gradient.
        by_candidate = torch.ops.aten.tanh_backward(1 - update, candidate)
        by_reset = torch.ops.aten.sigmoid_backward(by_candidate * recurrent.chunk(3, 1)[2], reset)
        by_update = torch.ops.aten.sigmoid_backward(before - candidate, update)
        terms = torch.stack([by_reset, by_update, by_candidate * reset], 1)
        recurrent_grad, state_grad = terms.flatten(1), output_grad.clone()
        ends = list(accumulate(ctx.widths))
        terms[ends[-1] :], state_grad[ends[-1] :] = 0, 0
        for time in range(len(ends) - 1, -1, -1):
            width = ctx.widths[time]
            rows = slice(ends[time] - width, ends[time])
            terms[rows].mul_(state_grad[rows, None])
            if time:
                start = ends[time - 1] - ctx.widths[time - 1]
                earlier = state_grad[start : start + width]
                earlier.addcmul_(state_grad[rows], update[rows]).add_(recurrent_grad[rows] @ weight)
        weight_grad, bias_grad = recurrent_grad.t() @ before, recurrent_grad.sum(0)
        terms[:, 2] = by_candidate * state_grad
        return recurrent_grad, weight_grad, bias_grad, None
