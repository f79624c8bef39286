/**
 * npm run service -- [MODEL.json]
 *
 * Without a saved model, it learns which US flights arrive an hour late. That data is from the Bureau of
 * Transportation Statistics, by way of vega-datasets.
 */
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { configurePool, gradientBoosting, loadModel, type Model, pipeline, tuneThreshold } from 'counterweight';
import { createService } from './server.js';

function learnFromFlights(): Promise<Model> {
  const file = new URL('../data/flights-200k.json', import.meta.resolve('vega-datasets'));
  const flights: { delay: number }[] = JSON.parse(readFileSync(file, 'utf8'));
  const y = flights.map(({ delay }) => (delay < 60 ? 'on time' : 'late'));
  const learner = pipeline(gradientBoosting({ rounds: 30 }), tuneThreshold({ metric: 'f1' }));
  return learner.fitAsync({ x: flights, y, ignore: ['delay'] }, { seed: 7 });
}

// Each waiting call holds its upload, so the queue also bounds memory.
configurePool({ maxQueue: 100 });

const [saved] = process.argv.slice(2);
const model = saved === undefined ? await learnFromFlights() : loadModel(readFileSync(saved, 'utf8'));
const server = createService(model).listen(Number(process.env.PORT ?? 8080), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  console.log(`POST /score takes records with ${model.columns.map(({ name }) => name).join(', ')}.`);
});
