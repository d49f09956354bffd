process MSISEQ_REPEATS {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(fasta, stageAs: 'fasta/*')
    path ucsc, stageAs: 'ucsc/*'
    path targets, stageAs: 'targets/*'

    output:
    tuple val(meta), path("*.repeats.bed.gz"), emit: bed
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq repeats \\
        ${args} \\
        ${words(ucsc, '--ucsc')} \\
        ${words(targets, '--targets')} \\
        --output ${prefix}.repeats.bed.gz \\
        ${words(fasta)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    echo "" | gzip > ${prefix}.repeats.bed.gz
    """
}

// Each value as one quoted shell word, after the option if one is named. [] gives nothing.
def words(values, option = '') {
    return [values].flatten().collect { value -> "${option ? option + '=' : ''}'${value.toString().replace("'", "'\\''")}'" }.join(' ')
}
