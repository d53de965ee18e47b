"""Turning chapter sources into notebooks, a site and a PDF. Needs the ``book`` extra."""

import sys

# jsonschema, which nbformat and Jupyter Book import, spends over a second on this optional
# checker of IRIs. No notebook or setting has one, so it is marked as absent.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
