export const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330; background: #fff; max-width: 1240px; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; line-height: 1.25; } h2 { font-size: 1.15rem; margin: 2.2rem 0 0.5rem; }
h1, h2, p, li, figcaption { overflow-wrap: anywhere; } p { margin: 0.3rem 0; max-width: 62rem; } a { color: #0b5cad; }
.summary { border-left: 4px solid #0072b2; background: #eef6fb; padding: 0.3rem 0.7rem; margin: 0; }
.warning { border-left: 4px solid #c77700; background: #fff6e5; padding: 0.3rem 0.7rem; }
.caption, .save, figcaption { color: #505a6b; font-size: 0.85rem; } figcaption strong { color: #1c2330; }
nav ul { columns: 22rem; column-gap: 2.5rem; margin: 0; padding-left: 1.2rem; }
pre { background: #f4f6f9; padding: 0.6rem; font-size: 0.85rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.scroll { overflow: auto; max-height: 88vh; width: fit-content; max-width: 100%; border-block: 2px solid #1c2330; }
table { border-collapse: separate; border-spacing: 0; font-size: 0.88rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.55rem; text-align: right; background: #fff; box-sizing: border-box; } td { white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; border-bottom: 1px solid #1c2330; vertical-align: bottom; line-height: 1.25; }
th small { display: block; font-weight: normal; color: #505a6b; white-space: nowrap; } sup { line-height: 0; }
.key { position: sticky; left: var(--left); width: var(--width); min-width: var(--width); max-width: var(--width);
  text-align: left; white-space: normal; overflow-wrap: anywhere; }
th.key { z-index: 2; } tbody tr:nth-child(even) td { background: #f4f6f9; } tbody tr:hover td { background: #e6f0f8; }
.panels { display: none; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)); gap: 1rem; align-items: start; }
figure { margin: 0; padding: 0.6rem; border: 1px solid #dde2ea; } figure svg { display: block; width: 100%; height: auto; }
.charts.wide { grid-template-columns: minmax(0, 1fr); } .wide figure { overflow-x: auto; }
tfoot tr:first-child td { border-top: 1px solid #1c2330; }
.hover { fill: transparent; } .hover:hover { fill: #1c233022; }
@media screen and (max-width: 600px) {
  body { margin: 1rem auto; padding: 0 0.6rem; } h1 { font-size: 1.3rem; }
  .wide figure svg { min-width: 760px; }
  table { font-size: 0.75rem; } th, td { padding: 0.2rem 0.25rem; }
}
@page { margin: 12mm; }
@media print {
  body { font-size: 9.5pt; margin: 0; padding: 0; } .caption, figcaption, pre { font-size: 7.5pt; }
  nav, .save, .has-panels { display: none; } .panels { display: block; }
  .scroll { overflow: visible; max-height: none; border: 0; }
  table { font-size: 7pt; border-block: 1pt solid; margin-bottom: 6pt; } th, td { padding: 1pt 3pt; position: static; }
  th { overflow-wrap: break-word; } .key { position: static; width: auto; min-width: 0; max-width: 26ch; overflow-wrap: break-word; }
  .charts { display: block; } figure { display: inline-block; vertical-align: top; width: 49%; margin-bottom: 6pt; box-sizing: border-box; }
  .wide figure { display: block; width: auto; overflow: visible; }
  figure, tr, h2, h2 + .caption { break-inside: avoid; } h2, h2 + .caption { break-after: avoid; } tfoot { display: table-row-group; }
}`;
