import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { samples } from '../../playground/samples.js';
import { parseCsv } from '../../src/data/text/csv.js';
import { smote, smoteEnn } from '../../src/index.js';
import { samplers } from '../../src/registry/samplers.js';
import { launch, visit } from './browser.js';
import { shell } from './user.js';

let browser: Browser;
let page: Page;
let errors: string[];

beforeAll(async () => {
  await shell('.', ['npx', 'tsx', 'scripts/build-playground.ts']);
  browser = await launch();
});
afterEach(async () => {
  await page.close();
  expect(errors).toEqual([]);
});
afterAll(() => browser.close());

const settled = () => page.locator('#result[aria-busy=false]').waitFor();

async function open(options) {
  ({ page, errors } = await visit(browser, pathToFileURL('site/index.html').href, options));
  await settled();
}

async function counts() {
  await settled();
  return Promise.all(['kept', 'added', 'removed'].map(async (id) => Number(await page.textContent(`#${id}`))));
}

async function downloaded(press) {
  await settled();
  const [download] = await Promise.all([page.waitForEvent('download'), press()]);
  return readFileSync(await download.path(), 'utf8');
}

async function drop(name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await page.getByText(name).waitFor();
}

test('by keyboard alone: a sample, a slider, a row and its parents, and the download', async () => {
  await open();
  expect(await counts()).toEqual([465, 375, 0]);
  const tabTo = async (selector, key = 'Tab') => {
    for (let presses = 0; !(await page.locator(selector).evaluate((node) => node.matches(':focus'))); presses++) {
      expect(presses).toBeLessThan(30);
      await page.keyboard.press(key);
    }
  };
  await tabTo('#samples :checked');
  await page.keyboard.press('ArrowRight');
  await tabTo('[name=ratio]');
  for (let step = 0; step < 10; step++) await page.keyboard.press('ArrowLeft');
  expect(await counts()).toEqual([560, 220, 0]);

  await tabTo('#plot', 'Shift+Tab');
  await page.keyboard.press('ArrowRight');
  expect(await page.textContent('#detail')).toMatch(
    /^A new row of class rare, \d+% of the way from row 5\d\d to row 5\d\d/,
  );

  await tabTo('#download');
  const expected = smote({ target: { ratio: 0.5 } }).resample(
    { x: parseCsv(samples.Overlap), y: 'class' },
    { seed: 7 },
  );
  expect(await downloaded(() => page.keyboard.press('Enter'))).toBe(expected.x.toCsv());
});

test('every sampler is offered, runs, and changes the picture', async () => {
  await open();
  await page.getByText('Overlap', { exact: true }).click();
  const offered = await page.locator('#method option').evaluateAll((options) => options.map(({ value }) => value));
  expect(offered.toSorted()).toEqual(Object.keys(samplers).sort());
  const pictures = new Set();
  for (const method of offered) {
    await page.selectOption('#method', method);
    const [kept, added, removed] = await counts();
    const { y } = samplers[method]().resample({ x: parseCsv(samples.Overlap), y: 'class' }, { seed: 7 });
    expect([method, kept + removed, kept + added]).toEqual([method, 560, y.length]);
    pictures.add(await page.locator('#plot').evaluate((canvas) => canvas.toDataURL()));
  }
  expect(pictures.size).toBeGreaterThan(offered.length - 3);
});

test('a dropped file comes back in its own spelling, and its text stays text', async () => {
  await open();
  const rows = Array.from(
    { length: 60 },
    (_, row) => `c${row};${row},5;${(row * 7) % 13};${row < 12 ? '<img src=x>' : 'ok'}`,
  );
  const text = ['Report for May', '', 'id;income;<b>age</b>;status', ...rows].join('\r\n');
  await drop('customers.csv', text);
  await page.selectOption('#method', 'smoteEnn');
  const expected = smoteEnn().resample({ x: parseCsv(text), y: 'status', ignore: ['id'] }, { seed: 7 });
  expect(await downloaded(() => page.click('#download'))).toBe(expected.x.toCsv());
  expect(await page.textContent('#classes')).toContain('<img src=x>');
  expect(await page.locator('img, #features b').count()).toBe(0);

  await page.selectOption('#label', 'income');
  await settled();
  expect(await page.textContent('#error')).toContain('looks continuous');
  expect(await page.isDisabled('#download')).toBe(true);
  await drop('broken.csv', 'a,b\n1,"2\n3,4\n');
  expect(await page.textContent('#error')).toMatch(/^broken.csv was not opened.*line 2/);
});

test('on a phone, nothing overflows, and the plot stays in sight beside a slider', async () => {
  await open({ viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.tap('[name=ratio]');
  expect((await counts())[1]).toBeLessThan(375);
  const [plot, slider] = await Promise.all(['#plot', '[name=ratio]'].map((part) => page.locator(part).boundingBox()));
  expect(plot.y).toBeGreaterThan(0);
  expect(slider.y).toBeGreaterThan(plot.y + plot.height);
});
