process MSISEQ_PATIENTREPORT {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(calls, stageAs: 'calls/*'), path(records, stageAs: 'record?/*'), path(mirmmr, stageAs: 'mirmmr/*')
    path specimens, stageAs: 'file?/*'
    path methylation, stageAs: 'methylation/*'
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path("*.reports"), emit: reports
    tuple val("${task.process}"), val('msiseq'), eval("msiseq --version | cut -d ' ' -f 2"), topic: versions, emit: versions_msiseq

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    msiseq report \\
        ${args} \\
        ${words(records, '--run-record')} \\
        ${words(mirmmr, '--mirmmr')} \\
        ${withOptions(specimens, task.ext.args2 ?: '--specimens')} \\
        ${words(methylation, '--methylation')} \\
        ${words(model, '--model')} \\
        --per-tumor ${prefix}.reports \\
        ${words(calls)}
    """

    stub:
    def prefix = "${task.ext.prefix ?: meta.id}".replaceAll(/^[.-]|[^\w.-]/, '_').take(200)
    """
    mkdir ${prefix}.reports
    touch ${prefix}.reports/tumour.pdf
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
