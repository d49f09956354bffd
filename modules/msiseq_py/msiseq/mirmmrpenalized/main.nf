process MSISEQ_MIRMMRPENALIZED {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(table, stageAs: 'table/*')
    val truth
    val first_predictor

    output:
    tuple val(meta), path("*.model.json"), emit: model
    tuple val(meta), path("*.summary.tsv"), emit: summary
    tuple val(meta), path("*.coefficients.tsv"), emit: coefficients
    tuple val(meta), path("*.scores.tsv"), emit: scores
    tuple val(meta), path("*.{pdf,png}"), emit: plots, optional: true
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq mirmmr penalized \\
        ${args} \\
        --threads ${task.cpus} \\
        ${words(truth, '--truth')} \\
        ${words(first_predictor, '--first-predictor')} \\
        --output ${prefix}.model.json \\
        --summary ${prefix}.summary.tsv \\
        --coefficients ${prefix}.coefficients.tsv \\
        --scores ${prefix}.scores.tsv \\
        ${words(table)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.model.json
    touch ${prefix}.summary.tsv
    touch ${prefix}.coefficients.tsv
    touch ${prefix}.scores.tsv
    touch ${prefix}.pdf
    """
}

// Each value as one quoted shell word, after the option if one is named. [] gives nothing.
def words(values, option = '') {
    return [values].flatten().collect { value -> "${option ? option + '=' : ''}'${value.toString().replace("'", "'\\''")}'" }.join(' ')
}
