/**
 * Runs the command line on 10,000 real bird strikes, of which few end in substantial damage or worse. The data is from
 * the FAA's Wildlife Strike Database, by way of vega-datasets.
 */
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('../demo/', import.meta.url));
const cli = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
mkdirSync(cwd, { recursive: true });
copyFileSync(new URL('../data/birdstrikes.csv', import.meta.resolve('vega-datasets')), `${cwd}birdstrikes.csv`);

function counterweight(...args: string[]): void {
  console.log(`\n$ counterweight ${args.map((word) => (word.includes(' ') ? `'${word}'` : word)).join(' ')}\n`);
  execFileSync(process.execPath, [cli, ...args], { cwd, stdio: 'inherit' });
}

// The costs are known only after the damage is.
const ignored = ['Flight Date', 'Cost Other', 'Cost Repair', 'Cost Total $'];
const table = ['birdstrikes.csv', '--label', 'Effect Amount of damage', '--ignore', ignored.join(), '--seed', '7'];

counterweight('resample', ...table, '--method', 'smote', '--out', 'balanced.csv');
counterweight('inspect', ...table, '--html', 'report.html');
console.log(`\nOpen ${cwd}report.html in a browser.`);
