"""Rewrites the code lists beside this file.

    pip install pycountry==26.2.16 python-iso639==2026.1.31 && python generate.py

pycountry carries Debian's iso-codes data, and python-iso639 the ISO 639-3 table of SIL International.
"""
import textwrap
from pathlib import Path

import iso639
import pycountry

LISTS = {
    "country-alpha-2": {c.alpha_2 for c in pycountry.countries},
    "country-alpha-3": {c.alpha_3 for c in pycountry.countries},
    "country-numeric": {c.numeric for c in pycountry.countries},
    "currency-alphabetic": {c.alpha_3 for c in pycountry.currencies},
    "currency-numeric": {c.numeric for c in pycountry.currencies},
    "language-alpha-2": {c.alpha_2 for c in pycountry.languages if hasattr(c, "alpha_2")},
    "language-alpha-3": {c.part3 for c in iso639.ALL_LANGUAGES if c.status == "A"},
    "subdivision": {c.code for c in pycountry.subdivisions},
}

for name, codes in LISTS.items():
    text = textwrap.fill(" ".join(sorted(codes)), width=160, break_on_hyphens=False)
    Path(__file__).with_name(name + ".txt").write_text(text + "\n")
