import importlib.util

from tests.support import needs


def test_training_lowers_the_loss_and_resumes_from_its_checkpoint(tmp_path):
    needs.need(importlib.util.find_spec("torch"), "torch")
    import torch

    from training.optimiser import fit

    torch.manual_seed(1)
    network = torch.nn.Sequential(torch.nn.Conv2d(16, 16, 3, padding=1), torch.nn.Conv2d(16, 16, 1))
    image, losses = torch.randn(2, 16, 6, 6), {}

    def loss_at(step):
        losses[step] = (network(image) - image).square().mean()
        return losses[step]

    fit(network, loss_at, 120, 0.02, tmp_path / "net.pt")
    assert losses[120] < 0.1 * losses[1]
    losses.clear()
    fit(network, loss_at, 122, 0.02, tmp_path / "net.pt")
    assert list(losses) == [121, 122]
