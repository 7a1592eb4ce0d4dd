import torch
from lesson import Network
from torch import nn

from autograder import alternative


@alternative("Network")
class by_hand(Network):
    def forward(self, x):
        for layer in (self.first, self.second):
            x = (x @ layer.weight.T + layer.bias).clamp(min=0)
        return 1 / (1 + torch.exp(-self.last(x)))


@alternative("Network")
class sequential(Network):
    def forward(self, x):
        steps = self.first, nn.ReLU(), self.second, nn.ReLU(), self.last, nn.Sigmoid()
        return nn.Sequential(*steps)(x)


@alternative("backpropagate")
def from_the_formula(net, x, targets):
    p = net(x)
    loss = -(targets * p.log() + (1 - targets) * (1 - p).log()).mean()
    parameters = list(net.parameters())
    for parameter, gradient in zip(parameters, torch.autograd.grad(loss, parameters)):
        parameter.grad = gradient
    return float(loss.detach())


@alternative("backpropagate")
def with_an_optimiser(net, x, targets):
    torch.optim.SGD(net.parameters(), lr=0.1).zero_grad()
    loss = nn.BCELoss()(net(x), targets)
    loss.backward()
    return loss.item()
