import json

import numpy as np
import pytest

from alg_desktop.cli import main

KEYS, VALUES = "1 0; 0 1; 1 1; -1 1", "1 0; 0 2; 2 2; -2 1"


def attend(capsys, *arguments):
    assert main(["attend", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_every_reference_case_matches(shared, tmp_path, capsys):
    cases = json.loads((shared / "reference/attention.json").read_text())["cases"]
    assert len(cases) >= 16
    for case in cases:
        path = tmp_path / "scene.json"
        path.write_text(json.dumps(case["input"] | {"upstream": case["upstream"]}))
        result, expected = attend(capsys, path), case["expect"]
        assert result["grads"].keys() == expected["grads"].keys()
        pairs = [(result[key], expected[key]) for key in ("weights", "output")]
        pairs += [(result["grads"][key], grad) for key, grad in expected["grads"].items()]
        for ours, theirs in pairs:
            np.testing.assert_allclose(
                ours, theirs, rtol=0, atol=1e-9, err_msg=case["name"], strict=True
            )


def test_each_stage_is_printed(capsys):
    assert main(["attend", "--q", "2 -1", "--k", KEYS, "--v", VALUES]) == 0
    printed = capsys.readouterr().out
    assert "Weights  (1 x 4)\n  0.6090  0.0730  0.3003  0.0177" in printed
    assert printed.endswith("Output  (1 x 2)\n  1.1740  0.7643\n")


def test_a_matrix_may_start_with_a_minus_sign(capsys):
    result = attend(capsys, "--q", "-1,-2", "--k", "-.5,1;-1,-1", "--v", "-3;-3")
    assert result["scores"] == [[[-1.5, 3]]]


def test_files_and_the_width_of_the_others_settle_commas(tmp_path, capsys):
    (tmp_path / "k.csv").write_text("1,0\n0,1\n1,1\n-1,1\n", "utf-16")
    result = attend(capsys, "--q", "2,-1", "--k", tmp_path / "k.csv", "--v", "1,0;0,2;2,2;-2,1")
    np.testing.assert_allclose(result["output"], [[1.1740, 0.7643]], atol=1e-4)


def test_the_keys_settle_the_query_when_the_values_have_another_width(capsys):
    result = attend(capsys, "--q", "2,1", "--k", "1,0;0,1", "--v", "1 2 3;4 5 6")
    assert result["scores"] == [[[2, 1]]]


def test_a_column_is_not_taken_for_a_row(capsys):
    result = attend(capsys, "--q", "0.5", "--k", "1; 2", "--v", "5; 7")
    np.testing.assert_allclose(result["output"], [[6.2449]], atol=1e-4)
    assert main(["attend", "--q", "0,5", "--k", "1; 2", "--v", "5; 7"]) == 1
    assert "ambiguous" in capsys.readouterr().err


def test_one_column_of_values_does_not_make_decimal_commas_of_the_keys(capsys):
    assert main(["attend", "--q", "2,1", "--k", "1,0\n0,1", "--v", "10\n20"]) == 1
    assert "ambiguous" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("1 2 3", "q is 1 x 3 and k is 4 x 2"),
        ("1 two", "--q: In row 1, column 2: “two”"),
        ("1e308 1e308", "overflow"),
        ("missing.csv", "does not exist"),
    ],
)
def test_wrong_input_gets_one_message(query, message, capsys):
    assert main(["attend", "--q", query, "--k", KEYS, "--v", VALUES]) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out


def test_a_missing_matrix_is_wrong_usage(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["attend", "--q", "1"])
    assert stop.value.code == 2


def test_a_whole_layer_prints_its_extra_stages_and_gradients(tmp_path, capsys):
    scene = {key: [[1, 0], [0, 1]] for key in ("x", "w_q", "w_k", "w_v", "w_o", "upstream")}
    file = tmp_path / "layer.json"
    file.write_text(json.dumps(scene | {"heads": 2, "residual": True}))
    assert main(["attend", str(file), "--mask", "1 0"]) == 0
    printed = capsys.readouterr().out
    for words in (
        "hides 1 of 2",
        "X  (2",
        "Heads joined",
        "Before the residual",
        "Gradient of w_o",
    ):
        assert words in printed
