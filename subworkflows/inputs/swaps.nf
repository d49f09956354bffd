// msiseq refuses a file whose own name is another row's, and one tumour's file in two rows.
// A batch sees only its own rows, so these files are read again with the others in view.

include { stored          } from './files.nf'
include { csvLine ; jobOf } from '../msi_calls/sheet.nf'

workflow FIND_SWAPS {
    take:
    tumours
    jobs     // as MSI_FEATURES emits them
    failures // likewise

    main:
    sheet = tumours.toList().map { all -> [metas: all.collect { tumour -> tumour[0] }] }
    batches = jobs
        .flatMap()
        .combine(sheet)
        .filter { job, whole -> job.members.size() < whole.metas.size() }
        .map { job, _whole -> jobOf(job.members) + ['--keep-going'] }
    shared = sheet
        .combine(failures.toList().map { all -> [ids: all.collect { id, _reason -> id }.toSet()] })
        .flatMap { whole, failed -> sharers(whole.metas.findAll { meta -> !(meta.id in failed.ids) }).collate(params.batch_size.toString().toInteger()) }
        .map { pairs -> jobOf(pairs.flatten().collect { row -> [[id: row.tumour, rows: [row]], [], []] }) + [''] }
    MSISEQ_SWAPS(
        batches.mix(shared).map { meta, files, lines, option -> [meta, files, stored('samplesheet.csv', lines), option] },
        sheet.map { whole -> stored('names.csv', whole.metas.collect { meta -> csvLine([meta.id, '', '', '', '', '']) }) },
        params.assay,
    )
    refusal = MSISEQ_SWAPS.out.messages
        .flatMap { text -> text.readLines() }
        .mix(failures.map { _id, reason -> reason })
        .filter { message -> message =~ /is that of the row|^Error: .* but is given as / }
        .map { message -> message.replaceAll(/^\w+: (input\d+\/)?|\.$/, '') + '.' }
        .unique()
        .toSortedList()
        .map { swaps -> swaps.join('\n') }

    emit:
    refusal // '' if there is none
}

// Two rows for each file that several tumours have.
def sharers(metas) {
    def rows = metas.collectMany { meta -> meta.rows }.findAll { row -> row.file }
    return rows
        .groupBy { row -> [row.file, row.tumor_column] }
        .collect { _source, own -> own.groupBy { row -> row.tumour }.values().take(2).collect { same -> same.first() } }
        .findAll { pair -> pair.size() == 2 }
}

// As a job apart, it leaves the features cached when rows are added to the sheet.
process MSISEQ_SWAPS {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../../modules/msiseq_py/msiseq/features/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    tuple val(meta), path(variants, stageAs: 'input?/*'), path(rows, stageAs: 'rows.csv'), val(option)
    path names, stageAs: 'names.csv'
    val assay

    output:
    stdout emit: messages

    script:
    """
    # Status 1 is a refusal, which FIND_SWAPS reads.
    cat rows.csv names.csv > samplesheet.csv
    msiseq --quiet features ${task.ext.args ?: ''} ${option} --assay ${assay} --samplesheet samplesheet.csv 2>&1 > /dev/null \\
        || { status=\$?; [ \$status = 1 ] || exit \$status; }
    """

    stub:
    """
    true
    """
}
