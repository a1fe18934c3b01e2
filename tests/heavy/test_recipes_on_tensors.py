"""The recipes, on tensors that are converted as the manual says."""

import numpy as np
import pytest
import torch
from recipe_runner import PAGES, find_code_blocks, find_inline_code, run_doctest, run_recipe
from reference import make_noisy_labels, score_with_scipy

import clustermatch

Y_TRUE, Y_PRED = make_noisy_labels(np.random.default_rng(0), 300, 8, 8, 0.7)
EXPECTED_ACCURACY = score_with_scipy(Y_TRUE, Y_PRED)


def convert_tensor(values):
    return eval(find_inline_code("tensor."), {"tensor": torch.as_tensor(values)})


def test_tensor_conversion_detaches():
    assert convert_tensor(torch.ones(2, requires_grad=True)).tolist() == [1, 1]


def test_top_5_recipe():
    logits = (
        torch.eye(8)[Y_PRED] + torch.rand(300, 8, generator=torch.Generator().manual_seed(0)) / 2
    )
    top5 = eval(find_inline_code("logits.topk"), {"logits": logits.requires_grad_()})
    is_correct = run_recipe("Top-5", skipped_lines=2, y_true=convert_tensor(Y_TRUE), top5=top5)[0][
        "is_correct"
    ]
    assert is_correct[:, 0].mean() == EXPECTED_ACCURACY
    assert is_correct.any(axis=1).mean() > EXPECTED_ACCURACY


def test_cluster_id_alignment_recipe():
    _, (aligned, _) = run_recipe(
        "Align cluster ids across epochs",
        old_ids=convert_tensor(Y_TRUE),
        new_ids=convert_tensor(Y_PRED),
        cluster_count=8,
    )
    assert np.mean(aligned == Y_TRUE) == EXPECTED_ACCURACY


def test_old_and_new_classes_recipe():
    namespace, _ = run_recipe(
        "All, old and new classes", y_true=convert_tensor(Y_TRUE), y_pred=convert_tensor(Y_PRED)
    )
    assert namespace["is_correct"].mean() == EXPECTED_ACCURACY
    assert np.array_equal(namespace["is_old"], Y_TRUE < 2)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int64])
def test_rgb_mask_recipe(dtype):
    rgb_mask = torch.tensor([[[255, 0, 1], [0, 128, 0]]], dtype=dtype)
    assert run_recipe("Segmentation", block=1, rgb_mask=convert_tensor(rgb_mask))[1] == [
        [0xFF0001, 0x008000]
    ]


def test_documented_examples_that_require_torch_pass():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    examples = find_code_blocks(text)
    examples = [example for example in examples if "import torch" in example]
    assert len(examples) == 2
    for example in examples:
        run_doctest(example, "example", {"np": np, **vars(clustermatch)})


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int16, torch.int64])
def test_gpu_relabeling_recipe(dtype):
    inputs = {"torch": torch, "y_true": torch.tensor(Y_TRUE % 5).to(dtype), "cluster_count": 10}
    _, relabeled = run_recipe(
        "Relabel on the GPU", skipped_lines=2, y_pred=torch.tensor(Y_PRED).to(dtype), **inputs
    )
    assert relabeled.tolist() == clustermatch.best_map(Y_TRUE % 5, Y_PRED).tolist()
    with pytest.raises(AssertionError):  # -1 would index the last entry of the lookup table
        run_recipe("Relabel on the GPU", skipped_lines=2, y_pred=torch.tensor(Y_PRED) - 1, **inputs)
