class: GalaxyWorkflow
label: MSI calls and MIRMMR scores compared
doc: >-
  Judges each tumour twice, from its indels (MSIseq) and from its mismatch-repair genes (MIRMMR),
  measures both against the laboratory's results, and shows them side by side in a report.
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
    doc: Somatic MAF files (datatype tabular, not maf), or VCFs annotated by VEP or SnpEff.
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
  Methylation:
    position: {left: 0, top: 550}
    type: data
    format: [tabular, tsv, csv, xlsx, txt, data]
    doc: Beta values of the MLH1 probes, with the tumours as rows or as columns.
  Laboratory results:
    position: {left: 0, top: 660}
    type: data
    format: [tabular, tsv, csv, xlsx, txt, data]
    doc: Tumour names and their known status.
  Status column:
    position: {left: 0, top: 770}
    type: text
    doc: The column of the laboratory results that holds the known status.
outputs:
  calls:
    outputSource: Call/calls
  scores:
    outputSource: Score/scores
  comparison:
    outputSource: Compare/summary
  discordant:
    outputSource: Compare/discordant
  roc_plot:
    outputSource: Compare/roc_plot
  report:
    outputSource: Report/report
steps:
  Call:
    position: {left: 320, top: 0}
    doc: The first opinion, from the variants' kinds and numbers.
    tool_id: msiseq_call
    tool_version: 0.3.0+galaxy0
    in:
      variants|files: Variants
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
      baseline: null
      classifier: {source: best}
      patients: {specimens: null, cancer_type: null, start: {group: unset}, methylation: null}
      signing: {laboratory: null, validations: [], date: null}
      advanced: {cancer_types: null, patient_chars: null, tcga_barcodes: false}
      extras: [run_record]
    out:
      calls: {rename: MSI calls}
      run_record: {rename: MSI run record}
  Predictors:
    position: {left: 320, top: 480}
    doc: Gathers methylation and mutations of the mismatch-repair genes.
    tool_id: msiseq_mirmmr_predictors
    tool_version: 0.3.0+galaxy0
    in:
      variants|files: Variants
      sequenced|assay_name: Assay
      sequenced|panel: Named panel
      sequenced|size_mb: Size in megabases
      sequenced|targets: Target regions
      methylation: Methylation
    state:
      variants: {layout: files}
      sequenced: {assay: workflow}
      reading: *reading
      labels: null
      advanced: {probes: null, genes: null, patient_chars: null, tcga_barcodes: false}
    out:
      predictors: {rename: MIRMMR predictors}
  Score:
    position: {left: 640, top: 0}
    doc: The second opinion.
    tool_id: msiseq_mirmmr_predict
    tool_version: 0.3.0+galaxy0
    in:
      table: Predictors/predictors
    state:
      model: null
      explain: true
    out:
      scores: {rename: MIRMMR scores}
  Compare:
    position: {left: 960, top: 0}
    doc: Measures both methods against the laboratory's results.
    tool_id: msiseq_compare
    tool_version: 0.3.0+galaxy0
    in:
      sources_0|table: Call/calls
      sources_1|table: Score/scores
      sources_2|table: Laboratory results
      standard|truth: Status column
    state:
      sources: [{}, {}, {}]
      standard: {kind: truth, msi_h_label: null, group: null, extras: [discordant, roc_plot]}
      methods:
        - {column: MSI_probability, cutoff: 0.5, lower_is_positive: false}
        - {column: MIRMMR_score, cutoff: null, lower_is_positive: false}
        - {column: MIRMMR_status, cutoff: null, lower_is_positive: false}
      advanced: {id_columns: [], patient_chars: null, tcga_barcodes: false, seed: 1}
    out:
      summary: {rename: Comparison of methods}
      discordant: {rename: Discordant tumours}
      roc_plot: {rename: ROC plot}
  Report:
    position: {left: 960, top: 480}
    doc: Shows agreement or conflict for each tumour.
    tool_id: msiseq_report
    tool_version: 0.3.0+galaxy0
    in:
      calls: Call/calls
      mirmmr: Score/scores
      advanced|run_record: Call/run_record
    state:
      lynch: null
      model: null
      patients: {specimens: null, cancer_type: null, start: {group: unset}, methylation: null}
      signing: {laboratory: null, validations: [], date: null}
      advanced: {tumors: [], patient_chars: null, tcga_barcodes: false}
      extras: null
    out:
      report: {rename: MSI report}
