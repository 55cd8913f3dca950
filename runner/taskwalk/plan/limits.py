"""How large a file, a case and a tree of folders may be."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 20 * MEGABYTE
UNPACKED_BYTES = 200 * MEGABYTE
CASES = 20_000
STEPS = 2_000
FOLDER_DEPTH = 32

# The rest stop files that are within the limits above and would still take minutes to read.
DOCUMENT_LINES = 50_000
PASSAGE_CHARACTERS = 100_000
TABLE_ROWS = 1_000_000
FRONT_MATTER_BYTES = MEGABYTE
NESTING = 20
YAML_VALUES = 200_000
PDF_PAGE_BYTES = 5 * MEGABYTE
PDF_SECONDS = 30
FOLDER_VISITS = 100
