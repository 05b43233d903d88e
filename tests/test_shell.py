"""A printed command must reach gdanim as it was meant."""

from types import SimpleNamespace

import gdanim
from gdanim.files import shell


def test_explore_quotes_what_the_command_prompt_would_act_on(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "-t.csv").write_text("R&D,x^2\n1,2\n2,5\n4,6\n", encoding="utf-8")
    monkeypatch.setattr(shell, "os", SimpleNamespace(name="nt"))
    assert gdanim.explore("-t.csv", "x^2").command == 'gdanim render ./-t.csv --x "R&D" --y "x^2"'
