/**
 * The processors' worth of time that Linux control groups grant this process, or `Infinity`. Node 20 does not count
 * it in `availableParallelism`, and threads past the quota only get the whole container throttled.
 *
 * A limit may sit on the process's own group or on any above it, in version 2 (`cpu.max`) or version 1 (`cpu.cfs_*`).
 */
export function cpuQuota(read: (path: string) => string): number {
  let quota = Infinity;
  for (const line of read('/proc/self/cgroup').split('\n')) {
    const [, controllers, path] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
    if (path === undefined || !(controllers === '' || controllers.split(',').includes('cpu'))) continue;
    const parts = path.split('/').filter(Boolean);
    for (let depth = 0; depth <= parts.length; depth++) {
      const group = parts.slice(0, depth);
      const file = (...names: string[]) => read(['/sys/fs/cgroup', ...names].join('/'));
      const [time, period] =
        controllers === ''
          ? file(...group, 'cpu.max').split(' ')
          : [file('cpu', ...group, 'cpu.cfs_quota_us'), file('cpu', ...group, 'cpu.cfs_period_us')];
      const share = Number(time) / Number(period);
      if (share > 0) quota = Math.min(quota, share);
    }
  }
  return quota;
}
