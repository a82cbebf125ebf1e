import pytest

from uwcore.ui.text import file_stem, plain


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Found 3 pulses (at -7.5 dB): good.", "Found 3 pulses (at -7.5 dB): good."),
        ("a_b_*c*.wav", r"a\_b\_\*c\*.wav"),
        ("![x](y.png)", r"!\[x\](y.png)"),
        ("<b>$x$</b>", r"\<b\>\$x\$\</b\>"),
        ("1. first\n\n# second", r"1\. first \# second"),
        ("- item", r"\- item"),
        (":red[x]", r"\:red\[x\]"),
        ("see www.example.org", "see ` www.example.org `"),
        ("`http://example.org", "`` `http://example.org ``"),
    ],
)
def test_text_is_not_read_as_markdown(text, markdown):
    assert plain(text) == markdown


def test_a_title_cannot_name_a_path():
    assert file_stem("../Ship 2: C:\\x") == "ship-2-c-x"
    assert file_stem("///") == "download"
