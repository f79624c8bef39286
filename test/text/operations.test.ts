import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as text from '../../src/text/index.js';
import { everywhere } from '../support/backends.js';

/** Each group lies along an axis of its own, so that its words are one another's only near neighbors. */
const GROUPS = [
  ['win', 'earn'],
  ['prize', 'award', 'Prize', '...', "n't", '100'],
  ['new', 'fresh'],
  ['york', 'leeds'],
  ['喜欢', '热爱'],
  ['well-known', 'famous'],
  ['été', 'hiver'],
];
const embeddings = text.parseEmbeddings(
  GROUPS.flatMap((words, axis) =>
    words.map((word, at) => `${word} ${GROUPS.map((_, on) => Number(on === axis)).join(' ')} ${at / 20}`),
  ).join('\n'),
);
const replaceAll = (options = {}) => text.replaceWords({ embeddings, rate: 1, ...options });
const once = (operation, given, seed = 1) => operation.apply([given], { seed })[0];
const outcomes = (operation, given) => new Set(operation.apply(new Array(200).fill(given), { seed: 1 }));

test.each([
  ['WIN a  Prize,\tor "prize"!\r\n', 'EARN a  Award,\tor "award"!\r\n'],
  ['我喜欢猫。你喜欢prize吗？', '我热爱猫。你热爱award吗？'],
  ['Été 👩‍👩‍👧 e\u0301 \ud800 well-known', 'Hiver 👩‍👩‍👧 e\u0301 \ud800 famous'],
  [
    'win2 win_now www.x.com/win win@new.org #win @win <new> winner',
    'win2 win_now www.x.com/win win@new.org #win @win <new> winner',
  ],
  ['', ''],
])('replaces words of %j in their own case, and nothing else', (given, expected) => {
  expect(outcomes(replaceAll(), given)).toEqual(new Set([expected]));
});

test('leaves protected words, phrases and patterns', () => {
  const operation = replaceAll({ protect: ['new york', 'WIN', 'riz', '喜欢猫', /\[.*?\]/] });
  expect(once(operation, 'Win a new prize in New York [prize] 喜欢猫，喜欢狗，买win了')).toBe(
    'Win a fresh award in New York [prize] 喜欢猫，热爱狗，买win了',
  );
});

test.each([
  'bit.ly/abc/offer',
  'https://x.org/привет/мир',
  'josé@example.com',
  'иван@почта.рф',
  '#привет',
  '@Élodie',
  '@张三',
  'don’t',
  "can't",
  'not  at\nall',
])('deletes the words around %j, and none of it', (kept) => {
  const operation = text.deleteWords({ rate: 1, protect: ["don't", 'can’t', 'not at all'] });
  expect(outcomes(operation, `a ${kept} b`)).toEqual(new Set([`a ${kept}`, `${kept} b`]));
});

test('an address ends where text without spaces goes on', () => {
  expect(once(replaceAll(), '喜欢win@new.org喜欢，bit.ly/win喜欢，#win喜欢')).toBe(
    '热爱win@new.org热爱，bit.ly/win热爱，#win热爱',
  );
});

test('changes the share of words asked for, and at least one', () => {
  const changed = (result) => result.split('earn').length - 1;
  const results = text
    .replaceWords({ embeddings, rate: 0.25 })
    .apply(new Array(400).fill('win '.repeat(10)), { seed: 1 });
  expect(new Set(results.map(changed))).toEqual(new Set([2, 3]));
  expect(changed(results.join()) / 4000).toBeCloseTo(0.25, 1.7);
  expect(once(text.replaceWords({ embeddings, rate: 0.01 }), 'they win it')).toBe('they earn it');
  expect(once(replaceAll({ rate: 0 }), 'win')).toBe('win');
  expect(once(replaceAll({ minSimilarity: 1 }), 'win')).toBe('win');
});

