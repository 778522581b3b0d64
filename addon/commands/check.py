"""`aimstride check`: audits the clips of many files, into one report."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from typing import get_args

from ...runtime.formats.tables import from_table
from ..offline.aiming.settings import AimSettings
from ..offline.check.findings import UNREADABLE, Audit, Finding, audit_from_plain, tally
from ..offline.check.pack_rules import all_findings
from ..offline.check.settings import CheckSettings
from ..offline.export.settings import EngineName
from ..offline.wording import counted
from ..services.outcome import Outcome
from ..services.report import deliver_report
from ..services.work import finish
from .command import Command, Job

_MOST_PRINTED = 15  # warnings of one file


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--engine", choices=get_args(EngineName), help="whose blending judges aim, if not the export's")


def _run_file(job: Job) -> Outcome:
    from ..services.check import audit_rig

    recipe = job.recipe
    if job.args.engine:
        aim = {name: replace(each, engine=AimSettings().engine) for name, each in recipe.aim.items()}
        recipe = replace(recipe, aim=aim, export=replace(recipe.export, engine=job.args.engine))
    audit = finish(audit_rig(job.rig, recipe, str(job.source)))
    outcome = _said(list(audit.findings), f"Checked {counted(len(audit.clips), 'clip')}: {tally(audit.findings)}")
    outcome.data = {"audit": asdict(audit), "settings": asdict(job.recipe.check)}
    return outcome


def _run(args: Namespace, by_file: dict[str, Outcome]) -> Outcome:
    """Rules that span files take their settings from the first, which are the recipe's if one was given."""
    audits = [_audit_of(file, outcome) for file, outcome in by_file.items()]
    tables = [outcome.data["settings"] for outcome in by_file.values() if outcome.data]
    findings = all_findings(audits, from_table(CheckSettings, tables[0], "check") if tables else CheckSettings())
    written = deliver_report(args.out, audits, findings)
    printed = {finding for audit in audits for finding in audit.findings}
    outcome = _said(
        [finding for finding in findings if finding not in printed],
        f"In all: {tally(findings)}. {written.headline}",
        with_files=True,
    )
    outcome.warnings += written.warnings
    return outcome


def _audit_of(file: str, outcome: Outcome) -> Audit:
    if outcome.data:
        return audit_from_plain(outcome.data["audit"])
    return Audit(file, tuple(Finding(UNREADABLE, failure, "", file=file) for failure in outcome.failures))


def _said(findings: list[Finding], headline: str, with_files: bool = False) -> Outcome:
    def lines(severity: str) -> list[str]:
        return [
            ": ".join(filter(None, (each.file * with_files, each.place, each.rule, each.message)))
            for each in findings
            if each.severity == severity
        ]

    warnings = lines("warning")
    if len(warnings) > _MOST_PRINTED:
        warnings[_MOST_PRINTED:] = [f"{len(warnings) - _MOST_PRINTED} more are in the report"]
    return Outcome(headline, lines("info"), warnings, lines("error"))


COMMAND = Command(
    "audit clips, and write report.html and report.json", _add_arguments, run_file=_run_file, run=_run, resumable=False
)
