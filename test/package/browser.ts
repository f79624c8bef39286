import { chromium } from 'playwright-core';
import { shell } from './user.js';

/** The Chromium that `CHROMIUM` names, or the one on the PATH. */
export async function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await shell('.', ['sh', '-c', 'command -v chromium'])),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });
}

export const LOOPBACK = { host: '127.0.0.1', port: 0 };

/** Opens a page that a Vite server serves, and keeps its errors. */
export async function visit(browser, server, path = '', options = {}) {
  const page = await browser.newPage(options);
  const errors: string[] = [];
  page.setDefaultTimeout(300_000);
  page.on('pageerror', ({ message }) => errors.push(message));
  await page.goto(`http://127.0.0.1:${server.httpServer.address().port}/${path}`);
  return { page, errors };
}
