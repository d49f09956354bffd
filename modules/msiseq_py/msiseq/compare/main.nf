process MSISEQ_COMPARE {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(tables, stageAs: 'input?/*')
    val truth

    output:
    tuple val(meta), path("*.comparison.tsv"), emit: comparison
    tuple val(meta), path("*.discordant.tsv"), emit: discordant, optional: true
    tuple val(meta), path("*.{pdf,png}"), emit: plots, optional: true
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq compare \\
        ${args} \\
        ${words(truth, '--truth')} \\
        --output ${prefix}.comparison.tsv \\
        ${words(tables)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.comparison.tsv
    touch ${prefix}.discordant.tsv
    touch ${prefix}.pdf
    """
}

// Each value as one quoted shell word, after the option if one is named. [] gives nothing.
def words(values, option = '') {
    return [values].flatten().collect { value -> "${option ? option + '=' : ''}'${value.toString().replace("'", "'\\''")}'" }.join(' ')
}
