class: GalaxyWorkflow
label: MSI calls from your own model
doc: >-
  Fits a model to tumours whose status your laboratory knows, then calls new tumours of the
  same assay with it.
license: MIT
creator:
  - class: Organization
    name: The msiseq authors
tags: [msi, cancer]
inputs:
  Labelled variants:
    position: {left: 0, top: 0}
    type: collection
    collection_type: list
    format: [vcf, vcf_bgzip, bcf, tabular, txt]
    doc: Somatic VCF, BCF or MAF files, or kits' reports. A MAF must have the datatype tabular, not maf.
  Laboratory results:
    position: {left: 0, top: 110}
    type: data
    format: [tabular, tsv, csv, xlsx, txt, data]
    doc: The labelled tumours' names, and their status.
  Result column:
    position: {left: 0, top: 220}
    type: text
    optional: true
    doc: The column of the laboratory results with the status, if it is not called MSI_status or the like.
  Patient column:
    position: {left: 0, top: 330}
    type: text
    optional: true
    doc: The column of the laboratory results that names patients, if any has several tumours.
  New variants:
    position: {left: 0, top: 440}
    type: collection
    collection_type: list
    format: [vcf, vcf_bgzip, bcf, tabular, txt]
    doc: The tumours to call.
  Assay:
    position: {left: 0, top: 550}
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
    position: {left: 0, top: 660}
    type: text
    optional: true
    doc: For a gene panel that msiseq knows.
    restrictOnConnections: true
  Size in megabases:
    position: {left: 0, top: 770}
    type: float
    optional: true
    doc: For a panel with no name or regions, or an exome or genome of unusual size.
  Target regions:
    position: {left: 0, top: 880}
    type: data
    format: [bed, interval, tabular, txt]
    optional: true
    doc: The sequenced regions, on the same genome build as the variants.
  Baseline:
    position: {left: 0, top: 990}
    type: data
    format: [json]
    optional: true
    doc: Your assay's noise, from 'MSIseq baseline'.
outputs:
  model:
    outputSource: Retrain/model
  accuracy:
    outputSource: Retrain/comparison
  calls:
    outputSource: Classify/calls
  report:
    outputSource: Report/report
steps:
  Labelled features:
    position: {left: 320, top: 0}
    doc: Counts the variants of the labelled tumours.
    tool_id: msiseq_features
    tool_version: 0.3.0+galaxy0
    in:
      variants|files: Labelled variants
      sequenced|assay_name: Assay
      sequenced|panel: Named panel
      sequenced|size_mb: Size in megabases
      sequenced|targets: Target regions
      baseline: Baseline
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
      specimens: null
      advanced: {patient_chars: null, tcga_barcodes: false}
      extras: null
    out:
      features: {rename: Features of the labelled tumours}
  New features:
    position: {left: 320, top: 480}
    doc: Counts the variants of the new tumours in the same way.
    tool_id: msiseq_features
    tool_version: 0.3.0+galaxy0
    in:
      variants|files: New variants
      sequenced|assay_name: Assay
      sequenced|panel: Named panel
      sequenced|size_mb: Size in megabases
      sequenced|targets: Target regions
      baseline: Baseline
    state:
      variants: {layout: files}
      sequenced: {assay: workflow}
      reading: *reading
      genome: {source: none}
      specimens: null
      advanced: {patient_chars: null, tcga_barcodes: false}
      extras: [run_record]
    out:
      features: {rename: Features of the new tumours}
      run_record: {rename: MSI run record}
  Retrain:
    position: {left: 640, top: 0}
    doc: Fits the model and measures it by cross-validation.
    tool_id: msiseq_retrain
    tool_version: 0.3.0+galaxy0
    in:
      features: Labelled features/features
      labels: Laboratory results
      patient_column: Patient column
      advanced|label_column: Result column
    state:
      model_name: null
      learner: default
      advanced:
        msi_h_label: null
        patient_chars: null
        tcga_barcodes: false
        cancer_types: null
        folds: 5
        seed: 1
      extras: null
    out:
      model: {rename: Retrained MSI model}
      comparison: {rename: Accuracy of the retrained models}
  Classify:
    position: {left: 960, top: 0}
    doc: Calls the new tumours.
    tool_id: msiseq_classify
    tool_version: 0.3.0+galaxy0
    in:
      features: New features/features
      classifier|model: Retrain/model
    state:
      classifier: {source: history}
      advanced:
        specimens: null
        cancer_type: null
        start: {group: unset}
        methylation: null
        cancer_types: null
        patient_chars: null
        tcga_barcodes: false
      extras: null
    out:
      calls: {rename: MSI calls}
  Report:
    position: {left: 1280, top: 0}
    doc: An overview, and pages for single tumours.
    tool_id: msiseq_report
    tool_version: 0.3.0+galaxy0
    in:
      calls: Classify/calls
      advanced|run_record: New features/run_record
      model: Retrain/model
    state:
      mirmmr: null
      lynch: null
      patients: {specimens: null, cancer_type: null, start: {group: unset}, methylation: null}
      signing: {laboratory: null, validations: [], date: null}
      advanced: {tumors: [], patient_chars: null, tcga_barcodes: false}
      extras: null
    out:
      report: {rename: MSI report}
