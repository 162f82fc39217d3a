"""Explains the exceptions that beginners meet, by their kind. It knows no exercise."""

import re

from ..i18n import _, marked
from ..records import Stop

DTYPE_ADVICE = marked(
    "A new tensor is float32 unless it is told its dtype. Take it from the input, as in "
    "torch.zeros(..., dtype=x.dtype), or convert the result at the end with .to(x.dtype)."
)
# The first pattern that fits is told. Each is looked for in the error, then the line, then the
# variables on it, one to a row, as in "mask: None". It may name the culprit as `name`.
KINDS = [
    (
        r"^DeviceMismatch",
        marked("Which tensor on that line was made without being told the input's device?"),
    ),
    (r"^SystemExit", marked("Do not call exit(): an exercise must return its result.")),
    (r"^BdbQuit", marked("Take out pdb.set_trace(): nobody is there to type.")),
    (
        r"^EOFError|reading from stdin",
        marked("Do not call input(): nobody is there to type. Use the arguments."),
    ),
    (
        r"^\w*MemoryError|allocate memory",
        marked("It ran out of memory. Check the sizes of what it builds."),
    ),
    (
        r"^PermissionError",
        marked(
            "In grading, code may not open files, use the network or start programs. An assignment "
            "that works with files allows those in the working folder."
        ),
    ),
    (r"^OSError: .*File too large", marked("It writes more to files than grading allows.")),
    (
        r"^NotImplementedError: \n",
        marked(
            "The stub's `raise NotImplementedError` is still there, so your code below it never "
            "runs. Delete that line."
        ),
    ),
    (
        r"^(\w+):.*\n.*\braise \1\b",
        marked("Your own code raises this. Check when it should, and which kind of exception."),
    ),
    (r"^RecursionError", marked("The function calls itself, again and again.")),
    (
        r"^ZeroDivisionError",
        marked("Something on that line is divided by zero. Which input makes it 0?"),
    ),
    (r"^OverflowError", marked("A number became too large. exp of a large number does that.")),
    (
        r"^KeyError",
        marked("The dict has no such key. Check its spelling, and whether it may be left out."),
    ),
    # Syntax.
    (
        r"^(?:Indentation|Tab)Error|outside (?:function|loop)|not properly in loop",
        marked(
            "The indentation is off. The lines of a block start in the same column, four spaces "
            "further in than the `def`, `for` or `if` above them."
        ),
    ),
    (
        r"^SyntaxError: expected ':'",
        marked("A line that starts with `def`, `for`, `if` or `else` ends in a colon."),
    ),
    (
        r"^SyntaxError: .*(?:never closed|unmatched|does not match opening|unterminated)",
        marked("A bracket or a quotation mark has no partner."),
    ),
    (
        r"^SyntaxError: invalid (?:non-printable )?character",
        marked("The line holds a character that is not code. Type it again, and do not paste it."),
    ),
    (
        r"^SyntaxError",
        marked("Look for a missing comma, operator or bracket, here or on the line above."),
    ),
    (
        r"^TypeError: .* for \^|(?:bitwise_xor|__r?xor__).*\n.*\^",
        marked("In Python ^ is no power. A power is written with **."),
    ),
    # Names.
    (
        r"^NameError: name '(?P<name>tanh|exp|log|sqrt|sin|cos|pi|inf|zeros|stack|sigmoid)'",
        marked(
            "{name} belongs to a module, whose name goes in front: `math.` for one number, `np.` "
            "for an array, `torch.` for a tensor."
        ),
    ),
    (
        r"^NameError: name '(?:true|false|none|null)'",
        marked("Python writes True, False and None with a capital letter."),
    ),
    (
        r"^NameError: name '(?P<name>[A-EG-Z])'",
        marked(
            "No line has set {name}. A letter in a docstring's shapes is no variable: read that "
            "size from an argument's `.shape`."
        ),
    ),
    (
        r"^(?:Name|UnboundLocal)Error: [^']*'(?P<name>\w+)'(?s:.*)\nself\.(?P=name): ",
        marked("{name} is stored on the object, so it needs `self.` in front."),
    ),
    (
        r"^NameError: name '(?P<name>math|np|torch|nn|F)'",
        marked("{name} has not been imported in this file."),
    ),
    (
        r"^NameError: name '(?P<name>\w+)'",
        marked(
            "Nothing is called {name} here. Check its spelling, and that an earlier line sets it. "
            "A function of another file is not known in this one."
        ),
    ),
    (
        r"^UnboundLocalError: [^']*'(?P<name>\w+)'",
        marked("{name} is used before it has a value. With this input, no earlier line sets it."),
    ),
    (
        r"before Module\.__init__",
        marked("Call super().__init__() first, before you store any layer."),
    ),
    (
        r"^AttributeError: '(\w+)' object has no attribute '(?P<name>\w+)'(?s:.*)\nself: \1$",
        marked(
            "self.{name} was never set. Check its spelling, and that __init__ stores it with "
            "`self.` in front."
        ),
    ),
    # The wrong kind of value.
    (
        r"^(?:Type|Attribute|Runtime)Error: .*(?:NoneType|None\b)(?s:.*)\n(?P<name>[\w.]+): None$",
        marked(
            "{name} is None here. An optional argument is None when it is left out, and so is the "
            "result of a function that returns nothing."
        ),
    ),
    (
        r"NoneType",
        marked(
            "Something on that line is None. A function without `return` gives None, and so does "
            "append()."
        ),
    ),
    (
        r"torch\.return_types\.|\btuple of torch\.",
        marked(
            "Along an axis, max, min, sort and topk give two tensors: the values and their "
            "indices. Take the one that you need, as in `.values`."
        ),
    ),
    (
        r"\A(?!(?is:.*(?:tensor|array|torch|\bnp\.)))\w+: .*(?:'(?:list|tuple)'|not (?:list|tuple)"
        r"|multiply sequence|concatenate (?:list|tuple)|list indices(?!.*float))",
        marked(
            "A value on that line is not of the kind that the line needs. Check the type of each."
        ),
    ),
    (
        r"^\w+: .*(?:'tuple'|not tuple|got \(?tuple)(?s:.*)\n(?P<name>[\w.]+): tuple",
        marked(
            "{name} is a tuple, and not one tensor. The call that made it returns several "
            "results: unpack them, as in `a, b = ...`."
        ),
    ),
    (
        r"^\w+: .*(?:'tuple' object|and 'tuple'|not tuple)",
        marked(
            "A call on that line gives a tuple, and not one tensor. Unpack it, as in `a, b = ...`."
        ),
    ),
    (
        r"'float' object cannot be interpreted|tuple of ints.*float|got float"
        r"|slice indices must be|indices must be integers.*float|only integers, slices"
        r"|got \(.*float.*\), but expected(?s:.*)\bint",
        marked(
            "A size or an index must be a whole number. / always gives a float, and // gives a "
            "whole number."
        ),
    ),
    (
        r"(?:only one element tensors|-1 arrays can be|0-dimensional arrays"
        r"|to Scalar).*\n.*\bmath\.",
        marked(
            "The functions of `math` take one number. For a whole array or tensor, use those of "
            "NumPy or torch."
        ),
    ),
    (
        r"call numpy\(\) on Tensor|tensor to numpy|numpy\.ndarray.*Tensor|Tensor.*numpy\.ndarray",
        marked(
            "NumPy and torch do not mix here: NumPy's functions do not take this tensor, nor "
            "torch's an array. Each has its own, as in np.tanh and torch.tanh."
        ),
    ),
    (
        r"must be Tensor, not (?:int|float)",
        marked("torch's functions take tensors. For a plain number, use `math`."),
    ),
    (
        r"only (?:one element|integer) tensors.*\n.*tensor\(|^\w+: .*(?:'list'|not list"
        r"|list indices|multiply sequence|concatenate list)",
        marked(
            "That is a Python list, and not a tensor or an array. torch.stack makes one tensor "
            "from a list of tensors."
        ),
    ),
    (
        r"builtin_function_or_method|'(?:method|function)'",
        marked("A method or a function is used without being called. Are the brackets () missing?"),
    ),
    (
        r"object is not callable\n.*(?P<name>\.(?:shape|dtype|device|T|grad|ndim))\(",
        marked("{name} is a value, and not a function. Write it without round brackets."),
    ),
    (
        r"^TypeError: (?P<name>cat|stack)\(\)",
        marked("{name} takes its tensors in one list, as in torch.{name}([a, b], dim=0)."),
    ),
    (
        r"object is not callable",
        marked(
            "Round brackets call a function, and this is not one. To index, use square brackets."
        ),
    ),
    (
        r"Boolean value of Tensor|truth value of an array",
        marked(
            "`if`, `and`, `or` and `not` need one True or False. Test an optional argument with "
            "`is not None`, combine masks with &, | and ~, and choose entry by entry with "
            "np.where or torch.where."
        ),
    ),
    (
        r"values to unpack",
        marked("There are not as many names on the left of = as there are values on the right."),
    ),
    # Dtypes.
    (r"^RuntimeError: .*(?i:float.*(?:double|half)|(?:double|half).*float)", DTYPE_ADVICE),
    (
        r"(?i:boolean (?:mask|tensor)|bool tensor|to be Bool|\"bitwise_\w+\" not"
        r"|only implemented on integer and Bool)",
        marked(
            "A mask must be boolean, and arithmetic needs numbers. A comparison makes a mask, and "
            "~ turns one around."
        ),
    ),
    (
        r"used as indices|argument #1 'indices'|(?i:dtype (?:int32/)?int64|(?:type|be) Long)"
        r"|result type \w+ can't be cast",
        marked(
            "The dtypes do not fit. Indices and ids must be whole numbers (int64), and values "
            "must be floats."
        ),
    ),
    # Shapes.
    (
        r"leaf Variable that requires grad",
        marked(
            "A parameter is changed in place while gradients are recorded. To update it, do so "
            "under `with torch.no_grad():`. Otherwise, build a new tensor."
        ),
    ),
    (
        r"in-?place operation",
        marked(
            "A tensor that backward() needs was changed in place. Write x = x + ... for x += ..., "
            "and likewise for /= and x[...] = ..."
        ),
    ),
    (
        r"view size is not compatible",
        marked(
            "view needs the entries to be in order in memory, and after a transpose they are not. "
            "reshape works either way."
        ),
    ),
    (
        r"cannot be multiplied|not aligned|mismatch in its core dimension|size mismatch"
        r"|batch2 tensor|must be a (?:3D tensor|matrix)",
        marked(
            "The shapes do not fit a matrix product: the last axis on the left must be as long as "
            "the last axis but one on the right."
        ),
    ),
    (
        r"is invalid for input of size|cannot reshape",
        marked(
            "The new shape does not have as many entries as the old one. Multiply the sizes of "
            "each."
        ),
    ),
    (
        r"must match except in dimension|equal size|same number of dimensions|must match exactly",
        marked("Tensors that are joined must agree on every other axis."),
    ),
    (
        r"(?:must match the size|broadcast).*\n[^@\n]*[^*\n]\* *W[^@\n]*$",
        marked("* multiplies entry by entry, and these shapes do not fit. A matrix product is @."),
    ),
    (
        r"must match the (?:existing )?size|broadcast",
        marked(
            "The shapes do not broadcast. Lined up from the right, each pair of sizes must be "
            "equal, or one of them 1."
        ),
    ),
    (
        r"Dimension out of range|AxisError|too many indices",
        marked("It names an axis that the tensor does not have. Axes count from 0."),
    ),
    (
        r"^IndexError|out of (?:bounds|range)",
        marked("An index is past the end. Indices count from 0, so the last is the size minus 1."),
    ),
    (
        r"^TypeError: .*(?:positional argument|keyword argument|multiple values"
        r"|combination of arguments|as a data type)",
        marked(
            "The call's arguments do not fit the function. Compare their number, order and names "
            "with its documentation."
        ),
    ),
]


def crash_advice(stop: Stop) -> str:
    places = [stop, *([stop.caller] if stop.caller else [])]
    variables = [f"{name}: {value}" for place in places for name, value in place.variables.items()]
    error = f"{stop.error}: {' '.join(stop.text.split())}"
    text = "\n".join([error, stop.source, *variables])
    for pattern, advice in KINDS:
        if (found := re.search(pattern, text, re.MULTILINE)) and found.start() <= len(error):
            return _(advice).format(**found.groupdict())
    return ""
