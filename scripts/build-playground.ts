/** Writes the playground to site/index.html, as one file that holds its styles, its script and its worker. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';

async function bundle(entry: string, more?: BuildOptions): Promise<string> {
  const options = { entryPoints: [entry], bundle: true, minify: true, format: 'esm', ...more } as const;
  return (await build({ ...options, write: false })).outputFiles[0].text;
}

const worker = Buffer.from(await bundle('dist/worker/main.js')).toString('base64');
const define = { WORKER_URL: JSON.stringify(`data:text/javascript;base64,${worker}`) };
const [script, style] = [await bundle('playground/main.ts', { define }), await bundle('playground/style.css')];

const page = readFileSync('playground/index.html', 'utf8')
  .replace('<link rel="stylesheet" href="style.css" />', () => `<style>${style}</style>`)
  .replace('<script type="module" src="main.ts"></script>', () => `<script type="module">${script}</script>`);
mkdirSync('site', { recursive: true });
writeFileSync('site/index.html', page);
console.log('Open site/index.html in a browser.');
