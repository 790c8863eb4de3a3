"""Tokens that are read from the front, as TeX reads them: by arguments, with room to put tokens back."""

from collections.abc import Sequence

from prml_core.symbolic.reading.tokens import Token, Tokens, spelling

_BRACES = {"{": 1, "}": -1}


class Stream:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._ahead = list(reversed(tokens))

    def __bool__(self) -> bool:
        return bool(self._ahead)

    def push(self, tokens: Sequence[Token]) -> None:
        self._ahead.extend(reversed(tokens))

    def pop(self) -> Token:
        if not self._ahead:
            raise ValueError("a brace is not closed, or a command lacks an argument")
        return self._ahead.pop()

    def touches(self, text: str) -> bool:
        """Return whether `text` comes next, with no space before it."""
        return bool(self._ahead) and self._ahead[-1].text == text

    def glimpse(self, count: int) -> str:
        """Return the text of the next few tokens, and leave them."""
        return "".join(x.text for x in reversed(self._ahead[-count:]))

    def peek(self) -> str:
        """Skip spaces, and return what comes next, which is "" at the end."""
        while self.touches(" "):
            self._ahead.pop()
        return self._ahead[-1].text if self._ahead else ""

    def take(self, *texts: str) -> bool:
        """Skip the next token if it is one of `texts`, and return whether it was."""
        if found := self.peek() in texts:
            self.pop()
        return found

    def token(self) -> Token:
        """Return the next token that is not a space."""
        self.peek()
        return self.pop()

    def until(self, *closing: str) -> Tokens:
        """Return the tokens before `closing`, which counts only outside braces, and skip it."""
        tokens, depth, size = [], 0, len(closing)
        while True:
            tokens.append(token := self.pop())
            if depth == 0 and token.text == closing[-1] and tuple(x.text for x in tokens[-size:]) == closing:
                return tuple(tokens[:-size])
            depth += _BRACES.get(token.text, 0)

    def delimited(self, *closing: str) -> Tokens:
        """Return the argument that `closing` ends, less its braces if it is one group."""
        tokens = self.until(*closing)
        group = Stream(tokens)
        inner = group.argument() if group.touches("{") else tokens
        return tokens if group else inner

    def argument(self) -> Tokens:
        """Return the next token, or what the next braces hold."""
        return self.until("}") if self.take("{") else (self.token(),)

    def optional(self) -> Tokens | None:
        """Return what the next square brackets hold, if they come next."""
        return self.delimited("]") if self.take("[") else None

    def name(self) -> str:
        return spelling(self.argument())
