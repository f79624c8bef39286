/** The package's worker, collected often, so that the resident size shows what it holds and not its garbage. */
import 'counterweight/worker';

setInterval(globalThis.gc, 500).unref();
