export { BATCH, linearLoss } from '../kernels/linear';
export { reserve, reset } from '../memory';
