import { html } from './markup.ts';

export const STYLE = html`<style>
:root { color-scheme: light; --page: #f4f5f7; --card: #fff; --ink: #181c24; --soft: #586172; --line: #e0e3e9;
  --link: #1a56b0; --bad: #a81d2d; --bad-back: #fceaec; --open: #7a5200; --open-back: #fdf2d6; --good: #17663a;
  --good-back: #e2f4e9; --critical: #86132b; --high: #e0572c; --medium: #f0b93c; --low: #5d9bd3; --none: #c3cad5;
  --unscored: #8791a1; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #101319; --card: #1a1e27; --ink: #e8ebf0; --soft: #a2abba; --line: #2e3542;
    --link: #8ab8ff; --bad: #ff9ca6; --bad-back: #411c23; --open: #f2cb6b; --open-back: #3a2f12; --good: #83d9a6;
    --good-back: #153324; --critical: #dc3558; --high: #f58a4b; --medium: #f3d577; --none: #566073; }
}
* { box-sizing: border-box; print-color-adjust: exact; }
body { margin: 0 auto; max-width: 70rem; padding: 2.5rem 1.5rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: break-word; }
h1 { margin: .3rem 0; font-size: 2.1rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 0; font-size: 1.15rem; break-after: avoid; }
p { margin: .2rem 0 1rem; color: var(--soft); break-after: avoid; }
a { color: var(--link); }
td a { font-weight: 600; white-space: nowrap; }
small { display: block; color: var(--soft); font-size: .82rem; }
.kicker { margin: 0; font-size: .8rem; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; }
section, .figures div { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 1.2rem 1.4rem; }
section { margin-top: 1rem; }
.figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1rem; margin: 1.5rem 0 0; }
.figures div { display: grid; grid-row: span 2; grid-template-rows: subgrid; gap: 0; }
.figures dt { color: var(--soft); }
.figures dd { margin: 0; font-size: 2rem; font-weight: 700; line-height: 1.3; }
.figures small { font-weight: 400; }
.alarm { color: var(--bad); }
.caution { margin: 1rem 0 0; padding: .7rem 1rem; border-radius: 8px; background: var(--open-back); color: var(--open); }
table { width: 100%; border-collapse: collapse; font-size: .92rem; }
th { color: var(--soft); font-size: .8rem; text-align: left; white-space: nowrap; }
th, td { padding: .5rem 1rem .5rem 0; vertical-align: top; }
th:last-child, td:last-child { padding-right: 0; }
td { border-top: 1px solid var(--line); max-width: 22rem; }
tr, figure { break-inside: avoid; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.version { min-width: 8em; }
.tag { padding: .1rem .5rem; border-radius: 1rem; font-size: .8rem; font-weight: 600; white-space: nowrap;
  background: var(--open-back); color: var(--open); }
.tag.affected { background: var(--bad-back); color: var(--bad); }
.tag.clean { background: var(--good-back); color: var(--good); }
.critical { --tone: var(--critical); } .high { --tone: var(--high); } .medium { --tone: var(--medium); }
.low { --tone: var(--low); } .none { --tone: var(--none); } .unscored { --tone: var(--unscored); }
.track { --tone: var(--page); }
.rating { white-space: nowrap; }
.rating::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .4em; border-radius: 2px;
  background: var(--tone); }
figure { margin: 0; }
figcaption { display: flex; flex-wrap: wrap; gap: 0 1rem; margin-bottom: .8rem; font-size: .85rem; }
rect { fill: var(--tone); }
text { fill: var(--ink); font-size: 13px; }
.soft { fill: var(--soft); }
.total { font-weight: 700; text-anchor: end; }
details { border-top: 1px solid var(--line); }
details[open] { padding-bottom: 1rem; }
summary { padding: .5rem 0; cursor: pointer; }
summary span { color: var(--soft); }
footer { margin-top: 2rem; color: var(--soft); font-size: .85rem; }
footer h2 { font-size: .95rem; color: var(--ink); }
footer ul { margin: .3rem 0 1.2rem; padding-left: 1.1rem; }
@media screen and (max-width: 56rem) {
  body { padding: 1.5rem .75rem; }
  h1 { font-size: 1.55rem; }
  section, .figures div { padding: .9rem; }
  .figures { grid-template-columns: 1fr 1fr; gap: .6rem; }
  table, tbody { display: block; }
  thead, td:empty { display: none; }
  tr { display: flex; flex-wrap: wrap; gap: .3rem 1.1rem; padding: .7rem 0; border-top: 1px solid var(--line); }
  td, td.number, td.version { min-width: 0; max-width: 100%; padding: 0; border: 0; text-align: left; }
  td.lead { flex-basis: 100%; }
  td:not(.lead)::before { content: attr(data-label); display: block; color: var(--soft); font-size: .75rem; }
}
@page { margin: 14mm; }
@media print {
  :root { font-size: 12px; }
  body { max-width: none; padding: 0; background: none; font-size: 1rem; }
  section { padding: 1rem 0 0; border: 0; }
  details:not([open]), .appendix:not(:has([open])) { display: none; }
}
</style>`;
