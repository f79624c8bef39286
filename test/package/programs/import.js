import * as cw from 'counterweight';
import { answers } from './answers.js';

console.log(JSON.stringify(await answers(cw, process.argv.includes('--async'))));
