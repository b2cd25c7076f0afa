import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from alg_desktop import files
from alg_desktop.course import model
from alg_desktop.course.problems import CourseError
from alg_desktop.course.readers import load_course
from alg_desktop.course.readers.trees import FolderTree
from alg_desktop.errors import InputError
from tests.course.samples import MANIFEST, concept, write_folder

SETTINGS = """lesson = "Flour first"
tags = ["mixing"]
exercises = ["softmax", { kind = "dot-product", width = 3 }]
position = [1, 2.5]
[needs]
flour = "Dough is made of it."
[related]
flour = "Both are white."
[figure]
kind = "softmax"
scores = [1, 2]"""
BODY = r"""
::: receipt notes
Flour & water make a dough
:::

::: symbols
\mathbf{w} :: bold w :: the water,
  by weight :: d
:::

## Why knead? {#why slips=a,b}

First half.

::: analogy sport
Like a warm-up.
:::

Second half.

```python
## a comment
:::
```

:::: receipt notes
A quote with
:::
inside.
::::

## The set {1, 2}

Braces that are text.

## More {deep}

::: given
a = 1
:::
::: scene
q: [a]
:::
::: figure
kind = "dot-product"
:::
::: receipt d2l-2.3
heading: Vectors
fingerprint: 0123456789abcdef01234567:40
:::
Deep text.

::: teach
sentence: Mix.
board: One.
board: Two.
misconception: More is better. :: It is not.
:::

# Alternate: story :: Once upon a time

## {#why}
There was a loaf.
"""


def test_every_part_of_a_concept_file_is_read(tmp_path):
    course = load_course(
        write_folder(tmp_path, dough=concept(BODY, SETTINGS), flour=concept())
    ).course
    dough = course.concepts_by_id["dough"]
    why, braces, more = dough.steps
    assert (dough.title, dough.lesson_title, dough.position) == ("A café", "Flour first", (1, 2.5))
    assert dough.exercises[1] == model.Exercise(kind="dot-product", parameters={"width": 3})
    assert dough.figure == model.Figure(kind="softmax", parameters={"scores": [1, 2]})
    assert dough.receipts[0].quote == "Flour & water make a dough"
    assert (dough.symbols[0].meaning, dough.symbols[0].shape) == ("the water, by weight", "d")
    assert why.text == "First half.\n\nSecond half.\n\n```python\n## a comment\n:::\n```"
    assert (why.id, why.slips, why.analogies) == ("why", ("a", "b"), {"sport": "Like a warm-up."})
    assert why.receipts[0].quote == "A quote with\n:::\ninside."
    assert (braces.id, braces.title) == ("the-set-1-2", "The set {1, 2}")
    assert (more.tier, more.given, more.scene) == ("deep", "a = 1", {"q": "[a]"})
    assert (more.figure.kind, more.receipts[0].heading) == ("dot-product", "Vectors")
    assert dough.teach.board == ("One.", "Two.")
    assert dough.teach.misconceptions[0].reply == "It is not."
    assert (dough.alternates[0].format, dough.alternates[0].steps[0].title) == ("story", "")
    assert [(e.start, e.end, e.type, e.why) for e in course.edges] == [
        ("flour", "dough", "prereq", "Dough is made of it."),
        ("flour", "dough", "related", "Both are white."),
    ]
    assert course.sources_by_id["d2l-2.3"].kind == "textbook"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("## Mix\n", 1, "+++"),
        (concept(settings="tittle = 1"), 3, "Did you mean title?"),
        (concept(settings='tags = "a"'), 3, "must be a list"),
        (concept(settings="summary = “Hello”"), 3, "curly"),
        (concept(settings='summary\u00a0= "Hello"'), 3, "no-break space"),
        (concept(settings="summary = oops"), 3, "not valid TOML"),
        (concept(settings=r'summary = "$\sqrt{d}$"'), 3, "single quotes"),
        (concept(settings='[figure]\nkind = "a"\nwhen = 2020-01-01'), 4, "date"),
        (concept(settings='[needs]\nsalt = "Taste."'), 4, "no concept has the id salt"),
        (concept(settings=f"tags = {'[' * 101}{']' * 101}"), 2, "100 levels"),
        (concept("\nStray.\n## Mix\nx"), 6, "belongs to no step"),
        (concept("## Mix\nx\n::: recipt notes\n:::\n"), 7, "Did you mean receipt?"),
        (concept("## Mix\nx\n::: receipt notes\nq\n\n::: terms\n:::\n"), 7, "never closed"),
        (concept("## Mix\nx\n```python\n"), 7, "never closed"),
        (concept("## Mix\nx\n:::\n"), 7, "closes no block"),
        (concept("## Mix\nx\n::: terms\na :: b\nlonely\n:::\n"), 9, "term :: meaning"),
        (concept("## Mix\nx\n::: equation E\ntex: x\n:::\n"), 7, "aloud:"),
        (concept("## Mix {#a depe}\nx\n"), 5, "depe"),
        (concept("## A {#a}\nx\n## B {#a}\ny\n"), 7, "step of dough has the id a"),
        (concept("## A {#../a}\nx\n"), 5, "cannot be the id"),
        (concept(f"## A\n\n${'x+' * 2001}x$\n"), 7, "the limit is 4,000"),
        (concept(""), 1, "no steps"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, text, line, cause):
    with pytest.raises(CourseError) as caught:
        load_course(write_folder(tmp_path, dough=text))
    (problem,) = caught.value.problems
    assert (problem.file, problem.line) == ("concepts/dough.md", line)
    assert cause in problem.message


