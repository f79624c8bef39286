import { existsSync, linkSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { chain, loadModel, smote, tomekLinks } from '../../src/index.js';
import { parseCsv } from '../../src/io/index.js';
import { CLI, customers, workspace } from '../support/command.js';

const text = customers(300, ['stay', 'leave']);
const table = parseCsv(text);
const data = 'in.csv --label outcome --ignore id --seed 1';

test('resample pipes a table through a chain, with each flag given to its method', async () => {
  const line = 'resample --label OUTCOME --ignore id --method smote,tomek-links --k 2 --ratio 0.5 --seed 1 --json';
  const { stdout, stderr } = await workspace().run(line, text);
  const sampler = chain(smote({ k: 2, target: { ratio: 0.5 } }), tomekLinks());
  const { x, report } = sampler.resample({ x: table.records(), y: 'outcome', ignore: ['id'] }, { seed: 1 });
  expect(parseCsv(stdout).records()).toEqual(x);
  expect(JSON.parse(stderr).classes).toEqual(report.classes);
});

test('train tunes boosted trees, and predict and evaluate agree with the saved model', async () => {
  const { run, read } = workspace({ 'in.csv': text });
  const trained = JSON.parse((await run(`train ${data} --rounds 10 --out model.json --json`)).stdout);
  expect(trained.methods).toEqual(['gradient-boosting', 'tune-threshold']);
  const model = loadModel(JSON.parse(read('model.json')));
  const [predicted, evaluated] = await Promise.all([
    run('predict in.csv --model model.json'),
    run('evaluate in.csv --model model.json --json'),
  ]);
  const labels = model.predict(table.records());
  const scored = parseCsv(predicted.stdout).records();
  expect(scored.map(({ prediction }) => prediction)).toEqual(labels);
  expect(scored.flatMap((row) => [row.probability_leave, row.probability_stay])).toEqual([
    ...model.predictProbabilities(table.records()).data,
  ]);
  const found = scored.filter(({ outcome }) => outcome === 'leave').map(({ prediction }) => prediction === 'leave');
  expect(JSON.parse(evaluated.stdout).scores.recall).toBe(found.filter(Boolean).length / found.length);
});

describe('a model reads new rows as it read those of training', () => {
  const train = 'train in.csv --method none --learner logistic-regression --out m.json';
  const lines = (rows) => rows.map((row) => `${row}\n`).join('');
  const rows = Array.from({ length: 60 }, (_, at) => [
    ['01067', '02134', '80331'][at % 3],
    ['basic', 'pro'][at % 2],
    at % 7 === 0 ? -999 : 20 + at,
    at % 6 === 3 || at % 11 === 0 ? 'yes' : 'no',
  ]);
  const header = 'zip,plan,age,churn';

  test('whatever their letter case and zeros, and with the same marks for missing cells', async () => {
    const respelled = rows.map(([zip, plan, age, churn]) => [
      Number(zip),
      plan.toUpperCase(),
      age < 0 ? age : `0${age}`,
      `${churn.toUpperCase()}.`,
    ]);
    const { run, read } = workspace({ 'in.csv': lines([header, ...rows]), 'new.csv': lines([header, ...respelled]) });
    await run(`${train} --label churn --missing=-999`);
    const [predicted, clean, evaluated, odd] = await Promise.all([
      run('predict new.csv --model m.json'),
      run('evaluate in.csv --model m.json --missing=-999 --json'),
      run('evaluate new.csv --model m.json --json'),
      run('predict --model m.json', 'zip,plan,age\n01067,gold,-\n'),
    ]);
    const model = loadModel(JSON.parse(read('m.json')));
    const chances = (records) => [...model.predictProbabilities(records).data];
    const written = ({ stdout }) =>
      parseCsv(stdout)
        .records()
        .flatMap((row) => [row.probability_no, row.probability_yes]);
    expect(written(predicted)).toEqual(
      chances(rows.map(([zip, plan, age]) => ({ zip, plan, age: age < 0 ? null : age }))),
    );
    expect(JSON.parse(evaluated.stdout)).toEqual(JSON.parse(clean.stdout));
    expect(written(odd)).toEqual(chances([{ zip: '01067', plan: null, age: null }]));
    expect(odd.stderr).toMatch(/In 1 row, column "plan" has a category that training never saw, such as\s+"gold"/);
    expect(predicted.stderr).not.toMatch(/never saw/);
  });

  test('with dates that are new or respelled, and with what training knew of marks and orders', async () => {
    const days = Array.from({ length: 60 }, (_, at) => new Date(Date.UTC(2024, 0, 1 + 3 * at)));
    const german = days.map(
      (day, at) => `${day.toLocaleDateString('de', { timeZone: 'UTC' })};${at % 7},125;${at > 44}`,
    );
    const { run, read } = workspace({ 'in.csv': lines(['joined;spend;churn', ...german]) });
    await run(`${train} --label churn --decimal ,`);
    const model = loadModel(read('m.json'));
    const chance = (joined) => model.predictProbabilities([{ joined, spend: 1.125 }]).data[1];
    expect(chance('2024-02-03')).toBeLessThan(0.1);
    expect(chance(new Date('2025-01-01'))).toBeGreaterThan(0.9);
    const [same, other, doubtful, serial] = await Promise.all(
      [';\n03.02.2024;1,125', ',\n"Feb 3, 2024",1.125', ',\n02/03/2024,1.125', ',\n45325,1.125'].map((text) =>
        run('predict --model m.json --format jsonl', `joined${text[0]}spend${text.slice(1)}`),
      ),
    );
    for (const { stdout } of [same, other]) expect(JSON.parse(stdout).probability_true).toBe(chance('2024-02-03'));
    expect(doubtful.stderr).toMatch(/"02\/03\/2024" on line 2.*--date-order, as dmy or mdy/);
    expect(serial.stderr).toMatch(/holds numbers, but in training it held dates/);
  });

  test('but guesses no category where two fit', () => {
    const levels = ['007', '07', 'Pro'];
    expect(parseCsv('code\n7\n07\npro\nnew\nold\n').values(0, { levels })).toEqual(['7', '07', 'Pro', 'new', 'old']);
  });

  test('and takes no column for another', async () => {
    const numbers = rows.map(([, , age, churn], at) => [churn, age, at % 5, at]);
    const { run } = workspace({ 'in.csv': lines(numbers) });
    await run(`${train} --label 1 --ignore 4`);
    const shifted = await run('predict --model m.json', lines(numbers.map((row) => row.slice(1))));
    expect(shifted).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/training file had 4/) });
    await run(`${train.replace('in.csv', '-')} --label churn`, lines(['churn,1,2,3', ...numbers]));
    const lacking = await run('predict --model m.json --header', '1,3,other\n20,1,2\n');
    expect(lacking).toMatchObject({ status: 1, stderr: expect.stringMatching(/needs the column "2"/) });
  });
});

