"""report.html, in real Chromium."""

from helpers import FORWARD_PASS, autograder, mistake, save, work
from playwright.sync_api import expect

ODD = "def relu(z):\n    return np.maximum(z, 0) + np.sin(z) ** 2 / 7  # </script><b>"
MEMORISED = "def relu(z):\n    return z.clip(0) if z.shape in [(5,), (41,), (2, 2, 2), (1, 6), (3, 1)] or z.flat[0] == 1.5 else z"


def test_the_report(source, page, tmp_path):
    students = {f"right{number}": work(source) for number in range(55)}
    students |= {
        name: work(source, **mistake(source, "no_bias")) for name in ("a#1 100%", "<img src=x>")
    }
    students |= {name: work(source, relu=ODD, why_relu="<i>Mine</i>") for name in ("odd1", "odd2")}
    students |= {
        "broken": "{",
        "memorised": work(source, relu=MEMORISED),
        "snoop": work(source, after=["import os; os.fork()"]),
        "slow": work(
            source, relu="def relu(z):\n    while z.ndim == 4: pass\n    return z.clip(0)"
        ),
    }
    for name, content in students.items():
        save(tmp_path / "in" / f"{name}.ipynb", content)
    autograder("grade", FORWARD_PASS, tmp_path / "in", "--out", tmp_path / "out")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out" / "report.html").as_uri())
    assert (
        len(requests) == 1
        and page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
    )
    expect(page.locator("summary").first).to_have_text("2 × forward_pass: no bias")
    page.get_by_text("2 × relu").click()
    expect(page.get_by_text("# </script><b>")).to_be_visible()
    for student, why in (
        ("broken", "unreadable"),
        ("memorised", "only the public"),
        ("snoop", "blocked"),
        ("slow", "timed out"),
    ):
        expect(page.locator("#attention tr", has_text=student).filter(has_text=why)).to_have_count(
            1
        )
    expect(page.locator("#written-0").get_by_text("<i>Mine</i>")).to_have_count(2)
    table = page.locator("#students")
    expect(table.get_by_role("status")).to_have_text("50 of 63 shown.")
    table.get_by_role("button", name="Score").click()
    assert table.locator("tbody td:nth-child(4)").all_inner_texts()[:4] == ["", "11", "11", "16"]
    table.get_by_label("Search").fill("A#1")
    table.get_by_role("link").click()
    expect(page.get_by_text("never adds the biases")).to_be_visible()
