"""Read and write files.

`reading.read_table` has three stages: parse (text_files, workbooks, r_files, number_parsing),
locate the data (formats, layout, summaries, sample_columns), and assemble the table with notes on
the excluded rows and columns (assembly).
"""
