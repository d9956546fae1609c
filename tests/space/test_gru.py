import torch
from torch.nn.utils.rnn import PackedSequence

from gvae.model.gru import fused_gru, run_gru, step_gru

WIDTHS = [5, 5, 3, 2, 1]


def test_states_and_gradients_equal_those_of_torchs_gru():
    torch.manual_seed(0)
    gru, n_rows = torch.nn.GRU(4, 6, 2).double(), sum(WIDTHS)
    inputs = torch.randn(n_rows + 3, 4, dtype=torch.float64, requires_grad=True)
    weights = torch.randn(n_rows + 3, 6)
    ours, theirs = run_gru(gru, inputs, WIDTHS), gru(PackedSequence(inputs[:n_rows], torch.tensor(WIDTHS)))[0].data
    torch.testing.assert_close(ours[:n_rows], theirs)
    assert not ours[n_rows:].any()
    grads = [
        torch.autograd.grad((out * weights[: len(out)]).sum(), [inputs, *gru.parameters()]) for out in (ours, theirs)
    ]
    torch.testing.assert_close(*grads)


def test_torchs_gru_gets_float32_and_no_autocast_which_cudnn_would_take_for_float16():
    gru, inputs, seen = torch.nn.GRU(4, 6), torch.randn(sum(WIDTHS) + 3, 4), []
    gru.register_forward_pre_hook(lambda _, given: seen.append((given[0].data.dtype, torch.is_autocast_enabled("cpu"))))
    with torch.autocast("cpu", torch.bfloat16):
        states = fused_gru(gru, inputs.bfloat16(), WIDTHS)
    assert seen == [(torch.float32, False)]
    torch.testing.assert_close(states.float(), run_gru(gru, inputs, WIDTHS), atol=0.02, rtol=0)


@torch.no_grad()
def test_one_step_equals_torchs():
    gru, inputs, states = torch.nn.GRU(4, 6, 2), torch.randn(3, 4), torch.randn(2, 3, 6)
    torch.testing.assert_close(
        step_gru(gru, inputs, states.transpose(0, 1)), gru(inputs[None], states)[1].transpose(0, 1)
    )
