class: GalaxyWorkflow
label: MSI calls and report
doc: >-
  Calls the microsatellite instability of every tumour in a collection of variant files, and
  draws a report of the cohort and one of each tumour.
license: MIT
creator:
  - class: Organization
    name: The msiseq authors
tags: [msi, cancer]
inputs:
  Variants:
    position: {left: 0, top: 0}
    type: collection
    collection_type: list
    format: [vcf, vcf_bgzip, bcf, tabular, txt]
    doc: Somatic VCF, BCF or MAF files, or kits' reports. A MAF must have the datatype tabular, not maf.
  Assay:
    position: {left: 0, top: 110}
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
    position: {left: 0, top: 220}
    type: text
    optional: true
    doc: For a gene panel that msiseq knows.
    restrictOnConnections: true
  Size in megabases:
    position: {left: 0, top: 330}
    type: float
    optional: true
    doc: For a panel with no name or regions, or an exome or genome of unusual size.
  Target regions:
    position: {left: 0, top: 440}
    type: data
    format: [bed, interval, tabular, txt]
    optional: true
    doc: The sequenced regions, on the same genome build as the variants.
  Specimen details:
    position: {left: 0, top: 550}
    type: data
    format: [tabular, tsv, csv, xlsx, txt, data]
    optional: true
    doc: >-
      The patient sheet: a row for each tumour, with columns such as cancer_type, age and IHC. With a
      column stratum (high or low), the calls and reports give the Lynch risk.
  Baseline:
    position: {left: 0, top: 660}
    type: data
    format: [json]
    optional: true
    doc: Your assay's noise, from 'MSIseq baseline'.
  Laboratory file:
    position: {left: 0, top: 770}
    type: data
    format: [txt]
    optional: true
    doc: TOML with the laboratory's name and address, which head the reports.
outputs:
  calls:
    outputSource: Call/calls
  qc:
    outputSource: Call/qc
  report:
    outputSource: Report/report
  overview:
    outputSource: Report/overview
  per_tumor:
    outputSource: Report/per_tumor
  fhir:
    outputSource: Report/fhir
steps:
  Call:
    position: {left: 320, top: 0}
    doc: One row for each tumour.
    tool_id: msiseq_call
    tool_version: 0.3.0+galaxy0
    in:
      variants|files: Variants
      sequenced|assay_name: Assay
      sequenced|panel: Named panel
      sequenced|size_mb: Size in megabases
      sequenced|targets: Target regions
      baseline: Baseline
      patients|specimens: Specimen details
    state:
      variants: {layout: files}
      sequenced: {assay: workflow}
      reading:
        min_vaf: 0.0
        min_depth: 0
        tumor_only: false
        matched_normal: false
        tumor_columns: []
        allow_unfiltered: false
        allow_pooling: false
        allow_non_human: false
      genome: {source: none}
      classifier: {source: best}
      patients: {cancer_type: null, start: {group: unset}, methylation: null}
      signing: {laboratory: null, validations: [], date: null}
      advanced: {cancer_types: null, patient_chars: null, tcga_barcodes: false}
      extras: [qc, run_record]
    out:
      calls: {rename: MSI calls}
      qc: {rename: MSI QC gates}
      run_record: {rename: MSI run record}
  Report:
    position: {left: 640, top: 0}
    doc: An overview, and pages for single tumours.
    tool_id: msiseq_report
    tool_version: 0.3.0+galaxy0
    in:
      calls: Call/calls
      advanced|run_record: Call/run_record
      patients|specimens: Specimen details
      signing|laboratory: Laboratory file
    state:
      mirmmr: null
      lynch: null
      model: null
      patients: {cancer_type: null, start: {group: unset}, methylation: null}
      signing: {validations: [], date: null}
      advanced: {tumors: [], patient_chars: null, tcga_barcodes: false}
      extras: [overview, per_tumor, fhir]
    out:
      report: {rename: MSI report}
      overview: {rename: MSI overview}
      per_tumor: {rename: MSI report of each tumour}
      fhir: {rename: FHIR Bundle of each tumour}
