from reflectd.cli import common
from reflectd.text import columns, display


def test_columns_line_up_by_what_the_screen_shows_and_only_one_wraps():
    rows = [["id", "", "title"], ["1", "🌱", "one two three four five"], ["22", "x", "界" * 9]]
    assert columns.lay_out(rows, -1, 22) == [
        "id      title",
        "1   🌱  one two three",
        "        four five",
        "22  x   界界界界界界界",
        "        界界",
    ]
    assert columns.lay_out(rows, -1, None)[1] == "1   🌱  one two three four five"


def test_a_long_table_is_printed_to_its_last_row(capsys):
    rows = [(f"{n:010x}", "🌱", "learning", "2h ago", f"Seed number {n}") for n in range(10_000)]
    common.table(("id", "", "kind", "planted", "title"), rows)
    assert capsys.readouterr().out.endswith("000000270f  🌱  learning  2h ago   Seed number 9999\n")


def test_a_title_is_cut_by_its_width_on_the_screen():
    assert display.title("fix the cart", 12) == "fix the cart"
    assert display.title("合計が通貨を無視している", 12) == "合計が通貨…"
