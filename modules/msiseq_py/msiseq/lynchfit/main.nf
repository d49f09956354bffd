process MSISEQ_LYNCHFIT {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(studies, stageAs: 'studies/*')

    output:
    tuple val(meta), path("*.estimates.tsv"), emit: estimates
    tuple val(meta), path("*.model.json"), emit: model
    tuple val(meta), path("*.{pdf,png}"), emit: plots, optional: true
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq lynch fit \\
        ${args} \\
        --output ${prefix}.estimates.tsv \\
        --save-model ${prefix}.model.json \\
        ${words(studies)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.estimates.tsv
    touch ${prefix}.model.json
    touch ${prefix}.pdf
    """
}

// Each value as one quoted shell word, after the option if one is named. [] gives nothing.
def words(values, option = '') {
    return [values].flatten().collect { value -> "${option ? option + '=' : ''}'${value.toString().replace("'", "'\\''")}'" }.join(' ')
}
