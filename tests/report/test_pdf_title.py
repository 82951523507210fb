from pypdf import PdfReader

import housesim


def test_the_lines_of_a_long_title_do_not_touch():
    housesim.run({"extends": "thousand-points", "name": "Long " * 15}, events=1, format="pdf", out="run")
    baselines = set()

    def note(text, transform, text_matrix, font, size):
        if "Long" in text and size == 24:
            baselines.add(transform[5] + transform[3] * text_matrix[5])

    PdfReader("run/report.pdf").pages[0].extract_text(visitor_text=note)
    lower, upper = sorted(baselines)
    assert upper - lower >= 24
