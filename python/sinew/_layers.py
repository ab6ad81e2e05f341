"""A PyTorch module as a list of the operations that a brain's perceptron has."""

import operator
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import fx, nn

from ._native import SinewError

Operation = str | dict[str, Any]
UNBOUNDED = 1e6

# The module that does what each function or method of this name does, from its arguments after the first.
MODULES: dict[str, type[nn.Module]] = {
    "relu": nn.ReLU,
    "leaky_relu": nn.LeakyReLU,
    "elu": nn.ELU,
    "gelu": nn.GELU,
    "silu": nn.SiLU,
    "sigmoid": nn.Sigmoid,
    "tanh": nn.Tanh,
    "hardtanh": nn.Hardtanh,
}
# These leave a row of numbers as it is.
RESHAPINGS = ("float", "flatten", "squeeze", "unsqueeze", "view", "reshape")


class Layers:
    """Grows from the observations towards the actions."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.operations: list[Operation] = []

    def affine(self, scales: ArrayLike, offsets: ArrayLike) -> None:
        scales, offsets = (np.broadcast_to(np.ravel(part), self.width).tolist() for part in (scales, offsets))
        self.operations.append({"Affine": {"scales": scales, "offsets": offsets}})

    def clamp(self, min: float | None = None, max: float | None = None) -> None:
        bounds = [-UNBOUNDED if min is None else float(min), UNBOUNDED if max is None else float(max)]
        self.operations.append({"Clamp": np.clip(bounds, -UNBOUNDED, UNBOUNDED).tolist()})

    def module(self, module: nn.Module) -> None:
        match module:
            case nn.Linear():
                self._linear(module)
            case nn.Identity() | nn.Flatten() | nn.Dropout():
                pass
            case nn.Hardtanh():
                self.clamp(module.min_val, module.max_val)
            case nn.LeakyReLU():
                self.operations.append({"LeakyRelu": module.negative_slope})
            case nn.ELU():
                self.operations.append({"Elu": module.alpha})
            case nn.ReLU() | nn.GELU() | nn.SiLU() | nn.Sigmoid() | nn.Tanh():
                self.operations.append(type(module).__name__.capitalize())
            case _ if fx.Tracer().is_leaf_module(module, ""):
                raise SinewError(f"the policy has a {type(module).__name__}, which a plain perceptron does not")
            case _:
                self._trace(module)

    def _linear(self, layer: nn.Linear) -> None:
        if layer.in_features != self.width:
            raise SinewError(f"a layer of the policy takes {layer.in_features} values, and is given {self.width}")
        if not all(numbers.isfinite().all() for numbers in layer.parameters()):
            raise SinewError("the policy has a weight that is not finite")
        self.width = layer.out_features
        biases = [0.0] * self.width if layer.bias is None else layer.bias.tolist()
        self.operations.append({"Linear": {"weights": layer.weight.T.flatten().tolist(), "biases": biases}})

    def _trace(self, module: nn.Module) -> None:
        """Follows its `forward`, each step of which must work on the result of the one before."""
        try:
            traced = fx.symbolic_trace(module)
        except Exception as error:
            raise _not_plain(module, str(error)) from error

        def constant(node: fx.Node) -> Any:
            if node.op != "get_attr":
                raise _not_plain(module, f"it branches at {node.name}")
            return operator.attrgetter(str(node.target))(traced).detach().cpu().numpy()

        latest, *steps = (node for node in traced.graph.nodes if node.op != "get_attr")
        for node in steps:
            if sum(argument is latest for argument in node.args) != 1:
                raise _not_plain(module, f"it branches at {latest.name}")
            others: Any = fx.map_arg([argument for argument in node.args if argument is not latest], constant)
            keywords: Any = fx.map_arg(node.kwargs, constant)
            if node.op == "call_module":
                self.module(traced.get_submodule(node.target))
            elif node.op != "output":
                self._call(getattr(node.target, "__name__", node.target), node.args[0] is latest, others, keywords)
            latest = node

    def _call(self, name: str, is_first: bool, others: list[Any], keywords: dict[str, Any]) -> None:
        """`is_first` says whether the values are its first argument."""
        if name in MODULES:
            self.module(MODULES[name](*others, **keywords))
        elif name in RESHAPINGS:
            pass
        elif name == "neg":
            self.affine(-1.0, 0.0)
        elif name in ("clamp", "clip"):
            self.clamp(*others, **keywords)
        elif name == "add":
            self.affine(1.0, others[0])
        elif name == "sub":
            self.affine(*((1.0, -others[0]) if is_first else (-1.0, others[0])))
        elif name == "mul":
            self.affine(others[0], 0.0)
        elif name in ("truediv", "div") and is_first:
            self.affine(1.0 / others[0], 0.0)
        else:
            raise SinewError(f"the policy calls {name}, which a plain perceptron does not")


def _not_plain(module: nn.Module, cause: str) -> SinewError:
    return SinewError(
        f"{type(module).__name__} is not a plain perceptron ({cause}); give only its chain of layers from "
        "observations to mean actions, such as `agent.actor_mean`, or an `nn.Sequential` of those"
    )


def forward(module: nn.Module, observations: ArrayLike) -> Any:
    """As it acts once it is trained, with no dropout."""
    was_training, weight = module.training, next(module.parameters(), torch.zeros(()))
    try:
        with torch.no_grad():
            return module.eval()(torch.as_tensor(observations).to(weight)).cpu().numpy()
    finally:
        module.train(was_training)
