"""Time the Syntax tab's answers in a browser, once it is warm, and print a Markdown table.

    python -m benchmarks.board [--picture docs/images/syntax-tab.png]

A wait runs from a field's change to the first frame that shows the answer. Beside it is the CPU time that TensorBoard
and the whole browser used meanwhile, which other jobs on the machine change far less. It needs chromium.
"""

import argparse
import itertools
import statistics
import tempfile

import psutil

from benchmarks.browser import LAPTOP, chromium, open_tab, tensorboard
from gvae.cli.display import table

SENTENCES = [
    f"{subject} {predicate}."
    for subject, predicate in itertools.product(
        ["A cook", "The tall girl", "A man with a grey beard", "Her old neighbour"],
        ["sleeps", "is washing a pan", "was stopped by a guard", "has left two bags near the door of a small shop"],
    )
]
EVENTS = list(itertools.product(["cook", "girl", "man", "pilot"], ["wash,pan", "read,book", "ride,horse", "open,door"]))
# What is changed, its view, its field, the values, and the part of the page that shows the answer.
CHANGES = [
    ("The slider", "Between two", "along", range(0, 32, 2), "#tree"),
    ("An end of the line", "Between two", "b", SENTENCES, "#tree"),
    ("An end of the line, until its point is said", "Between two", "a", SENTENCES, "#said"),
    ("A triple to say", "Between two", "content", [",".join(event) for event in EVENTS], "#said"),
    ("Two facts to say", "Between two", "content", [f"{who},{what}; {who},wear,hat" for who, what in EVENTS], "#said"),
    ("A sentence to say", "Between two", "content", SENTENCES, "#said"),
    ("The centre of the grid", "Around one", "centre", SENTENCES, "#cells"),
]
_SETTLE_MS = 1000  # Meanwhile the rest of the strip is said.
_TIME_ONE_CHANGE = """async ([field, value, shown]) => {
    const change = (part, kind) => new Promise((resolve) => new MutationObserver(resolve).observe(part, kind));
    const input = document.getElementById(field), part = document.querySelector(shown), start = performance.now();
    const drawn = change(shown === "#said" ? document.getElementById("tree") : part, { childList: true });
    input.value = value;
    input.dispatchEvent(new Event("input"));
    await drawn;
    while (part.classList.contains("stale")) await change(part, { attributes: true });
    await new Promise(requestAnimationFrame);
    const refusal = document.querySelector(".error:not(:empty)");
    if (refusal) throw new Error(refusal.textContent);
    return performance.now() - start;
}"""


def time_changes(tab):
    for name, view, field, values, shown in CHANGES:
        tab.goto(tab.url)
        tab.wait_for_selector("#said:not(:empty)")
        tab.get_by_label(view).check()
        waits, work = [], []
        for value in values:
            tab.wait_for_timeout(_SETTLE_MS)
            processes = psutil.Process().children(recursive=True)
            before = cpu_milliseconds(processes)
            waits.append(tab.evaluate(_TIME_ONE_CHANGE, [field, value, shown]))
            work.append(cpu_milliseconds(processes) - before)
        yield name, median_and_most(waits[1:]), median_and_most(work[1:])  # The first try warms up.


def cpu_milliseconds(processes):
    return 1000 * sum(times.user + times.system for times in map(psutil.Process.cpu_times, processes))


def median_and_most(times):
    return f"{statistics.median(times):.0f} ({max(times):.0f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--picture", help="time nothing, and save a picture of the tab as it opens")
    picture = parser.parse_args().picture
    with tempfile.TemporaryDirectory() as empty, tensorboard(empty) as address, chromium() as browser:
        tab = open_tab(browser.new_page(viewport=LAPTOP), address)
        if picture:
            tab.wait_for_timeout(3 * _SETTLE_MS)
            tab.page.screenshot(path=picture)
        else:
            print(table(("Change", "Wait in ms: median (most)", "CPU in ms"), list(time_changes(tab))))


if __name__ == "__main__":
    main()
