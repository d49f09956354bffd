process MSISEQ_CLASSIFY {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(features, stageAs: 'features/*')
    path model, stageAs: 'model/*'
    path cancer_types, stageAs: 'file?/*'

    output:
    tuple val(meta), path("*.calls.tsv"), emit: calls
    tuple val(meta), path("*.cbioportal.txt"), emit: cbioportal, optional: true
    tuple val(meta), path("*.run.json"), emit: record, optional: true
    tuple val(meta), path("*.qc.tsv"), emit: qc, optional: true
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq classify \\
        ${args} \\
        ${words(model, '--model')} \\
        ${withOptions(cancer_types, task.ext.args2 ?: '--cancer-types')} \\
        ${words(args.contains('--qc') ? [] : prefix + '.qc.tsv', '--qc')} \\
        --output ${prefix}.calls.tsv \\
        ${words(features)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.calls.tsv
    touch ${prefix}.cbioportal.txt
    touch ${prefix}.run.json
    touch ${prefix}.qc.tsv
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
