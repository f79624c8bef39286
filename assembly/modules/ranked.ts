export { addRankedBlock, rankRows } from '../kernels/ranked';
export { reserve, reset } from '../memory';
