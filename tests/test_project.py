"""The manual matches the product."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import tipoff
from tipoff.cli import main
from tipoff.forecast.files import BUNDLED

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def commands(group=main, prefix="tipoff"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{prefix} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[0].read_text(), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(("name", "command"), list(commands()))
def test_every_option_has_help_and_its_own_row_on_a_page_about_its_command(name, command):
    manual = "".join(text for text in map(Path.read_text, PAGES[1:]) if name in text)
    rows = set(re.findall(r"--[a-z-]+", " ".join(re.findall(r"^(?:\|[^|]+|#+ .*)", manual, re.MULTILINE))))
    options = [option for option in command.params if isinstance(option, click.Option)]
    assert manual and command.help and all(option.help for option in options)
    assert [option.opts for option in options if not rows & set(option.opts)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text())
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert [target for target, _ in targets if not target.exists()] == []
    assert [(target.name, anchor) for target, anchor in targets if anchor and anchor not in anchors(target)] == []
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()


def test_the_readmes_commands_print_what_it_says(run):
    sessions = [part.splitlines() for block in examples("console") for part in block.split("$ tipoff ")[1:]]
    assert len(sessions) >= 3
    for line, *shown in sessions:
        printed = run(*shlex.split(line)).output
        assert [text for text in shown if text.strip() not in printed and text != "..."] == []


def test_the_readmes_python_runs(capsys):
    (example,) = examples("python")
    exec(example)
    assert capsys.readouterr().out.strip() == example.rpartition("# ")[2].strip()


def test_help_loads_no_heavy_library():
    script = "import sys; from tipoff.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in loaded and not {"numpy", "flask", "pandas"} & set(loaded)


def test_the_bundled_forecasts_are_small_and_whole():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 5_000_000
    for league, pairs in (("mbb", 66_430), ("wbb", 65_703)):
        bundled = tipoff.load(league).dictionary
        assert (str(bundled.as_of), len(bundled.pairs.margin), len(bundled.field.entrants)) == ("2026-03-15", pairs, 68)
        assert bundled.record.backtest and bundled.record.tournament
