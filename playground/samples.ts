/** Made-up data, each with a different way of being hard. They are CSV text, like a file that a user drops. */
import { randomLcg, randomNormal } from 'd3-random';

const uniform = randomLcg(7);
const normal = randomNormal.source(uniform)();

type Place = () => [number, number];

const blob =
  (x: number, y: number, wide: number, tall = wide): Place =>
  () => [x + wide * normal(), y + tall * normal()];

const arc =
  (x: number, y: number, radius: number, turns: number, blur: number): Place =>
  () => {
    const angle = 2 * Math.PI * turns * uniform();
    return blob(x + radius * Math.cos(angle), y + radius * Math.sin(angle), blur)();
  };

function csvOf(...groups: [label: string, rows: number, place: Place][]): string {
  const lines = groups.flatMap(([label, rows, place]) =>
    Array.from({ length: rows }, () => [...place().map((cell) => cell.toFixed(3)), label]),
  );
  return [['x', 'y', 'class'], ...lines].join('\n');
}

export const samples: Readonly<Record<string, string>> = {
  Moons: csvOf(['common', 420, arc(0, 0, 1, 0.5, 0.15)], ['rare', 45, arc(1, 0.45, 1, -0.5, 0.15)]),
  Overlap: csvOf(['common', 520, blob(0, 0, 1.1, 1)], ['rare', 40, blob(1.9, 1.1, 0.8)]),
  Islands: csvOf(
    ['common', 520, blob(0, 0, 1.3, 0.8)],
    ['rare', 26, blob(-2.6, 1.7, 0.4)],
    ['rare', 12, blob(2.6, -1.5, 0.35)],
    ['rare', 4, blob(0, 0, 0.7)],
  ),
  Rings: csvOf(
    ['common', 420, arc(0, 0, 3, 1, 0.35)],
    ['scarce', 70, arc(0, 0, 1.7, 1, 0.25)],
    ['rare', 18, blob(0, 0, 0.45)],
  ),
};
