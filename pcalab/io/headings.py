"""Patterns for row and column names. Callers combine a match with position and values."""

import re

IDENTIFIER_PATTERN = re.compile(
    r"(?i:(.*[\W_])?ids?|id[\W_].*|(sample|gene|subject|patient|probe)id)|.*[a-z](ID|Id)"
)
DATE_OR_BARCODE_PATTERN = re.compile(r"(.*[\W_])?date|.+bar ?code", re.IGNORECASE)
_NUMBER_SUFFIX = r"[\W_]*(no|nr|num|number|code|#)\.?"
SAMPLE_NAME_PATTERN = re.compile(
    r"(sample|specimen|subject|patient|participant|individual|animal|mouse|rat|plant|well|case"
    rf"|record|row|obs|observation)s?(names?|{_NUMBER_SUFFIX})?\.?|(.*[\W_])?names?|identifier"
    rf"|(run|batch|plate|injection){_NUMBER_SUFFIX}|barcode|accession|#|unnamed: 0|\.\.\.1",
    re.IGNORECASE,
)
# Identifier headings that can also name a measurement, such as "protein", "NO" or "index".
AMBIGUOUS_NAME_PATTERN = re.compile(
    rf"(gene|probe|feature|protein|taxon|otu|variable|run)s?(names?|{_NUMBER_SUFFIX})?"
    r"|index|code|no\.?|nr\.?",
    re.IGNORECASE,
)
ANNOTATION_PATTERN = re.compile(
    r"((gene|transcript|effective)[\W_]?)?length|chr(om(osome)?)?|strand|entrez.*|description"
    r"|basemean|log2?(fc|foldchange)|p[\W_]?(val(ue)?|adj)|fdr|m/?z|retention[\W_]?time",
    re.IGNORECASE,
)
STATISTIC_WORDS = frozenset({"mean", "average", "avg", "median", "stdev"})
ANNOTATION_WORDS = STATISTIC_WORDS | frozenset(
    {"length", "mass", "weight", "mz", "retention", "charge", "score", "rank", "number", "id"}
    | {"ave", "sd", "std", "se", "cv", "stat"}
    | {"fc", "fold", "pvalue", "pval", "padj", "qvalue", "qval", "fdr"}
)
# These can be sample names, so they mark annotations only with one of COORDINATE_SYSTEM_WORDS.
COORDINATE_WORDS = frozenset({"start", "end", "stop", "width", "pos", "position", "rt"})
COORDINATE_SYSTEM_WORDS = frozenset({"chr", "chrom", "chromosome", "seqnames", "strand", "mz"})
QUANTITY_WORDS = frozenset(
    {"intensity", "area", "height", "abundance", "count", "counts", "reads", "tpm", "fpkm", "rpkm"}
    | {"cpm", "raw", "norm", "normalized", "normalised", "frac", "percent", "peptides", "coverage"}
)
GROUP_LABEL_PATTERN = re.compile(
    r"(label|group|class|batch|condition|treatment)e?s?", re.IGNORECASE
)
SUMMARY_PATTERN = re.compile(
    r"((grand )?totals?|sum|overall|mean|average|avg|median)( ?\(.*\))?:?", re.IGNORECASE
)
# These can be gene names ("MAX"), so they mark summaries only next to a SUMMARY_PATTERN match.
DISPERSION_PATTERN = re.compile(
    r"(sd|sem?|st(d|dev|d\.? ?dev)\.?|var(iance)?|%?cv ?%?|min(imum)?|max(imum)?|n|count):?",
    re.IGNORECASE,
)


def is_name_heading(heading: str) -> bool:
    """Return whether a column with this heading may hold the names of the rows."""
    patterns = (IDENTIFIER_PATTERN, SAMPLE_NAME_PATTERN, AMBIGUOUS_NAME_PATTERN)
    return any(pattern.fullmatch(heading) for pattern in patterns)


def split_words(heading: str) -> set[str]:
    """Return the lowercase words of a heading.

    >>> sorted(split_words("row m/z")), sorted(split_words("logFC p-value"))
    (['mz', 'row'], ['fc', 'log', 'pvalue'])
    """
    heading = re.sub(r"(?i)\b([mpq])[-/ ._](z|val)", r"\1\2", heading)
    heading = re.sub(r"(?<=\d)[A-Z]+|[A-Z]+(?=\d)", " ", heading)  # Remove codes, as in "A0SD".
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)}


def get_name_template(name: str) -> str:
    """Replace each run of digits by "0", so that numbered names compare equal."""
    return re.sub(r"\d+", "0", name)


def get_name_features(name: str) -> set[str]:
    """Return the templates of the first and last tokens, for matching related sample names."""
    tokens = re.findall(r"[^\W_]+", get_name_template(name)) or [name]
    return {f"^{tokens[0]}", f"{tokens[-1]}$"}
