process MSISEQ_VALIDATE {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(variants, stageAs: 'input?/*'), val(samplesheet), path(labels, stageAs: 'labels/*')
    tuple val(meta2), path(fasta, stageAs: 'reference/*'), path(fasta_index, stageAs: 'reference/*')
    path repeats, stageAs: 'repeats/*'
    path targets, stageAs: 'targets/*'
    path territories, stageAs: 'territory?/*'
    path model, stageAs: 'model/*'
    path cancer_types, stageAs: 'cancer_types/*'
    val assay

    output:
    tuple val(meta), path("*.validation"), emit: validation
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    printf '%s\\n' ${words(samplesheet)} > samplesheet.csv
    msiseq validate \\
        ${args} \\
        --threads ${task.cpus} \\
        ${words(fasta, '--reference')} \\
        ${words(repeats, '--repeats')} \\
        ${words(targets, '--targets')} \\
        ${withOptions(territories, task.ext.args2 ?: '--lengths')} \\
        ${words(model, '--model')} \\
        ${words(cancer_types, '--cancer-types')} \\
        ${words(assay, '--assay')} \\
        ${words(labels, '--labels')} \\
        --output ${prefix}.validation \\
        ${words(samplesheet ? '--samplesheet=samplesheet.csv' : variants)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    mkdir ${prefix}.validation
    touch ${prefix}.validation/{summary,discordant,dilution,groups,replicates,calls}.tsv
    touch ${prefix}.validation/{validation.pdf,run.json}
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
