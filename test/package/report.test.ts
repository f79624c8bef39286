import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { customers, workspace } from '../support/command.js';
import { launch, visit } from './browser.js';

const LABEL = '<script>x=1</script>';
const COLUMN = '</svg><img src=x>';

test.each(['inspect', 'compare --method smote --rounds 10'])(
  'in the report of %s, markup in the data stays text',
  async (command) => {
    const { run, path } = workspace({ '<b>.csv': customers(300, ['a & b', LABEL]).replace('outcome', COLUMN) });
    expect((await run(`${command} <b>.csv --label 6 --ignore id --html report.html`)).status).toBe(0);
    const browser = await launch();
    onTestFinished(() => browser.close());
    const { page, errors } = await visit(browser, pathToFileURL(path('report.html')).href, { bypassCSP: true });
    expect(await page.locator('script, img, b, link, [src], [href]').count()).toBe(0);
    expect(await page.locator('h1').innerText()).toContain('<b>.csv');
    expect(await page.locator('.lead').first().innerText()).toContain(COLUMN);
    expect(await page.locator('svg text').allTextContents()).toEqual(expect.arrayContaining([LABEL, 'a & b']));
    const charts = ['Precision and recall', 'ROC curve', 'Calibration', 'Cost against threshold', 'Confusion matrix'];
    expect(await page.locator('figure:has(svg) h3').allInnerTexts()).toEqual(charts);
    expect(errors).toEqual([]);
  },
);
