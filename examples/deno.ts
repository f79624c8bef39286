/**
 * Catches a rare fault in simulated sensor readings. It needs no permissions:
 *
 *   deno add npm:counterweight
 *   deno run deno.ts
 *
 * With --allow-ffi --allow-read --allow-env it uses the native addon, and prints the same scores.
 */
import { backendInfo, crossValidateAsync, logisticRegression, pipeline, smote } from 'counterweight';

const wave = (step: number, period: number) => ((step * 7919) % period) / period;

const readings = Array.from({ length: 5000 }, (_, step) => {
  const [heat, shake, luck] = [wave(step, 997), wave(step, 613), wave(step, 101)];
  return { heat: 40 + 50 * heat, shake: 9 * shake, line: 'ABC'[step % 3], failed: heat + shake + 1.5 * luck > 2.9 };
});
const data = { x: readings, y: 'failed' };

console.log(`Running on ${backendInfo().name}.`);
console.table((await smote().resampleAsync(data, { seed: 7 })).report.classes);

const learners = { alone: logisticRegression(), 'after SMOTE': pipeline(smote(), logisticRegression()) };
for (const [name, learner] of Object.entries(learners)) {
  const { scores } = await crossValidateAsync(learner, data, { seed: 7, signal: AbortSignal.timeout(300_000) });
  console.log(`Recall ${name}: ${scores.recall.mean?.toFixed(2)}, at precision ${scores.precision.mean?.toFixed(2)}`);
}
