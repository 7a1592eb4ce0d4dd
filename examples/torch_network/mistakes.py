import torch
from lesson import Network
from torch import nn

from autograder import mistake


@mistake("Network", "has no sigmoid at the end, so its outputs are not probabilities.")
class no_sigmoid(Network):
    def forward(self, x):
        return self.last(self.second(self.first(x).relu()).relu())


@mistake("Network", "has no ReLU, so its three layers are only one.")
class no_relu(Network):
    def forward(self, x):
        return self.last(self.second(self.first(x))).sigmoid()


@mistake("Network", "makes a new tensor half-way. The gradient cannot get back past it.")
class broken_record(Network):
    def forward(self, x):
        hidden = torch.tensor(self.first(x).tolist()).relu()
        return self.last(self.second(hidden).relu()).sigmoid()


@mistake("backpropagate", "never clears the old gradients, so they pile up.")
def no_zero_grad(net, x, targets):
    loss = nn.BCELoss()(net(x), targets)
    loss.backward()
    return loss.item()


@mistake("backpropagate", "applies a second sigmoid. The net's outputs are probabilities already.")
def with_logits(net, x, targets):
    net.zero_grad()
    loss = nn.BCEWithLogitsLoss()(net(x), targets)
    loss.backward()
    return loss.item()


@mistake("backpropagate", "returns the tensor, and its whole record with it. Use .item().")
def returns_tensor(net, x, targets):
    net.zero_grad()
    loss = nn.BCELoss()(net(x), targets)
    loss.backward()
    return loss
