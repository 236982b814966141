# What the package's checks and its example need.
channels: [conda-forge]
dependencies:
  - python=3.13
  - pandas=3.0
  - pyarrow
  - polars=1
  - geopandas-base=1
  - pyproj
  - matplotlib-base
  - ipykernel
  - nbclient
  - pip
  - hatchling
  - pytest
  - ruff=0.16
  - mypy=1.20
  - pandas-stubs=3.0