test('swaps, deletes and inserts whole words, with their spaces', () => {
  expect(outcomes(text.swapWords(), 'One, two  three 4!')).toEqual(
    new Set(['two, One  three 4!', 'three, two  One 4!', 'One, three  two 4!']),
  );
  expect(outcomes(text.deleteWords(), '"a b c."')).toEqual(new Set(['"b c."', '"a c."', '"a b."']));
  expect(outcomes(text.deleteWords({ rate: 1 }), 'a b c.')).toEqual(new Set(['a.', 'b.', 'c.']));
  expect(outcomes(text.insertWords({ embeddings }), 'win it.')).toEqual(
    new Set(['win earn it.', 'win it earn.', 'win it it.']),
  );
  expect(outcomes(text.insertWords({ embeddings, protect: ['我'] }), '我喜欢。')).toEqual(new Set(['我喜欢热爱。']));
});

test('maps a word outside the vocabulary to the nearest inside it', () => {
  const operation = text.mapUnknownWords({ embeddings, vocabulary: new Set(['Earn', 'prize', 'a', '热爱']) });
  expect(once(operation, 'WIN a Prize, an Award, york, 喜欢')).toBe('EARN a Prize, an Prize, york, 热爱');
});

test('no edit touches anything but letters and the spaces beside them', () => {
  const edits = text.compose(replaceAll(), text.swapWords(), text.insertWords({ embeddings }), text.deleteWords());
  const piece = fc.oneof(
    fc.constantFrom(' win ', ' ', '\n', '喜欢', 'Prize', '.'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const rest = (given) => given.replace(/[\p{L}\p{M} '’-]/gu, '');
  const holds = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    expect(rest(once(edits, pieces.join('')))).toBe(rest(pieces.join('')));
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test('a long text without spaces is cut into the same words as its sentences', () => {
  expect(once(replaceAll(), '我们都喜欢小猫。😀'.repeat(3000))).toBe('我们都热爱小猫。😀'.repeat(3000));
});

const corpus = {
  x: ['win a prize', 'hi', 'hello', 'ok', 'new york', 'bye', 'yes', '42'],
  y: ['spam', 'ham', 'ham', 'ham', 'spam', 'ham', 'ham', 'odd'],
};

test('balanceTexts lays its result out as a sampler does, the same everywhere', () => {
  const results = everywhere((run) => text.balanceTexts(corpus, { augment: replaceAll() }, { ...run, seed: 3 }));
  const [[, { x, y, origin, report }]] = results;
  for (const [, result] of results) expect(result.x).toEqual(x);
  expect(y).toEqual([...corpus.y, 'odd', 'odd', 'odd', 'odd', 'spam', 'spam', 'spam']);
  const changed = { 0: 'earn a award', 4: 'fresh leeds', 7: '42' };
  expect(x).toEqual([...corpus.x, ...Array.from(origin.row.subarray(8), (row) => changed[row])]);
  expect(report.notes).toEqual(['No word could be changed in 4 of 7 new texts, so these are plain copies.']);
  expect(text.balanceTexts(corpus, { augment: replaceAll(), target: { counts: { spam: 3 } } }).x).toHaveLength(9);
});

test.each([
  [() => text.swapWords().apply('one text' as never), 'swapWords: texts must be an array of strings'],
  [() => text.swapWords().apply(['a', null] as never), 'texts[1] must be a string, but got null.'],
  [() => text.replaceWords({} as never), 'option "embeddings" must be the result of parseEmbeddings'],
  [() => text.deleteWords({ locale: 'zh_CN' }), 'a language tag'],
  [() => text.compose(text.swapWords as never), 'argument 1 must be a text operation'],
  [() => text.mapUnknownWords({ embeddings, vocabulary: ['zzz'] }), 'no word of the vocabulary has a vector'],
  [() => text.balanceTexts({ ...corpus, y: ['a'] }, { augment: replaceAll() }), 'y has 1 entry, but x has 8 rows'],
  [() => text.balanceTexts(corpus, { augment: replaceAll() }, { strict: true }), 'plain copies'],
])('refuses bad input: %#', (call, message) => {
  expect(call).toThrow(message);
});
