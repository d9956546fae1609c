"""An LSTM layer for one sentence on a CPU, where torch's own spends most of its time repacking its weights."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from gvae.syntax.kernel import summing_kernel


def read_alone(layer: nn.Module, inputs: Tensor) -> Tensor:
    """Return what a bidirectional `layer` gives for float32 `inputs`, [length, 1, width], with no gradient."""
    assert isinstance(layer, nn.LSTM)
    outputs = np.empty((2, len(inputs), layer.hidden_size), np.float32)
    for direction, (input_weight, hidden_weight, input_bias, hidden_bias) in enumerate(layer.all_weights):
        gates = torch.addmm(input_bias + hidden_bias, inputs[:, 0], input_weight.T).numpy()
        state = np.zeros((2, layer.hidden_size), np.float32)
        _recur(gates, hidden_weight.detach().numpy(), direction == 1, state[0], state[1], outputs[direction])
    return torch.from_numpy(np.concatenate(outputs, 1)[:, None])


@summing_kernel
def _recur(
    gates: np.ndarray, weight: np.ndarray, backwards: bool, hidden: np.ndarray, cell: np.ndarray, outputs: np.ndarray
) -> None:
    """`gates`, [length, 4 * size], holds what the inputs give each unit's four gates, in torch's order."""
    length, size = outputs.shape
    one, two = np.float32(1), np.float32(2)
    for step in range(length):
        word = length - 1 - step if backwards else step
        for unit in range(size):
            let_in, keep = gates[word, unit], gates[word, size + unit]
            new, let_out = gates[word, 2 * size + unit], gates[word, 3 * size + unit]
            for other in range(size):
                let_in += weight[unit, other] * hidden[other]
                keep += weight[size + unit, other] * hidden[other]
                new += weight[2 * size + unit, other] * hidden[other]
                let_out += weight[3 * size + unit, other] * hidden[other]
            # A sigmoid is 1 / (1 + exp(-x)), and tanh(x) is 2 sigmoid(2x) - 1.
            new = two / (one + math.exp(-two * new)) - one
            cell[unit] = cell[unit] / (one + math.exp(-keep)) + new / (one + math.exp(-let_in))
            outputs[word, unit] = (two / (one + math.exp(-two * cell[unit])) - one) / (one + math.exp(-let_out))
        for unit in range(size):
            hidden[unit] = outputs[word, unit]
