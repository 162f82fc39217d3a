"""What is said of the crashes and oversights that beginners meet."""

import pytest

MHA = "class MultiHeadAttention(nn.Module):\n    def __init__(self, d_model, n_heads):\n"
LAYERS = "".join(f"        {n}_proj = nn.Linear(d_model, d_model)\n" for n in "q k v out".split())
SOFTMAX = "def softmax(x, dim=-1):\n    e = (x - x.amax(dim=dim, keepdim=True)).exp()\n"
SUM = "e.sum(dim=dim, keepdim=True)"
RNN = "def scalar_rnn(xs, w_x, w_h, h0=0.0):\n    h, result = {}, []\n    for x in xs:\n"
STEP = "        h = math.tanh(x * w_x + h * w_h)\n"

CRASHES = [
    ({"shifted.exp()": "2.718 ^ shifted"}, "A power is written with **", "2.718 ^"),
    ({"shifted.exp()": "exp(shifted)"}, "exp belongs to a module", "exp(shifted)"),
    ({"shifted.exp()": "shifted.exp()[:B]"}, "No line has set B", "[:B]"),
    ({"shifted.exp()": "shifted.exp() if true else 0"}, "with a capital letter", "true"),
    ({"shifted.exp()": "x.shape()"}, ".shape is a value", "x.shape()"),
    ({"shifted.exp()": "torch.cat(x, x, dim=0)"}, "in one list", "torch.cat(x, x"),
    ({"shifted.exp()": "(shifted.exp()"}, "has no partner", "(shifted"),
    ({"powers = shifted": "  powers = shifted"}, "indentation is off", "powers ="),
    ({"powers = shifted": "if x is None\n    powers = shifted"}, "ends in a colon", "if x"),
    (
        {"self.k_proj(source)": "k_proj(source)"},
        "k_proj is stored on the object",
        "self.k_proj  Linear",
    ),
    (
        {"self.n_heads = n_heads": "heads = n_heads"},
        "self.n_heads was never set",
        "MultiHeadAttention",
    ),
    (
        {"heads, _ = scaled": "heads = scaled"},
        "is a tuple, and not one tensor",
        "merge_heads(heads)",
    ),
    (
        {"x.amax(dim=dim,": "x.max(dim=dim,"},
        "the values and their indices",
        "x  Tensor (3, 3, 3) float64",
    ),
    ({"D // n_heads": "D / n_heads"}, "// gives a whole number", "n_heads  int"),
    (
        {"shifted.exp()": "math.exp(shifted)"},
        "functions of `math` take one number",
        "shifted  Tensor",
    ),
    (
        {"shifted.exp()": "__import__('numpy').exp(shifted)"},
        "NumPy and torch do not mix",
        "shifted",
    ),
    ({"shifted.exp()": "[row.exp() for row in shifted]"}, "Python list", "powers  list [Tensor"),
    ({"shifted.exp()": "None"}, "powers is None here", "powers  None"),
    (
        {"k.transpose(-2, -1)": "k[..., :1, :1].expand(*k.shape[:-2], 7, 2)"},
        "matrix product",
        "q  Tensor",
    ),
    (
        {"powers.sum(dim=dim, keepdim=True)": "torch.ones(11, 13)"},
        "do not broadcast",
        "powers  Tensor",
    ),
    ({"shifted.exp()": "shifted.exp().masked_fill(x, 0)"}, "A mask must be boolean", "float64"),
    (
        {"powers = shifted": "raise NotImplementedError\n    powers = shifted"},
        "Delete that line",
        "raise",
    ),
]


def first_fault(marks):
    return next(result for result in marks.values() if result.score < result.max_score)


@pytest.mark.parametrize("edits, advice, shown", CRASHES)
def test_a_crash_is_explained_by_its_kind_with_the_variables_on_its_line(
    attention, edits, advice, shown
):
    marks = attention(edits=edits)
    message = first_fault(marks).message
    assert advice in message and " ".join(shown.split()) in " ".join(message.split())
    assert len(marks.lost) == 1


