/**
 * Balances 200,000 US flights by how late they arrived. The data is from the Bureau of Transportation Statistics, by
 * way of vega-datasets.
 */
import { readFileSync } from 'node:fs';
import { backendInfo, smote } from 'counterweight';

const file = new URL('../data/flights-200k.json', import.meta.resolve('vega-datasets'));
const flights: { delay: number; distance: number; time: number }[] = JSON.parse(readFileSync(file, 'utf8'));

const x = flights.map(({ distance, time }) => [distance, time]);
const y = flights.map(({ delay }) => (delay < 15 ? 'on time' : delay < 120 ? 'late' : 'two hours late'));

const start = performance.now();
const { report } = smote().resample({ x, y }, { seed: 7 });
const elapsed = performance.now() - start;

console.table(Object.fromEntries(report.classes.map(({ label, ...sizes }) => [label, sizes])));
const { name, simd, threads, nativeError } = backendInfo();
console.log(`SMOTE took ${elapsed.toFixed(0)} ms on the ${name} backend (${simd}, threads: ${threads}).`);
if (nativeError !== undefined) console.log(`The addon did not load: ${nativeError}.`);
