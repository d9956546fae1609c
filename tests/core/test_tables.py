"""Whatever a table's cells hold, each row comes out or is named in an error."""

import csv
import io
import random

import openpyxl
import pytest

from gvae import InputError
from gvae.io.tables import Columns, csv_text, read_rows

COLUMNS = Columns("text", lambda names: "text" in names)
QUOTES_AND_WORDS = ['"', '"', '"', '""', "'", " ", "owl", "7", ". "]


def values(path):
    return [row.value for row in read_rows(path, COLUMNS)]


def random_table(rng, pieces):
    """Each cell holds a word, so no row is empty. Some tables have no id to tell their rows apart by."""

    names = ["text", *rng.sample(["id", "tag", "note"], rng.randint(0, 3))]
    rng.shuffle(names)

    def cell(name, number):
        around = ["".join(rng.choices(pieces, k=rng.randint(0, 2))) for _ in range(2)]
        return str(number) if name == "id" else f"{around[0]}{name}{'x' * number}{around[1]}"

    return names, [[cell(name, number) for name in names] for number in range(1, rng.randint(2, 7))]


def check_rows(path, names, rows, texts, separator, same):
    """`texts` are the rows as written. Return how many came out."""
    path.write_bytes("".join([separator.join(names), "\n", *texts]).encode())
    found, line, n_read = dict(read_rows(path, COLUMNS)), 2, 0
    for cells, text in zip(rows, texts, strict=True):
        value = found[f"line {line}"]
        if not isinstance(value, InputError):
            assert [same(value[name]) for name in names] == [same(cell) for cell in cells], path.read_text()
            n_read += 1
        line += text.count("\n")
    return n_read


@pytest.mark.parametrize("separator", ",\t;")
def test_rows_that_a_spreadsheet_wrote_come_out_exactly_or_are_named(tmp_path, separator):
    rng, n_read, n_rows = random.Random(separator), 0, 0
    for _ in range(700):
        names, rows = random_table(rng, [*QUOTES_AND_WORDS, "\n", "\n", separator, f"{separator} "])
        texts = []
        for cells in rows:
            csv.writer(text := io.StringIO(), delimiter=separator).writerow(cells)
            texts.append(text.getvalue())
        path = tmp_path / ("a.tsv" if separator == "\t" else "a.csv")
        if separator != ";" or len(names) > 1:  # One column has no separator to be told by.
            n_read += check_rows(path, names, rows, texts, separator, str.strip)
            n_rows += len(rows)
    assert n_read > 0.9 * n_rows


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_rows_that_cut_wrote_come_out_or_are_named(tmp_path, name, separator):
    def but_for_quoting(cell):
        """A cell that is quoted whole is also what a spreadsheet writes."""
        return cell.replace('"', "").strip()

    rng, n_read, n_rows = random.Random(name), 0, 0
    for _ in range(700):
        names, rows = random_table(rng, [*QUOTES_AND_WORDS, "," if separator == "\t" else "\t", ";"])
        if separator == ",":  # Without these habits of tables and of sentences, the lines could be one valid CSV cell.
            rows = [[cell.strip() for cell in cells] for cells in rows]
            rows = [[f"{cell}." if len(cells) == 1 and cell[-1] != '"' else cell for cell in cells] for cells in rows]
        texts = [separator.join(cells) + "\n" for cells in rows]
        n_read += check_rows(tmp_path / name, names, rows, texts, separator, but_for_quoting)
        n_rows += len(rows)
    assert n_read > (0.95 if separator == "\t" else 0.5) * n_rows


@pytest.mark.parametrize("last", ['He said "no".', 'Goodbye."', '"Hello," she said.', '"Hello."'])
def test_quotes_in_tab_separated_rows_are_text(tmp_path, last):
    texts = ['"Come in.', "Owls hoot.", last, "Cats purr."]
    (path := tmp_path / "a.tsv").write_text("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [value["text"] for value in values(path)] == texts


def test_a_quote_that_never_closes_fails_its_own_row_of_a_csv_file(tmp_path):
    (path := tmp_path / "a.csv").write_text('id,text\n1,"Come in.\n2,Owls hoot.\n3,He said "no".\n')
    broken, *others = values(path)
    assert "opens a quote" in str(broken) and [row["text"] for row in others] == ["Owls hoot.", 'He said "no".']


def test_one_column_keeps_its_commas_its_empty_cells_and_a_cell_like_its_header(tmp_path):
    (path := tmp_path / "a.csv").write_text('text\nOwls, bats and cats.\n\n"A ""b"", c"\ntext\n""\n\n')
    assert [value["text"] for value in values(path)] == ["Owls, bats and cats.", "", 'A "b", c', "text", ""]


def test_excels_unicode_text_is_read(tmp_path):
    (path := tmp_path / "a.txt").write_bytes('id\ttext\r\n1\t"Crème, brûlée"\r\n'.encode("utf-16"))
    assert values(path) == [{"id": "1", "text": "Crème, brûlée"}]


def test_each_sheet_with_the_header_is_read_from_a_workbook_or_its_pipe(tmp_path, pipe):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the data"])
    for name, rows in (("A", [["Mine"], [], [None, "id", "Text"], [None, 1.0, 'a\n"b']]), ("B", [["text"], [2.5]])):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    expected = [("sheet 'A' row 4", {"id": "1", "Text": 'a\n"b'}), ("sheet 'B' row 2", {"text": "2.5"})]
    assert list(read_rows(path, COLUMNS)) == list(read_rows(pipe(path.read_bytes()), COLUMNS)) == expected


@pytest.mark.parametrize("first", ["Text, images and sound are mixed.", "[Music] plays.", "Owls, bats, cats"])
def test_prose_is_not_taken_for_a_table(tmp_path, pipe, first):
    lines = [first, "Text", "", "Owls, too, hoot."]
    (path := tmp_path / "a.txt").write_text("\n".join(lines) + "\n\n")
    assert values(path) == values(pipe(path.read_text())) == lines


@pytest.mark.parametrize("text", ["id\tutterance\n1\tOwls hoot.\n", "id,utterance\n1,Owls hoot.\n"])
def test_a_piped_table_with_other_names_is_not_taken_for_prose(pipe, text):
    with pytest.raises(InputError, match="needs a header"):
        values(pipe(text))


def test_formulas_are_made_inert_and_numbers_are_not():
    assert csv_text([["-0.5", "-1+A1", " =1", "+3"]]) == "-0.5,'-1+A1,' =1,+3\n"
