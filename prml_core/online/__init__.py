"""The boxes in which the online book marks a reader's work.

At build time, `boxes` writes each box as HTML, with a pickled marker inside. In the browser, the scripts in `static`
hand that marker and the reader's text to `markers`, which runs the same checker as JupyterLab does.
"""
