import { chromium } from 'playwright-core';
import { shell } from './user.js';

/** The Chromium that `CHROMIUM` names, or the one on the PATH. */
export async function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await shell('.', ['sh', '-c', 'command -v chromium'])),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });
}

/** Opens a page, and keeps its errors. */
export async function visit(browser, url: string, options = {}) {
  const page = await browser.newPage(options);
  const errors: string[] = [];
  page.setDefaultTimeout(300_000);
  page.on('pageerror', ({ message }) => errors.push(message));
  await page.goto(url);
  return { page, errors };
}
