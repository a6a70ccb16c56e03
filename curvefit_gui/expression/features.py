"""The parts of an expression that make its curve swing, peak, kink or jump."""

from collections.abc import Collection, Iterator

from curvefit_gui.expression.tree import COMPARISONS, Binary, Call, Expression, names


def _nodes(tree: Expression) -> Iterator[Expression]:
    yield tree
    for child in tree.children:
        yield from _nodes(child)


def angles(tree: Expression) -> list[Expression]:
    """The argument of each sine and cosine."""
    waves = (node for node in _nodes(tree) if isinstance(node, Call) and node.function in ("sin", "cos"))
    return list(dict.fromkeys(wave.arguments[0] for wave in waves))


def raised(tree: Expression) -> list[Expression]:
    """The base of each power. A peak lies where one is zero."""
    return list(dict.fromkeys(node.left for node in _nodes(tree) if isinstance(node, Binary) and node.operator == "^"))


def switches(tree: Expression) -> Iterator[Expression]:
    """What changes sign at each corner, jump and pole."""
    for node in _nodes(tree):
        match node:
            case Call("abs" | "sign", (inner,)) | Binary("/", _, inner):
                yield inner
            case Call("min" | "max", (left, right)):
                yield left - right
            case Binary(operator, left, right) if operator in COMPARISONS:
                yield left - right


def has_corners(tree: Expression, parameters: Collection[str]) -> bool:
    """Whether one of the parameters moves a kink or a step."""
    return any(
        any(name in parameters for name in names(node))
        for node in _nodes(tree)
        if (isinstance(node, Call) and node.function in ("abs", "min", "max", "sign", "floor"))
        or (isinstance(node, Binary) and node.operator in COMPARISONS)
    )
