"""Eval cases: their files, the scratch desk that they run on, the verdicts and the reports."""
