export { binRows, sortCells } from '../kernels/bins';
export { growTree } from '../kernels/grow';
export { mark, release, reserve, reset } from '../memory';
