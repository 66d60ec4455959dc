"""Formatting numbers, shapes and users' values for messages and pictures."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shape_text(shape: tuple[int, ...]) -> str:
    return "×".join(map(str, shape))


def shown(value: object) -> str:
    """Return the repr of a value, shortened for a message."""
    try:
        text = repr(value)
    except ValueError:  # Python will not print an int of thousands of digits.
        return "(too many digits to show)"
    return text if len(text) <= 60 else f"{text[:57]}..."


def cost_text(cost: float) -> str:
    """Format a cost for display. A whole number is shown in full, with no decimal point."""
    return f"{cost:.0f}" if cost.is_integer() and cost < 1e16 else f"{cost:.10g}"


def quoted(text: str) -> str:
    """Quote a user's text for a message, shortened if it is long."""
    return repr(text if len(text) <= 30 else f"{text[:30]}...")
