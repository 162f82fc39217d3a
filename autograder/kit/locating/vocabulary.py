"""What learners mix up and leave out, in Python, NumPy and torch. It knows no exercise.

Each item has a cost: about 1 for a common slip, and 3 or more for a rare one.
"""

import ast
import re

# At most these: a slip that shows in the source alone, and a common one.
EVIDENT_SLIP, COMMON_SLIP = 0.5, 1.5
# What is done to a value where it is used. The rest is more often missing where it is computed.
ADAPTS = re.compile(
    r".*(?:\.T|\.transpose\(.*\)|[+-] 1|\.log\(\)|\.long\(\)|\.clone\(\))|math\.pi .*"
)
OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
    **{ast.And: "and", ast.Or: "or", ast.LShift: "<<", ast.RShift: ">>"},
}
# Words or signs that are written for one another.
CONFUSED = [
    ["is", "is not"],
    ["in", "not in"],
    *map(
        str.split,
        """+ - * /; / // %; * ** @; ** ^; & | ^; & and; | or; and or; < <= > >= == !=; sin cos;
        tanh sigmoid relu gelu silu; tanh tan; tanh erf; exp log; log log2 log10; sqrt rsqrt
        square; floor ceil round trunc int; abs relu; sum mean prod; sum cumsum; sum norm; max
        min amax amin sum mean; max argmax argmin; max maximum minimum min; var std; any all;
        softmax log_softmax sigmoid; zeros ones empty; zeros_like ones_like empty_like;
        new_zeros new_ones; rand randn; rand_like randn_like; triu tril; cat stack;
        concatenate stack; view reshape expand permute; transpose permute; expand repeat;
        repeat repeat_interleave tile; chunk split; squeeze unsqueeze; sort argsort; append
        extend; gather scatter; size shape; dot matmul outer; mm bmm matmul mul; clamp_min
        clamp_max; clone detach; train eval; float double long bool; values indices; ReLU GELU
        SiLU Tanh Sigmoid; LayerNorm RMSNorm; ModuleList Sequential; Linear Embedding; math np
        torch F; dim axis; min max; attn_mask key_padding_mask; keepdim keepdims; upper lower;
        strip lstrip rstrip; startswith endswith; find rfind index count; keys items; pop popleft
        remove; add update; sorted reversed list set tuple; isalpha isalnum isdigit""".split(";"),
    ),
]
IMPORTS = {
    "math": "import math",
    "np": "import numpy as np",
    "torch": "import torch",
    "nn": "from torch import nn",
    "F": "import torch.nn.functional as F",
}
ARITHMETIC = {
    **{
        "-{}": 1.5,
        "{} + 1": 2,
        "{} - 1": 2,
        "{} + 2": 3,
        "2 * {}": 2,
        "{} / 2": 2.5,
        "1 - {}": 2.2,
    },
    **{"1 / {}": 2.5, "{} ** 2": 2.2, "{} ** 0.5": 1.7, "abs({})": 2.7},
}
# What may be missing around a value, by its kind.
WRAPPERS: dict[str, dict[str, float]] = {
    "int": {
        **ARITHMETIC,
        "{} + 1": 1.2,
        "{} - 1": 1.2,
        "{} + 2": 2.5,
        "{} // 2": 2,
        "max({}, 1)": 3,
    },
    "float": {
        **ARITHMETIC,
        **{f"math.{name}({{}})": 2.5 for name in ("tanh", "exp", "log", "cos")},
        **{"int({})": 2, "float({})": 2.5, "math.pi * {}": 2.5, "max({}, 0)": 3, "min({}, 1)": 3},
    },
    "text": {"{}.lower()": 1.8, "{}.strip()": 1.8, "int({})": 2, "{}[::-1]": 2.5, "len({})": 2.5},
    "bool": {"not {}": 1.2},
    "array": {
        **ARITHMETIC,
        **{f"np.{name}({{}})": 2.2 for name in ("tanh", "exp", "log", "sum")},
        **{"{}.T": 1.5, "{}.copy()": 2, "{}[::-1]": 2.5, "{}[1:]": 2.5, "{}[:-1]": 2.5},
        **{"{}[-1]": 2.5, "{}[0]": 2.5, "{}[:, None]": 2.5, "{}.tolist()": 2.5, "~{}": 2},
    },
    "tensor": {
        **ARITHMETIC,
        **{f"{{}}.{name}()": 2.3 for name in ("tanh", "sigmoid", "exp", "log", "sum", "mean")},
        **{
            f"{{}}.{name}()": 2 for name in ("clone", "contiguous", "item", "bool", "float", "long")
        },
        **{f"{{}}.unsqueeze({axis})": 2 for axis in (0, 1, -1, -2)},
        **{f"{{}}.squeeze({axis})": 2.5 for axis in (1, -1)},
        **{f"{{}}.transpose({axes})": 1.8 for axes in ("-2, -1", "1, 2", "0, 1")},
        **{f"{{}}[{index}]": 2.8 for index in ("0", "-1", ":, 0", ":, -1", ":, 1:", ":, :-1")},
        **{"~{}": 1.2, "{}.softmax(-1)": 2.5, "{}.detach()": 3, "{}.tolist()": 3},
        **{"{}[:, None, None]": 2.8, "{}.flip(-1)": 3, "nn.Parameter({})": 2.5},
    },
    "sequence": {
        **{"{}[0]": 1, "{}[1]": 1.5, "{}[-1]": 1.5, "{}[::-1]": 1.5, "{}[1:]": 2, "{}[:-1]": 2},
        **{"torch.stack({})": 2, "torch.stack({}, 1)": 2, "torch.tensor({})": 2, "np.array({})": 2},
        **{"nn.ModuleList({})": 1.5, "sum({})": 2.5, "len({})": 2.5, "range(len({}))": 2.5},
    },
    "module": {"{}.weight": 2},
    "function": {"{}()": 1.5},
}
# What may be missing around a value, with another variable of the second kind in it.
PAIRINGS: dict[tuple[str, str], dict[str, float]] = {
    **{
        (kind, other): {"{0} + {1}": 2.6, "{0} * {1}": 2.8, "{0} - {1}": 3, "{0} / {1}": 3}
        for kind in ("int", "float", "array", "tensor")
        for other in {kind, "int", "float"}
    },
    ("tensor", "module"): {"{1}({0})": 2.2},
    ("tensor", "function"): {"{1}({0})": 2.6},
    ("array", "function"): {"{1}({0})": 2.6},
}
PAIRINGS["tensor", "int"] |= {"{0} / {1} ** 0.5": 3, "{0} * {1} ** 0.5": 3.5}
PAIRINGS["tensor", "tensor"] |= {"{0}.to({1})": 3, "{0}.to({1}.device)": 3.3, "{0} @ {1}": 3.5}
# Arguments that are forgotten, by the functions that take them. `{}` stands for a tensor nearby,
# and () marks a built-in.
KEYWORDS = {
    "sum mean max min amax amin var std norm any all argmax logsumexp": [
        *("keepdim=True", "keepdims=True", "dim=-1", "dim=-1, keepdim=True", "axis=0", "axis=-1")
    ],
    "var std": ["unbiased=False"],
    "cat stack concatenate chunk split softmax unbind squeeze cumsum": [
        "dim=1",
        "dim=-1",
        "dim=-2",
    ],
    "sort argsort": ["descending=True"],
    "sort sorted()": ["reverse=True"],
    "pop": ["0"],
    "enumerate()": ["1"],
    "triu tril": ["diagonal=1", "diagonal=-1"],
    "multinomial": ["replacement=True"],
    "zeros ones empty full arange tensor rand randn eye linspace": [
        *("dtype={}.dtype", "device={}.device", "dtype={0}.dtype, device={0}.device"),
        *("device=device", "dtype=torch.bool", "dtype=torch.long", "dtype=float"),
    ],
}
NUMBERS = (0, 1, -1, 2, -2)
