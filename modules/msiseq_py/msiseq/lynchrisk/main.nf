process MSISEQ_LYNCHRISK {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(calls, stageAs: 'calls?/*')
    path model, stageAs: 'file?/*'

    output:
    tuple val(meta), path("*.risk.tsv"), emit: risk
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq lynch risk \\
        ${args} \\
        ${withOptions(model, task.ext.args2 ?: '--model')} \\
        --output ${prefix}.risk.tsv \\
        ${words([calls].flatten().drop(1), '--methylation')} \\
        ${words([calls].flatten().take(1))}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.risk.tsv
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
