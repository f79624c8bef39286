/** A row is a text, or a word of a table. Plain texts have 20 words, wide ones 300, and narrow ones 2. */
import { Readable } from 'node:stream';
import * as text from 'counterweight/text';
import { drawsFrom } from '../../test/support/shapes.js';
import type { Sample } from '../surveyor/data.js';
import type { Subject } from '../surveyor/subject.js';

const VOCABULARY = 5000;

const wordOf = (rank: number) =>
  [...String(rank)].map((digit) => 'ta no re si ku le ma do vi pe'.split(' ')[+digit]).join('');

const words = Array.from({ length: VOCABULARY }, (_, rank) => wordOf(rank));

/** Words by Zipf's law, some in quotes or with an apostrophe. Categorical data stands for Chinese. */
function textsOf({ kind, x }: Sample): string[] {
  const { uniform } = drawsFrom(1);
  const draw = () => {
    const rank = Math.floor(VOCABULARY ** uniform()) - 1;
    if (kind === 'categorical') return String.fromCharCode(0x4e00 + rank, 0x4e00 + (rank >> 3));
    const [word, dress] = [words[rank], uniform()];
    return dress < 0.05 ? `"${word}"` : dress < 0.1 ? `${word}'s` : dress < 0.2 ? `${word},` : word;
  };
  const length = kind === 'wide' ? 300 : kind === 'narrow' ? 2 : 20;
  return Array.from({ length: x.rows }, () => Array.from({ length }, draw).join(kind === 'categorical' ? '' : ' '));
}

function tableOf(rows: number): string {
  const { normal } = drawsFrom(2);
  const line = (rank: number) => `${wordOf(rank)} ${Array.from({ length: 50 }, () => normal().toFixed(5)).join(' ')}\n`;
  return Array.from({ length: rows }, (_, rank) => line(rank)).join('');
}

let table: text.Embeddings | undefined;

function embeddings(): text.Embeddings {
  table ??= text.parseEmbeddings(tableOf(VOCABULARY));
  return table;
}

const common = { usual: 500, kinds: ['plain', 'wide', 'narrow', 'categorical'], forms: ['matrix'] } as const;
const ofTables = { usual: 3000, kinds: ['narrow'], forms: ['matrix'] } as const;

function operation(name: string, make: () => text.TextOperation, searches = true): Subject {
  return {
    ...common,
    name,
    backends: searches ? undefined : ['native'],
    prepare(_, run, sample) {
      const texts = textsOf(sample);
      embeddings();
      return () => make().apply(texts, run);
    },
  };
}

const near = () => ({ embeddings: embeddings(), minSimilarity: 0 });

export default [
  operation('swapWords', text.swapWords, false),
  operation('deleteWords, with 300 protected', () => text.deleteWords({ protect: words.slice(0, 300) }), false),
  operation('insertWords', () => text.insertWords(near())),
  operation('replaceWords', () => text.replaceWords(near())),
  operation('mapUnknownWords', () => text.mapUnknownWords({ ...near(), vocabulary: words.slice(0, 1000) })),
  operation('compose of texts', () => text.compose(text.swapWords(), text.deleteWords()), false),
  {
    ...common,
    name: 'balanceTexts',
    kinds: [...common.kinds, '1000-classes'],
    backends: ['native'],
    prepare(_, run, sample) {
      const corpus = { x: textsOf(sample), y: sample.y };
      return () => text.balanceTexts(corpus, { augment: text.swapWords() }, run);
    },
  },
  {
    ...ofTables,
    name: 'parseEmbeddings',
    backends: ['native'],
    prepare(_, _run, { x }) {
      const contents = Buffer.from(tableOf(x.rows));
      return () => text.parseEmbeddings(contents);
    },
  },
  {
    ...ofTables,
    name: 'readEmbeddings',
    backends: ['native'],
    prepare(_, _run, { x }) {
      const contents = Buffer.from(tableOf(x.rows));
      const size = 2 ** 16;
      const chunks = Array.from({ length: Math.ceil(contents.length / size) }, (_, at) =>
        contents.subarray(at * size, (at + 1) * size),
      );
      return () => text.readEmbeddings(Readable.from(chunks));
    },
  },
  ...[1, 100].map(
    (queries): Subject => ({
      ...ofTables,
      name: `Embeddings.neighbors of ${queries}`,
      prepare(_, run, { x }) {
        const vectors = text.parseEmbeddings(tableOf(x.rows));
        return () => vectors.neighbors(words.slice(0, queries), {}, run);
      },
    }),
  ),
] satisfies Subject[];
