/**
 * npm run build && npx tsx examples/augment-texts.ts MESSAGES.csv VECTORS
 *
 * Trains a spam filter on only 50 spam messages: as they are, balanced by copies, and balanced by word replacement.
 * The file has a column of texts and then one of labels, "spam" or another, as in the SMS Spam Collection.
 */
import { readFileSync } from 'node:fs';
import { averagePrecision, f1, logisticRegression } from 'counterweight';
import { balanceTexts, parseEmbeddings, replaceWords } from 'counterweight/text';
import { randomLcg } from 'd3-random';
import Papa from 'papaparse';

const SEEDS = [1, 2, 3];
const [TRAINING_SPAM, TRAINING_OTHERS, VOCABULARY] = [50, 2000, 1500];

type Corpus = { x: string[]; y: boolean[] };

const [messagesFile, vectorsFile] = process.argv.slice(2);
if (vectorsFile === undefined) throw new Error('Name a CSV file of messages, and a file of word vectors.');
const rows = Papa.parse<string[]>(readFileSync(messagesFile, 'utf8'), { skipEmptyLines: true }).data.slice(1);
// A message that occurs twice could be both trained on and tested.
const messages = [...new Map(rows.map(([text, label]) => [text, label === 'spam']))];
const embeddings = parseEmbeddings(readFileSync(vectorsFile));

function split(seed: number): [train: Corpus, test: Corpus] {
  const draw = randomLcg(seed);
  const shuffled = messages.map((message) => ({ message, key: draw() })).sort((a, b) => a.key - b.key);
  const left = [TRAINING_OTHERS, TRAINING_SPAM];
  const parts: [Corpus, Corpus] = [
    { x: [], y: [] },
    { x: [], y: [] },
  ];
  for (const {
    message: [text, isSpam],
  } of shuffled) {
    const part = parts[left[Number(isSpam)]-- > 0 ? 0 : 1];
    part.x.push(text);
    part.y.push(isSpam);
  }
  return parts;
}

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** Gives a function from texts to which of the commonest training words each one holds. */
function bagOfWords(training: readonly string[]) {
  const uses = new Map<string, number>();
  for (const text of training) for (const word of wordsOf(text)) uses.set(word, (uses.get(word) ?? 0) + 1);
  const vocabulary = [...uses].sort((a, b) => b[1] - a[1]).slice(0, VOCABULARY);
  return (texts: readonly string[]) => {
    const data = new Uint8Array(texts.length * vocabulary.length);
    for (const [row, words] of texts.map(wordsOf).entries()) {
      data.set(
        vocabulary.map(([word]) => Number(words.has(word))),
        row * vocabulary.length,
      );
    }
    return { data, rows: texts.length, columns: vocabulary.length };
  };
}

const balance = (rate: number) => (train: Corpus, seed: number) =>
  balanceTexts(train, { augment: replaceWords({ embeddings, rate }) }, { seed });

const REMEDIES = {
  none: (train: Corpus) => train,
  copies: balance(0),
  'replacing 10%': balance(0.1),
  'replacing 30%': balance(0.3),
};

for (const [name, remedy] of Object.entries(REMEDIES)) {
  const scores = SEEDS.map((seed) => {
    const [train, test] = split(seed);
    const { x, y } = remedy(train, seed);
    const encode = bagOfWords(x);
    const model = logisticRegression().fit({ x: encode(x), y }, { seed });
    const unseen = encode(test.x);
    const spamScores = model.predictProbabilities(unseen).data.filter((_, at) => at % 2 === 1);
    return [averagePrecision(test.y, spamScores), f1(test.y, model.predict(unseen))];
  });
  const column = (at: number) => scores.map((pair) => pair[at].toFixed(3)).join(', ');
  console.log(`${name}: average precision ${column(0)}; F1 ${column(1)}`);
}
