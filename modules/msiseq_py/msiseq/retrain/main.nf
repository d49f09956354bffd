process MSISEQ_RETRAIN {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(features, stageAs: 'features/*'), path(labels, stageAs: 'labels/*')
    path cancer_types, stageAs: 'cancer_types/*'

    output:
    tuple val(meta), path("*.model.json"), emit: model
    tuple val(meta), path("*.comparison.tsv"), emit: comparison
    tuple val(meta), path("*.predictions.tsv"), emit: predictions
    tuple val(meta), path("*.rules.txt"), emit: rules
    tuple val(meta), path("*.run.json"), emit: record, optional: true
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq retrain \\
        ${args} \\
        ${words(labels, '--labels')} \\
        ${words(cancer_types, '--cancer-types')} \\
        --output ${prefix}.model.json \\
        --comparison ${prefix}.comparison.tsv \\
        --predictions ${prefix}.predictions.tsv \\
        --rules ${prefix}.rules.txt \\
        ${words(features)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.model.json
    touch ${prefix}.comparison.tsv
    touch ${prefix}.predictions.tsv
    touch ${prefix}.rules.txt
    touch ${prefix}.run.json
    """
}

// Each value as one quoted shell word, after the option if one is named. [] gives nothing.
def words(values, option = '') {
    return [values].flatten().collect { value -> "${option ? option + '=' : ''}'${value.toString().replace("'", "'\\''")}'" }.join(' ')
}
