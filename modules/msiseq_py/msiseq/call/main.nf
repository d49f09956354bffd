process MSISEQ_CALL {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(variants, stageAs: 'input?/*'), val(tumor_columns)
    tuple val(meta2), path(fasta, stageAs: 'reference/*'), path(fasta_index, stageAs: 'reference/*')
    path repeats, stageAs: 'repeats/*'
    path targets, stageAs: 'targets/*'
    path territories, stageAs: 'territory?/*'
    path model, stageAs: 'model?/*'
    val assay
    val one_tumour

    output:
    tuple val(meta), path("*.calls.tsv"), emit: calls
    tuple val(meta), path("*.cbioportal.txt"), emit: cbioportal, optional: true
    tuple val(meta), path("*.evidence.tsv.gz"), emit: evidence, optional: true
    tuple val(meta), path("*.run.json"), emit: record, optional: true
    tuple val(meta), path("*.qc.tsv"), emit: qc, optional: true
    tuple val(meta), path("*.reports"), emit: reports, optional: true
    tuple val(meta), path("*.fhir"), emit: fhir, optional: true
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq call \\
        ${args} \\
        --threads ${task.cpus} \\
        ${words(tumor_columns, '--tumor-column')} \\
        ${words(fasta, '--reference')} \\
        ${words(repeats, '--repeats')} \\
        ${words(targets, '--targets')} \\
        ${withOptions(territories, task.ext.args2 ?: '--lengths')} \\
        ${words([model].flatten().take(1), '--model')} \\
        ${words([model].flatten().drop(1), '--cancer-types')} \\
        ${words(assay, '--assay')} \\
        ${words(one_tumour ? meta.id : [], '--sample')} \\
        ${words(args.contains('--qc') ? [] : prefix + '.qc.tsv', '--qc')} \\
        --output ${prefix}.calls.tsv \\
        ${words(variants)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.calls.tsv
    touch ${prefix}.cbioportal.txt
    echo "" | gzip > ${prefix}.evidence.tsv.gz
    echo '{}' > ${prefix}.run.json
    touch ${prefix}.qc.tsv
    mkdir ${prefix}.reports
    mkdir ${prefix}.fhir
    """
}

// Each file after the option at its place. Further files are only staged, for the others to name.
def withOptions(files, options) {
    return [options.tokenize(), [files].flatten()].transpose().collect { option, path -> words(path, option) }.join(' ')
}

// Each value as one quoted shell word, after the option if one is named. [] gives nothing.
def words(values, option = '') {
    return [values].flatten().collect { value -> "${option ? option + '=' : ''}'${value.toString().replace("'", "'\\''")}'" }.join(' ')
}
