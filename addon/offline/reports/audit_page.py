"""The audit as one HTML file that fetches nothing. Every name from a user's file is escaped."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape
from pathlib import PurePath

from ..check.findings import ORDER, Audit, ClipSummary, Finding, tally
from ..wording import counted
from .plots import footprints_svg, timeline_svg

Anchors = dict[tuple[str, str], str]  # by file and clip

STYLE = """
:root{color-scheme:light dark;--ink:#1d2330;--soft:#667085;--page:#fff;--card:#f6f7f9;--rule:#d9dde4;
--left:#2f7fd1;--right:#e08a1e;--error:#c62f3e;--warning:#a86400;--info:#52708f}
@media(prefers-color-scheme:dark){:root{--ink:#e4e7ec;--soft:#98a2b3;--page:#14171c;--card:#1e222a;--rule:#39404c;
--error:#ff7b86;--warning:#f0b24e;--info:#93b4d6}}
body{font:14px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--page);max-width:1180px;margin:0 auto;
padding:24px;overflow-wrap:anywhere}
h1{margin:0}h2{margin:36px 0 10px}h3{margin:0}a{color:inherit}p,ul{margin:6px 0}.soft{color:var(--soft)}
table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:6px 10px;
border-bottom:1px solid var(--rule)}th{position:sticky;top:0;background:var(--page);white-space:nowrap}
th button{all:unset;cursor:pointer}th button:focus-visible{outline:2px solid var(--left)}
th[aria-sort=ascending] button::after{content:" ▲"}th[aria-sort=descending] button::after{content:" ▼"}
td.short{white-space:nowrap;font-variant-numeric:tabular-nums}td.name{min-width:9em}td.problem{width:44%}
input{font:inherit;padding:6px 10px;width:22em;max-width:90%;margin:10px 0}
.error{color:var(--error)}.warning{color:var(--warning)}.info{color:var(--info)}
article{background:var(--card);border-radius:8px;padding:14px 18px;margin:12px 0;content-visibility:auto;
contain-intrinsic-size:auto 320px}article:target{outline:2px solid var(--left)}
.pictures{display:flex;flex-wrap:wrap;gap:12px 36px;align-items:flex-start}svg{max-width:100%;height:auto}
.plot text{font-size:11px;fill:var(--soft)}.plot .name{fill:var(--ink)}.plot .bad{fill:var(--error);font-weight:600}
.frame{fill:var(--page);fill-opacity:.6;stroke:var(--rule)}.grid{stroke:var(--rule)}.axis{stroke:var(--soft)}
.curve{fill:none;stroke:var(--ink);stroke-width:1.6}.path{fill:none;stroke:var(--soft);stroke-width:1.4}
.start,.marker{fill:var(--ink)}.L{fill:var(--left);color:var(--left)}.R{fill:var(--right);color:var(--right)}
ellipse{fill-opacity:.8}.slips{stroke:var(--error);stroke-width:2.5}.found{fill:var(--error);opacity:.16}
"""
SCRIPT = """
const key = (row, column) => row.cells[column].dataset.key ?? row.cells[column].textContent;
const compare = (a, b) => (isNaN(a - b) ? a.localeCompare(b, undefined, {numeric: true}) : a - b);
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0], column = heading.cellIndex;
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    for (const row of [...body.rows].sort((a, b) => sign * compare(key(a, column), key(b, column)))) body.append(row);
  });
}
document.querySelector("input").addEventListener("input", (event) => {
  const wanted = event.target.value.toLowerCase();
  for (const each of document.querySelectorAll("tbody tr, article")) {
    each.hidden = !each.textContent.toLowerCase().includes(wanted);
  }
});
"""
LEGEND = (
    '<p class="soft">Bars and prints are the <b class="L">left</b> and <b class="R">right</b> foot on the ground, '
    "triangles are markers, and red is a finding. From above, the dot is where the root starts, and the rig's forward "
    "is up. An in-place clip is unrolled at its own ground speed.</p>"
)


def report_page(audits: Sequence[Audit], findings: Sequence[Finding]) -> str:
    clips = [(audit, clip) for audit in audits for clip in audit.clips]
    by_clip = defaultdict(list)
    for finding in findings:
        by_clip[finding.file, finding.clip].append(finding)
    drawn = [(audit, clip) for audit, clip in clips if clip.curves or clip.contacts or clip.speed > 0]
    anchors = {(audit.file, clip.name): f"clip{number}" for number, (audit, clip) in enumerate(drawn)}
    labels = _file_labels([audit.file for audit in audits])
    cards = [
        _card(audit, clip, by_clip[audit.file, clip.name], anchors[audit.file, clip.name], labels[audit.file])
        for audit, clip in drawn
    ]
    pictures = "".join(dict.fromkeys(picture for audit in audits for picture in audit.pictures))
    digest = base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()
    counts = f"{counted(len(clips), 'clip')} in {counted(len(audits), 'file')}"
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width,initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" '
        f"content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'\">",
        f"<title>Aimstride check: {tally(findings)}</title><style>{STYLE}</style></head><body>",
        f'<h1>Aimstride check</h1><p>{counts}: <b>{tally(findings)}</b>.</p><p class="soft">{_by_rule(findings)}</p>',
        '<input type="search" placeholder="Filter by clip, file, rule or severity" aria-label="Filter">',
        "<h2>Findings</h2>" + _findings_table(findings, anchors, labels) if findings else "",
        "<h2>Clips</h2>" + _clips_table(clips, by_clip, anchors, labels) if clips else "",
        "<h2>Curves, contacts and footprints</h2>" + LEGEND + "\n".join(cards) if cards else "",
        f'<h2>Aim maps and spray patterns</h2><div class="pictures">{pictures}</div>' if pictures else "",
        "<h2>Rigs</h2>",
        *(f"<p><b>{escape(audit.file)}</b><br>{escape(' '.join(audit.about) or 'Not read.')}</p>" for audit in audits),
        f"<script>{SCRIPT}</script></body></html>\n",
    ]
    return "\n".join(parts)


def _file_labels(files: list[str]) -> dict[str, str]:
    """Each file's name, or its path where two share a name."""
    names = Counter(PurePath(file).name for file in files)
    return {file: PurePath(file).name if names[PurePath(file).name] == 1 else file for file in files}


