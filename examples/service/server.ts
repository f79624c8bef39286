/**
 * An HTTP service that scores records and rebalances uploads. Scoring is quick enough for the event loop. Resampling
 * runs on the worker pool, and stops when its client hangs up.
 */
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { CounterweightError, type Model, poolInfo, samplerFromJSON } from 'counterweight';
import { parseCsv } from 'counterweight/io';

const LARGEST_BODY = 8e6;
const MOST_ROWS = 500_000;
const TIME_LIMIT = 120_000;

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

interface Answer {
  readonly type: string;
  readonly body: string;
}

type Route = (request: IncomingMessage, query: URLSearchParams, signal: AbortSignal) => Promise<Answer>;

const json = (value: unknown): Answer => ({ type: 'application/json', body: JSON.stringify(value) });

async function readBody(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LARGEST_BODY) throw new Refusal(413, `The body may have ${LARGEST_BODY / 1e6} MB at most.`);
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new Refusal(400, 'The body is not UTF-8. Save the file as UTF-8.');
  }
}

function parseJson(text: string, name: string) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal(400, `${name} is not JSON: ${(error as Error).message}`);
  }
}

const rebalance: Route = async (request, query, signal) => {
  const y = query.get('label');
  if (y === null) throw new Refusal(400, 'Name the label column, as in /rebalance?label=fraud.');
  const options = parseJson(query.get('options') ?? '{}', 'options');
  const sampler = samplerFromJSON({ method: query.get('method') ?? 'smote', options });
  const data = { y, ignore: query.getAll('ignore') };
  const run = { seed: Number(query.get('seed') ?? 0), maxRows: MOST_ROWS, signal };
  const text = await readBody(request);
  if (request.headers['content-type']?.startsWith('application/json')) {
    const { x, report } = await sampler.resampleAsync({ ...data, x: parseJson(text, 'The body') }, run);
    return json({ records: x, report });
  }
  const { x } = await sampler.resampleAsync({ ...data, x: parseCsv(text) }, run);
  return { type: 'text/csv; charset=utf-8', body: x.toCsv() };
};

const scoreWith =
  (model: Model): Route =>
  async (request) => {
    const records = parseJson(await readBody(request), 'The body');
    const { data, columns } = model.predictProbabilities(records);
    const scores = model.predict(records).map((label, row) => ({
      label,
      probabilities: Object.fromEntries(model.classes.map((name, at) => [name, data[row * columns + at]])),
    }));
    return json(scores);
  };

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (!(error instanceof CounterweightError)) return 500;
  const statuses: Record<string, number> = { QUEUE_FULL: 503, WORKER_FAILED: 503, TOO_LARGE: 413 };
  return statuses[error.code] ?? 400;
}

export function createService(model: Model): Server {
  const routes = new Map<string, Route>([
    ['POST /score', scoreWith(model)],
    ['POST /rebalance', rebalance],
    ['GET /health', async () => json(poolInfo())],
  ]);
  return createServer(async (request, response) => {
    const stopper = new AbortController();
    const timer = setTimeout(() => stopper.abort(new Refusal(503, 'It took too long. Send fewer rows.')), TIME_LIMIT);
    response.on('close', () => {
      clearTimeout(timer);
      stopper.abort(new Refusal(499, 'The client hung up.'));
    });
    const send = (status: number, { type, body }: Answer) =>
      response.writeHead(status, { 'content-type': type, 'x-content-type-options': 'nosniff' }).end(body);
    try {
      const { pathname, searchParams } = new URL(`http://service${request.url}`);
      const route = routes.get(`${request.method} ${pathname}`);
      if (route === undefined) throw new Refusal(404, `The routes are ${[...routes.keys()].join(', ')}.`);
      send(200, await route(request, searchParams, stopper.signal));
    } catch (error) {
      if (request.socket?.destroyed !== false) return;
      const status = statusOf(error);
      if (status === 500) console.error(error);
      request.resume();
      send(status, json({ error: status === 500 ? 'The service failed.' : (error as Error).message }));
    }
  });
}
