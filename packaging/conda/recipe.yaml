# Built from a clone with rattler-build; see docs/galaxy.md.
package:
  name: msiseq_py
  version: 0.3.0

source:
  path: ../..

build:
  number: 0
  noarch: python
  script: python -m pip install . --no-deps --no-build-isolation
  python:
    entry_points:
      - msiseq = msiseq_py.cli:main

requirements:
  host:
    - python >=3.11,<3.13
    - hatchling >=1.27
    - pip
  run:
    # From Python 3.13 the package needs pyranges1, and one noarch package cannot ask for either.
    - python >=3.11,<3.13
    - arabic_reshaper >=3.0
    - click >=8.2
    - contourpy >=1.2
    - cyvcf2 >=0.31
    - matplotlib-base >=3.9
    - numpy >=2.0
    - openpyxl >=3.1
    - pandas >=3.0
    - pypdfium2 >=4.30
    - pyranges >=0.1.4,<1
    - pysam >=0.22
    - python-bidi >=0.6
    - python-isal >=1.7
    - reportlab >=4.2
    - scikit-learn >=1.8,<1.10
    - scipy >=1.13
    - threadpoolctl >=3.5
    - tqdm >=4.66

tests:
  - files:
      source:
        - test-data/msi_high.vcf
    script:
      - msiseq call test-data/msi_high.vcf --assay exome | cut -f 2 | grep -x MSI-H

about:
  summary: Microsatellite instability of a tumour, from its somatic VCF or MAF
  license: MIT
  license_file: LICENSE
