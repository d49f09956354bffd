"""The tools and workflows keep in step with the command line."""

import json
import re
import subprocess
from xml.etree import ElementTree

import click
import pytest
import yaml

from msiseq_py import __version__
from msiseq_py.classify.selection import BUNDLED_MODELS
from msiseq_py.cli import main
from msiseq_py.cli.options import INPUT_FILE, OUTPUT_FILE
from msiseq_py.genome.panels import PANEL_NAMES
from tests.galaxy.server import TOOL_FILES, WORKFLOW_FILES, program
from tests.support import ROOT

EXPAND_MACROS = """
import json, sys
from galaxy.util import xml_to_string
from galaxy.util.xml_macros import load
print(json.dumps([xml_to_string(load(path).getroot()) for path in sys.argv[1:]]))
"""
# These serve pipelines that run a job for each tumour. In Galaxy, a bad input turns the job red.
WITHHELD = {"--keep-going"}
# The tools fill these in. A user's own sample sheet could name any file of the server.
WITHOUT_A_FIELD = {"--label", "--threads", "--samplesheet", "--per-tumor", "--fhir"}
# The patient sheet has a column for it.
IN_THE_SHEET = {"report": {"--cancer-types"}, "lynch_risk": {"--cancer-types"}}
# Each is set beside a method's column, which the tool adds to the value.
BESIDE_A_COLUMN = {"--cutoff", "--lower-is-positive"}


