import subprocess
import sys

from prml_core.site import show_source, source


class Shape:
    def area(self):
        return 0


def perimeter():
    return 1


def test_methods_and_functions_are_shown_as_one_python_block(monkeypatch):
    shown = []
    monkeypatch.setattr(source, "display", lambda bundle, raw: shown.append(bundle))
    show_source(Shape.area, perimeter)
    block = "````python\ndef area(self):\n    return 0\n\n\ndef perimeter():\n    return 1\n````"
    assert shown == [{"text/markdown": block}]


def test_notebooks_need_no_sphinx():
    subprocess.run([sys.executable, "-c", "import sys, prml_core.site; assert 'sphinx' not in sys.modules"], check=True)
