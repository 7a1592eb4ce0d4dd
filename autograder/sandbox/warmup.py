"""Work done once in the fork server, so that no child pays for a first use."""

import importlib

COMMON_IMPORTS = ("IPython.core.inputtransformer2", "numpy.linalg", "numpy.random", "copy", "dataclasses")


def plain() -> None:
    for name in COMMON_IMPORTS:
        importlib.import_module(name)


def plotting() -> None:
    import matplotlib.pyplot as plt

    plt.plot([0, 1], label="line")
    plt.scatter([0], [1])
    plt.title("title")
    plt.legend()
    plt.close("all")
