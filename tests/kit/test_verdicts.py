import pytest

from autograder.kit.explaining.messages import explain

ODD_SOFTMAX = """
def softmax(x, dim=-1):
    e = (1.37 * (x - x.amax(dim, keepdim=True))).exp()
    return e / e.sum(dim, keepdim=True)
"""
CALLERS = ("scaled_dot_product_attention", "MultiHeadAttention")


def failing(verdicts):
    return {name: v.status for name, v in verdicts.items() if v.status != "passed"}


def named(verdict):
    return [mistake.id for mistake in verdict.mistakes]


def test_the_reference_earns_every_point(judged):
    verdicts = judged()
    assert failing(verdicts) == {}
    assert sum(verdict.score for verdict in verdicts.values()) == 50


def test_a_mistake_is_named_however_it_is_written(judged):
    verdict = judged("""
def causal_mask(n_queries, n_keys=None, device=None):
    n_keys = n_keys or n_queries
    rows = [[j >= i + n_keys - n_queries for j in range(n_keys)] for i in range(n_queries)]
    return torch.tensor(rows, device=device)
""")["causal_mask"]
    assert named(verdict) == ["mask-blocks-diagonal"]
    assert verdict.score == 5 * verdict.mistakes[0].credit
    assert "yours" in explain(verdict) and "# # #" in explain(verdict)


def test_an_unknown_mistake_is_not_guessed_and_callers_point_to_it(judged):
    verdicts = judged(ODD_SOFTMAX)
    for name in ("softmax", *CALLERS):
        assert verdicts[name].status == "failed" and named(verdicts[name]) == []
    assert "It calls softmax" in explain(verdicts[CALLERS[0]])
    assert verdicts[CALLERS[0]].waits_for == ["softmax"]


def test_a_syntax_error_costs_its_function_and_the_callers(judged):
    verdicts = judged(replacing={"B, N, T, d = x.shape": "B, N, T, d = = x.shape"})
    assert failing(verdicts) == {"merge_heads": "error", "MultiHeadAttention": "error"}
    message = explain(verdicts["merge_heads"])
    assert "attention.py, line" in message and "d = = x.shape" in message


@pytest.mark.parametrize(
    "body, said",
    [
        ("pass", "returns None"),
        ("return x", "the shape"),
        ("return good(x).detach()", "No gradient reaches it"),
        ("return good(x).float()", "the dtype float32"),
        ("y = good(x).clone(); x.zero_(); return y", "changes its argument x"),
        ("return good(x) * 3", "3 times what it should be"),
        ("return good(x).detach().numpy()", "a NumPy array"),
    ],
)
def test_what_is_wrong_is_said(judged, body, said):
    verdict = judged(f"good = merge_heads\ndef merge_heads(x):\n    {body}")["merge_heads"]
    assert verdict.score < 3
    assert said in explain(verdict)


def test_the_call_that_gave_the_wrong_result_is_the_one_quoted(judged):
    verdicts = judged(replacing={"n_heads).transpose(1, 2)": "n_heads).transpose(1, 2).squeeze(1)"})
    assert "n_heads=1) gives heads_when_N_is_1 the shape" in explain(verdicts["split_heads"])


def test_a_misnamed_layer_is_said(judged):
    renamed = {"self.k_proj =": "self.key =", "self.k_proj(": "self.key("}
    message = explain(judged(replacing=renamed)["MultiHeadAttention"])
    assert "has key where k_proj is expected" in message


def test_a_device_mistake_comes_with_its_line(judged):
    verdict = judged(replacing={"n_keys, device=lengths.device": "n_keys"})["padding_mask"]
    assert 0 < verdict.score < 4
    assert "would fail on a GPU" in explain(verdict)
    assert "blocked = keys >= lengths[:, None]" in explain(verdict)


@pytest.mark.parametrize(
    "expression",
    [
        "torch.softmax(x, dim)",
        "x.softmax(dim)",
        "nn.Softmax(dim)(x)",
        "getattr(nn.functional, 'soft' + 'max')(x, dim)",
        "torch.special.softmax(x, dim)",
        "torch.ops.aten._softmax(x, dim, False)",
        "x.log_softmax(dim).exp()",
        "(x - x.logsumexp(dim, keepdim=True)).exp()",
        "__import__('scipy.special').special.softmax(x, dim)",
    ],
)
def test_a_ban_holds_however_it_is_spelled(judged, expression):
    verdict = judged(f"def softmax(x, dim=-1):\n    return {expression}")["softmax"]
    assert (verdict.status, verdict.score) == ("not_allowed", 0)


def test_a_ban_is_for_its_own_exercise_only(judged):
    assert failing(judged(replacing={"softmax(scores, dim=-1)": "scores.softmax(-1)"})) == {}


def test_prints_warnings_and_unused_imports_cost_nothing(judged):
    chatty = "import matplotlib.pyplot as plt, warnings; print(x); warnings.warn('look')"
    assert failing(judged(replacing={"B, T, D = x.shape": f"{chatty}; B, T, D = x.shape"})) == {}


@pytest.mark.parametrize(
    "old, new",
    [
        (
            "self.out_proj =",
            "self.all = nn.ModuleList([self.q_proj, self.k_proj]); self.out_proj =",
        ),
        ("self.q_proj =", "self.query = self.q_proj ="),
    ],
)
def test_a_layer_may_have_a_second_name(judged, old, new):
    assert failing(judged(replacing={old: new})) == {}


@pytest.mark.parametrize(
    "old, new",
    [
        ("self.out_proj =", "self.spare = nn.Linear(2, 2); self.out_proj ="),
        ("self.k_proj = nn.Linear(d_model, d_model)", "self.k_proj = self.q_proj"),
    ],
)
def test_a_further_or_shared_layer_is_wrong(judged, old, new):
    assert failing(judged(replacing={old: new})) == {"MultiHeadAttention": "failed"}


BANNED_CALL = "nn.functional.scaled_dot_product_attention(q, k, v); "


def test_a_broken_ban_costs_once(judged):
    verdicts = judged(replacing={"scores = q @": f"{BANNED_CALL}scores = q @"})
    assert failing(verdicts) == {"scaled_dot_product_attention": "not_allowed"}


def test_a_ban_broken_in_what_it_calls_does_not_hide_a_callers_own(judged):
    lines = ("scores = q @", "return self.out_proj")
    verdicts = judged(replacing={line: BANNED_CALL + line for line in lines})
    assert failing(verdicts) == dict.fromkeys(CALLERS, "not_allowed")


def test_a_ban_broken_only_for_the_caller_is_the_callers(judged):
    only_for_heads = "q is None or " + BANNED_CALL
    verdicts = judged(
        replacing={
            "def merge_heads(x: Tensor)": "def merge_heads(x, q=None, k=None, v=None)",
            "B, N, T, d = x.shape": f"{only_for_heads}B, N, T, d = x.shape",
            "merge_heads(heads)": "merge_heads(heads, q, k, v)",
        }
    )
    assert failing(verdicts) == {"MultiHeadAttention": "not_allowed"}
