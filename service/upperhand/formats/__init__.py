"""Files and text in and out. Pure.

In: `files`, `decoding` and `coercion` for JSON and YAML, `tables` for CSV and xlsx, `rosters` and `dice`.
Out: `sentences`, `posts`, `recaps`, `transcripts` and what they are made with, and `study_tables`.
"""
