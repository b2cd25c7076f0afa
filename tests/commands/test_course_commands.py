import io
import json
import sys

import pytest

from alg_desktop.cli import main
from alg_desktop.course.readers import load_course
from tests.bench.synthetic import write_course
from tests.course import samples
from tests.course.test_textbook import mirror  # noqa: F401


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def started(tmp_path, run):
    assert run("new", tmp_path / "my café")[0] == 0
    return tmp_path / "my café"


@pytest.mark.slow
def test_a_new_course_verifies_and_has_a_figure_and_an_exercise(run, started):
    status, out, err = run("verify", started, "--json")
    assert (status, err) == (0, "")
    assert json.loads(out) == {
        **{"title": "My café", "goal": "softmax", "problems": [], "notices": []},
        "destinations": [],
        **{"concepts": 2, "edges": 1, "steps": 4, "sources": 1, "questions": 3},
        "receipts": {"verified": 4, "awaiting_source": 0, "broken": 0},
        "measurements": {"verified": 0, "awaiting_source": 0, "broken": 0},
        "backing": {"outside": 0, "measured": 0, "computed": 2, "own": 2},
    }
    softmax = load_course(started).course.concepts_by_id["softmax"]
    assert (softmax.figure.kind, softmax.exercises[0].kind) == ("softmax", "softmax")


def test_a_new_courses_notes_are_credited_to_nobody_else(started):
    assert [source.author for source in load_course(started).course.sources] == [""]


def test_new_courses_have_their_own_ids_and_overwrite_nothing(run, started, tmp_path):
    run("new", tmp_path / "elsewhere" / started.name)
    other = load_course(tmp_path / "elsewhere" / started.name).course
    before = load_course(started).course
    assert other.id != before.id
    assert "not empty" in run("new", started)[2]
    assert "is a file" in run("new", started / "course.toml")[2]
    assert load_course(started).course == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("A score may be", "A score can be", "Broken receipt in softmax, step idea"),
        (r"$\exp(s_i)$", r"$\expo(s_i)$", "does not typeset"),
        (r"$\exp(s_i)$", r"$\exp(z)$", "The symbol z"),
        (r"$\exp(s_i)$", r"\sqrt{s}", "raw LaTeX"),
        ("tex: p_i", "tex: y_i", "The symbol y"),
        ("{{softmax(scores) | 2}}", "{{softmax(score)}}", "score is not given"),
        ("The function that", "{{scores[0]}} that", "not filled in here"),
        ('["softmax"]', '["sofmax"]', "sofmax"),
        ("{#idea}", "{#idea slips=oops}", "no slip named oops"),
    ],
)
def test_verify_names_a_fault_with_its_file_and_line(run, started, old, new, cause):
    file = started / "concepts" / "softmax.md"
    text = file.read_text("utf-8")
    file.write_text(text.replace(old, new), "utf-8")
    status, out, err = run("verify", started, "--json")
    (problem,) = json.loads(out)["problems"]
    line = text[: text.index(old)].count("\n") + 1
    assert problem.startswith(f"concepts/softmax.md, line {line}: ")
    assert (status, cause in problem, problem in err) == (1, True, True)


@pytest.mark.slow
def test_verify_checks_figures(run, started):
    file = started / "concepts" / "softmax.md"
    file.write_text(file.read_text("utf-8").replace('kind = "softmax"', 'kind = "pie"'), "utf-8")
    status, out, _ = run("verify", started)
    assert (status, "pie" in out) == (1, True)


def test_a_refused_course_still_gives_one_json_object(run, tmp_path):
    status, out, err = run("verify", tmp_path / "absent", "--json")
    assert (status, "does not exist" in err) == (1, True)
    assert "does not exist" in json.loads(out)["problems"][0]


@pytest.mark.slow
def test_a_large_course_verifies(run, tmp_path):
    report = json.loads(run("verify", write_course(tmp_path, 150), "--json")[1])
    assert (report["concepts"], report["receipts"]["verified"], report["problems"]) == (
        150,
        750,
        [],
    )


def test_route_prints_an_id_a_line(run, tmp_path):
    path = samples.load_text(tmp_path, samples.opml()).path
    assert run("route", path) == (0, "dough\nrising\nbaking\n", "")
    assert run("route", path, "--goal", "rising", "--known", "dough, baking,")[1] == "rising\n"
    status, out, err = run("route", path, "--known", "toast")
    assert (status, out, "toast" in err) == (1, "", True)


@pytest.mark.slow
def test_a_textbook_receipt_waits_until_the_book_is_added(
    run, started, shared, works, home, monkeypatch
):
    section = works.section_text("d2l-4.1")
    passage = section.text[slice(*section.paragraph_around(section.sentence_starts[40]))]
    assert "not on this computer" in run("textbook", "fingerprint", passage)[2]
    assert "0 of 41" in run("textbook", "status")[1]
    assert "21 of 41" in run("textbook", "add", shared / "textbook")[1]

    block = run("textbook", "fingerprint", passage)[1]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(passage.encode("utf-16"))))
    assert run("textbook", "fingerprint", "--section", "4.1") == (0, block, "")
    with (started / "concepts" / "softmax.md").open("a", encoding="utf-8") as file:
        file.write(block)

    def receipts():
        status, out, _ = run("verify", started, "--json")
        return status, *json.loads(out)["receipts"].values()

    assert receipts() == (0, 5, 0, 0)
    monkeypatch.setenv("ALG_DESKTOP_HOME", str(home / "another"))
    assert receipts() == (0, 4, 1, 0)


def test_textbook_get_refuses_a_mirror_s_wrong_file(run, mirror):  # noqa: F811
    mirror.answers["/chapter_preliminaries/ndarray.md"] = b"# Data Manipulation\n"
    status, out, err = run("textbook", "get", "--from", mirror.address)
    assert (status, "Downloading" in out, "hash differs" in err) == (1, True, True)
    assert "0 of 41" in run("textbook", "status")[1]


def test_receipts_lists_each_step_and_reads_out_a_concept(run, started):
    listing = run("receipts", started)[1].splitlines()
    assert sorted(line.split()[1] for line in listing) == ["computed", "computed", "own", "own"]
    read = run("receipts", started, "--concept", "softmax")[1]
    assert "    notes: " in read and "    Computed: " in read and "shares/" not in read
    status, _, err = run("receipts", started, "--concept", "softmx")
    assert (status, "Did you mean softmax" in err) == (1, True)
