import { expect, test } from 'vitest';
import { inspect } from '../../src/index.js';
import { blobs } from '../support/labeled.js';

test.each([
  [[1900, 100], 'With 2,000 rows, try over-sampling'],
  [[29_000, 1000], 'With 30,000 rows, try under-sampling'],
])('the rules of thumb for classes of %j', (sizes, sampling) => {
  const advice = inspect(blobs(sizes, 1, 1, 2)).advice.join(' ');
  for (const rule of [sampling, 'at several ratios', 'average precision, ROC AUC or F1, and never by accuracy']) {
    expect(advice).toContain(rule);
  }
});