def _by_rule(findings: Sequence[Finding]) -> str:
    return ", ".join(f"{count} {rule}" for rule, count in Counter(each.rule for each in findings).most_common())


def _findings_table(findings: Sequence[Finding], anchors: Anchors, labels: dict[str, str]) -> str:
    rows = [
        [
            _cell(each.severity, ORDER.index(each.severity), f"short {each.severity}"),
            _cell(each.rule),
            _cell(labels.get(each.file, each.file), style="name"),
            _link(each.clip, anchors.get((each.file, each.clip))),
            _cell(_frames(each.frames), each.frames[0] if each.frames else -1),
            f'<td class="problem" data-key="{each.value or 0}">{escape(each.problem)} '
            f'<span class="soft">{escape(each.fix)}</span></td>',
        ]
        for each in findings
    ]
    return _table(("Severity", "Rule", "File", "Clip", "Frames", "Figure and fix"), rows)


def _clips_table(
    clips: list[tuple[Audit, ClipSummary]],
    by_clip: dict[tuple[str, str], list[Finding]],
    anchors: Anchors,
    labels: dict[str, str],
) -> str:
    rows = []
    for audit, clip in clips:
        slide = max((step.slide for step in clip.steps), default=0.0)
        found = by_clip[audit.file, clip.name]
        rows.append(
            [
                _link(clip.name, anchors.get((audit.file, clip.name))),
                _cell(labels[audit.file], style="name"),
                _cell(clip.kind + ", loops" * clip.loop),
                _cell(f"{clip.duration:.2f}"),
                _cell(f"{clip.rate:.5g}"),
                _cell(f"{clip.speed:.2f}" if clip.speed else "", clip.speed),
                _cell(str(len(clip.contacts) or ""), len(clip.contacts)),
                _cell(f"{slide * 100:.1f}" if clip.steps else "", slide, "short" + " error" * any(clip.slipping)),
                _cell(str(len(found) or ""), len(found)),
            ]
        )
    return _table(("Clip", "File", "Kind", "Seconds", "fps", "m/s", "Contacts", "Worst slide, cm", "Findings"), rows)


def _card(audit: Audit, clip: ClipSummary, findings: list[Finding], anchor: str, file: str) -> str:
    facts = [file, clip.kind + ", loops" * clip.loop + ", in place" * clip.in_place, f"frames {_frames(clip.frames)}"]
    facts += [f"{clip.speed:.2f} m/s"] * (clip.speed > 0) + [f"plays as {', '.join(clip.slots)}"] * bool(clip.slots)
    listed = "".join(
        f'<li><b class="{each.severity}">{each.rule}</b> ({_frames(each.frames)}): {escape(each.problem)}</li>'
        for each in findings
    )
    pictures = timeline_svg(clip, findings) if clip.curves or clip.contacts else ""
    pictures += footprints_svg(clip, audit.leg_length) if clip.steps or clip.speed > 0 else ""
    return (
        f'<article id="{anchor}"><h3>{escape(clip.name)}</h3><p class="soft">{escape(" · ".join(facts))}</p>'
        f'{f"<ul>{listed}</ul>" if listed else ""}<div class="pictures">{pictures}</div></article>'
    )


def _frames(frames: tuple[int, int] | None) -> str:
    return "" if frames is None else " to ".join(map(str, dict.fromkeys(frames)))


def _cell(text: str, key: float | None = None, style: str = "short") -> str:
    sort = "" if key is None else f' data-key="{key:g}"'
    return f'<td class="{style}"{sort}>{escape(text)}</td>'


def _link(text: str, anchor: str | None) -> str:
    return f'<td class="name"><a href="#{anchor}">{escape(text)}</a></td>' if anchor else _cell(text, style="name")


def _table(headings: Sequence[str], rows: list[list[str]]) -> str:
    head = "".join(f'<th scope="col"><button>{heading}</button></th>' for heading in headings)
    body = "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
