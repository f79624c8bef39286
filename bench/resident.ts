import { existsSync, readFileSync } from 'node:fs';

/** In bytes. Linux alone reports a high-water mark that does not include the parent process's. */
export function resident(field: 'VmRSS' | 'VmHWM'): number {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  return 1024 * Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]);
}
