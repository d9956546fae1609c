import pytest
import torch
from torch import nn

from gvae.parsing.recurrence import read_alone


@pytest.mark.parametrize(("length", "width", "size", "scale"), [(1, 3, 1, 1), (7, 20, 13, 1), (30, 64, 32, 1000)])
def test_one_sentence_is_read_as_torch_reads_it(length, width, size, scale):
    torch.manual_seed(length)
    layer, inputs = nn.LSTM(width, size, bidirectional=True), scale * torch.randn(length, 1, width)
    with torch.inference_mode():
        torch.testing.assert_close(read_alone(layer, inputs), layer(inputs)[0], atol=1e-4, rtol=0)
