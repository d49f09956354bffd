process MSISEQ_SUBSAMPLE {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(variants, stageAs: 'input?/*'), path(labels, stageAs: 'labels/*')
    tuple val(meta2), path(fasta, stageAs: 'reference/*'), path(fasta_index, stageAs: 'reference/*')
    path repeats, stageAs: 'repeats/*'
    path targets, stageAs: 'targets/*'
    path panel, stageAs: 'panel/*'
    path model, stageAs: 'file?/*'
    val assay

    output:
    tuple val(meta), path("*.accuracy.tsv"), emit: accuracy
    tuple val(meta), path("*.accuracy.pdf"), emit: plot
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq subsample \\
        ${args} \\
        --threads ${task.cpus} \\
        ${words(labels, '--labels')} \\
        ${words(fasta, '--reference')} \\
        ${words(repeats, '--repeats')} \\
        ${words(targets, '--targets')} \\
        ${words(panel, '--panel')} \\
        ${withOptions(model, task.ext.args2 ?: '--model')} \\
        ${words(assay, '--assay')} \\
        --output ${prefix}.accuracy.tsv \\
        --plot ${prefix}.accuracy.pdf \\
        ${words(variants)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.accuracy.tsv
    touch ${prefix}.accuracy.pdf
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