def test_a_crash_inside_a_right_helper_points_at_the_exercise_under_test(attention):
    files = attention.files(edits={"merge_heads(heads)": "merge_heads({1: heads, 2: q})"})
    result = attention.grade(files)["MultiHeadAttention"]
    assert "MultiHeadAttention got there from this line:" in result.message
    assert "merge_heads({" in files["attention.py"].split("\n")[result.line - 1]


def test_a_crash_inside_a_given_file_points_at_the_students_own_line(marker):
    architectures = marker("architectures")
    edits = {"padding[:, None, None, :]  # (B, 1, 1, T)": "{1: padding}"}
    files = architectures.files(edits=edits)
    result = architectures.grade(files)["Bert"]
    assert "parts.py" in result.message and result.line_file == "encoders.py"
    assert "block(x, mask)" in files["encoders.py"].split("\n")[result.line - 1]


@pytest.mark.parametrize(
    "code, said",
    [
        (
            f"{MHA}        super().__init__()\n{LAYERS}",
            "Store q_proj, k_proj, v_proj, out_proj on self",
        ),
        (f"{SOFTMAX}    e /= {SUM}\n    return e", f"   e /= {SUM}\nEverything that you compute"),
        (f"{SOFTMAX}    e <- e / {SUM}\n    return e", "It reads <- as a comparison"),
        (f"{SOFTMAX}return e / {SUM}", "outside every function. Indent it"),
        (f"{SOFTMAX}    e.sum\n    return e", "call it with ()"),
        (f"{SOFTMAX}    e / {SUM}\n    return e", "This has no effect"),
        (f"{SOFTMAX}    return e / {SUM}\ndef softmax(x, dim=-1): return x * dim", "defined twice"),
        (
            "def causal_mask(n_queries, n_keys=None, device=None):\n"
            "    return [[j > i for j in range(n_queries)] for i in range(n_queries)]",
            "returns a list of lists or tuples, of length 5; expected a torch tensor",
        ),
        (
            "def scaled_dot_product_attention(q, k, v, mask=None):\n"
            "    scores = q @ k.mT / q.shape[-1] ** 0.5\n"
            "    weights = torch.softmax(scores.masked_fill(mask, -math.inf), -1).nan_to_num()\n"
            "    return weights @ v, weights",
            "mask is None here",
        ),
    ],
)
def test_an_oversight_is_noticed(attention, code, said):
    assert said in first_fault(attention(code)).message


def test_unused_arguments_are_named(marker):
    code = RNN.format("h0") + STEP.replace("w_x", "0.5").replace("w_h", "0.8")
    result = marker("rnn")(f"{code}        result.append(h)\n    return result")["scalar_rnn"]
    assert "never uses w_x, w_h" in result.message


def test_two_slips_in_plain_python_are_both_found(marker):
    code = f"{RNN.format('0.0')}{STEP}        result.append(round(h, 3))\n    return result"
    result = marker("rnn")(code)["scalar_rnn"]
    assert result.slips == 2 and result.score >= 4 * 0.36 and "never uses h0" in result.message


def test_one_bug_is_not_said_to_be_more(marker):
    code = f"{RNN.format('h0')}{STEP}        result.append(h)\n        return result"
    result = marker("rnn")(code)["scalar_rnn"]
    assert result.slips == 1 and "another mistake" not in result.message
    assert "return result" in result.message


def test_an_error_and_its_cause_belong_together(marker):
    result = marker("rnn")(
        "def batched_rnn(x, W_x, W_h, h0=None, lengths=None):\n"
        "    h = torch.zeros(len(x), len(W_h)) if h0 is None else h0\n"
        "    states = []\n"
        "    for t in range(x.shape[1]):\n"
        "        h = torch.tanh(x[:, t] @ W_x + h @ W_h)\n"
        "        states.append(h)\n"
        "    return torch.stack(states, dim=1), h"
    )["batched_rnn"]
    assert "gives wrong values" in result.message and "RuntimeError" not in result.message
    assert "never uses lengths" in result.message


def test_lines_that_the_stub_gives_below_its_raise_are_not_the_students(own_course):
    solution = "y = x.flip(1)\n    ### END SOLUTION\n    return y"
    own_course.edit("steps.py", "return x.flip(1)\n    ### END SOLUTION", solution)
    own_course.generate()
    assert own_course.verify().faults == {}
