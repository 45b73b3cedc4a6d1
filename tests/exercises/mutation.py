"""Generate mutants of a solution: copies of its syntax tree with one small error each."""

import ast
import copy
from collections import defaultdict
from numbers import Number

import numpy as np
import pandas as pd

import pcalab as lab

OPERATOR_SWAPS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Gt],
}
CONFUSABLE_NAMES = [
    ("mean", "median", "sum"),
    ("var", "std"),
    ("cov", "corr"),
    ("max", "min"),
    ("idxmax", "idxmin", "argmax"),
    ("nlargest", "nsmallest"),
    ("sin", "cos"),
    ("radians", "degrees"),
    ("eigh", "eig"),
    ("loc", "iloc"),
    ("scores", "loadings"),
    ("variances", "explained"),
    ("index", "columns"),
    ("PC1", "PC2", "PC3"),
    ("length", "width", "height"),
    ("shot", "discus"),
    ("father", "daughter"),
    ("data", "confidence"),
    ("a", "b", "c", "d"),
]
COSMETIC_KEYWORDS = {"color", "label", "linestyle", "height", "corner", "strict"}
COSMETIC_CALLS = ("ax.set(", "ax.legend(", "plt.show(")
DATA_TYPES = (Number, np.ndarray, pd.Series, pd.DataFrame, lab.PCA)


def generate_mutants(code, variables):
    """Return the mutants of `code`, by a description of the form "original -> replacement".

    `variables` maps the name of each variable in scope to a value that it holds.
    """
    tree, mutants = ast.parse(code), {}
    seen_sources, description_counts = {ast.unparse(tree)}, defaultdict(int)
    for node, context in _walk_mutable_nodes(tree, tree):
        for replacement in _list_replacements(node, variables):
            # The deepcopy memo substitutes `replacement` for `node`.
            mutant = ast.unparse(copy.deepcopy(tree, {id(node): replacement}))
            if mutant not in seen_sources:
                seen_sources.add(mutant)
                mutated_context = copy.deepcopy(context, {id(node): replacement})
                description = f"{_get_first_line(context)} -> {_get_first_line(mutated_context)}"
                description_counts[description] += 1
                mutants[description + "'" * (description_counts[description] - 1)] = mutant
    return mutants


def _get_first_line(node):
    return ast.unparse(node).partition("\n")[0]


def _walk_mutable_nodes(node, parent):
    """Yield each node with the enclosing expression that identifies it in a description."""
    if isinstance(node, ast.Expr) and ast.unparse(node).startswith(COSMETIC_CALLS):
        return
    if isinstance(node, ast.keyword) and node.arg in COSMETIC_KEYWORDS:
        return
    is_leaf = isinstance(node, ast.Name | ast.Constant)
    yield node, parent if is_leaf else node
    for child in ast.iter_child_nodes(node):
        yield from _walk_mutable_nodes(child, node)


def _list_confusable_names(name):
    return [alternative for group in CONFUSABLE_NAMES if name in group for alternative in group]


def _get_type_signature(value):
    if isinstance(value, Number):
        return Number
    # Substituting thousands of columns for a small table would take seconds to run.
    is_large = getattr(value, "size", 0) > 10_000
    return type(value), getattr(value, "ndim", None), is_large


def _list_replacements(node, variables):
    match node:
        case ast.BinOp(left, operator, right):
            yield from (
                ast.BinOp(left, operator_type(), right)
                for operator_type in OPERATOR_SWAPS.get(type(operator), [])
            )
            yield from (left, right)
            if not isinstance(operator, ast.Add | ast.Mult):
                yield ast.BinOp(right, operator, left)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Compare(left, [operator], right):
            yield from (
                ast.Compare(left, [operator_type()], right)
                for operator_type in OPERATOR_SWAPS.get(type(operator), [])
            )
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(float(value)):
            yield from (ast.Constant(round(value * factor, 6)) for factor in (0.95, 1.05))
        case ast.Constant(str(value)):
            yield from map(ast.Constant, _list_confusable_names(value))
        case ast.Attribute(value, attribute, ast.Load()):
            yield from (
                ast.Attribute(value, other_attribute)
                for other_attribute in _list_confusable_names(attribute)
            )
            if attribute == "T":
                yield value
        case ast.Subscript(value, index, ast.Load()):
            yield value
            if not isinstance(index, ast.Tuple | ast.List) and "'" not in ast.unparse(index):
                yield ast.Subscript(value, ast.Tuple([ast.Slice(), index]))
        case ast.Tuple(elements) | ast.List(elements) if len(elements) > 1:
            yield ast.copy_location(type(node)([*elements[1:], elements[0]], node.ctx), node)
            yield type(node)(elements[:-1], node.ctx)
        case ast.Name(name, ast.Load()) if isinstance(variables.get(name), DATA_TYPES):
            type_signature = _get_type_signature(variables[name])
            yield from (
                ast.Name(other_name)
                for other_name, value in variables.items()
                if isinstance(value, DATA_TYPES) and _get_type_signature(value) == type_signature
            )
            if getattr(variables[name], "ndim", 0) == 2:
                yield ast.Attribute(node, "T")
        case ast.Call(function, arguments, keywords):
            yield from _list_call_replacements(function, arguments, keywords)
        case ast.If(_, body, orelse):
            yield from (ast.If(ast.Constant(value), body, orelse) for value in (True, False))
        case ast.Break():
            yield ast.Continue()
        case ast.Expr():
            yield ast.Pass()


def _list_call_replacements(function, arguments, keywords):
    method = getattr(function, "attr", "")
    if method and not arguments:
        yield function.value
    if len(arguments) == 1:
        yield arguments[0]
    if len(arguments) > 1:
        yield ast.Call(function, [arguments[1], arguments[0], *arguments[2:]], keywords)
    for keyword in keywords:
        if keyword.arg not in COSMETIC_KEYWORDS:
            yield ast.Call(
                function,
                arguments,
                [other_keyword for other_keyword in keywords if other_keyword is not keyword],
            )
    if method in ("var", "std", "cov") and not keywords:
        yield ast.Call(function, arguments, [ast.keyword("ddof", ast.Constant(0))])
    if method in ("mean", "median", "sum", "var", "std") and not keywords:
        for axis in (1, None):
            yield ast.Call(function, arguments, [ast.keyword("axis", ast.Constant(axis))])
