"""LaTeX and Markdown without their code, as LaTeX in which every line keeps its number."""

import re

DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|dmath|IEEEeqnarray|aligned"
DECLARATION = re.compile(r"[ \t]*%+[ \t]*(let|const in|given)[ \t]+(\S.*)")

# Each pattern that finds no end takes the rest, so that no text is searched twice.
_VERBATIM = re.compile(
    r"""\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|tikzpicture)\}.*?(?:\\end\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{\[])[^\n]*?(?:(?P=mark)|$)
    | \\(?:url|href)\{[^}\n]*
    | \\end\{document\}.*
    | (?P<kept>\\.|%[^\n]*)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_PARAGRAPH = r"(?:\\.|[^\\$\n]|\n(?![ \t]*\n))"
_MARKDOWN = re.compile(
    rf"""^[ \t>]*(?P<fence>`{{3,}}+|~{{3,}}+)(?P<language>[^`\n]*)\n(?P<fenced>.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    | (?P<comment><!--.*?(?:-->|\Z))
    | ^(?P<heading>\#{{1,6}}[ ])
    | (?P<kept>^[ \t]*%[^\n]*)
    | \$`(?P<quoted>[^`\n]+)`\$
    | (?<!`)(?P<ticks>`++)[^`\n]*(?P=ticks)
    | (?P<display>\$\$.*?(?:\$\$|\Z)
        | \\begin\{{(?P<name>(?:{DISPLAYS})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z)
        | \\[\[(].*?(?:\\[\])]|(?=\n[ \t]*\n)|\Z))
    | (?P<inline>(?!(?<=[0-9])\$\s)\$(?:(?![0-9]){_PARAGRAPH}++\$|{_PARAGRAPH}++(?<!\s)\$(?![0-9])))
    | (?P<escaped>\\.) | [$%]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def from_latex(text: str) -> str:
    return _VERBATIM.sub(lambda match: match["kept"] or _blank(match[0]), text)


def from_markdown(text: str) -> str:
    """In prose, `%` begins a comment only at the start of a line, and the `$` of a price begins nothing."""
    return _MARKDOWN.sub(_translated, text)


def _blank(text: str) -> str:
    return " " + "\n" * text.count("\n")


def _translated(match: re.Match[str]) -> str:
    if match["fence"] and match["language"].strip(" {}") == "math":
        rows = re.sub(r"(?m)^:\w+:.*", "", match["fenced"])  # MyST's options
        return _mathematics(f"$$\n{rows}$$")
    if match["comment"]:
        lines = match["comment"].removeprefix("<!--").removesuffix("-->").split("\n")
        return "\n".join(line if DECLARATION.match(line) else "" for line in lines)
    if match["heading"]:
        return r"\section "
    if match["quoted"]:
        return f"${match['quoted']}$"
    if formula := match["display"] or match["inline"]:
        return _mathematics(formula)
    return match["kept"] or match["escaped"] or _blank(match[0])


def _mathematics(formula: str) -> str:
    """Undo what Markdown asks of a formula: the marks of a quotation, and escaped underscores."""
    first, *rows = formula.replace(r"\_", "_").split("\n")
    if all(row.lstrip().startswith(">") for row in rows):
        rows = [row.lstrip("> \t") for row in rows]
    return "\n".join([first, *(row if row.strip() else "%" for row in rows)])
