"""Numbers, shapes and users' values, as messages and pictures show them."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shape_text(shape: tuple[int, ...]) -> str:
    return "×".join(map(str, shape))


def shown(value: object) -> str:
    """A caller's value, short enough for a message."""
    try:
        text = repr(value)
    except ValueError:  # Python will not print an int of thousands of digits.
        return "(too many digits to show)"
    return text if len(text) <= 60 else f"{text[:57]}..."


def cost_text(cost: float) -> str:
    """A cost for people to read: a whole one in full and with no fraction."""
    return f"{cost:.0f}" if cost.is_integer() and cost < 1e16 else f"{cost:.10g}"


def quoted(text: str) -> str:
    """Quote a user's text for a message, cut short if it is long."""
    return repr(text if len(text) <= 30 else f"{text[:30]}...")
