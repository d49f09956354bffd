// The user's tables and laboratory file, as the modules take them. One that names other files is
// written again, with the paths at which those are staged.

include { folderState ; locatePanel ; stagingProblem ; stored } from './files.nf'
include { csvLine ; isPath                                    } from '../msi_calls/sheet.nf'

// It has no stub, because a stub run needs the real list of tumours.
process MSISEQ_TABLES {
    label 'process_single'

    conda "${moduleDir}/../../modules/msiseq_py/msiseq/features/environment.yml"
    container 'msiseq.invalid/msiseq:0.3.0'

    input:
    path reader
    path tables, stageAs: 'table?/*'
    val options
    val needs_territory

    output:
    path '{tables.json,patients.csv,warnings.txt}'

    script:
    def arguments = options.withIndex(1).collect { option, number -> "${option} table${number}/*" }
    """
    # The Python that has msiseq.
    PATH=\$(dirname "\$(realpath "\$(command -v msiseq)")"):\$PATH
    shopt -s dotglob
    python3 ${reader} ${task.ext.args ?: ''} ${needs_territory ? '--needs-territory' : ''} ${arguments.join(' ')} > warnings.txt
    """
}

workflow TABLES {
    take:
    given // the user's files, by the names of msiseq's options

    main:
    def tables = given.findAll { name, _path -> !(name in ['baseline', 'model']) }
    def files = given.collectEntries { name, path -> [name, [path: path, named: []]] }
    if (tables) {
        def options = tables.keySet().collect { name -> '--' + name.replace('_', '-') }
        def has_territory = params.assay != 'panel' || ['size_mb', 'lengths', 'panel', 'panels', 'targets'].any { name -> params[name] }
        MSISEQ_TABLES(file("${moduleDir}/read_tables.py"), tables.values().toList(), options, !has_territory)
        read = MSISEQ_TABLES.out.map { outputs -> described(files, outputs) }
    }
    else {
        read = channel.value([files: files, checksums: [:]])
    }

    emit:
    read
}

// For a module that stages them as folder1/, folder2/ and so on: those of `names` that were given,
// and then the files that they name. ext.args2 in conf/modules.config has their options.
def filesFor(tables, folder, names) {
    return tables.map { read -> toStage(names.findResults { name -> read.files[name] }, folder) }
}

def toStage(chosen, folder) {
    def named = chosen.collectMany { entry -> entry.named }.unique()
    named.findAll { path -> stagingProblem(path) }.each { path -> error("${path}: ${stagingProblem(path)}.") }
    def staged = named.withIndex(chosen.size() + 1).collectEntries { path, number -> [path, "../${folder}${number}/${path.name}"] }
    return chosen.collect { entry -> entry.rewrite ? entry.rewrite.call(staged) : entry.path } + named
}

def described(plain, outputs) {
    def written = outputs.collectEntries { path -> [path.name, path] }
    written['warnings.txt'].eachLine { line -> log.warn(line) }
    def found = new groovy.json.JsonSlurper().parseText(written['tables.json'].text)
    def files = plain + plain.subMap(['panels', 'specimens']).collectEntries { name, table -> [name, withBeds(table.path, found[name])] }
    if (plain.samplesheet) {
        // The BEDs are then the batches' concern.
        files.specimens = [path: written['patients.csv'] ?: plain.samplesheet.path, named: []]
    }
    if (plain.laboratory) {
        files.laboratory = withValidations(plain.laboratory.path, found.laboratory)
    }
    return [rows: found.samplesheet, checksums: found.checksums, files: files]
}

def withBeds(table, rows) {
    def panels = rows.collect { row -> row.panel }.toSet().sort()
    def beds = panels.collectEntries { panel -> [panel, locatePanel(panel, table.parent)] }.findAll { _panel, bed -> isPath(bed) }
    def rewrite = { staged ->
        def lines = rows.collect { row -> csvLine((row + [panel: staged[beds[row.panel]] ?: row.panel]).values()) }
        stored("${table.baseName}.csv", [csvLine(rows.first().keySet())] + lines)
    }
    return [path: table, named: beds.values().toList(), rewrite: beds ? rewrite : null]
}

def withValidations(toml, parts) {
    def folders = parts.folders.flatten().collect { written -> toml.parent.resolve(written.toString()).normalize() }
    def about_to_be_replaced = params.validate ? file(params.outdir.toString(), glob: false).resolve('msiseq.validation') : null
    folders = folders.collect { path -> path.isFile() ? path.parent : path }.findAll { folder -> folder != about_to_be_replaced }
    def rewrite = { staged ->
        def list = groovy.json.JsonOutput.toJson(folders.collect { folder -> staged[folder] })
        stored(toml.name, parts.lines + ["validation = ${list} # ${folders.collect { folder -> folderState(folder) }}"])
    }
    return [named: folders, rewrite: rewrite]
}
