import pytest

from alg_desktop import files
from alg_desktop.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "café – 1\r\n2",
        "café",
        "it’s",
        "000",
        "½ 1\n",
        "“a” 1\n",
        "± × ÷ ° §§§",
        "„groß“ ä",
        "1 2\n" * 999 + "é",
    ],
    ids=lambda text: text[:8],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert files.decode_text(text.encode(encoding), "a.txt") == text.replace("\r", "")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_with_no_byte_order_mark_a_file_is_read_by_its_first_letter_or_refused(encoding):
    for text in ("1", "café", '{"a": "“b”"}', "½ 1\n"):
        assert files.decode_text(text.encode(encoding), "a.txt") == text
    with pytest.raises(InputError, match="Save it as UTF-8"):
        files.decode_text("“a” 1".encode("utf-16-le"), "a.txt")


@pytest.mark.parametrize("data", [b"\xef\xbb\xbfcaf\xe9 1", "猫犬".encode("utf-16")[:-1]])
def test_a_file_that_breaks_its_byte_order_mark_is_not_taken_for_windows_1252(data):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        files.decode_text(data, "a.txt")


def test_a_binary_or_oversized_file_is_refused(tmp_path):
    file = tmp_path / "picture.png"
    file.write_bytes(b"\x89PNG\r\n\x1a\n\0" + b"x" * 2**20)
    with pytest.raises(InputError, match="not a text file"):
        files.read_text(file)
    with pytest.raises(InputError, match="limit of 1 MB"):
        files.read_text(file, 2**20)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="cannot be written"):
        files.write_atomically(tmp_path / "taken", "text")
    assert [each.name for each in tmp_path.iterdir()] == ["taken"]