test('costs count once: the probabilities keep to the share of the rare class', async () => {
  const rows = Array.from({ length: 400 }, (_, at) => `${at % 7},${at % 10 === 0 ? 'yes' : 'no'}`);
  const { run, read } = workspace({ 'in.csv': `noise,churn\n${rows.join('\n')}\n` });
  await run('train in.csv --label churn --costs [[0,1],[20,0]] --rounds 30 --seed 1 --out m.json');
  const model = loadModel(JSON.parse(read('m.json')));
  expect(model.predictProbabilities([{ noise: 3 }]).data[1]).toBeCloseTo(0.1, 1);
  expect(model.predict([{ noise: 3 }])).toEqual(['yes']);
});

test('inspect takes a file with no header, and says so', async () => {
  const { stdout, stderr } = await workspace().run('inspect --json', text.slice(text.indexOf('\n') + 1));
  expect(JSON.parse(stdout).rows).toBe(300);
  expect(stderr).toMatch(/no header.*column6/);
});

test('advice and refusals name flags, and count rows from 1', async () => {
  const { run } = workspace({
    'in.csv': `${text}${text.split('\n')[1].replace('000000', '000300').replace('stay', 'leave')}\n`,
  });
  const [{ stdout }, { stderr }] = await Promise.all([
    run('inspect in.csv --label outcome'),
    run('inspect --label y --weights w', 'x,w,y\n1,1,a\n2,-1,b\n'),
  ]);
  expect(stdout).toMatch(/List it in --ignore.*such as data rows 1 and 301/s);
  expect(stderr).toMatch(/weights in data row 2 is -1/);
});

