process MSISEQ_MIRMMRPREDICTORS {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(variants, stageAs: 'input?/*'), path(methylation, stageAs: 'methylation/*'), path(labels, stageAs: 'labels/*')
    path targets, stageAs: 'targets/*'
    path territories, stageAs: 'territory?/*'
    val assay
    val one_tumour

    output:
    tuple val(meta), path("*.predictors.tsv"), emit: predictors
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq mirmmr predictors \\
        ${args} \\
        --threads ${task.cpus} \\
        ${words(methylation, '--methylation')} \\
        ${words(labels, '--labels')} \\
        ${words(targets, '--targets')} \\
        ${withOptions(territories, task.ext.args2 ?: '--lengths')} \\
        ${words(assay, '--assay')} \\
        ${words(one_tumour ? meta.id : [], '--sample')} \\
        --output ${prefix}.predictors.tsv \\
        ${words(variants)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    touch ${prefix}.predictors.tsv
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
