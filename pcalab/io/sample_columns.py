"""For samples="columns", distinguish sample columns from numeric annotation columns.

Samples form a block of columns that are similar in name and in distribution. A column is excluded
only if two of three criteria (name, position, values) agree. A single one raises `DataError`.
"""

import re
from collections import Counter, defaultdict
from itertools import chain, filterfalse

import pandas as pd

from pcalab.errors import format_names
from pcalab.io.headings import (
    ANNOTATION_PATTERN,
    ANNOTATION_WORDS,
    COORDINATE_SYSTEM_WORDS,
    COORDINATE_WORDS,
    IDENTIFIER_PATTERN,
    QUANTITY_WORDS,
    STATISTIC_WORDS,
    get_name_features,
    get_name_template,
    split_words,
)
from pcalab.io.selection import create_columns_error
from pcalab.io.similarity import ColumnSimilarity
from pcalab.io.summaries import choose_subsample_indices, find_summaries

MAX_BLOCK_COUNT = 12


def find_sample_columns(numbers: pd.DataFrame, headings: list[str]) -> list[int]:
    """Return the positions of the samples among the columns of `numbers`.

    Raises:
        DataError: if there are several blocks, or a column could be a sample or an annotation.
    """
    similarity = ColumnSimilarity(numbers)
    columns = _exclude_named_annotations(list(numbers.columns), headings, similarity)
    blocks = _find_parallel_blocks(columns, headings, similarity)
    if blocks and not all(_is_statistics_block(block, headings) for block in blocks):
        message = "The file has several blocks of columns, such as one for each kind of value."
        raise create_columns_error(message, blocks[:MAX_BLOCK_COUNT], headings)

    row_indices = choose_subsample_indices(len(columns), len(numbers))
    subsample = numbers.iloc[row_indices][columns].to_numpy(float)
    summary_indices, ambiguous_indices = find_summaries(subsample.T, [headings[i] for i in columns])
    ambiguous_summaries = {columns[index] for index in ambiguous_indices}
    columns = [column for index, column in enumerate(columns) if index not in summary_indices]
    if not columns:
        return []
    sample_columns, ambiguous_columns = _partition_columns(columns, headings, similarity)
    if ambiguous_columns := ambiguous_columns | ambiguous_summaries:
        names = format_names(headings[column] for column in sorted(ambiguous_columns))
        message = f"Column {names} could hold a sample or describe the variables."
        candidates = [sample_columns - ambiguous_columns, sample_columns | ambiguous_columns]
        candidates += [ambiguous_columns] if len(ambiguous_columns) > 1 else []
        raise create_columns_error(message, candidates, headings)
    return sorted(sample_columns)


def _is_statistics_block(columns: list[int], headings: list[str]) -> bool:
    return all(split_words(headings[column]) & STATISTIC_WORDS for column in columns)


def _exclude_named_annotations(
    columns: list[int], headings: list[str], similarity: ColumnSimilarity
) -> list[int]:
    """Drop the columns whose whole heading is a standard annotation, such as Length or padj."""
    has_coordinates = any(
        split_words(heading) & COORDINATE_SYSTEM_WORDS for heading in headings[:50]
    )
    coordinate_words = COORDINATE_SYSTEM_WORDS | COORDINATE_WORDS if has_coordinates else set()
    numbered_columns = _find_numbered_columns(columns, headings)

    def is_annotation(column: int) -> bool:
        if ANNOTATION_PATTERN.fullmatch(headings[column]):
            return True
        words = set() if column in numbered_columns else split_words(headings[column])
        return len(words) <= 2 and bool(words & coordinate_words)

    columns = list(filterfalse(is_annotation, columns))
    # A sample may be named ID, so drop such a column only if it is first or last and has integers.
    for end_index in (0, -1):
        while columns and IDENTIFIER_PATTERN.fullmatch(headings[columns[end_index]]):
            if similarity.has_fractions[columns[end_index]]:
                break
            del columns[end_index]
    return columns