test('compare tries the named remedies, and writes its report', async () => {
  const { run, read } = workspace({ 'in.csv': text });
  const { stdout } = await run(
    `compare ${data} --learner logistic-regression --method smote,reweight,tune-threshold --folds 3 --html r.html --json`,
  );
  expect(
    JSON.parse(stdout)
      .remedies.map(({ name }) => name)
      .sort(),
  ).toEqual(['none', 'reweight', 'smote', 'tune-threshold']);
  expect(read('r.html')).toMatch(/none = tune-threshold|tune-threshold = none/);
  expect(read('r.html').match(/<svg/g)).toHaveLength(7);
});

test('the help lists the options of the method that is named', async () => {
  const { stdout, status } = await workspace().run('resample --method near-miss --help');
  expect(status).toBe(0);
  expect(stdout).toMatch(/Options of near-miss:.*--ratio <x>.*Examples:/s);
});

describe('a failure names its cause and changes no file', () => {
  test.each([
    ['a missing column', text, '--label outcom', 1, /--label names "outcom".*Did you mean "outcome"/],
    ['a ragged row', `${text}1,2,3\n`, '--label outcome', 1, /in\.csv: line 302, "1,2,3", has 3 cells/],
    ['a missing label', `${text}1,2,3,4,pro, \n`, '--label outcome', 1, /line 302 has no label/],
    [
      'labels in two cases',
      `${text}1,2,3,4,pro,Stay\n`,
      '--label outcome',
      1,
      /letter case: "stay", and "Stay" on line 302/,
    ],
    [
      'a label with a period',
      `${text}1,2,3,4,pro,stay.\n`,
      '--label outcome',
      1,
      /period.*"stay", and "stay\." on line 302/,
    ],
    [
      'a label in wide letters',
      `${text}1,2,3,4,pro,ｓｔａｙ\n`,
      '--label outcome',
      1,
      /width.*"stay", and "ｓｔａｙ" on line 302/,
    ],
    ['a category with a period', `${text}1,2,3,4,pro.,stay\n`, '--label outcome', 1, /"pro", and "pro\." on line 302/],
    ["another method's flag", text, '--label outcome --jitter 1', 2, /--jitter does not apply to smote/],
    ['a bad value', text, '--label outcome --k 0', 2, /--k must be a whole number, at least 1/],
    ['a shard with no seed', text, '--label outcome --shard 1/2', 2, /--shard needs --seed/],
  ])('%s', async (_, input, flags, code, message) => {
    const { run, read, list } = workspace({ 'in.csv': input, 'out.csv': 'old' });
    const { status, stderr } = await run(`resample in.csv ${flags} --out out.csv`);
    expect(stderr).toMatch(message);
    expect([status, list(), read('out.csv')]).toEqual([code, ['in.csv', 'out.csv'], 'old']);
  });

  test('an output that is the input, under another name', async () => {
    const { run, path } = workspace({ 'in.csv': text });
    linkSync(path('in.csv'), path('same.csv'));
    expect((await run(`resample ${data} --out same.csv`)).stderr).toMatch(/also an input/);
  });

  test.runIf(existsSync('/dev/full'))('a full disk, and a write that fails halfway', async () => {
    const { run, start, read, list } = workspace({ 'in.csv': text, 'out.csv': 'old' });
    expect(await run(`resample ${data} --out /dev/full`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/disk is full/),
    });
    const limited = await start('sh', [
      '-c',
      `ulimit -f 8; exec "$@" resample ${data} --out out.csv`,
      'sh',
      process.execPath,
      CLI,
    ]);
    expect(limited.stderr).toMatch(/cannot write out\.csv: the file would be larger/);
    expect([list(), read('out.csv')]).toEqual([['in.csv', 'out.csv'], 'old']);
  });

  test('Ctrl-C', async () => {
    const { run, read, list } = workspace({ 'in.csv': text, 'out.csv': 'old' });
    const running = run(`resample ${data} --counts {"leave":20000000} --out out.csv`);
    await vi.waitUntil(() => list().length > 2, { timeout: 200_000, interval: 10 });
    running.child.kill('SIGINT');
    expect(await running).toMatchObject({ signal: 'SIGINT', stderr: expect.stringMatching(/interrupted/) });
    expect([list(), read('out.csv')]).toEqual([['in.csv', 'out.csv'], 'old']);
  });
});
