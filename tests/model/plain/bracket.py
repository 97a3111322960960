"""A single-elimination bracket: a list of lines for each step, where line 1 meets line 2."""


def seeded_lines(seeds):
    """The top seeds are kept apart, and get the byes."""
    order = [0]
    while len(order) < len(seeds):
        order = [seed for top in order for seed in (top, 2 * len(order) - 1 - top)]
    return [seeds[seed] if seed < len(seeds) else None for seed in order]


def meetings(lines):
    return [tuple(name for name in lines[at : at + 2] if name) for at in range(0, len(lines), 2)]


def steps_reached(steps):
    """`steps` ends with the champion's line."""
    return {name: step for step, lines in enumerate(steps) for name in lines if name}