def test_the_faults_of_every_file_are_listed_together(tmp_path):
    with pytest.raises(CourseError) as caught:
        load_course(write_folder(tmp_path, dough="x", crust="y", crumb=concept()))
    assert [each.file for each in caught.value.problems] == [
        "concepts/crust.md",
        "concepts/dough.md",
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 3\nnovelty = 1", "line 1: The course is in format version 3"),
        ("format = 1", "", "format = 2"),
        ('goal = "dough"', 'goal = "toast"', "line 4: The goal is toast"),
        ('id = "bread"', 'id = ""', "line 2: id is empty"),
        ('goal = "dough"', "", "names no goal"),
        ('"notes.md"', '"../notes.md"', "outside"),
        ('"notes.md"', "'C:\\notes.md'", "outside"),
    ],
)
def test_a_faulty_manifest_is_refused(tmp_path, old, new, cause):
    with pytest.raises(CourseError, match=cause):
        load_course(write_folder(tmp_path, MANIFEST.replace(old, new)))


def test_a_cycle_is_refused_with_its_ids(tmp_path):
    needs = {"dough": "crust", "crust": "crumb", "crumb": "dough", "toast": "crust"}
    texts = {name: concept(settings=f'[needs]\n{other} = ""') for name, other in needs.items()}
    with pytest.raises(CourseError, match="cycle") as caught:
        load_course(write_folder(tmp_path, **texts))
    message = caught.value.problems[0].message
    assert [name in message for name in needs] == [True, True, True, False]


def test_order_puts_the_named_concepts_first(tmp_path):
    manifest = f'order = ["toast"]\n{MANIFEST}'
    folder = write_folder(tmp_path, manifest, dough=concept(), toast=concept(), crust=concept())
    assert list(load_course(folder).course.concepts_by_id) == ["toast", "crust", "dough"]


def test_a_misspelt_name_in_order_is_a_notice(tmp_path):
    (notice,) = load_course(write_folder(tmp_path, f'order = ["duogh"]\n{MANIFEST}')).notices
    assert "duogh" in notice and "Did you mean dough?" in notice


