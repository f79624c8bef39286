import { parseCsv } from '../src/data/text/csv.js';
import type { FileTable } from '../src/data/text/table.js';
import { configurePool, samplerFromJSON } from '../src/index.js';
import { byId, element, fillSelect } from './dom.js';
import { families } from './methods.js';
import { type Choice, showOptions } from './options.js';
import { draw } from './plot.js';
import { samples } from './samples.js';
import { type Outcome, sceneOf, tally } from './scene.js';
import { showScene } from './stage.js';
import { showCode, showCounts } from './summary.js';

/** scripts/build-playground.ts embeds the worker, so that the page is one file and also opens from a disk. */
declare const WORKER_URL: string;

const LARGEST_FILE = 20e6;
const MOST_ROWS = 1_000_000;
const PATIENCE = 400;

const [label, across, up, method] = ['label', 'across', 'up', 'method'].map((id) => byId<HTMLSelectElement>(id));
const picker = byId<HTMLInputElement>('file');
const download = byId<HTMLButtonElement>('download');

let table: FileTable;
let tableName: string;
let choice: Choice;
let outcome: Outcome | undefined;
let running: AbortController | undefined;
let isStale = false;

const say = (error: string) => byId('error').replaceChildren(error);

function show(): void {
  const scene = sceneOf(table, label.value, [across.value, up.value], outcome);
  showScene(scene);
  showCounts(scene);
}

async function resampleOnce(signal: AbortSignal): Promise<void> {
  const unchecked = byId('features').querySelectorAll<HTMLInputElement>('input:not(:checked)');
  const ignore = Array.from(unchecked, ({ value }) => value);
  const roles = { y: label.value, ...(ignore.length > 0 && { ignore }) };
  const data = { x: table, ...roles };
  showCode(choice, roles);
  const run = { seed: choice.seed, maxRows: MOST_ROWS, signal };
  const attempt = async () => samplerFromJSON(choice).resampleAsync(data, run);
  const settled = await attempt().catch((error: Error) => error);
  if (signal.aborted || data.x !== table || data.y !== label.value) return;

  const result = settled instanceof Error ? undefined : settled;
  outcome = result;
  say(settled instanceof Error ? settled.message : '');
  byId('notes').replaceChildren(...(result?.report.notes ?? []).map((note) => element('li', {}, note)));
  show();
}

/** While a slider is dragged, a quick run is left to finish and be shown. A slow one is stopped for the newest. */
async function resample(): Promise<void> {
  const overtaken = running;
  isStale = true;
  if (overtaken !== undefined) return void setTimeout(() => overtaken.abort(), PATIENCE);
  download.disabled = true;
  byId('result').ariaBusy = 'true';
  while (isStale) {
    [isStale, running] = [false, new AbortController()];
    await resampleOnce(running.signal);
  }
  running = undefined;
  download.disabled = outcome === undefined;
  byId('result').ariaBusy = 'false';
}

/** Numbers make the best axes. A column of unique words is an id, which says nothing about nearness. */
function chooseLabel(): void {
  const others = table.columns.filter(({ name }) => name !== label.value);
  const isId = (name: string, type: string) =>
    /^(.*[_ ])?id$/i.test(name) ||
    (type === 'text' && tally(table.values(table.names.indexOf(name))).size > table.rows.length / 2);
  const used = others.filter(
    ({ name, type, doubt }) => type !== 'empty' && type !== 'date' && doubt === undefined && !isId(name, type),
  );
  const box = (value: string) =>
    element('input', { type: 'checkbox', value, checked: used.some(({ name }) => name === value) });
  byId('features').replaceChildren(
    element('legend', {}, 'Used to find neighbors'),
    ...others.map(({ name }) => element('label', {}, box(name), name)),
  );
  const axes = ['number', 'integer', 'text', 'boolean'].flatMap((kind) => used.filter(({ type }) => type === kind));
  for (const [at, select] of [across, up].entries()) fillSelect(select, table.names, axes[at]?.name ?? label.value);
  outcome = undefined;
  show();
  resample();
}

/** The label is taken to be the last of the columns with the fewest values, two or more. */
function open(name: string, text: string): void {
  [table, tableName] = [parseCsv(text), name];
  const sizes = table.names.map((_, at) => new Set(table.values(at).filter((cell) => cell !== null)).size);
  const fewest = Math.min(...sizes.filter((size) => size > 1));
  fillSelect(label, table.names, table.names[sizes.lastIndexOf(fewest)]);
  chooseLabel();
}

async function openFile(file?: File): Promise<void> {
  if (file === undefined) return;
  try {
    if (file.size > LARGEST_FILE)
      throw new Error(`The page takes ${LARGEST_FILE / 1e6} MB at most. Use the command line.`);
    const text = await file.text();
    if (text.includes('\uFFFD')) throw new Error('It is not UTF-8 text. Save it as "CSV UTF-8".');
    open(file.name.replace(/\.[^.]*$/, ''), text);
    for (const radio of byId('samples').querySelectorAll('input')) radio.checked = false;
    byId('file-name').textContent = file.name;
    byId<HTMLDetailsElement>('columns').open = true;
  } catch (error) {
    say(`${file.name} was not opened. ${(error as Error).message}`);
  }
  picker.value = '';
}

function chooseMethod(): void {
  const [, about] = Object.assign({}, ...Object.values(families))[method.value];
  byId('about').textContent = about;
  choice = showOptions(byId('options'), method.value, resample);
}

const invitation = [...byId('file-name').childNodes];
for (const [at, [name, text]] of Object.entries(samples).entries()) {
  const radio = element('input', { type: 'radio', name: 'sample', checked: at === 0 });
  radio.onchange = () => {
    byId('file-name').replaceChildren(...invitation);
    open(name.toLowerCase(), text);
  };
  const thumbnail = element('canvas', {});
  byId('samples').append(element('label', {}, radio, thumbnail, name));
  const scene = sceneOf(parseCsv(text), 'class', ['x', 'y']);
  new ResizeObserver(() => draw(thumbnail, scene, { layers: new Set(['kept']), thumbnail: true })).observe(thumbnail);
}
for (const [family, methods] of Object.entries(families)) {
  const entries = Object.entries(methods).map(([name, [title]]) => new Option(title, name));
  method.append(element('optgroup', { label: family }, ...entries));
}

method.onchange = () => {
  chooseMethod();
  resample();
};
label.onchange = chooseLabel;
across.onchange = up.onchange = show;
byId('features').onchange = resample;
picker.onchange = () => openFile(picker.files?.[0]);
document.ondragover =
  document.ondragleave =
  document.ondrop =
    (event) => {
      event.preventDefault();
      document.body.classList.toggle('dragging', event.type === 'dragover');
      if (event.type === 'drop') openFile(event.dataTransfer?.files[0]);
    };
download.onclick = () => {
  const href = URL.createObjectURL(new Blob([outcome?.x.toCsv() ?? ''], { type: 'text/csv' }));
  element('a', { href, download: `${tableName}-${choice.method}.csv` }).click();
  URL.revokeObjectURL(href);
};

configurePool({ workerUrl: WORKER_URL, threads: 1, idleSeconds: 3600 });
chooseMethod();
open('moons', samples.Moons);