def leaves(group, prefix=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from leaves(command, f"{prefix}{name}_")
        else:
            yield prefix + name, command


COMMANDS = dict(leaves(main))
each_command = pytest.mark.parametrize("name", COMMANDS)


@pytest.fixture(scope="module")
def tools():
    command = [program("planemo", "python"), "-c", EXPAND_MACROS, *TOOL_FILES.values()]
    texts = json.loads(subprocess.check_output(command))
    return dict(zip(TOOL_FILES, map(ElementTree.fromstring, texts), strict=True))


def options(name):
    found = (each for each in COMMANDS[name].params if isinstance(each, click.Option))
    by_flag = {max(each.opts, key=len): each for each in found}
    left_out = WITHHELD | IN_THE_SHEET.get(name, set())
    return {flag: option for flag, option in by_flag.items() if flag not in left_out}


def fields(tool):
    return [(each.get("argument"), each) for each in tool.iterfind("inputs//param[@argument]")]


def value_fields(tool):
    """Without the choices that only lead to further fields, such as where a model comes from."""
    choices = tool.findall("inputs//conditional/param")
    return [(flag, field) for flag, field in fields(tool) if field not in choices]


def test_every_command_has_a_tool_in_the_panel():
    panel = ElementTree.parse(ROOT / "tools" / "tool_conf.xml")
    assert set(TOOL_FILES) == set(COMMANDS)
    assert {each.get("file") for each in panel.iter("tool")} == {f"{n}.xml" for n in COMMANDS}


@each_command
def test_tool_has_the_version_of_the_package(tools, name):
    tool = tools[name]
    assert tool.get("id") == f"msiseq_{name}"
    assert tool.get("version").split("+galaxy")[0] == __version__
    assert tool.find("requirements/requirement").get("version") == __version__


@each_command
def test_tool_passes_every_option_and_no_other(tools, name):
    template = tools[name].findtext("command")
    switches = [each.get("truevalue") for _, each in fields(tools[name])]
    passed = set(re.findall(r"--[a-z][a-z0-9-]*", " ".join(filter(None, [template, *switches]))))
    assert passed == options(name).keys()


@each_command
def test_every_setting_has_a_field(tools, name):
    outputs = {flag for flag, option in options(name).items() if option.type is OUTPUT_FILE}
    settings = options(name).keys() - outputs - {"--output"}
    assert {flag for flag, _ in fields(tools[name])} == settings - WITHOUT_A_FIELD


@each_command
def test_each_field_reaches_its_own_option_quoted(tools, name):
    template = tools[name].findtext("command")
    for flag, field in value_fields(tools[name]):
        own_name = field.get("name") or flag[2:].replace("-", "_")
        variable = rf"\$((\w+\.)?{own_name}\b|extent\.get\('{own_name}'[^)]*\))"
        quoted = rf"\$(option|choice)\('{flag}', {variable}\)"
        pattern = {
            "boolean": variable,
            "data": rf"(\$file_option\('{flag}', |{flag} \$linked\('[\w/-]+', ){variable}\)",
        }.get(field.get("type"), quoted)
        if field.get("multiple") == "true":
            pattern = rf"#for .*{variable}.*\n\s*{flag} \$linked\("
        assert re.search(variable if flag in BESIDE_A_COLUMN else pattern, template), flag
        if field.get("type") == "text":
            assert len(re.findall(variable, template)) == len(
                re.findall(rf"\$option\(.*{variable}", template)
            ), f"{flag} is also used unquoted"


@each_command
def test_fields_have_the_defaults_and_limits_of_their_options(tools, name):
    for flag, field in value_fields(tools[name]):
        if flag not in BESIDE_A_COLUMN:
            assert described_field(field) == described_option(flag, options(name)[flag], field), (
                flag
            )


def described_field(field):
    kind = field.get("type")
    if kind == "boolean":
        return {"flag": field.get("truevalue"), "default": field.get("checked") == "true"}
    if kind in ("integer", "float"):
        numbers = {key: field.get(key) for key in ("value", "min", "max")}
        ends = [
            end
            for end in ("min", "max")
            if field.find(f"validator[@{end}='{numbers[end]}'][@exclude_{end}='true']") is not None
        ]
        limits = {key: text and float(text) for key, text in numbers.items()}
        return {"kind": kind, "open": ends} | limits
    if kind == "select":
        choices = [each.get("value") for each in field.iter("option")]
        marked = field.find("option[@selected='true']")
        first = None if field.get("optional") == "true" else choices[0]
        default = first if marked is None else marked.get("value")
        return {"choices": set(choices) - {""}, "default": default or None}
    return {"kind": kind, "default": field.get("value")}


def described_option(flag, option, field):
    default, kind = option.to_info_dict()["default"], option.type
    if option.is_flag:
        return {"flag": flag, "default": bool(default)}
    if isinstance(kind, click.IntRange | click.FloatRange):
        name = "integer" if isinstance(kind, click.IntRange) else "float"
        ends = [end for end in ("min", "max") if getattr(kind, f"{end}_open")]
        return {"kind": name, "open": ends, "value": default, "min": kind.min, "max": kind.max}
    if isinstance(kind, click.Choice):
        return {"choices": set(kind.choices), "default": None if flag == "--assay" else default}
    # The form offers a list where the command line takes a name or a number.
    if flag == "--model" and field.get("type") == "select":
        return {"choices": set(BUNDLED_MODELS), "default": "msiseq-2015"}
    if flag == "--panel" and field.get("type") == "select":
        return {"choices": set(PANEL_NAMES), "default": None}
    if flag == "--msi":
        return {"choices": {"MSI-H", "Non-MSI-H", "Indeterminate"}, "default": None}
    if flag == "--first-predictor":
        return {"kind": "data_column", "default": default}
    return {"kind": "data" if kind is INPUT_FILE else "text", "default": default}


# `validate` names a folder. Its tool test asks for every file in it.
@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"validate"}))
def test_each_output_is_a_file_that_the_command_writes(tools, name):
    tool = tools[name]
    written = set(
        re.findall(r"[ '](\w+\.(?:tsv|bed|txt|json|pdf|png))\b", tool.findtext("command"))
    )
    collected = {each.get("from_work_dir") for each in tool.iterfind("outputs/data")}
    optional = {each.get("name") for each in tool.iterfind("outputs/*[filter]")}
    offered = {each.get("value") for each in tool.iterfind("inputs//param[@name='extras']/option")}
    assert written == collected
    assert optional == offered


@pytest.mark.parametrize("name", WORKFLOW_FILES)
def test_workflow_uses_the_current_tools(tools, name):
    versions = {tool.get("id"): tool.get("version") for tool in tools.values()}
    for step in yaml.safe_load(WORKFLOW_FILES[name].read_text())["steps"].values():
        assert step["tool_version"] == versions[step["tool_id"]]


def test_installation_guide_has_the_version_that_the_tools_require():
    guide = (ROOT / "docs" / "galaxy.md").read_text()
    assert set(re.findall(r"msiseq_py/([\d.]+)", guide)) == {__version__}