def test_a_missing_source_file_is_a_notice(tmp_path):
    (write_folder(tmp_path) / "notes.md").unlink()
    assert "notes.md is missing" in load_course(tmp_path).notices[0]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    folder = write_folder(tmp_path / "course")
    (folder / "notes.md").rename(tmp_path / "private.md")
    (folder / "notes.md").symlink_to(tmp_path / "private.md")
    with pytest.raises(InputError, match="outside the folder"):
        load_course(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_linked_folder_is_read_only_if_it_lies_inside(tmp_path):
    course = tmp_path / "course"
    for place in (course / "kept", tmp_path / "course-private"):
        place.mkdir(parents=True)
        (place / "notes.md").write_bytes(b"words")
    (course / "in").symlink_to(course / "kept")
    (course / "out").symlink_to(tmp_path / "course-private")
    (course / "kept" / "alias.md").symlink_to(course / "kept" / "notes.md")
    (course / "circle").symlink_to(course / "circle")
    tree = FolderTree(course)
    assert tree.read("in/notes.md") == tree.read("in/alias.md") == b"words"
    for _ in range(2):  # Folders are remembered.
        with pytest.raises(InputError, match="outside the folder"):
            tree.read("out/notes.md")
    for absent in ("kept", "kept/", "kept/notes.md/more.md", "nowhere/notes.md", "circle"):
        with pytest.raises(FileNotFoundError):
            tree.read(absent)


@pytest.fixture
def clean(tmp_path):
    folder = write_folder(tmp_path / "mon cours é", dough=concept(BODY), crème=concept())
    return folder, load_course(folder).course


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_windows_saves_give_the_same_course(clean, encoding):
    folder, course = clean
    for path in (path for path in folder.rglob("*") if path.is_file()):
        path.write_bytes(
            path.read_bytes()
            .decode()
            .replace("\n", "\r\n")
            .replace("## W", "##\u00a0W")
            .encode(encoding)
        )
    (folder / "concepts" / "dough.md").rename(folder / "concepts" / "dough.MD")
    (folder / "concepts" / ".#dough.md").write_text("an editor's lock")
    (folder / "course.toml").rename(folder / "Course.toml.txt")
    loaded = load_course(folder)
    assert loaded.course == course
    assert bool(loaded.notices) == (encoding == "cp1252")


def test_any_way_into_the_folder_opens_it(clean):
    folder, course = clean
    for path in (folder / "course.toml", folder / "concepts" / "dough.md", folder.parent):
        loaded = load_course(path)
        assert (loaded.course, loaded.path) == (course, folder)


@pytest.mark.parametrize("inner", ["", "mon cours é"])
def test_a_zip_gives_the_same_course(clean, tmp_path, inner):
    folder, course = clean
    made = shutil.make_archive(tmp_path / "z", "zip", folder.parent if inner else folder, inner)
    with zipfile.ZipFile(made, "a") as archive:
        archive.writestr("__MACOSX/course.toml", b"\0\5")
    shutil.move(made, tmp_path / "course.download")
    assert load_course(tmp_path / "course.download").course == course


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("../escape.md", 1, "outside its own folder"),
        ("/escape.md", 1, "outside its own folder"),
        ("padding", files.MAX_BYTES + 1, "Unpacked, .* 50 MB"),
        ("second/course.toml", 1, "several courses"),
    ],
)
def test_a_bad_zip_is_refused(clean, tmp_path, name, size, cause):
    made = shutil.make_archive(tmp_path / "z", "zip", clean[0])
    with zipfile.ZipFile(made, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, bytes(size))
    with pytest.raises(InputError, match=cause):
        load_course(tmp_path / "z.zip")


def test_a_cut_off_zip_is_refused(clean, tmp_path):
    shutil.make_archive(tmp_path / "z", "zip", clean[0])
    os.truncate(tmp_path / "z.zip", 300)
    with pytest.raises(InputError, match="cut-off zip"):
        load_course(tmp_path / "z.zip")


def test_the_limit_on_size_counts_a_whole_folder(tmp_path, monkeypatch):
    folder = write_folder(tmp_path, dough=concept("## A\n" + "x" * 900))
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="pass the limit"):
        load_course(folder)


@pytest.mark.slow
def test_too_many_concepts_are_refused_before_any_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "z.zip", "w") as archive:
        archive.writestr("course.toml", MANIFEST)
        for number in range(5001):
            archive.writestr(f"concepts/{number}.md", "")
    with pytest.raises(CourseError, match="5,001 concepts; the limit is 5,000"):
        load_course(tmp_path / "z.zip")


@pytest.mark.slow
def test_reading_the_built_in_course_imports_nothing_heavy():
    code = (
        "import sys; from alg_desktop import paths; from alg_desktop.course.readers import "
        "load_course; load_course(paths.builtin_course()); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pydantic" in modules
    assert not {"numpy", "markdown_it", "ziamath", "tomlkit", "defusedxml"} & set(modules)


@pytest.mark.parametrize(("course_id", "matches"), [("attention", True), ("gases", False)])
def test_only_a_copy_of_the_built_in_course_matches_by_id_unasked(tmp_path, course_id, matches):
    (tmp_path / "concepts").mkdir()
    settings = f'format = 1\nid = "{course_id}"\ntitle = "T"\ngoal = "temperature"\n'
    (tmp_path / "course.toml").write_text(settings)
    (tmp_path / "concepts/temperature.md").write_text('+++\ntitle = "T"\n+++\n\n## One\n\nWarm.\n')
    assert load_course(tmp_path).course.match_by_id is matches
