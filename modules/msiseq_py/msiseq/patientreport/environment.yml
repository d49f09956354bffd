channels:
  - conda-forge
dependencies:
  - conda-forge::pip=26.2
  - conda-forge::python=3.11
  # msiseq_py is in no package index, so pip installs this checkout, with its tested pins.
  - pip:
      - "--constraint ../../../../constraints.txt # name==version for every dependency"
      - "../../../.. # msiseq_py==0.3.0"
