"""Trains a small convolutional network, and prints the loss at each step."""

import numpy as np
from tinygrad import Tensor, nn
from tinygrad.helpers import Context

random = np.random.default_rng(1)


def tensor(*shape):
    return Tensor((random.standard_normal(shape) / 3).astype(np.float32))


images, labels = tensor(8, 1, 6, 6), Tensor(random.integers(0, 4, 8, dtype=np.int32))
kernel, hidden, last = weights = [tensor(3, 1, 3, 3), tensor(12, 8), tensor(8, 4)]
optimizer = nn.optim.Adam(weights, lr=0.02)
with Context(TRAINING=1):
    for _ in range(5):
        optimizer.zero_grad()
        features = images.conv2d(kernel).relu().max_pool2d().flatten(1)
        loss = ((features @ hidden).tanh() @ last).sparse_categorical_crossentropy(labels).backward()
        print(loss.item())
        optimizer.step()