def _find_parallel_blocks(
    columns: list[int], headings: list[str], similarity: ColumnSimilarity
) -> list[list[int]]:
    """Return the blocks that repeat the same sample names with another prefix or suffix."""
    affix_groups: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for column in columns:
        heading = headings[column]
        for match in re.finditer(r"[\W_]+", heading):
            affix_groups[heading[: match.end()], ""][heading[match.end() :]] = column
            affix_groups["", heading[match.start() :]][heading[: match.start()]] = column
    # Each group maps a sample name to its column. The empty affix represents whole headings.
    affix_groups = {affixes: group for affixes, group in affix_groups.items() if len(group) > 1}
    affix_groups["", ""] = {headings[column]: column for column in columns}
    affixes_by_name = defaultdict(list)
    for affixes, group in affix_groups.items():
        for name in group:
            affixes_by_name[name].append(affixes)

    # A factorial design repeats names too (WT_1, KO_1), but its blocks have similar distributions.
    best_score, best_blocks = (False, 0), []
    for sample_names in dict.fromkeys(tuple(sorted(group)) for group in affix_groups.values()):
        blocks = {
            "".join(affixes): sorted(affix_groups[affixes][name] for name in sample_names)
            for affixes in affixes_by_name[sample_names[0]][:MAX_BLOCK_COUNT]
            if all(name in affix_groups[affixes] for name in sample_names)
        }
        if len(set(map(get_name_template, blocks))) < 2:
            continue
        word_sets = list(map(split_words, blocks))
        quantity_sets = {frozenset(words & QUANTITY_WORDS) for words in word_sets}
        has_qualifier = any(
            subset < superset and subset & QUANTITY_WORDS
            for subset in word_sets
            for superset in word_sets
        )
        has_quantities = len(quantity_sets) > 1 or has_qualifier
        candidate_blocks = list(blocks.values())
        score = (has_quantities, len(sample_names) * len(blocks))
        if score <= best_score:
            continue
        if has_quantities or similarity.has_dissimilar_block(candidate_blocks):
            best_score = score
            all_columns = sorted(chain(*candidate_blocks))
            best_blocks = candidate_blocks if has_quantities else [*candidate_blocks, all_columns]
    return best_blocks


def _partition_columns(
    columns: list[int], headings: list[str], similarity: ColumnSimilarity
) -> tuple[set[int], set[int]]:
    """Return the sample columns and the ambiguous columns. All others are annotations."""
    numbered_columns = _find_numbered_columns(columns, headings)
    keyword_columns = _find_annotation_keyword_columns(columns, headings, numbered_columns)
    non_keyword_columns = set(columns) - keyword_columns
    candidates = sorted(non_keyword_columns) or columns
    reference_column = similarity.find_reference_column(candidates, numbered_columns)
    similar_columns = similarity.find_similar_columns(reference_column, columns)

    # Text and excluded columns divide the file into runs of adjacent columns. The block consists
    # of the similar candidates in the reference's run, and the candidates with matching names.
    run_ids = {column: column - index for index, column in enumerate(columns)}
    reference_run = {
        column for column in candidates if run_ids[column] == run_ids[reference_column]
    }
    similarly_named_columns = _find_similarly_named_columns(
        reference_run & similar_columns, columns, headings
    )
    block = similarly_named_columns.intersection(candidates)
    block_start, block_end = min(block), max(block)
    block_run_ids = {run_ids[column] for column in block}

    sample_columns = set(block)
    sample_like_columns = similar_columns | numbered_columns | similarly_named_columns
    ambiguous_columns = (keyword_columns - block) & sample_like_columns
    annotation_columns = keyword_columns - similar_columns
    for column in non_keyword_columns - block:
        is_in_block_run = run_ids[column] in block_run_ids
        if is_in_block_run and block_start < column < block_end:
            sample_columns.add(column)
        elif similarity.is_empty[column]:
            continue
        elif is_in_block_run and column in similar_columns:
            sample_columns.add(column)
        else:
            # Exclude the column only if both its position and its values differ from a sample's.
            columns_between = range(column + 1, block_start) or range(block_end + 1, column)
            is_adjacent = is_in_block_run and annotation_columns.isdisjoint(columns_between)
            adjacent_columns = sorted({column - 1, column + 1} & non_keyword_columns)
            if (
                is_adjacent
                or column in sample_like_columns
                or len(block) < 2
                or similarity.find_similar_columns(column, adjacent_columns)
            ):
                ambiguous_columns.add(column)
    return sample_columns, ambiguous_columns


def _find_numbered_columns(columns: list[int], headings: list[str]) -> set[int]:
    """Return the columns whose heading differs from another's only in digits, as S1 and S2 do."""
    templates = {column: get_name_template(headings[column]) for column in columns}
    template_counts = Counter(templates.values())
    return {column for column in columns if template_counts[templates[column]] > 1}


def _find_annotation_keyword_columns(
    columns: list[int], headings: list[str], numbered_columns: set[int]
) -> set[int]:
    """Return the columns whose heading is "#" or contains one of `ANNOTATION_WORDS`."""
    words_by_column = {column: split_words(headings[column]) for column in columns}
    word_counts = Counter(chain(*words_by_column.values()))
    # A word in more than half of the headings belongs to the sample names.
    keywords = {word for word in ANNOTATION_WORDS if 2 * word_counts[word] <= len(columns)}

    def has_keyword(column: int) -> bool:
        if len(headings[column]) <= 2:  # ID and SE may be sample names.
            return headings[column] == "#"
        matched_keywords = words_by_column[column] & keywords
        return bool(
            matched_keywords & STATISTIC_WORDS if column in numbered_columns else matched_keywords
        )

    return set(filter(has_keyword, columns))


def _find_similarly_named_columns(
    reference_columns: set[int], columns: list[int], headings: list[str]
) -> set[int]:
    """Return the `columns` whose first or last token matches one of `reference_columns`."""
    features_by_column = {column: get_name_features(headings[column]) for column in columns}
    reference_features = set().union(*(features_by_column[column] for column in reference_columns))
    return {column for column in columns if features_by_column[column] & reference_features}
