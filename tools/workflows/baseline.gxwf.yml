class: GalaxyWorkflow
label: MSI calls with a new baseline
doc: >-
  Learns your assay's noise from earlier tumours, then calls new ones with it. Keep the baseline for
  later runs of 'MSI calls and report'.
license: MIT
creator:
  - class: Organization
    name: The msiseq authors
tags: [msi, cancer]
inputs:
  Earlier variants:
    position: {left: 0, top: 0}
    type: collection
    collection_type: list
    format: [vcf, vcf_bgzip, bcf, tabular, txt]
    doc: Somatic variants of 20 or more tumours, of which up to a third may be MSI-H.
  New variants:
    position: {left: 0, top: 110}
    type: collection
    collection_type: list
    format: [vcf, vcf_bgzip, bcf, tabular, txt]
    doc: The tumours to call. A MAF must have the datatype tabular, not maf.
  Assay:
    position: {left: 0, top: 220}
    type: text
    doc: What was sequenced. A panel also needs its name, its target regions or its size.
    restrictions:
      - {value: "", label: Choose one}
      - {value: exome, label: Whole exome}
      - {value: genome, label: Whole genome}
      - {value: panel, label: Gene panel}
    validators:
      - {type: regex, expression: "(?i)(exome|genome|panel)$", message: "Choose what was sequenced."}
  Named panel:
    position: {left: 0, top: 330}
    type: text
    optional: true
    doc: For a gene panel that msiseq knows.
    restrictOnConnections: true
  Size in megabases:
    position: {left: 0, top: 440}
    type: float
    optional: true
    doc: For a panel with no name or regions, or an exome or genome of unusual size.
  Target regions:
    position: {left: 0, top: 550}
    type: data
    format: [bed, interval, tabular, txt]
    optional: true
    doc: The sequenced regions, on the same genome build as the variants.
outputs:
  baseline:
    outputSource: Baseline/baseline
  findings:
    outputSource: Baseline/findings
  calls:
    outputSource: Call/calls
  report:
    outputSource: Call/report
steps:
  Baseline:
    position: {left: 320, top: 0}
    doc: Finds the noisy sites and the lowest allele fraction.
    tool_id: msiseq_baseline
    tool_version: 0.3.0+galaxy0
    in:
      variants|files: Earlier variants
      sequenced|assay_name: Assay
      sequenced|panel: Named panel
      sequenced|size_mb: Size in megabases
      sequenced|targets: Target regions
    state:
      variants: {layout: files}
      sequenced: {assay: workflow}
      reading: &reading
        min_vaf: 0.0
        min_depth: 0
        tumor_only: false
        matched_normal: false
        tumor_columns: []
        allow_unfiltered: false
        allow_pooling: false
        allow_non_human: false
      genome: {source: none}
      labels: null
      advanced: {label_column: null, msi_h_label: null, patient_chars: null, tcga_barcodes: false}
    out:
      baseline: {rename: MSI baseline}
      findings: {rename: What the baseline found}
  Call:
    position: {left: 640, top: 0}
    doc: One row for each new tumour, and a report.
    tool_id: msiseq_call
    tool_version: 0.3.0+galaxy0
    in:
      variants|files: New variants
      sequenced|assay_name: Assay
      sequenced|panel: Named panel
      sequenced|size_mb: Size in megabases
      sequenced|targets: Target regions
      baseline: Baseline/baseline
    state:
      variants: {layout: files}
      sequenced: {assay: workflow}
      reading: *reading
      genome: {source: none}
      classifier: {source: best}
      patients: {specimens: null, cancer_type: null, start: {group: unset}, methylation: null}
      signing: {laboratory: null, validations: [], date: null}
      advanced: {cancer_types: null, patient_chars: null, tcga_barcodes: false}
      extras: [report]
    out:
      calls: {rename: MSI calls}
      report: {rename: MSI report}
